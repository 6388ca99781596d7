/** Tests that run other tests. pytest runs each for real. */
import { testEdits } from "../support/edits";
import { pytestCommand } from "../support/pytest";

const PASSES = "unittest.TextTestRunner().run(SUITE).wasSuccessful()";
const loaded = (call) => PASSES.replace("SUITE", `unittest.TestLoader().${call}`);
const started = (args) => `subprocess.call([sys.executable, "-m", ${args}]) == 0`;

for (const check of [
  started('"pytest", "unit/test_tax.py::TaxTest"'),
  started('"pytest", "-q", "unit"'),
  started('"unittest", "unit.test_tax.TaxTest"'),
  'pytest.main(["unit"]) == 0',
  'unittest.main("unit.test_tax", argv=["x"], exit=False).result.wasSuccessful()',
  loaded("loadTestsFromTestCase(test_tax.TaxTest)"),
  loaded("loadTestsFromModule(next(iter([test_tax])))"),
  loaded('loadTestsFromNames(["unit.test_tax"])'),
  loaded('discover("unit", top_level_dir=".")'),
]) {
  testEdits(check, {
    files: {
      "pytest.ini": "[pytest]\npythonpath = .\n",
      "tax.py": "def rate(): return 41\ndef spare(): return 7\n",
      "unit/__init__.py": "",
      "unit/test_tax.py":
        "import tax, unittest\nclass TaxTest(unittest.TestCase):\n    def test_rate(self): assert tax.rate() == 41\n",
      "test_spare.py": "import tax\ndef test_spare(): tax.spare()\n",
      "test_outer.py": `import pytest, subprocess, sys, unittest\nfrom unit import test_tax\ndef test_all(): assert ${check}\n`,
    },
    bystander: "test_outer.py::test_all",
    command: (context) => [...pytestCommand(context), "test_outer.py"],
    harmless: check.includes("iter(") ? [] : [["tax.py", "7", "8"]],
    fatal: [["tax.py", "41", "42"]],
  });
}
