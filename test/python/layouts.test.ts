/** Modules that are imported or started by names which their paths do not show. Another test accounts for each. */
import { expect, test } from "vitest";
import { Repo } from "../support/repo";

const selected = (module, code, more = {}) =>
  Repo.with({
    [module]: "def rate(): return 41\n",
    "pytest.ini": "[pytest]\n",
    "test_unit.py": `import runpy\ndef test_unit(): runpy.run_path("${module}")\n`,
    "tests/test_shop.py": `import subprocess, sys\ndef test_it():\n    ${code}\n`,
    ...more,
  })
    .edit(module, "41", "42")
    .selected();
const BOTH = ["test_unit.py", "tests/test_shop.py"];
const SHOP = { "shop/__init__.py": "" };

test.for([
  ["odoo.addons.shop.tax", "addons/shop/tax.py"],
  ["ansible_collections.acme.shop.plugins.tax", "plugins/tax.py"],
  ["ansible.module_utils.tax", "module_utils/tax.py"],
  ["workspace.lib.tax", "lib/tax.py"],
  [
    "acme.tax",
    "core/tax.py",
    { "pyproject.toml": '[tool.hatch.build.targets.wheel.force-include]\n"core" = "acme"\n' },
  ],
  ["config", "shop/config.py", { ...SHOP, "config/make.py": "" }],
  ["acme.cart", "taxes/acme/tax.py", { "carts/acme/cart.py": "from .tax import rate\n" }],
])("an import from %s reaches %s", ([name, module, more]) => {
  expect(selected(module, `from ${name} import rate; rate()`, more)).toEqual(BOTH);
});

test.for([
  ["one part alone fits", "workspace.tax", {}],
  ["a library has that name", "workspace.lib.tax", { Pipfile: '[packages]\nworkspace = "*"\n' }],
])("a prefix is not assumed where %s", ([, name, more]) => {
  expect(selected("lib/tax.py", `from ${name} import rate; rate()`, more)).toEqual(["test_unit.py"]);
});

test.for([
  ['lib.import_string("shop.%s:rate" % input())()', "shop/tax.py"],
  ['name = f"shop.{input()}"; bot.load_extension(name)', "shop/tax.py"],
  ['lib.get("shop.0002_tax").rate()', "shop/0002_tax.py"],
  ["import shop; shop.main()", "shop/tax.py", 'def main(config): config.include(".tax")\n'],
  ["import shop; shop.main()", "shop/tax.py", 'def main(config): config.add_view(".tax.rate")\n'],
  ["import shop; shop.main()", "shop/tax.py", "import dash\ndef main(): return dash.page_container\n"],
  ["from homeassistant.setup import setup_component; setup_component()", "shop/tax.py"],
  ['subprocess.run("serve --port 0 shop.tax:rate", shell=True)', "shop/tax.py"],
  ['subprocess.run(["celery", "-A", "tasks", "worker"], cwd=sys.argv[1])', "backend/tasks.py"],
  ['subprocess.run([sys.executable, "-m", "flask", "--app=site", "run"])', "site.py"],
  ['subprocess.run(["flask", "run"])', "app.py"],
  ['lib.spawn("python cli.py --all")', "cli.py"],
  ['lib.spawn(f"{sys.executable} -m cli --all")', "cli.py"],
  ['subprocess.run([sys.executable, "-Im", "cli"])', "cli.py"],
  ['subprocess.run([sys.executable, "shop"])', "shop/__main__.py"],
  ['subprocess.run([sys.executable, "-m", "pip", "install", "."])', "shop/tax.py"],
  ['from testcontainers.core.image import DockerImage; DockerImage(".")', "shop/tax.py"],
  ['lib.main(["--plugin=shop.tax"])', "shop/tax.py"],
  ['lib.serve("call:shop.tax:rate")', "shop/tax.py"],
  ['lib.serve("main:rate()")', "main.py"],
  ['bot.load_extension("tax")', "tax.py"],
  ['import os; os.environ["FLASK_APP"] = "main"', "main.py"],
  ['lib.Server(name="cli", command="python", args=["-m", "cli"])', "cli.py"],
])("%s reaches %s (%#)", ([code, module, start = ""]) => {
  expect(selected(module, code, { "shop/__init__.py": start })).toEqual(BOTH);
});

test.for([
  'lib.getLogger(f"shop.{input()}")',
  'subprocess.run(["git", "commit", "-m", "first", "tax"])',
  'lib.load(".tax.gz")',
  'lib.get("https://shop.tax")',
  'lib.load("shop")',
])("%s names no module", (code) => {
  expect(selected("shop/tax.py", code, SHOP)).toEqual(["test_unit.py"]);
});

test.for([
  ['pass\ndef test_help(script_runner): script_runner.run(["shop-rate", "--help"])', true],
  ['import invoke; invoke.run("shop-rate --help")', true],
  ['import sh; sh.shop_rate("--help")', true],
  ['subprocess.run(["shop-rate.exe"])', true],
  ['subprocess.run(["bash", "check.sh"])', true],
  ['import lib; lib.show("shop-rate")', false],
] as const)("whether %s starts an installed command: %s", ([code, starts]) => {
  const more = {
    ...SHOP,
    "pyproject.toml": '[project.scripts]\nshop-rate = "shop.tax:rate"\n',
    "check.sh": "cd /tmp && shop-rate --all\n",
  };
  expect(selected("shop/tax.py", code, more).length).toBe(starts ? 2 : 1);
});

test("asking whether a module is there does not use it", () => {
  expect(selected("tax.py", 'import importlib.util; importlib.util.find_spec("tax")')).toEqual(["test_unit.py"]);
});
