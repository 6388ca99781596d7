/** Programs that code writes piece by piece. pytest runs each for real. */
import { testEdits } from "../support/edits";
import { pytestCommand } from "../support/pytest";

const RUN = `def run(lines):
    names = {}
    exec("\\n".join(line.strip() for line in lines), names)
    return names["result"]
`;
const generator = (...pieces) => `from engine import run\ndef render(): return run([${pieces}])\n`;
const CALL = '"result = runtime.Loop().%s()" % "tsrif"[::-1]';
const TEST = "def test_it(): assert render() == 1\n";

for (const [name, files] of Object.entries({
  "names a module": { "page.py": generator('"from engine import runtime"', CALL) },
  "imports a module by its path": { "page.py": generator('"import engine.runtime as runtime"', CALL) },
  "uses a little of it in the same piece": {
    "page.py": generator('"from engine import runtime; runtime.Loop"', CALL),
  },
  "is a test": { "test_page.py": `${generator('"from engine import runtime"', CALL)}${TEST}` },
})) {
  testEdits(`A generator that ${name}`, {
    files: {
      "engine/__init__.py": RUN,
      "engine/runtime.py": "class Loop:\n    def first(self): return 1\n",
      "engine/spare.py": "def last(): return 1\n",
      "test_other.py": "from engine import runtime, spare\ndef test_it(): runtime.Loop().first(), spare.last()\n",
      "test_page.py": `from page import render\n${TEST}`,
      ...files,
    },
    bystander: "test_page.py::test_it",
    command: (context) => [...pytestCommand(context), "test_page.py"],
    harmless: [["engine/spare.py", "1", "2"]],
    fatal: [["engine/runtime.py", "1", "2"]],
  });
}
