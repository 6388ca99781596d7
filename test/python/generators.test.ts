/** Programs that code writes piece by piece, and configs that stand in a string. pytest runs each for real. */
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

for (const [name, text, read] of [
  ["an INI file", "[steps]\\nfirst = engine.runtime.first\\n", "text.split()[-1]"],
  ["YAML", "steps:\\n  first: engine.runtime:first", "text.split()[-1]"],
  ["a template", "<use function='engine.runtime.first' />", `text.split("'")[1]`],
]) {
  testEdits(`A name in ${name} that stands in a string`, {
    files: {
      "engine/__init__.py": `import pkgutil\ndef run(text): return pkgutil.resolve_name(${read})()\n`,
      "engine/runtime.py": "def first(): return 1\ndef last(): return 2\n",
      "test_other.py": "from engine import runtime\ndef test_it(): runtime.first(), runtime.last()\n",
      "test_page.py": `from engine import run\ndef test_it(): assert run("${text}") == 1\n`,
    },
    bystander: "test_page.py::test_it",
    command: (context) => [...pytestCommand(context), "test_page.py"],
    harmless: [["engine/runtime.py", "2", "3"]],
    fatal: [["engine/runtime.py", "1", "3"]],
  });
}
