/** Modules, names and methods that are found in other ways than by their place. pytest runs each for real. */

import { join } from "node:path";
import { expect, test } from "vitest";
import { testEdits } from "../support/edits";
import { pytestCommand } from "../support/pytest";
import { Repo, scratchFolder } from "../support/repo";

const RATE = "def rate(): return 41\n";
const RATES = "class Rates:\n    def rate(self): return 41\n";
const TAXED = `${RATES}class Taxed(Rates):\n    def rate(self): return 0\n`;

for (const [name, code, use, more = {}] of [
  ["an object in a module's place", `${RATES}sys.modules[__name__] = Rates()`, "tax.rate()"],
  [
    "an enum's members as globals",
    "import enum\n@enum.global_enum\nclass Rate(enum.IntEnum):\n    FULL = 41",
    "tax.FULL",
  ],
  ["the module of a function", "FULL = 41\ndef own(): pass", "sys.modules[tax.own.__module__].FULL"],
  [
    "a class beside another, by name",
    `${RATES}class Shop:\n    helper = "Rates"\n    def make(self): return getattr(inspect.getmodule(self), self.helper)()`,
    "tax.Shop().make().rate()",
  ],
  [
    "each method in the order of resolution",
    `${TAXED}def total(one): return sum(each.rate(one) for each in type(one).__mro__[:-1])`,
    "tax.total(tax.Taxed())",
  ],
  [
    "the order that inspect gives",
    `${TAXED}def first(one): return inspect.getmro(type(one))[1].rate(one)`,
    "tax.first(tax.Taxed())",
  ],
  [
    "a name that a call in an assignment adds",
    'from shop.names import alias\ndef full(): return 41\nADDED = alias("usual", "full")',
    "tax.usual()",
    {
      "shop/names.py":
        "import sys\ndef alias(new, old):\n    names = sys._getframe(1).f_globals\n    names[new] = names[old]\n",
    },
  ],
  [
    "an enum's members as globals of a package",
    "",
    "zones.FULL",
    {
      "zones/__init__.py": "import enum\n@enum.global_enum\nclass Rate(enum.IntEnum):\n    FULL = 41\n",
      "test_shop.py": "import zones\ndef test_it(): assert zones.FULL == 41\n",
    },
  ],
  ["the globals of a function", "FULL = 41\ndef own(): pass", 'tax.own.__globals__["FULL"]'],
  [
    "the globals of any function",
    'FULL = 41\ndef own(): pass\ndef read(of): return of.__globals__["FULL"]',
    "tax.read(tax.own)",
  ],
  ["a field in a format", "FULL = 41", 'int("{0.FULL}".format(tax))'],
  [
    "bases that are assigned",
    `${RATES}class Old: pass\nclass Cart(Old): pass\nCart.__bases__ += (Rates,)`,
    "tax.Cart().rate()",
  ],
  ["a submodule of a package that is imported by name", RATE, '__import__("shop").tax.rate()'],
  ["a submodule of a package that is held", `${RATE}import shop\ndef home(): return shop`, "tax.home().tax.rate()"],
  ["the method of a base", `${TAXED}def first(one): return type(one).__bases__[0].rate(one)`, "tax.first(tax.Taxed())"],
  [
    "a package's folder on the path",
    'sys.path.insert(0, "shop")',
    "rate()",
    {
      "shop/zones/__init__.py": "",
      "shop/zones/north.py": RATE,
      "test_zone.py": "import shop.zones.north\ndef test_zone(): pass\n",
      "test_shop.py": "from shop import tax\nfrom zones.north import rate\ndef test_it(): assert rate() == 41\n",
    },
  ],
  [
    "a longer __path__",
    'import shop\nshop.__path__.append("extras")',
    "rate()",
    {
      "extras/zone.py": RATE,
      "test_zone.py": "import extras.zone\ndef test_zone(): pass\n",
      "test_shop.py": "from shop import tax\nfrom shop.zone import rate\ndef test_it(): assert rate() == 41\n",
    },
  ],
] as const) {
  testEdits(`Through ${name}`, {
    files: {
      "shop/__init__.py": "",
      "shop/tax.py": `import inspect, sys\n${code}\n`,
      "shop/spare.py": "def spare(): return 41\n",
      "test_other.py": "from shop import spare, tax\ndef test_other(one=None): one and one.rate(spare.spare())\n",
      "test_shop.py": `import sys\nfrom shop import tax\ndef test_it(): assert ${use} == 41\n`,
      ...more,
    },
    bystander: "test_shop.py::test_it",
    command: (context) => [...pytestCommand(context), "test_shop.py"],
    harmless: [["shop/spare.py", "41", "42"]],
    fatal: [[Object.entries(more).find(([, text]) => text.includes("41"))?.[0] ?? "shop/tax.py", "41", "42"]],
  });
}

testEdits("A class of tests under another name", {
  files: {
    "tax.py": `${RATE}def spare(): return 7\n`,
    "test_cases.py":
      "import tax\nclass TestRate:\n    def test_it(self): assert tax.rate() == 41\ndef test_spare(): tax.spare()\n",
    "test_again.py": "import test_cases\nTestAgain = test_cases.TestRate\ndef test_own(): pass\n",
  },
  bystander: "test_again.py::TestAgain::test_it",
  command: (context) => [...pytestCommand(context), "test_again.py"],
  harmless: [["tax.py", "7", "8"]],
  fatal: [["tax.py", "41", "42"]],
});

test.for([
  ["setup.py", 'setup(packages=["shop"], package_dir={"": "src", "shop": "core"})'],
  ["setup.py", 'setup(package_dir=dict(shop="core"))'],
  ["setup.cfg", "[options]\npackage_dir =\n    shop = core\n"],
  ["pyproject.toml", '[tool.setuptools.package-dir]\n"shop" = "core"\n[tool.other]\n'],
  ["pyproject.toml", '[tool.setuptools]\npackage-dir = { shop = "./core" }\n'],
  ["pyproject.toml", '[tool.hatch.build.targets.wheel.sources]\n"core" = "shop"\n'],
])("a package has the name that %s gives it in %j", ([manifest, text]) => {
  const repo = Repo.with({
    [manifest]: text,
    "core/__init__.py": "",
    "core/tax.py": RATE,
    "core/test_inner.py": "from . import tax\ndef test_inner(): pass\n",
    "tests/test_shop.py": "from shop.tax import rate\ndef test_it(): rate()\n",
  });
  expect(repo.edit("core/tax.py", "41", "42").selected()).toEqual(["tests/test_shop.py"]);
});

test("a repository that is itself a package has the name of its folder", () => {
  const repo = new Repo(join(scratchFolder(), "shop")).write({
    "__init__.py": "",
    "tax.py": RATE,
    "test_inner.py": "from . import tax\ndef test_inner(): pass\n",
    "test_shop.py": "from shop import tax\ndef test_it(): tax.rate()\n",
    "test_other.py": "from other import tax\ndef test_it(): tax.rate()\n",
  });
  repo.git("init", "-q", "-b", "main");
  expect(repo.commit().edit("tax.py", "41", "42").selected()).toEqual(["test_shop.py"]);
});

test.for([
  ["requirements/dev.txt", "# Queues\nCelery[redis]\n", []],
  ["pyproject.toml", '[project]\ndependencies = ["celery"]\n', []],
  ["pyproject.toml", '[tool.poetry.dependencies]\ncelery = "^5"\n', []],
  ["setup.py", 'NEEDS = ["celery >= 5"]\n', []],
  ["pyproject.toml", '[tool.isort]\nknown_first_party = ["celery"]\n', ["test_shop.py"]],
])("whether a package inside another may be what is imported, with %s: %j", ([manifest, text, selected]) => {
  const repo = Repo.with({
    [manifest]: text,
    "shop/__init__.py": "",
    "shop/celery/__init__.py": RATE,
    "test_inner.py": "import shop.celery\ndef test_inner(): pass\n",
    "test_shop.py": "from celery import rate\ndef test_it(): rate()\n",
  });
  expect(repo.edit("shop/celery/__init__.py", "41", "42").selected()).toEqual(selected);
});

test.for([
  ['rows.query("total > @LIMIT")', "LIMIT = 41"],
  ['rows.eval(f"total > @LIMIT + {len(rows)}")', "LIMIT = 41"],
  ['rows.fit(formula="price ~ rate(size)")', RATE],
])("%s reads a name of its module", ([call, definition]) => {
  const repo = Repo.with({
    "shop.py": `${definition}\ndef choose(rows): return ${call}\ndef spare(): pass\n`,
    "test_spare.py": "import shop\ndef test_spare(): shop.spare()\n",
    "test_shop.py": "import shop\ndef test_it(rows): shop.choose(rows)\n",
  });
  expect(repo.edit("shop.py", "41", "42").selected()).toEqual(["test_shop.py"]);
});

test("a clone that is named after a library still uses that library", () => {
  const repo = new Repo(join(scratchFolder(), "flask")).write({
    "__init__.py": "",
    "app.py": 'from flask import Flask\napp = Flask("shop")\n@app.get("/rate")\ndef rate(): return "41"\n',
    "tests/test_rate.py": 'from app import app\ndef test_it(): app.test_client().get("/rate")\n',
    "tests/test_name.py": "from app import app\ndef test_it(): app.name\n",
  });
  repo.git("init", "-q", "-b", "main");
  expect(repo.commit().edit("app.py", "41", "42").selected()).toEqual(["tests/test_rate.py"]);
});
