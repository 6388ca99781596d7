import type { Analysis } from "../analysis/analyse";
import type { Reason } from "../changes/reason";
import type { Suite } from "../graph/plugins";
import type { Hop } from "../graph/reach/chains";
import type { Testimony } from "../recording/using/consult";
import type { Cause, SuiteSelection } from "./model";
import { selectInSuite } from "./suites";

/** The tests that reach a change and that no recording vouches for, those that were seen to execute one, and the declared. */
export function selectWithRecording(
  analysis: Analysis,
  suite: Suite,
  tests: number[],
  { chains, declared }: { chains: Map<number, Hop>; declared: Map<number, Cause> },
  reasons: Reason[],
  testimony: Testimony | undefined,
): SuiteSelection {
  const causeOf = (test: number): Cause | undefined => {
    const chain = chains.get(test);
    const origin = testimony?.seen.get(test);
    const hasChanged = chain?.next === undefined;
    if (chain && (hasChanged || origin !== undefined || !testimony?.vouched.has(test))) return { chain };
    return declared.get(test) ?? (origin === undefined ? undefined : { origin, because: "recording" });
  };
  const candidates = [...chains.keys(), ...declared.keys(), ...(testimony?.seen.keys() ?? [])];
  const selection = selectInSuite(analysis, suite, tests, { candidates, causeOf }, reasons);
  const ruledOut = new Set(testimony && tests.filter((test) => chains.has(test) && !selection.selected.has(test)));
  return testimony ? { ...selection, recorded: { ...testimony, ruledOut } } : selection;
}
