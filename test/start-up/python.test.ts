import { testStartUp } from "../support/start-up";
import { python } from "../support/tools";

const files = {
  "pytest.ini": "[pytest]\npythonpath = .\n",
  "limits.py": `import os
TIMEOUT = 5
TITLE = "Shop"
SIZES = [1]
SIZES += [7]
UNIT = 8
STEP = UNIT
class Page:
    rows = 9
`,
  "shop.py": `import enum
from pydantic import BaseModel
from limits import SIZES, STEP, TIMEOUT, TITLE, Page
PATIENCE = TIMEOUT * 2 + 1
RULE = "-" * TIMEOUT + TITLE
ALL_SIZES = SIZES + [2]
LAST = STEP + Page.rows
class Box:
    width = 3
    outer = width + 1
class Level(enum.IntEnum):
    LOW = 1
class Plain: pass
class Order(BaseModel):
    count: int
def one(): pass
`,
  "test_shop.py": "from shop import one\ndef test_one(): one()\n",
};

testStartUp("A Python module's definitions", {
  files,
  bystander: "test_shop.py::test_one",
  command: (context) => [python(context, ["pydantic"]), "-m", "pytest", "-p", "no:cacheprovider"],
  harmless: [
    ["limits.py", "5", "6"],
    ["limits.py", '"Shop"', '"Store"'],
    ["limits.py", "[1]", "[1, 3]"],
    ["limits.py", "[7]", "[7, 6]"],
    ["limits.py", "8", "4"],
    ["shop.py", "width = 3", "width = 4"],
    ["shop.py", "HALF = TIMEOUT - 2"],
    ["shop.py", "LOW = 1", "LOW = 2"],
    ["shop.py", "count: int", "count: Level"],
  ],
  fatal: [
    ["limits.py", "5", "None"],
    ["limits.py", "5", '"5"'],
    ["limits.py", '"Shop"', 'b"Shop"'],
    ["limits.py", "[1]\nSIZES += [7]", "(1,)"],
    ["limits.py", "[1]\nSIZES += [7]", "{1}"],
    ["limits.py", "5", "os.sep"],
    ["limits.py", "8", "None"],
    ["limits.py", "9", "None"],
    ["shop.py", "width = 3", "width = None"],
    ["shop.py", "HALF = TITLE - 2"],
    ["shop.py", "LOW = 1", 'LOW = "low"'],
    ["shop.py", "count: int", "count: Plain"],
  ],
});
