/** Files that code finds through the package that holds them. pytest runs each case for real. */
import { testEdits } from "../support/edits";
import { pytestCommand } from "../support/pytest";

/** Another test names every file, so that none of them is unmapped. */
const NAMES_ALL = `def test_other():
    def later():
        import shop.rules.new, shop.spare.new
        return ["shop/rules/new.json", "shop/spare/new.json", "shop/templates/a.j2", "shop/templates/new.j2", "shop/mail/a.j2"]
`;
const shop = (code, body, modules = ["pytest"]) => ({
  files: {
    "shop/__init__.py": "",
    "shop/rules/__init__.py": "",
    "shop/spare/__init__.py": "",
    "shop/templates/a.j2": "one",
    "shop/mail/__init__.py": "",
    "shop/mail/a.j2": "one",
    "shop/finder.py": `import os\nfrom importlib import resources\n${code}\n`,
    "test_other.py": NAMES_ALL,
    "test_shop.py": `from shop import rules\nfrom shop.finder import find\ndef test_it(): assert ${body}\n`,
  },
  bystander: "test_shop.py::test_it",
  command: (context) => [...pytestCommand(context, modules), "test_shop.py"],
});
const addedTo = (folder) => [
  [`shop/${folder}/new.py`, "LIMIT = 1"],
  [`shop/${folder}/new.json`, "{}"],
];

for (const [code, argument] of [
  ['def find(): return resources.contents("shop.rules")', ""],
  ["from shop import rules\ndef find(): return os.listdir(rules.__path__[0])", ""],
  ["def find(package): return resources.files(package).iterdir()", '"shop.rules"'],
  ["def find(package): return resources.contents(package)", "rules"],
  ["def find(package):\n    for folder in package.__path__: return os.listdir(folder)", "rules"],
]) {
  testEdits(`A package that is listed by ${JSON.stringify(code)}`, {
    ...shop(code, `len(list(find(${argument}))) == 1`),
    harmless: addedTo("spare"),
    fatal: addedTo("rules"),
  });
}

const loader = (args) =>
  `import jinja2\nENV = jinja2.Environment(loader=jinja2.PackageLoader(${args}))
def find(): return [ENV.loader.get_source(ENV, name)[0] for name in ENV.list_templates(["j2"])]`;
const TEMPLATE = ["shop/templates/a.j2", "one", "two"];
const MAIL = ["shop/mail/a.j2", "one", "two"];

testEdits("Templates in the default folder of Jinja's PackageLoader", {
  ...shop(loader('"shop"'), 'find() == ["one"]', ["pytest", "jinja2"]),
  harmless: [MAIL],
  fatal: [TEMPLATE, ["shop/templates/new.j2", "two"]],
});

testEdits("Templates in a package that Jinja's PackageLoader is given", {
  ...shop(loader('__package__, package_path="mail"'), 'find() == ["one"]', ["pytest", "jinja2"]),
  harmless: [TEMPLATE],
  fatal: [MAIL],
});
