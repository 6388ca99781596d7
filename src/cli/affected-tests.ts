import { toAffectedTests } from "../compat/richter/affected-tests";
import { defaultBase } from "../compat/richter/settings";
import { renderAffectedTests } from "../compat/richter/text";
import { openRepository } from "../git/repository";
import { printable } from "../report/style";
import { pathArgument } from "../runners/command-line";
import { CACHE_FLAG, COMPARISON_FLAGS, withSelection } from "./asking";
import type { Command } from "./command";
import { note, print, printJson } from "./output";

const NOT_DETERMINABLE = 2;

export const affectedTests: Command = {
  name: "affected-tests",
  summary: "List the PHP test files that a change reaches, as richter does",
  usage: "[FLAGS]",
  errorCode: 1,
  flags: {
    base: COMPARISON_FLAGS.base!,
    head: COMPARISON_FLAGS.head!,
    json: { help: "Print JSON" },
    plain: { help: `Print one path a line, and nothing if all must run (exit code ${NOT_DETERMINABLE})` },
    ...CACHE_FLAG,
  },
  examples: [["php artisan test $(whichtests affected-tests --plain)", "Run the selection, or everything"]],
  async run(args) {
    args.exclusive("json", "plain");
    const base = defaultBase(await openRepository(args.cwd), process.env);
    const report = await withSelection(args, toAffectedTests, { suitesOptional: true, config: base ? { base } : {} });
    if (args.has("json")) printJson(report);
    else if (!args.has("plain")) print(renderAffectedTests(report));
    else if (report.determinable) print(report.tests.map((path) => `${pathArgument(path)}\n`).join(""));
    else for (const reason of report.reasons) note(`run the full suite: ${printable(reason)}`);
    return report.determinable ? 0 : NOT_DETERMINABLE;
  },
};
