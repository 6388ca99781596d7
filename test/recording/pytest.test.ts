import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { analyse } from "../../src/analysis/analyse";
import { PLUGINS } from "../../src/plugins";
import { missedByGraph } from "../../src/recording/using/missed";
import { pytestRepo, runPytest } from "../support/pytest";
import { Repo, scratchFolder } from "../support/repo";
import { lacks, python } from "../support/tools";

/** Every test reaches both helpers in the code, and executes one or neither. */
const SHOP = {
  "shop.py": `RATE = 2

def small(n):
    return n + 1

def large(n):
    return n * RATE

def price(n):
    if n == 0:
        return 0
    return small(n) if n < 10 else large(n)
`,
  "test_shop.py": `from shop import price

def test_free():
    assert price(0) == 0

def test_small():
    assert price(1) == 2

def test_large():
    assert price(10) == 20
`,
};
const ALL = ["test_free", "test_small", "test_large"];

function recorded(context, files = SHOP, { extra = [], ...options } = {}) {
  const repo = pytestRepo(context, files, options);
  const { stderr, stdout } = repo.whichtests(["run", "--all", "--record", "--", ...extra]);
  expect(stderr, stdout).toMatch(/Recorded \d+ test/);
  return repo;
}

/** The names of the selected tests, in the order of their files. */
function chosen(repo, ...flags) {
  const namesIn = (file) => [...repo.read(file).matchAll(/def (test_\w+)/g)].map(([, name]) => name);
  const report = repo.select(...flags);
  expect(report.reasons).toEqual([]);
  return report.tests.flatMap(({ file, name }) => name?.at(-1) ?? namesIn(file));
}

const breakSmall = (repo) => repo.edit("shop.py", "n + 1", "n + 2");
const shelfOf = (repo) => repo.path(".git/whichtests/recordings");
const filesOn = (repo) => readdirSync(shelfOf(repo)).map((name) => join(shelfOf(repo), name));

describe("selecting", () => {
  test("rules out the tests that did not execute the change, and says so", (context) => {
    const repo = breakSmall(recorded(context));
    expect(chosen(repo)).toEqual(["test_small"]);
    expect(chosen(repo, "--no-recording")).toEqual(ALL);
    expect(chosen(repo, "--files", "shop.py")).toEqual(ALL);
    expect(repo.select().suites[0].recording).toMatchObject({ ruled_out: 2 });
    expect(repo.whichtests().stdout).toMatch(/A recording from .* ago ruled out 2 tests/);
    expect(repo.whichtests(["why", "test_large"]).stdout).toMatch(/Skipped: it can reach the change, but it passed/);
    expect(runPytest(repo)).toMatchObject({ status: 1, ran: ["test_small"] });
  });

  test("speaks only for runs with its own arguments", (context) => {
    const conftest = 'def pytest_addoption(parser):\n    parser.addoption("--quick", action="store_true")\n';
    const repo = breakSmall(recorded(context, { ...SHOP, "conftest.py": conftest }, { extra: ["--quick", "-q"] }));
    expect(chosen(repo)).toEqual(ALL);
    const planned = (...extra) => repo.whichtests(["run", "--dry-run", "--", ...extra]).stderr;
    expect(planned("--tb", "short", "--quick")).toContain("ruled out 2 tests");
    expect(planned("-p", "no:warnings", "--quick")).toContain("ruled out 2 tests");
    for (const other of [["-q"], ["--quick", "-p", "fakes"], ["--quick", "-E"], ["--quick", "--random-data"]])
      expect(planned(...other)).toContain("the arguments after --");
  });

  test("counts the time of the tests that it leaves out as saved", (context) => {
    const slow = `import time\n${SHOP["test_shop.py"].replace("def test_large():", "$&\n    time.sleep(0.05)")}`;
    const { recording } = breakSmall(recorded(context, { ...SHOP, "test_shop.py": slow })).select().suites[0];
    expect(recording.saved_ms).toBeGreaterThanOrEqual(50);
    expect(recording.total_ms).toBeGreaterThanOrEqual(recording.saved_ms);
  });

  test("a constant is witnessed by the functions that read it", (context) => {
    expect(chosen(recorded(context).edit("shop.py", "RATE = 2", "RATE = 3"))).toEqual(["test_large"]);
  });

  test("a signature is witnessed by the functions that refer to it", (context) => {
    expect(chosen(recorded(context).edit("shop.py", "def small(n)", "def small(n, by)"))).toEqual(ALL);
  });

  test("defining a generic function is not entering it", (context) => {
    const shop = SHOP["shop.py"].replace("def small(n)", "def small[N](n: N)");
    const repo = pytestRepo(context, { ...SHOP, "shop.py": shop });
    const { stdout } = repo.whichtests(["run", "--all", "--record"]);
    if (stdout.includes("SyntaxError")) lacks(context, "Python 3.12");
    expect(chosen(breakSmall(repo))).toEqual(["test_small"]);
  });

  test("a new override is witnessed by the calls that it takes over", (context) => {
    const repo = recorded(context, {
      "shapes.py":
        "class Base:\n    def sides(self):\n        return 0\n\nclass Square(Base):\n    pass\n\ndef count(shape, asked):\n    return sides_of(shape) if asked else 0\n\ndef sides_of(shape):\n    return shape.sides()\n",
      "test_shapes.py":
        "from shapes import *\n\ndef test_asked():\n    assert count(Square(), True) == 0\n\ndef test_other():\n    assert count(None, False) == 0\n",
    });
    expect(chosen(repo.edit("shapes.py", "    pass", "    def sides(self):\n        return 4"))).toEqual([
      "test_asked",
    ]);
  });

  test("selects what a test executed where the graph has no way to it", async (context) => {
    const repo = recorded(context, {
      ...SHOP,
      "test_hidden.py": `import pickle\n\ndef test_hidden():\n    assert pickle.loads(bytes.fromhex("${Buffer.from("cshop\nsmall\n.").toString("hex")}"))(1) == 2\n`,
    });
    const missed = await analyse(PLUGINS, { cwd: repo.root }, missedByGraph);
    expect(missed).toMatchObject([{ symbol: { id: "shop:small" }, tests: [{ name: ["test_hidden"] }] }]);
    expect(chosen(breakSmall(repo))).toEqual(["test_hidden", "test_small"]);
    expect(repo.whichtests(["why", "test_hidden"]).stdout).toContain("a recording saw it execute or read shop:small");
  });

  test("does not vouch for a test that failed, was skipped or is new, nor against `always`", (context) => {
    const more = `import pytest\nfrom shop import price\n
def test_failing():\n    assert price(0) == 1\n
@pytest.mark.parametrize("n", [0, pytest.param(1, marks=pytest.mark.skip)])\ndef test_partly(n):\n    price(n)\n
def test_passing():\n    price(0)\n`;
    const repo = recorded(context, { ...SHOP, "test_more.py": more });
    repo.write({ "test_more.py": `${more}\ndef test_new():\n    price(0)\n` });
    repo.write({ "whichtests.toml": `always = ["test_shop.py::test_free"]\n${repo.read("whichtests.toml")}` }).commit();
    expect(chosen(breakSmall(repo))).toEqual(["test_failing", "test_partly", "test_new", "test_free", "test_small"]);
  });

  test("does not vouch for a test that gave up with `pytest.xfail()`", (context) => {
    const tests = `${SHOP["test_shop.py"]}\ndef test_later():\n    import pytest\n    pytest.xfail("slow")\n    assert price(1) == 2\n`;
    const repo = recorded(context, { ...SHOP, "test_shop.py": tests });
    expect(chosen(breakSmall(repo))).toEqual(["test_small", "test_later"]);
  });

  test("runs the last failures first", (context) => {
    const failing = "from shop import price\n\ndef test_failing():\n    assert price(1) == 0\n";
    const repo = recorded(context, { ...SHOP, "test_z.py": failing });
    expect(runPytest(breakSmall(repo)).ran).toEqual(["test_failing", "test_small"]);
  });
});

test("what a decorator is given counts for a test that never enters the function below it", (context) => {
  const repo = recorded(context, {
    "pages.py": `EDITORS = ["ann"]
def only(names):
    return lambda view: lambda user: view(user) if user in names else 403
@only(EDITORS)
def edit(user):
    return 200
`,
    "test_pages.py": `from pages import edit
def test_allowed():
    assert edit("ann") == 200
def test_refused():
    assert edit("bo") == 403
`,
  });
  expect(chosen(repo.edit("pages.py", '["ann"]', '["ann", "bo"]'))).toEqual(["test_allowed", "test_refused"]);
});

describe("a stale recording", () => {
  test("doubts the tests whose code has changed since, until they are recorded again", (context) => {
    const repo = recorded(context).edit("shop.py", "n * RATE", "n * RATE + small(n) - 11").commit();
    expect(chosen(breakSmall(repo))).toEqual(["test_small", "test_large"]);
    repo.git("checkout", ".");
    expect(runPytest(repo, ["--record", "--base", "HEAD~"]).ran).toEqual(["test_large"]);
    expect(filesOn(repo)).toHaveLength(1);
    expect(chosen(breakSmall(repo))).toEqual(["test_small", "test_large"]);
  });

  test("rules nothing out after the dependencies change", (context) => {
    const repo = recorded(context, { ...SHOP, "requirements.txt": "six==1\n" });
    repo.write({ "requirements.txt": "six==1  # pinned\n" }).commit();
    expect(chosen(breakSmall(repo))).toEqual(["test_small"]);
    repo.git("checkout", ".");
    breakSmall(repo.write({ "requirements.txt": "six==2\n" }).commit());
    expect(chosen(repo)).toEqual(ALL);
    expect(repo.select().warnings).toEqual([expect.stringContaining("requirements.txt has changed")]);
  });

  test("rules nothing out under another interpreter", (context) => {
    const repo = breakSmall(recorded(context));
    const [file] = filesOn(repo);
    const stored = JSON.parse(gunzipSync(readFileSync(file)).toString());
    if (stored.environment === null) lacks(context, "a Python whose version can be read from its path");
    writeFileSync(file, gzipSync(JSON.stringify({ ...stored, environment: "Python 2.7 on aix" })));
    expect(chosen(repo)).toEqual(ALL);
  });
});

describe("work that is done once for many tests", () => {
  const TESTS =
    "import lib\n\ndef test_first():\n    assert lib.get() == 1\n\ndef test_second():\n    assert lib.get() == 1\n\ndef test_neither():\n    assert lib.other()\n";
  const SHAPES = {
    "a memoised function": "import functools\n\n@functools.lru_cache(maxsize=None)\ndef get():\n    return build()\n",
    "a module's defaultdict":
      'from collections import defaultdict\n\nPOOL = defaultdict(lambda: build())\n\ndef get():\n    return POOL["main"]\n',
    "a generator that is made at load":
      "def repeat():\n    value = build()\n    while True:\n        yield value\n\nVALUES = repeat()\n\ndef get():\n    return next(VALUES)\n",
    "a memoiser of the project's own":
      "def keep(f):\n    seen = {}\n    def wrapper():\n        if f not in seen:\n            seen[f] = f()\n        return seen[f]\n    return wrapper\n\n@keep\ndef get():\n    return build()\n",
    "a lazy singleton":
      "_it = None\n\ndef get():\n    global _it\n    if _it is None:\n        _it = build()\n    return _it\n",
    "state filled two calls below its guard":
      "STATE = {}\n\ndef fill():\n    STATE['it'] = build()\n\ndef prepare():\n    fill()\n\ndef get():\n    if not STATE:\n        prepare()\n    return STATE['it']\n",
    "a cache on a long-lived object":
      "class Box:\n    def __init__(self):\n        self._it = None\n    def fetch(self, make):\n        if self._it is None:\n            self._it = make()\n        return self._it\n\nBOX = Box()\n\ndef get():\n    return BOX.fetch(build)\n",
    "a cache on a long-lived object, after one on a new object":
      "class Box:\n    def __init__(self, it):\n        self._it = it\n    def fetch(self):\n        if self._it is None:\n            self._it = build()\n        return self._it\n\nBOX = Box(None)\n\ndef get():\n    return Box(1).fetch() * BOX.fetch()\n",
    "a cache on the class":
      "class Box:\n    _made = {}\n    def __init__(self):\n        self.key = 1\n    def fetch(self):\n        if self.key not in self._made:\n            self._made[self.key] = build()\n        return self._made[self.key]\n\ndef get():\n    return Box().fetch()\n",
    "a cached property":
      "import functools\n\nclass Box:\n    @functools.cached_property\n    def it(self):\n        return build()\n\nBOX = Box()\n\ndef get():\n    return BOX.it\n",
    "an attribute that is filled when it is first missed":
      "class Box:\n    def __getattr__(self, name):\n        self.fill(name)\n        return vars(self)[name]\n    def fill(self, name):\n        setattr(self, name, build())\n\nBOX = Box()\n\ndef get():\n    return BOX.it\n",
    "a key that is filled when it is first missed":
      "class Box(dict):\n    def __missing__(self, key):\n        self[key] = build()\n        return self[key]\n\nBOX = Box()\n\ndef get():\n    return BOX['it']\n",
    "a descriptor that hides itself":
      "class kept:\n    def __init__(self, make):\n        self.make = make\n    def __get__(self, holder, kind):\n        it = holder.__dict__['it'] = self.make(holder)\n        return it\n\nclass Box:\n    @kept\n    def it(self):\n        return build()\n\nBOX = Box()\n\ndef get():\n    return BOX.it\n",
    "an object that is its own cache":
      "class Box(dict):\n    def fetch(self, key):\n        if key not in self:\n            self[key] = build()\n        return self[key]\n\nBOX = Box()\n\ndef get():\n    return BOX.fetch('it')\n",
    "a table that is handed in":
      "TABLE = {}\n\ndef look_up(table, key):\n    if key not in table:\n        table[key] = build()\n    return table[key]\n\ndef get():\n    return look_up(TABLE, 'it')\n",
    "a closure that is handed out":
      "def make():\n    it = None\n    def fetch():\n        nonlocal it\n        if it is None:\n            it = build()\n        return it\n    return lambda: fetch()\n\nget = make()\n",
    "a module's table that a local helper fills":
      "TABLE = {}\n\ndef get():\n    table = TABLE\n    def fill():\n        table['it'] = build()\n    if not TABLE:\n        fill()\n    return TABLE['it']\n",
    "a memoised function that works in a thread":
      "import functools\nfrom concurrent.futures import ThreadPoolExecutor\n\n@functools.lru_cache(None)\ndef get():\n    with ThreadPoolExecutor() as pool:\n        return pool.submit(build).result()\n",
    "a table behind two helpers":
      "TABLE = {}\n\ndef read(key):\n    return TABLE.get(key)\n\ndef save(key, it):\n    TABLE[key] = it\n\ndef get():\n    it = read(0)\n    if it is None:\n        it = build()\n        save(0, it)\n    return it\n",
    "a table that a function gives":
      "TABLE = {}\n\ndef table():\n    return TABLE\n\ndef get():\n    known = table()\n    if 0 not in known:\n        known[0] = build()\n    return known[0]\n",
    "a cache that expires":
      "import time\n\nclass Box:\n    until = 0\n    def fetch(self):\n        if time.time() > self.until:\n            self.it, self.until = build(), time.time() + 600\n        return self.it\n\nBOX = Box()\n\ndef get():\n    return BOX.fetch()\n",
    "a class's table that a constructor fills":
      "class Box:\n    made = {}\n    def __init__(self):\n        if 0 not in self.made:\n            self.made[0] = build()\n\ndef get():\n    return Box().made[0]\n",
    "an object that is opened when it is first fetched":
      "class Box:\n    it = None\n    def open(self):\n        self.it = build()\n\nBOX = Box()\n\ndef box():\n    return BOX\n\ndef get():\n    known = box()\n    if known.it is None:\n        known.open()\n    return known.it\n",
    "a memoised class":
      "import functools\n\n@functools.lru_cache(None)\nclass Box:\n    def __init__(self):\n        self.it = build()\n\ndef get():\n    return Box().it\n",
    "a memoiser under another name":
      "import functools\n\nkeep = functools.lru_cache(None)\n\n@keep\ndef get():\n    return build()\n",
    "a function that a schema asks once":
      "import functools\n\ndef examples():\n    return build()\n\ndef field(json_schema_extra):\n    return functools.cache(json_schema_extra)\n\nget = field(json_schema_extra=examples)\n",
    "a table that a new object is given":
      "TABLE = {}\n\nclass Box:\n    def __init__(self, table):\n        self.table = table\n    def fetch(self):\n        if 0 not in self.table:\n            self.table[0] = build()\n        return self.table[0]\n\ndef get():\n    return Box(TABLE).fetch()\n",
    "a singleton whose constructor runs again":
      "class Box:\n    one = None\n    def __new__(cls):\n        cls.one = cls.one or super().__new__(cls)\n        return cls.one\n    def __init__(self):\n        if not hasattr(self, 'it'):\n            self.it = build()\n\ndef get():\n    return Box().it\n",
    "an entry that is looked up and then filled":
      "class Box:\n    it = None\n\nBOXES = [Box()]\n\ndef get():\n    for box in BOXES:\n        if box.it is None:\n            box.it = build()\n    return box.it\n",
    "a list that is added to":
      "FOUND = []\n\ndef get():\n    global FOUND\n    if not FOUND:\n        FOUND += [build()]\n    return FOUND[0]\n",
    "a memoiser that is imported under another name":
      "from functools import lru_cache as keep\n\n@keep(None)\ndef get():\n    return build()\n",
    "a decorator that is made of a memoiser":
      "import functools\n\ndef keep(f):\n    return functools.lru_cache(64)(f)\n\n@keep\ndef get():\n    return build()\n",
    "a listener that sets a connection up":
      "import sqlalchemy\n\nENGINE = sqlalchemy.create_engine('sqlite://')\n\ndef prepare(connection, record):\n    connection.execute(f'pragma user_version = {build()}')\n\ndef get():\n    if not sqlalchemy.event.contains(ENGINE, 'connect', prepare):\n        sqlalchemy.event.listen(ENGINE, 'connect', prepare)\n    with ENGINE.connect() as connection:\n        return connection.exec_driver_sql('pragma user_version').scalar()\n",
    "code that runs at load": "IT = build()\n\ndef get():\n    return IT\n",
  };
  const lib = (shape) =>
    `def one():\n    return 1\n\ndef build():\n    return one()\n\ndef other():\n    return True\n\n${shape}`;

  test.for(Object.entries(SHAPES))("%s counts for every user", ([name, shape], context) => {
    // The first test calls the helper itself too, before the cache does. A namesake keeps it from being found by name.
    const namesake = /thread/.test(name) ? "\ndef build():\n    pass\n\nbuild()\n" : "";
    const tests = TESTS.replace("assert lib.get() == 1", "assert lib.one() == lib.get()") + namesake;
    if (shape.includes("sqlalchemy")) python(context, ["sqlalchemy"]);
    const repo = recorded(context, { "lib.py": lib(shape), "test_lib.py": tests });
    const names = chosen(repo.edit("lib.py", "return 1", "return 2"));
    expect(names).toEqual(expect.arrayContaining(["test_first", "test_second"]));
    // In the graph, whoever loads a module reaches the special methods of the objects that it makes.
    if (!/load|missed/.test(name)) expect(names).not.toContain("test_neither");
  });

  test("a cache on an object that each test makes for itself counts for that test alone", (context) => {
    const box =
      "class Box:\n    def __init__(self, it):\n        self._it = it\n    def fetch(self):\n        if self._it is None:\n            self._it = build()\n        return self._it\n";
    const tests =
      "from lib import Box\n\ndef test_empty():\n    Box(None).fetch()\n\ndef test_full():\n    Box(1).fetch()\n";
    const repo = recorded(context, { "lib.py": lib(box), "test_lib.py": tests });
    expect(chosen(repo.edit("lib.py", "return 1", "return 2"))).toEqual(["test_empty"]);
  });

  test("a table that an object makes for itself counts for that test alone, though another class borrows one", (context) => {
    const box =
      "class View:\n    def __init__(self, table):\n        self.table = table\n\nclass Box:\n    def __init__(self):\n        self.table = {0: 1}\n    def fetch(self, key):\n        if key not in self.table:\n            self.table[key] = build()\n";
    const tests =
      "from lib import Box\n\ndef test_empty():\n    Box().fetch(1)\n\ndef test_full():\n    Box().fetch(0)\n";
    const repo = recorded(context, { "lib.py": lib(box), "test_lib.py": tests });
    expect(chosen(repo.edit("lib.py", "return 1", "return 2"))).toEqual(["test_empty"]);
  });

  test("a closure that ends with its call is not shared", (context) => {
    const walk =
      "def walk(depth):\n    seen, total = [], 0\n    def step(n):\n        nonlocal total\n        if n:\n            total = build()\n            seen.append(n)\n            step(n - 1)\n    step(depth)\n";
    const tests = "from lib import walk\n\ndef test_deep():\n    walk(2)\n\ndef test_flat():\n    walk(0)\n";
    const repo = recorded(context, { "lib.py": lib(walk), "test_lib.py": tests });
    expect(chosen(repo.edit("lib.py", "return 1", "return 2"))).toEqual(["test_deep"]);
  });

  test("a wide fixture counts for the users of one that asks for it by name", (context) => {
    const repo = recorded(context, {
      ...SHOP,
      "test_wide.py": `import pytest\nfrom shop import price\n
def ask(request, name):\n    return request.getfixturevalue(name)\n
@pytest.fixture(scope="session")\ndef cost():\n    return price(1)\n
@pytest.fixture(scope="session")\ndef total(cost):\n    return cost\n
@pytest.fixture(scope="module")\ndef chosen(request):\n    return ask(request, "total")\n
def test_one(total): pass\ndef test_two(chosen): pass\ndef test_three(chosen): pass\n`,
    });
    expect(chosen(breakSmall(repo))).toEqual(["test_small", "test_one", "test_two", "test_three"]);
  });

  test("one that asks by name, as pytest-django's do, does not take over the others of its first user", (context) => {
    const repo = recorded(context, {
      ...SHOP,
      "test_wide.py": `import pytest\nfrom shop import price\n
@pytest.fixture(scope="session")\ndef cost():\n    return price(1)\n
@pytest.fixture(scope="module", autouse=True)\ndef around(request):\n    request.getfixturevalue("pytestconfig")\n
def test_one(cost): pass\ndef test_two():\n    price(10)\n`,
    });
    expect(chosen(breakSmall(repo))).toEqual(["test_small", "test_one"]);
  });

  test("a wide fixture counts, with its teardown, for the tests that use it", (context) => {
    const repo = recorded(context, {
      ...SHOP,
      "test_wide.py": `import pytest, unittest\nfrom shop import price\n
@pytest.fixture(scope="session")\ndef cost():\n    yield price(1)\n    price(10)\n
def test_one(cost): pass\ndef test_two(request):\n    request.getfixturevalue("cost")\ndef test_none():\n    price(0)\n
class Cases(unittest.TestCase):\n    @classmethod\n    def setUpClass(cls):\n        price(1)\n    def test_three(self): pass\n    def test_four(self): pass\n`,
    });
    expect(chosen(breakSmall(repo))).toEqual(["test_small", "test_one", "test_two", "test_three", "test_four"]);
    repo.git("checkout", ".");
    expect(chosen(repo.edit("shop.py", "n * RATE", "n"))).toEqual(expect.arrayContaining(["test_one", "test_two"]));
  });
});

describe("files and processes", () => {
  const DATA = {
    "data/a.json": "1",
    "lib.py": `from pathlib import Path\nFOLDER = Path(__file__).parent / "data"\n
def total(wanted):\n    return add_up() if wanted else 0\n
def add_up():\n    return sum(int(path.read_text()) for path in FOLDER.glob("*.json"))\n`,
    "test_lib.py":
      "from lib import total\n\ndef test_reads():\n    assert total(True) == 1\n\ndef test_does_not():\n    assert total(False) == 0\n",
  };

  test("a changed data file selects its readers, and an added one all that may read it", (context) => {
    const repo = recorded(context, DATA);
    expect(chosen(repo.write({ "data/a.json": "2" }))).toEqual(["test_reads"]);
    expect(chosen(repo.write({ "data/a.json": "1", "data/b.json": "2" }))).toEqual(["test_reads", "test_does_not"]);
  });

  test("a data file that a test rewrites and restores casts doubt on its readers alone", (context) => {
    const tests = (last) =>
      `from pathlib import Path\nfrom shop import price\n\ndef test_rewrites():\n    price(0)\n    Path("n.txt").write_text("2")\n    Path("n.txt").write_text("${last}")\n`;
    const repo = recorded(context, { ...SHOP, "n.txt": "1", "test_z.py": tests(1) });
    expect(chosen(breakSmall(repo))).toEqual(["test_small", "test_rewrites"]);
    repo.write({ "test_z.py": tests(3) });
    expect(repo.whichtests(["run", "--all", "--record"]).stderr).toContain("n.txt was edited while it ran");
  });

  test("follows Python children, and does not vouch for a test that starts anything else", (context) => {
    const start = (name, flags, n) =>
      `def test_${name}():\n    price(0)\n    subprocess.run([sys.executable, ${flags}"tool.py", "${n}"], check=True)\n`;
    const repo = recorded(context, {
      "shop.py": SHOP["shop.py"],
      "tool.py": "import shop, sys\nshop.price(int(sys.argv[1]))\n",
      "test_children.py": `import multiprocessing, subprocess, sys\nfrom shop import price\n
${start("small", "", 1)}${start("large", "", 10)}${start("unheard", '"-E", ', 10)}
def test_git():\n    price(0)\n    subprocess.run(["git", "--version"])\n
def test_forked():\n    child = multiprocessing.Process(target=price, args=[1])\n    child.start()\n    child.join()\n`,
    });
    expect(chosen(breakSmall(repo))).toEqual(["test_small", "test_unheard", "test_git", "test_forked"]);
  });

  test("a wide fixture has its own children, and not those of its first user", (context) => {
    const start = (n) => `subprocess.run([sys.executable, "tool.py", "${n}"], check=True)`;
    const fixture = (name, body) => `@pytest.fixture(scope="module")\ndef ${name}(): ${body}\n`;
    const repo = recorded(context, {
      "shop.py": SHOP["shop.py"],
      "tool.py": "import shop, sys\nshop.price(int(sys.argv[1]))\n",
      "test_children.py": `import pytest, subprocess, sys\nfrom shop import price
${fixture("idle", "pass")}${fixture("busy", start(1))}
def test_first(idle): ${start(1)}
def test_second(idle): price(10)
def test_third(busy): price(10)
def test_fourth(busy): price(10)\n`,
    });
    expect(chosen(breakSmall(repo))).toEqual(["test_first", "test_third", "test_fourth"]);
  });

  test("does not vouch for a test that calls a server in another process", async (context) => {
    const server = (await import("node:net")).createServer().listen(0, "127.0.0.1");
    context.onTestFinished(() => void server.close());
    await new Promise((resolve) => server.once("listening", resolve));
    const repo = recorded(context, {
      "shop.py": SHOP["shop.py"],
      "test_servers.py": `import socket\nfrom shop import price\n
def test_theirs():\n    price(0)\n    socket.create_connection(("127.0.0.1", ${server.address().port})).close()\n
def test_own():\n    price(0)\n    with socket.create_server(("127.0.0.1", 0)) as own:\n        socket.create_connection(own.getsockname()).close()\n`,
    });
    expect(chosen(breakSmall(repo))).toEqual(["test_theirs"]);
  });

  test("works in xdist's workers, beside pytest-cov", (context) => {
    const options = {
      modules: ["pytest", "xdist", "pytest_cov"],
      extra: ["-n", "2", "--cov", "shop", "--cov-fail-under=100"],
    };
    expect(chosen(breakSmall(recorded(context, SHOP, options)))).toEqual(["test_small"]);
  });

  test("works without sys.monitoring, as before Python 3.12", (context) => {
    const repo = pytestRepo(context, SHOP);
    const site = scratchFolder();
    // With -S, `site` and the recorder start only once the attribute is gone.
    writeFileSync(
      join(site, "start.py"),
      "import sys\nkept = dict(vars(sys))\nvars(sys).pop('monitoring', None)\nimport site, runpy\nsite.main()\nsys.monitoring = kept.get('monitoring')\nrunpy.run_module('pytest', run_name='__main__')\n",
    );
    repo.edit("whichtests.toml", '"-m","pytest"', `"-S",${JSON.stringify(join(site, "start.py"))}`).commit();
    expect(repo.whichtests(["run", "--all", "--record"]).stderr).toContain("Recorded 3 tests");
    expect(chosen(breakSmall(repo))).toEqual(["test_small"]);
  });
});

describe("a flawed run vouches for nothing", () => {
  test.for([
    ["filtered by -k", {}, ["-k", "large or free"]],
    ["filtered by test_shop.py::test_large", {}, ["test_shop.py::test_large"]],
    ["stopped early", { "test_z.py": "def test_z():\n    raise KeyboardInterrupt\n" }, []],
    [
      "shop.py was edited",
      {
        "test_z.py":
          "def test_z():\n    text = open('shop' + '.py').read()\n    with open('shop' + '.py', 'w') as file:\n        file.write(text)\n",
      },
      [],
    ],
  ])("%s", ([flaw, files, extra], context) => {
    const repo = pytestRepo(context, { ...SHOP, ...files });
    expect(repo.whichtests(["run", "--all", "--record", "--", ...extra]).stderr).toMatch(
      new RegExp(`vouches for no test: .*${flaw}`),
    );
    expect(chosen(breakSmall(repo))).toEqual(expect.arrayContaining(ALL));
  });
});

describe("recordings travel", () => {
  test("to a repository without their commit, and merge across shards", (context) => {
    const [, ...halves] = SHOP["test_shop.py"].split("\n\n");
    const part = (tests) => `from shop import price\n\n${tests.join("\n\n")}\n`;
    const files = {
      "shop.py": SHOP["shop.py"],
      "test_a.py": part(halves.slice(0, 2)),
      "test_b.py": part(halves.slice(2)),
    };
    const elsewhere = pytestRepo(context, { ...files, "README.md": "Newer.\n" });
    for (const shard of ["test_a.py", "test_b.py"]) {
      const repo = pytestRepo(context, files);
      expect(runPytest(repo, ["--record", "--files", shard]).status).toBe(0);
      expect(gunzipSync(readFileSync(filesOn(repo)[0])).toString()).not.toContain(repo.root);
      cpSync(shelfOf(repo), shelfOf(elsewhere), { recursive: true });
    }
    expect(chosen(breakSmall(elsewhere))).toEqual(["test_small"]);
  });

  test("one that is damaged, or from a later release, is reported and ignored", (context) => {
    const repo = breakSmall(recorded(context));
    const [file] = filesOn(repo);
    for (const [bytes, warning] of [
      [readFileSync(file).subarray(0, 200), "is damaged"],
      [gzipSync('{"version": 1, "suite": "pytest"}'), "is damaged"],
      [gzipSync('{"version": 2}'), "has format 2"],
    ]) {
      writeFileSync(file, bytes);
      expect(chosen(repo)).toEqual(ALL);
      expect(repo.select().warnings).toEqual([expect.stringContaining(warning)]);
    }
  });
});

test("--record needs the working tree", () => {
  expect(Repo.with(SHOP).whichtests(["run", "--record", "--staged"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("--record and --staged cannot be used together"),
  });
});
