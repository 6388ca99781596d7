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
