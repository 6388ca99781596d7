import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { LIBRARY_NAMES } from "../../src/languages/python/resolve/library-names";
import { SURE_NAMES } from "../../src/languages/python/resolve/sure-names";
import { testEdits } from "../support/edits";
import { pytestCommand } from "../support/pytest";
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
from typing import Literal
from pydantic import BaseModel, Field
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
    code: str = Field(pattern="^a")
class Cash(BaseModel):
    way: Literal["cash"]
    coins: int = Field(gt=0)
class Card(BaseModel):
    way: Literal["card"]
class Payment(BaseModel):
    by: Cash | Card = Field(discriminator="way")
def one(): pass
`,
  "test_shop.py": "from shop import one\ndef test_one(): one()\n",
};

testEdits("A Python module's definitions", {
  files,
  bystander: "test_shop.py::test_one",
  command: (context) => pytestCommand(context, ["pydantic"]),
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
    ["shop.py", "^a", "^[a-z]+$"],
    ["shop.py", "gt=0", "gt=1, default=2"],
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
    ["shop.py", "HERE = __flie__"],
    ["shop.py", "LOW = 1", 'LOW = "low"'],
    ["shop.py", "count: int", "count: Plain"],
    ["shop.py", "^a", "^(?=a)"],
    ["shop.py", "pattern=", "regex="],
    ["shop.py", "gt=0", 'gt="none"'],
    ["shop.py", "gt=0", "1, default_factory=int"],
    ["shop.py", "coins:", "_coins:"],
    ["shop.py", "coins:", "model_dump:"],
    ["shop.py", '"card"', '"cash"'],
    ["shop.py", 'Literal["card"]', "str"],
    ["shop.py", '"way"', '"how"'],
  ],
});

testEdits("Python's import cycles", {
  files: {
    "pytest.ini": "[pytest]\npythonpath = .\n",
    "shop/__init__.py": "from shop.cart import total\nfrom shop.till import pay\nVERSION = 1\n",
    "shop/cart.py": "import shop\nRATE = 2\ndef total(): pass\n",
    "shop/till.py": "import shop\nfrom shop import total\nfrom shop.cart import total as sum\ndef pay(): pass\n",
    "orders.py": "FIRST = 1\nimport invoices\nLIMIT = 1\nclass Order: pass\n",
    "invoices.py": "import orders\nSTART = orders.FIRST\n",
    "app.py": "db = 1\ndef create():\n    import views\napp = create()\n",
    "views.py": "from app import db\n",
    "test_it.py": "import app, orders, shop\ndef test_one(): pass\n",
  },
  bystander: "test_it.py::test_one",
  command: pytestCommand,
  harmless: [
    ["invoices.py", "def limit(): return orders.LIMIT"],
    ["invoices.py", "AGAIN = orders.FIRST"],
    ["orders.py", "def cancel(): pass"],
    ["shop/till.py", "total as sum", "total as sum, RATE"],
  ],
  fatal: [
    ["shop/till.py", "from shop import total", "from shop import total, VERSION"],
    ["shop/till.py", "EDITION = shop.VERSION"],
    ["invoices.py", "MOST = orders.LIMIT"],
    ["invoices.py", "class Rush(orders.Order): pass"],
    ["invoices.py", "def bill(most=orders.LIMIT): pass"],
    ["orders.py", "FIRST = 1\nimport invoices", "import invoices\nFIRST = 1"],
    ["views.py", "db", "db, app"],
  ],
});

testEdits("What a Python module evaluates as it loads", {
  files: {
    "pytest.ini": "[pytest]\npythonpath = .\n",
    "limits.py": `from typing import Generic, TypeVar
SIZE = (1, 2)
CORNER = (3, 4)
NAMES = ["a"]
LABEL = "%s-%s"
GREETING = "Hi {name}"
PARTS = 5
Money = int
T = TypeVar("T")
class Box(Generic[T]): pass
class Plain: pass
`,
    "shop.py": `import datetime, logging
from limits import *
WIDTH, HEIGHT = SIZE
MARKS = {CORNER: 1}
ALL = [*NAMES]
CODE = LABEL % ("a", "b")
HELLO = GREETING.format(name="you")
SHARE = 10 / PARTS
Price = Money | None
class Crate(Box[int]): pass
def one(): pass
`,
    "test_shop.py": "from shop import one\ndef test_one(): one()\n",
  },
  bystander: "test_shop.py::test_one",
  command: pytestCommand,
  harmless: [
    ["limits.py", "(3, 4)", "(3, 5)"],
    ["limits.py", '["a"]', '["a", "b"]'],
    ["limits.py", "= int", "= float"],
    ["shop.py", "LEVEL = logging.DEBUG"],
    ["shop.py", "from collections import defaultdict"],
    ["shop.py", "def when(day: datetime.date | None) -> Box[Plain]: pass"],
  ],
  fatal: [
    ["limits.py", "(1, 2)", "(1, 2, 3)"],
    ["limits.py", "(3, 4)", "[3, 4]"],
    ["limits.py", '["a"]', "None"],
    ["limits.py", "%s-%s", "%s"],
    ["limits.py", "{name}", "{who}"],
    ["limits.py", "= 5", "= 0"],
    ["limits.py", "= int", '= "int"'],
    ["limits.py", "Box(Generic[T])", "Box"],
    ["shop.py", "LEVEL = logging.VERBOSE"],
    ["shop.py", "from collections import Mapping"],
    ["shop.py", "EXTRA = {**NAMES}"],
    ["shop.py", 'Found = "Plain" | None'],
    ["shop.py", "Moment = datetime | None"],
    ["shop.py", "from typing import Dict\ndef find(prices: Dict[str]): pass"],
    ["shop.py", "class Tray(Plain[int]): pass"],
  ],
});

testEdits("The bases of Python's classes", {
  files: {
    "pytest.ini": "[pytest]\npythonpath = .\n",
    "kinds.py": `import abc, enum, typing
T = typing.TypeVar("T")
class Row(typing.TypedDict): pass
class Shape(typing.Protocol): pass
class Plain: pass
class Named(enum.Enum): pass
class Tool(abc.ABC): pass
class Meta(type): pass
class Made(metaclass=Meta): pass
class Page(typing.Generic[T]): pass
`,
    "shop.py": `import abc, enum
from typing import Generic, NamedTuple, Protocol, TypedDict
from kinds import *
class Solid(Shape, Protocol): pass
class Part(Plain): pass
class Colour(Named): RED = 1
class Size(str, enum.Enum): pass
class Orders(Page[int]): pass
def one(): pass
`,
    "test_shop.py": "from shop import one\ndef test_one(): one()\n",
  },
  bystander: "test_shop.py::test_one",
  command: pytestCommand,
  harmless: [
    ["shop.py", "class New(Plain, Tool, Generic[T]): pass"],
    ["shop.py", "class New(Tool, abc.ABC): pass"],
    ["shop.py", "class New(Plain, Shape): pass"],
    ["shop.py", "class New(Row, TypedDict): pass"],
    ["shop.py", "class New(int, Named): pass"],
    ["shop.py", "class New(KeyError, ValueError): pass"],
  ],
  fatal: [
    ["shop.py", "class Pair(NamedTuple): _left: int"],
    ["kinds.py", "Shape(typing.Protocol)", "Shape"],
    ["kinds.py", "class Plain: pass", "def Plain(): pass"],
    ["kinds.py", "class Plain: pass", "Plain = None"],
    ["kinds.py", "Named(enum.Enum): pass", "Named(enum.Enum): NONE = 0"],
    ["kinds.py", "Generic[T]", "Generic[T, typing.AnyStr]"],
    ["shop.py", "str, enum.Enum", "enum.Enum, str"],
    ["shop.py", "class New(Row, Plain): pass"],
    ["shop.py", "class New(Plain, NamedTuple): pass"],
    ["shop.py", "class New(abc.ABC, Tool): pass"],
    ["shop.py", "class New(Made, Tool): pass"],
    ["shop.py", "class New(int, str): pass"],
    ["shop.py", "class New(enum): pass"],
  ],
});

testEdits("What Python's decorators and records check", {
  files: {
    "pytest.ini": "[pytest]\npythonpath = .\n",
    "shop.py": `import functools
from dataclasses import dataclass, field
from typing import NamedTuple
from pydantic import BaseModel, computed_field, field_validator
@functools.singledispatch
def show(item): pass
@show.register
def _(item: int): return "number"
class Box:
    @property
    def size(self): return 1
    @size.setter
    def size(self, value): pass
@dataclass(order=True)
class Line:
    tags: list = field(default_factory=list)
class Order(BaseModel):
    count: int = 1
    @field_validator("count")
    @classmethod
    def check(cls, value): return value
    @computed_field
    def twice(self) -> int: return 2
class Limits(NamedTuple):
    most: int
    least: int
LIMITS = Limits(2, 1)
SPAN = range(3)
END = SPAN.stop
def one(): pass
`,
    "test_shop.py": "from shop import one\ndef test_one(): one()\n",
  },
  bystander: "test_shop.py::test_one",
  command: pytestCommand,
  harmless: [
    ["shop.py", '"number"', '"count"'],
    ["shop.py", "return value", "return abs(value)"],
    ["shop.py", "size(self, value)", "size(self, size)"],
    ["shop.py", "default_factory=list", "default_factory=list, repr=False"],
    ["shop.py", "count: int = 1", 'count: int = 1\n    note: str = ""'],
    ["shop.py", "MOST = LIMITS.most"],
    ["shop.py", "from math import factorial\nfrom base64 import b64encode"],
    ["shop.py", "LAST = SPAN.stop"],
  ],
  fatal: [
    ["shop.py", "@functools.singledispatch\n", ""],
    ["shop.py", "item: int", "item: list[int]"],
    ["shop.py", "    @property\n", ""],
    ["shop.py", "@property", "@functools.cached_property"],
    ["shop.py", "order=True", "ordered=True"],
    ["shop.py", "tags: list =", "tags ="],
    ["shop.py", "class Line:", "class Line:\n    def __lt__(self, other): pass"],
    ["shop.py", "count: int = 1", 'count: int = 1\n    note = ""'],
    ["shop.py", "cls, value", "cls"],
    ["shop.py", " -> int", ""],
    ["shop.py", "def fill(most=LIMITS.mots): pass"],
    ["shop.py", "SPAN.stop", "SPAN.end"],
    ["shop.py", "from math import factorials"],
  ],
});

test.for([
  ["Python has", SURE_NAMES, []],
  ["the libraries have", LIBRARY_NAMES, ["click", "django", "fastapi", "flask", "pydantic", "sqlalchemy"]],
])("%s every name that is taken to be there", ([, names, modules], context) => {
  const script = "import pkgutil, sys\nfor name in sys.argv[1:]: pkgutil.resolve_name(name)";
  expect(spawnSync(python(context, modules), ["-c", script, ...names], { encoding: "utf8" })).toMatchObject({
    status: 0,
    stderr: "",
  });
});

testEdits("What a module's top level asks of libraries", {
  files: {
    "pytest.ini": "[pytest]\npythonpath = .\n",
    "shop.py": `from datetime import timedelta
from decimal import Decimal
from django.shortcuts import render
from django.views.decorators.http import require_POST
RATE = Decimal("0.19")
LIFETIME = timedelta(minutes=5)
MOST = timedelta(days=2)
SHARE = Decimal("2")
PART = 1 / SHARE
SIZE = tuple([4, 3])
WIDTH, HEIGHT = SIZE
assert LIFETIME < timedelta(hours=1)
def pay(request): pass
def one(): pass
`,
    "test_shop.py": "from shop import one\ndef test_one(): one()\n",
  },
  bystander: "test_shop.py::test_one",
  command: (context) => pytestCommand(context, ["pytest", "django"]),
  harmless: [
    ["shop.py", "import render", "import redirect, render"],
    ["shop.py", "from django.shortcuts import render", "from django.http import JsonResponse"],
    ["shop.py", '"0.19"', '"0.07"'],
    ["shop.py", "days=2", "weeks=3"],
    ["shop.py", "def pay", "@require_POST\ndef pay"],
  ],
  fatal: [
    ["shop.py", "import render", "import render_to_response"],
    ["shop.py", "django.shortcuts", "django.shortcut"],
    ["shop.py", '"0.19"', '"0,19"'],
    ["shop.py", '"2"', '"0"'],
    ["shop.py", "days=2", "months=2"],
    ["shop.py", "minutes=5", "minutes=500"],
    ["shop.py", 'LEAST = Decimal("1")("2")'],
    ["shop.py", "tuple([4, 3])", "tuple([4])"],
  ],
});

testEdits("What a module's top level asks of its own code", {
  files: {
    "pytest.ini": "[pytest]\npythonpath = .\n",
    "shop.py": `import dataclasses, enum
@dataclasses.dataclass
class Limits:
    most: int
class Colour(enum.Enum):
    RED = 1
class Size(enum.Enum):
    SMALL = 1
LEAST = Size.SMALL.value
class Order:
    class Meta:
        table = "orders"
def host_of(options): return options["host"]
OPTIONS = {"host": "a"}
SIZES = [1]
LIMITS = Limits(most=3)
HOST = host_of(OPTIONS)
DEFAULT = Colour["RED"]
TABLE = Order.Meta.table
FIXED = tuple(SIZES)
`,
    "test_shop.py": "import shop\ndef test_one(): pass\n",
  },
  bystander: "test_shop.py::test_one",
  command: pytestCommand,
  harmless: [
    ["shop.py", "most=3", "most=4"],
    ["shop.py", "WIDER = Limits(most=9)"],
    ["shop.py", "[1]", "[1, 2]"],
    ["shop.py", '"orders"', '"sales"'],
    ["shop.py", "SMALL = 1", "SMALL = 1\n    LARGE = 2"],
  ],
  fatal: [
    ["shop.py", "most=3", "mots=3"],
    ["shop.py", "most=3", "3, 4"],
    ["shop.py", '{"host"', '{"name"'],
    ["shop.py", "RED = 1", "PINK = 1"],
    ["shop.py", "table =", "name ="],
    ["shop.py", "[1]", "None"],
  ],
});

const GETTERS = ["address", "label", "table", "generic", "hook"];
testEdits("What a module's top level reads", {
  files: {
    "pytest.ini": "[pytest]\npythonpath = .\n",
    "parts.py": [...GETTERS, "method", "unread"].map((name) => `def ${name}(): return "${name}"\n`).join(""),
    "shop.py": `import enum, types, parts
class computed:
    def __init__(self, getter): self.getter = getter
    def __get__(self, instance, owner): return self.getter(owner)
class Settings:
    @property
    def url(self): return parts.address()
    @property
    def port(self): return parts.unread()
    def dump(self): return parts.method()
class Status(enum.Enum):
    PAID = 1
    @property
    def title(self): return parts.label()
class Order:
    @computed
    def name(cls): return parts.table()
    def __class_getitem__(cls, item): return parts.generic()
settings = Settings()
hooks = types.SimpleNamespace(start=parts.hook)
URL = settings.url
DUMP = settings.dump
TITLE = Status.PAID.title
NAME = Order.name
Orders = Order[int]
STARTED = hooks.start()
def show(): return settings.port
`,
    "test_shop.py": "import shop\ndef test_one(): pass\ndef test_other(): shop.show(), shop.DUMP()\n",
  },
  bystander: "test_shop.py::test_one",
  command: (context) => [...pytestCommand(context), "-k", "one"],
  harmless: ["method", "unread"].map((name) => ["parts.py", `return "${name}"`, "raise OSError"]),
  fatal: GETTERS.map((name) => ["parts.py", `return "${name}"`, "raise OSError"]),
});

testEdits("Enums and constants that a module's top level goes through", {
  files: {
    "pytest.ini": "[pytest]\npythonpath = .\n",
    "shop.py": `import enum
class Status(enum.Enum):
    PAID = 1
    def label(self): return "label"
    def colour(self): return "colour"
class Size(enum.Enum):
    SMALL = 1
    @property
    def mark(self): return "mark"
class Zone(enum.Enum):
    HOME = 1
def small(): return Size.SMALL.mark
def home(): return Zone["HOME"]
def page(rows): return rows
PORTS = [80]
PAIRS = [(1, 2)]
LAYOUT = {"rows": 1}
LABELS = [status.label() for status in Status]
MARK = small()
HOME = home()
IS_OPEN = 80 in PORTS
TABLE = dict(PAIRS)
PAGE = page(**LAYOUT)
`,
    "test_shop.py": "import shop\ndef test_one(): pass\ndef test_other(): shop.Status.PAID.colour()\n",
  },
  bystander: "test_shop.py::test_one",
  command: (context) => [...pytestCommand(context), "-k", "one"],
  harmless: [
    ["shop.py", 'return "colour"', "raise OSError"],
    ["shop.py", "[80]", "[80, 443]"],
  ],
  fatal: [
    ["shop.py", 'return "label"', "raise OSError"],
    ["shop.py", 'return "mark"', "raise OSError"],
    ["shop.py", "HOME = 1", "AWAY = 1"],
    ["shop.py", "[80]", "None"],
    ["shop.py", "(1, 2)", "(1, 2, 3)"],
    ["shop.py", '{"rows"', '{"lines"'],
  ],
});
