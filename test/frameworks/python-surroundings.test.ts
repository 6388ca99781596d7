/** Edits that break a test by a name, a path or a text that a library derives from the code. pytest runs each for real. */
import { expect, test } from "vitest";
import { testEdits } from "../support/edits";
import { pytestCommand } from "../support/pytest";
import { Repo } from "../support/repo";

const runs = (modules, path) => (context) => [...pytestCommand(context, modules), "-k", path];

testEdits("The routes of a view set", {
  files: {
    "pytest.ini": "[pytest]\nDJANGO_SETTINGS_MODULE = settings\npythonpath = .\n",
    "settings.py":
      'SECRET_KEY = "for-tests"\nROOT_URLCONF = "urls"\nINSTALLED_APPS = ["django.contrib.auth", "django.contrib.contenttypes"]\n',
    "urls.py": `from rest_framework.routers import SimpleRouter
from views import Books
router = SimpleRouter()
router.register("books", Books, basename="book")
urlpatterns = router.urls
`,
    "views.py": `from rest_framework import viewsets
from rest_framework.decorators import action
class Books(viewsets.GenericViewSet):
    lookup_field = "pk"
    def list(self, request): return 1
    def retrieve(self, request, pk): return 2
    @action(detail=False)
    def export(self, request): return 3
`,
    "test_links.py": `from django.urls import reverse
def test_links():
    assert reverse("book-list") and reverse("book-detail", kwargs={"pk": 1})
    assert reverse("book-export") == "/books/export/"
`,
  },
  bystander: "test_links.py::test_links",
  command: runs(["pytest_django", "rest_framework"], "test_links"),
  harmless: [
    ["views.py", "return 1", "return 4"],
    ["views.py", "return 3", "return 4"],
  ],
  fatal: [
    ["views.py", "def export", "def download"],
    ["views.py", "def list", "def all"],
    ["views.py", "detail=False", 'detail=False, url_path="csv"'],
    ["views.py", '"pk"', '"slug"'],
  ],
});

testEdits("Docstrings that a library publishes", {
  files: {
    "shop.py": `import enum, fastapi, pydantic, typer
class Size(enum.Enum):
    "Small or large"
    SMALL = 1
class Order(pydantic.BaseModel):
    size: Size
def sync():
    "Fetches prices"
def show():
    "Shows the cart"
def helper():
    "Is private"
api = fastapi.FastAPI()
commands = typer.Typer()
commands.command()(sync)
api.add_api_route("/cart", show)
`,
    "test_help.py": `from typer.testing import CliRunner
from shop import Order, api, commands, helper
def test_help():
    helper()
    assert "Small or large" in str(Order.model_json_schema())
    assert "Shows the cart" in str(api.openapi())
    assert "Fetches prices" in CliRunner().invoke(commands, ["--help"]).output
`,
  },
  bystander: "test_help.py::test_help",
  command: runs(["pytest", "fastapi", "typer"], "test_help"),
  harmless: [["shop.py", "Is private", "Other"]],
  fatal: ["Small or large", "Fetches prices", "Shows the cart"].map((text) => ["shop.py", text, "Other"]),
});

testEdits("Files that take the name of another", {
  files: {
    "tests/conftest.py": "def helper(): pass\n",
    "tests/a/test_first.py": "def test_first(): pass\n",
    "tests/test_last.py": "from conftest import helper\ndef test_last(): helper()\n",
  },
  bystander: "tests/test_last.py::test_last",
  command: runs(["pytest"], "test_last"),
  harmless: [["tests/a/test_more.py", "def test_more(): pass"]],
  fatal: [["tests/a/conftest.py", "SIZE = 1"]],
});

testEdits("Packages that take the name of another", {
  files: {
    "a/tests/test_first.py": "def test_first(): pass\n",
    "a/checks/test_more.py": "def test_more(): pass\n",
    "b/tests/__init__.py": "",
    "b/tests/test_last.py": "def test_last(): pass\n",
  },
  bystander: "b/tests/test_last.py::test_last",
  command: runs(["pytest"], "test_last"),
  harmless: [["a/checks/__init__.py", ""]],
  fatal: [["a/tests/__init__.py", ""]],
});

testEdits("A dependency under a star import", {
  files: {
    "shop.py": `from fastapi import *
from users import user
app = FastAPI()
@app.get("/health")
def health(): return 1
@app.get("/me")
def me(who=Depends(user)): return who
`,
    "users.py": "class Store: pass\ndef user(): return 1\n",
    "test_shop.py": `from fastapi.testclient import TestClient
from shop import app
def test_health(): assert TestClient(app).get("/health").json() == 1
def test_me(): TestClient(app).get("/me")
`,
  },
  bystander: "test_shop.py::test_health",
  command: runs(["fastapi", "httpx"], "test_health"),
  harmless: [["users.py", "return 1", "return 2"]],
  fatal: [["users.py", "user()", "user(store: Store)"]],
});

testEdits("What Django's own commands go through", {
  files: {
    "pytest.ini": "[pytest]\nDJANGO_SETTINGS_MODULE = settings\npythonpath = .\n",
    "settings.py": `SECRET_KEY = "for-tests"
INSTALLED_APPS = ["shop"]
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}
`,
    "shop/__init__.py": "",
    "shop/migrations/__init__.py": "",
    "shop/models.py": "from django.db import models\nclass Stamped(models.Model):\n    class Meta: abstract = True\n",
    "shop/management/commands/greet.py":
      'from django.core.management import BaseCommand\nclass Command(BaseCommand):\n    help = "Greets"\n',
    "test_all.py": `from django.core.management import call_command, get_commands, load_command_class
def test_all(db):
    call_command("makemigrations", "--check", "--dry-run")
    assert all(load_command_class(app, name).help for name, app in get_commands().items() if app == "shop")
`,
  },
  bystander: "test_all.py::test_all",
  command: runs(["pytest_django"], "test_all"),
  harmless: [["shop/models.py", "# Models"]],
  fatal: [
    ["shop/models.py", "class Visit(Stamped): pass"],
    ["shop/management/commands/greet.py", '"Greets"', '""'],
    [
      ["shop/migrations/helpers.py", "SIZE = 1"],
      ["test_size.py", "from shop.migrations.helpers import SIZE\ndef test_size(): assert SIZE"],
    ],
  ],
});

testEdits("What keeps pytest from starting", {
  files: {
    "pytest.ini": "[pytest]\npythonpath = .\naddopts = -W ignore::notices.OldWarning\n",
    "notices.py": "class OldWarning(Warning): pass\ndef greet(): return 1\n",
    "cart/conftest.py": "import pytest\n",
    "cart/test_cart.py": "import notices\ndef test_cart(): notices.OldWarning(notices.greet())\n",
    "test_other.py": "def test_other(): pass\n",
  },
  bystander: "test_other.py::test_other",
  command: runs([], "test_other"),
  harmless: [
    ["notices.py", "return 1", "return 2"],
    ["cart/conftest.py", "def pytest_runtest_setup(item): pass"],
  ],
  fatal: [
    ["notices.py", "OldWarning", "NewWarning"],
    ["cart/conftest.py", "def pytest_helper(): pass"],
  ],
});

test("pytest does not start without a path of its addopts, but does without one of its testpaths", () => {
  const selected = (option) => {
    const repo = Repo.with({
      "pytest.ini": `[pytest]\n${option} = unit more\n`,
      "unit/test_unit.py": "def test_unit(): pass\n",
      "more/test_more.py": "def test_more(): pass\n",
    });
    repo.git("rm", "-rq", "more");
    return repo.selected();
  };
  expect(selected("addopts")).toEqual(["unit/test_unit.py"]);
  expect(selected("testpaths")).toEqual([]);
});

const CART = {
  "cart.py": "class Cart:\n    def on_save(self): return 1\n",
  "test_cart.py": "from cart import Cart\ndef test_cart(): Cart().on_save()\n",
};
const SAVE = ["cart.py", "return 1", "return 2"];
const running = (code) => ({
  files: { ...CART, "test_run.py": `import json, operator, unittest\nfrom cart import Cart\n${code}\n` },
  bystander: "test_run.py",
  command: runs([], "test_run"),
});
const CALL = "def call(cart, name): return getattr(cart, name)()";

for (const code of [
  `${CALL}\ndef test_it(event="save"): assert call(Cart(), f"on_{event}") == 1`,
  `${CALL}\ndef test_it(): assert call(Cart(), json.loads('{"do": "on_save"}')["do"]) == 1`,
  `${CALL}\ndef run(event):\n    name = "on_"\n    name += event\n    return call(Cart(), name)\ndef test_it(): assert run("save") == 1`,
  'def run(line): return operator.methodcaller(line.split()[0])(Cart())\ndef test_it(): assert run("on_save now") == 1',
  `def make(total):
    class Case(unittest.TestCase):
        def test_it(self): assert Cart().on_save() == total
    return Case
Saving = make(1)`,
  `class Checks:
    def test_it(self): assert Cart().on_save() == 1
for name in ["Saving"]: globals()[name] = type(name, (Checks, unittest.TestCase), {})`,
]) {
  testEdits(code, { ...running(code), harmless: [], fatal: [SAVE] });
}

testEdits("A field that is read by a name which is cut from a text", {
  ...running(
    'def field(cart, name): return str(getattr(cart, name, 0))\ndef test_it(): field(Cart(), "a b".split()[0])',
  ),
  harmless: [SAVE],
  fatal: [],
});

testEdits("Cases that load_tests takes from another module", {
  files: {
    ...CART,
    "checks.py":
      "import unittest, cart\nclass Saving(unittest.TestCase):\n    def test_it(self): assert cart.Cart().on_save() == 1\n",
    "test_run.py": 'def load_tests(loader, tests, pattern): return loader.loadTestsFromName("checks")\n',
  },
  bystander: "test_run.py",
  command: (context) => [pytestCommand(context)[0], "-B", "-m", "unittest", "test_run"],
  harmless: [],
  fatal: [SAVE],
});

test("a standard name that a test module starts to import selects only its user", () => {
  const repo = Repo.with({ "test_a.py": "def test_one(): pass\ndef test_two(): return\n" });
  repo.write({ "test_a.py": "from unittest.mock import patch\ndef test_one(): patch\ndef test_two(): return\n" });
  expect(repo.selected()).toEqual(["test_a.py::test_one"]);
});

testEdits("A session hook that a folder's conftest.py takes from elsewhere", {
  files: {
    "pytest.ini": "[pytest]\npythonpath = .\n",
    "zones.py": 'import os\ndef prepare(config): os.environ["ZONE"] = "north"\n',
    "test/conftest.py": "import zones\npytest_configure = zones.prepare\n",
    "test/test_own.py": "def test_own(): pass\n",
    "test_other.py": 'import os\ndef test_other(): assert os.environ["ZONE"] == "north"\n',
  },
  bystander: "test_other.py::test_other",
  command: runs([], "test_other"),
  harmless: [],
  fatal: [["zones.py", "north", "south"]],
});

test("an import counts where its file may use it through the package", () => {
  const repo = Repo.with({
    "test_a.py": "import unittest\nfrom unittest import mock\ndef test_one(): unittest.mock.Mock()\n",
  });
  expect(repo.edit("test_a.py", "from unittest import mock\n", "").selected()).toEqual(["test_a.py"]);
});

test("a method that starts with test does not make a test case of a plugin's class", () => {
  const repo = Repo.with({
    "plugin.py": "import rates\nclass Source:\n    def test_connection(self): pass\n    def run(self): rates.get()\n",
    "rates.py": "def get(): return 1\n",
    "test_rates.py": "import rates\ndef test_get(): rates.get()\n",
    "test_host.py": "import host, plugin\ndef test_run(): host.first().run()\n",
  });
  expect(repo.edit("rates.py", "1", "2").selected()).toEqual(["test_host.py", "test_rates.py"]);
});
