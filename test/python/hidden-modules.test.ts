/** New files that take the name of what a test imports. pytest runs each for real. */
import { testEdits } from "../support/edits";
import { pytestCommand } from "../support/pytest";

const user = (module) => ["tests/test_new.py", `import ${module}\ndef test_new(): pass`];

testEdits("A namespace package", {
  files: {
    "pytest.ini": "[pytest]\npythonpath = . one two\n",
    "shop/util/text.py": "WIDTH = 1\n",
    "one/acme/tax.py": "RATE = 1\n",
    "two/acme/mail.py": "HOST = 1\n",
    "tests/test_shop.py": "from acme.mail import HOST\nfrom shop.util.text import WIDTH\ndef test_it(): pass\n",
  },
  bystander: "tests/test_shop.py::test_it",
  command: (context) => [...pytestCommand(context), "tests/test_shop.py"],
  harmless: [[["shop/tools.py", "SIZE = 1"], user("shop.tools")]],
  fatal: [
    [["shop/util.py", "SIZE = 1"], user("shop.util")],
    [["one/acme/__init__.py", "SIZE = 1"], user("acme.tax")],
  ],
});

const folder = (helper) => [
  [`tests/api/${helper}.py`, "URL = 1"],
  ["tests/api/test_api.py", `from ${helper} import URL\ndef test_api(): pass`],
];

testEdits("A helper beside the tests", {
  files: {
    "tests/unit/helpers.py": "SIZE = 1\n",
    "tests/unit/test_unit.py": "from helpers import SIZE\ndef test_it(): pass\n",
  },
  bystander: "tests/unit/test_unit.py::test_it",
  command: (context) => pytestCommand(context),
  harmless: [folder("urls")],
  fatal: [folder("helpers")],
});
