import { fingerprintOf } from "../../graph/fingerprint";
import { suiteKey } from "../../graph/keys";
import { suitesOwning } from "../../graph/suites";
import type { Call } from "../../languages/javascript/facts";
import type { JavaScriptFile } from "../../languages/javascript/link/file";
import { isTagged } from "../../linking/expression";
import { declareFocus } from "../../linking/focus";
import { testCallOf } from "./calls";

const FOCUSING = /\b(only|fit|fdescribe)\b/;
/** With these runners, a focused test keeps the tests of other files from running too. */
const ACROSS_FILES = /^(mocha|playwright)$/;

/**
 * `group` is what the file's tests all reach.
 *
 *     test.only("adds", () => {});
 */
export function linkFocus(file: JavaScriptFile, group: string): void {
  const { project, path, out } = file;
  const focused = file.calls.filter((call) => isFocused(file, call));
  if (focused.length === 0) return;
  const print = fingerprintOf(JSON.stringify(focused.map(({ callee, args }) => [callee, args[0], optionsOf(args)])));
  const suites = suitesOwning(project, path).filter(({ runner }) => ACROSS_FILES.test(runner));
  declareFocus(out, {
    path,
    line: focused[0]!.line,
    print,
    holdsBack: [group, ...suites.map(({ id }) => suiteKey(id))],
  });
}

function isFocused(file: JavaScriptFile, call: Call): boolean {
  const isMarked = FOCUSING.test(file.externalOf(call.callee) ?? "") || optionsOf(call.args).length > 0;
  return isMarked && testCallOf(file, call) !== undefined;
}

/** The values of `{ only: true }`. */
function optionsOf(args: Call["args"]): unknown[] {
  return args.flatMap((each) => (isTagged(each, "object") ? each[1].filter(([key]) => key === "only") : []));
}
