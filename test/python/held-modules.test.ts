/** Modules that a test gets as a value or by name. pytest runs each case for real. */
import { testEdits } from "../support/edits";
import { pytestCommand } from "../support/pytest";

const IN_TEST_FILE = {
  bystander: "test_shop.py::test_it",
  command: (context) => [...pytestCommand(context), "test_shop.py"],
};

testEdits("An import that is patched on the module from a fixture", {
  ...IN_TEST_FILE,
  files: {
    "rates.py": "def tax(): pass\ndef fee(): pass\n",
    "shop.py": "import json\nimport time\nfrom os import getcwd\nfrom rates import tax, fee\n",
    "conftest.py": "import pytest\n@pytest.fixture\ndef module():\n    import shop\n    return shop\n",
    "test_shop.py": `from unittest.mock import patch
def test_it(module, monkeypatch):
    monkeypatch.setattr(module, "getcwd", None)
    with patch.object(module, "fee"), patch.object(module.time, "sleep"): pass
`,
  },
  harmless: [["shop.py", "import json\n", ""]],
  fatal: [
    ["shop.py", "import time\n", ""],
    ["shop.py", "from os import getcwd\n", ""],
    ["shop.py", ", fee", ""],
  ],
});

const documented = (result) => `def price():\n    """\n    >>> price()\n    1\n    """\n    return ${result}\n`;

for (const [name, head] of [
  ["a list", 'def test_it():\n  for name in ["prices", "shop.cart"]:'],
  ["a parameter", '@pytest.mark.parametrize("name", ["prices", "shop.cart"])\ndef test_it(name):'],
]) {
  testEdits(`Doctests of the modules that ${name} names`, {
    ...IN_TEST_FILE,
    files: {
      "prices.py": documented("+1"),
      "spare.py": documented("+1"),
      "shop/__init__.py": "",
      "shop/cart.py": documented("+1"),
      "test_other.py": "import prices, spare, shop.cart\ndef test_other(): pass\n",
      "test_shop.py": `import doctest, pytest, unittest\n${head}
    assert unittest.TextTestRunner().run(doctest.DocTestSuite(name)).wasSuccessful()\n`,
    },
    harmless: [["spare.py", "+1", "2"]],
    fatal: [
      ["prices.py", "+1", "2"],
      ["prices.py", "    1", "    2"],
      ["prices.py", "raise ImportError"],
      ["shop/cart.py", "    1", "    2"],
    ],
  });
}
