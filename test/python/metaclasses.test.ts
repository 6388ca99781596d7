/** What a metaclass runs for a module that uses the class as it loads. pytest runs each for real. */
import { testEdits } from "../support/edits";
import { pytestCommand } from "../support/pytest";

const KINDS = `class Listed(type):
    def __len__(cls): return 1
    def __iter__(cls): return iter("ab")
    def __contains__(cls, item): return True
    def __getattr__(cls, name): return name.upper()
    def describe(cls): return "kinds"
class Kind(metaclass=Listed): pass
`;
const breaks = (code) => ["kinds.py", code, "1 / 0"];
const DESCRIBE = breaks('"kinds"');
const LEN = ["kinds.py", "return 1", "return -1"];

for (const [use, fatal, harmless] of [
  ["COUNT = len(Kind)", [LEN], [DESCRIBE]],
  ["def names(): return [each for each in Kind]\nNAMES = names()", [breaks('iter("ab")')], [DESCRIBE]],
  ['KNOWN = "a" in Kind', [breaks("True")], [DESCRIBE]],
  ["FIRST = Kind.first", [breaks("name.upper()")], [DESCRIBE, LEN]],
  ["DEFAULT = Kind", [], [LEN, breaks("name.upper()")]],
] as const) {
  testEdits(`A top level with ${JSON.stringify(use)}`, {
    files: {
      "kinds.py": KINDS,
      "shop.py": `from kinds import Kind\n${use}\n`,
      "test_kinds.py": "from kinds import Kind\ndef test_it(): Kind.describe()\n",
      "test_shop.py": "import shop\ndef test_it(): pass\n",
    },
    bystander: "test_shop.py::test_it",
    command: (context) => [...pytestCommand(context), "test_shop.py"],
    harmless,
    fatal,
  });
}
