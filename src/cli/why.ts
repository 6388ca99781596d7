import { repositoryPath } from "../analysis/request";
import { explain, renderExplanations } from "../report/why";
import { SELECTION_FLAGS, withSelection } from "./asking";
import type { Command } from "./command";
import { print, printJson, textOptions } from "./output";

export const why: Command = {
  name: "why",
  summary: "Show why a test is selected or skipped",
  details: "TEST is a test file, FILE::NAME, or a test's name.",
  usage: "TEST [FLAGS]",
  operands: 1,
  flags: { format: { value: "FORMAT", help: "text (default) or json" }, ...SELECTION_FLAGS },
  examples: [
    ["whichtests why tests/test_cart.py::TestCart::test_total", "One test"],
    ["whichtests why tests/test_cart.py", "Every test of a file"],
  ],
  async run(args) {
    const [query] = args.operands;
    if (!query) throw args.misuse("name a test");
    const format = args.choice("format", ["text", "json"]);
    const tests = await withSelection(args, (selection) =>
      explain(selection, query, (given) => repositoryPath(selection.analysis.repository, given)),
    );
    if (format === "json") printJson({ schema: 1, tests });
    else print(renderExplanations(tests, textOptions(args)));
    return 0;
  },
};
