import { testEdits } from "../support/edits";
import { pytestCommand } from "../support/pytest";

const files = {
  "pytest.ini": "[pytest]\npythonpath = .\naddopts = --strict-markers\nmarkers =\n  slow: takes long\n",
  "cases.py": "LAST = (8, 9)\nROWS = [(1, 2), (3, 4), LAST]\ndef built(): return [(1, 2)]\n",
  "conftest.py": `import pytest
@pytest.fixture
def size(): return 1
@pytest.fixture
def box(size): return size
`,
  "test_rows.py": `import pytest
from cases import ROWS, built
def test_plain(): pass
@pytest.mark.parametrize("a,b", ROWS)
def test_rows(a, b): pass
@pytest.mark.parametrize("x,y", built())
def test_built(x, y): pass
`,
};

const marked = (mark, parameters = "") => ["test_rows.py", `@pytest.mark.${mark}\ndef test_new(${parameters}): pass`];
const table = (args, parameters = "a, b") => marked(`parametrize(${args})`, parameters);
const fixture = (args) => ["conftest.py", `@pytest.fixture(${args})\ndef shelf(): pass`];

testEdits("pytest's collection", {
  files,
  bystander: "test_rows.py::test_plain",
  command: (context) => [...pytestCommand(context), "-k", "test_plain"],
  harmless: [
    table('"a, b", [(1, 2), [3, 4], pytest.param(5, 6, id="big", marks=pytest.mark.xfail(reason="no"))]'),
    table('"a", [(1, 2), 3, "x", pytest.param((1, 2))], ids=["a", "b", "c", "d"]', "a"),
    table('"size", [2]', "box"),
    table('"size", [2], indirect=["size"]', "box"),
    marked("slow"),
    fixture('scope="session", name="rack"'),
    ["cases.py", "(3, 4)", "(3, 5), (6, 7)"],
    ["cases.py", "(8, 9)", "(8, 10)"],
  ],
  fatal: [
    table('"a,b", [(1, 2), (1,)]'),
    table('"a,b", [1]'),
    table('"a,b"'),
    table('"a b", [(1, 2)]'),
    table('"a,c", [(1, 2)]'),
    table('("a",), [1]', "a"),
    table('"a", [1]', "a=1"),
    table('"a", [pytest.param(1, 2)]', "a"),
    table('"a", [pytest.param(1, id=2)]', "a"),
    table('"a", [pytest.param("a" + 1)]', "a"),
    table('"a", [1, 2], ids=["one"]', "a"),
    table('"a", [1], id=["one"]', "a"),
    table('"size", [2], indirect=["width"]', "box"),
    marked('parametrize("a", [1])\n@pytest.mark.parametrize("a", [2])', "a"),
    marked('parameterize("a", [1])', "a"),
    marked("slwo"),
    fixture('scope="sesion"'),
    fixture("auto_use=True"),
    ["cases.py", "(3, 4)", "(3,)"],
    ["cases.py", "(8, 9)", "(8,)"],
    ["test_rows.py", "test_rows(a, b)", "test_rows(a)"],
    [
      ["test_rows.py", '"x,y"', '"x,y,z"'],
      ["test_rows.py", "(x, y)", "(x, y, z)"],
    ],
    ["test_rows.py", "def test_steps(): yield"],
  ],
});
