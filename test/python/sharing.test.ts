/** A function gets into shared state as `wire` loads, and the test takes it out through `core`. pytest runs each for real. */
import { testEdits } from "../support/edits";
import { pytestCommand } from "../support/pytest";

const EDIT = ["impl.py", "return 1", "return 2"];
const REGISTRY =
  "class Registry:\n    def __init__(self): self.all = []\n    def add(self, each): self.all.append(each)\n";
const wired = (core, wire, body) => ({
  files: {
    "impl.py": "def handle(): return 1\n",
    "core.py": `import dataclasses, functools, logging\n${core}\n`,
    "wire.py": `import logging, core\nfrom impl import handle\n${wire}\n`,
    "test_impl.py": "import impl\ndef test_handle(): impl.handle()\n",
    "test_core.py": `import logging, core, wire\ndef test_it(): assert ${body}\n`,
  },
  bystander: "test_core.py::test_it",
  command: (context) => [...pytestCommand(context), "test_core.py"],
});

for (const [core, wire, taken] of [
  [
    `${REGISTRY}_one = Registry()\ndef get(): return _one`,
    "registry = core.get()\nregistry.add(handle)",
    "core.get().all[0]",
  ],
  [
    `${REGISTRY}@functools.cache\ndef get(): return Registry()`,
    "one = core.get()\none.first = handle",
    "core.get().first",
  ],
  ["", 'log = logging.getLogger("shop")\nlog.addFilter(handle)', 'logging.getLogger("shop").filters[0]'],
  ["TABLE = {}\ndef put(table, each): table[0] = each", "core.put(core.TABLE, handle)", "core.TABLE[0]"],
  ["A = {}\nB = {}", "for table in (core.A, core.B): table[0] = handle", "core.B[0]"],
  ["class Hooks:\n    shared = []", "hooks = core.Hooks()\nhooks.shared.append(handle)", "core.Hooks().shared[0]"],
  [
    "ALL = []\n@dataclasses.dataclass\nclass Task:\n    run: object\n    def __post_init__(self): ALL.append(self)",
    "task = core.Task(handle)",
    "core.ALL[0].run",
  ],
  [
    "TABLE = {}\nclass Base:\n    def __init_subclass__(cls): TABLE[0] = cls.run",
    "class Job(core.Base):\n    def run(): return handle()",
    "core.TABLE[0]",
  ],
  [
    "ALL = []\nclass Field:\n    def __init__(self, run): self.run = run\n    def __set_name__(self, *_): ALL.append(self)",
    "class Form:\n    total = core.Field(handle)",
    "core.ALL[0].run",
  ],
  [
    `${REGISTRY}one = Registry()\nOPEN = [one]\ndef task(run): OPEN[-1].all.append(run)`,
    "core.task(handle)",
    "core.one.all[0]",
  ],
  [
    `import collections\nclass Bus:
    def __init__(self): self.all = collections.defaultdict(list)
    def on(self, kind):
        bucket = self.all[kind]
        def add(run): bucket.append(run)
        return add\nbus = Bus()`,
    '@core.bus.on("paid")\ndef paid(): return handle()',
    'core.bus.all["paid"][0]',
  ],
  [
    "ALL = []\ndef job(run):\n    entry = {}\n    ALL.append(entry)\n    entry[0] = run",
    "@core.job\ndef sweep(): return handle()",
    "core.ALL[0][0]",
  ],
  [
    "ALL = []\nclass Job:\n    def __init__(self, run):\n        self.run = run\n        self.enter()\n    def enter(self): ALL.append(self)",
    "job = core.Job(handle)",
    "core.ALL[0].run",
  ],
  ["def install(run): logging.hook = run", "core.install(handle)", "logging.hook"],
  [`@functools.cache\n${REGISTRY}`, "cached = core.Registry()\ncached.add(handle)", "core.Registry().all[0]"],
  [`${REGISTRY}app = application = Registry()`, "core.app.add(handle)", "core.application.all[0]"],
  ["", 'NAMES = {name: each for name, each in dict(locals()).items() if name[0] == "h"}', "[*wire.NAMES.values()][0]"],
]) {
  testEdits(wire, { ...wired(core, wire, `${taken}() == 1`), harmless: [], fatal: [EDIT] });
}

for (const [core, wire] of [
  [REGISTRY, "registry = core.Registry()\nregistry.add(handle)"],
  [`${REGISTRY}def make(): return Registry()`, "registry = core.make()\nregistry.add(handle)"],
]) {
  testEdits(wire, { ...wired(core, wire, "not core.Registry().all"), harmless: [EDIT], fatal: [] });
}

testEdits("A constant that a helper puts into the environment", {
  ...wired(
    'import os\ndef export(mode): os.environ["SHOP_MODE"] = mode',
    'MODE = "fast"\ncore.export(MODE)',
    '__import__("os").environ["SHOP_MODE"] == "fast"',
  ),
  harmless: [EDIT],
  fatal: [["wire.py", "fast", "slow"]],
});

testEdits("A module that lists its own names", {
  ...wired("def one(): pass\n__all__ = [name for name in dir() if name[0] in 'ot']", "", "len(core.__all__) == 1"),
  harmless: [EDIT],
  fatal: [["core.py", "def one(): pass", "def one(): pass\ndef two(): pass"]],
});

testEdits("what a constructor keeps, in a module that the test does not load", {
  files: {
    "core.py": `import re
DIGITS = re.compile("[0-9]+")
TABLE = {}
class Version:
    text: str
    def __init__(self, text):
        assert DIGITS.fullmatch(text)
        self.text = text
class Plugin:
    def __init__(self, name):
        self.known = TABLE
        self.known[name] = self
`,
    "release.py": 'from core import Version\nLATEST = Version("12")\n',
    "wire.py": 'from core import Plugin\nCSV = Plugin("csv")\n',
    "test_release.py": "import release\ndef test_latest(): assert release.LATEST\n",
    "test_core.py": `import core, wire
def test_it():
    assert core.Version("1").text == "1"
    assert "csv" in core.Plugin("xml").known
`,
  },
  bystander: "test_core.py::test_it",
  command: (context) => [...pytestCommand(context), "test_core.py"],
  harmless: [["release.py", "12", "13"]],
  fatal: [["wire.py", "csv", "tsv"]],
});

const CSV = 'CSV = core.Plugin("csv")';
for (const [plugin, wire = CSV] of [
  ["def __init__(self, name): self.known[name] = self"],
  ["def __init__(self, name): Plugin.known[name.lower()] = 1"],
  ["def __init__(self, name): type(self).known[name] = 1"],
  ["def __init__(self, name): self.known[name] = 1", 'class Report:\n    format = core.Plugin("csv")'],
  ["def __init_subclass__(cls): cls.known[cls.name] = 1", 'class Csv(core.Plugin):\n    name = "csv"'],
  ["@classmethod\n    def make(cls, name): cls.known[name] = 1", 'CSV = core.Plugin.make("csv")'],
]) {
  testEdits(`a class's table, filled by \`${plugin}\` for \`${wire}\``, {
    ...wired(`class Plugin:\n    known = {}\n    ${plugin}`, `${wire}\nOTHER = "xml"`, '"csv" in core.Plugin.known'),
    harmless: [["wire.py", "xml", "yaml"]],
    fatal: [["wire.py", '"csv"', '"tsv"']],
  });
}

const NAMED = "def named(name):\n    def mark(f):\n        note(name)\n        return f\n    return mark";
const DESCRIBED = "def described(f):\n    note(f.__doc__)\n    return f";
const PLAIN_NOTE = "def note(name): KNOWN[name] = 1";
for (const [note, wire] of [
  ["def table(): return KNOWN\ndef note(name): table()[name] = 1", 'CSV = core.note("csv")'],
  ["def put(table, name): table[name] = 1\ndef note(name): put(KNOWN, name.lower())", 'core.note("csv")'],
  ["def put(table, name): table[name] = 1\nnote = functools.partial(put, KNOWN)", 'CSV = core.note("csv")'],
  ["class Box: pass\nKNOWN = vars(Box)\ndef note(name): setattr(Box, name, 1)", 'core.note("csv")'],
  [`def table(): return KNOWN\ndef note(name): table()[name] = 1\n${NAMED}`, '@core.named("csv")\ndef load(): pass'],
  [`${PLAIN_NOTE}\n${NAMED}`, 'NAME = "csv"\n@core.named(NAME)\ndef load(): pass'],
  [`${PLAIN_NOTE}\n${DESCRIBED}`, '@core.described\ndef load(): "csv"'],
]) {
  testEdits(`a name that \`${wire}\` notes by \`${note}\``, {
    ...wired(`KNOWN = {}\n${note}`, `${wire}\nOTHER = "xml"`, '"csv" in core.KNOWN'),
    harmless: [["wire.py", "xml", "yaml"]],
    fatal: [["wire.py", '"csv"', '"tsv"']],
  });
}
