import { overlaps } from "../base/collections";
import { compareText, count, nearest } from "../base/text";
import { UserError } from "../base/user-error";
import type { GraphSymbol } from "../graph/graph";
import { CONFIDENCES } from "../graph/model";
import { coneOf, isInCone } from "../graph/reach/cone";
import { networkOf } from "../graph/reach/network";
import type { Selection, SuiteSelection } from "../selection/model";
import { type Step, stepsOf } from "./chains";
import { shortName, testId } from "./names";
import { printable } from "./style";
import type { TextOptions } from "./text";
import { wrapText } from "./wrap";

export interface Explanation {
  suite: string;
  file: string;
  name: string[] | null;
  selected: boolean;
  /** A sentence. */
  because: string;
  confidence?: number;
  /** From the test to the change. */
  chain: Step[];
}

const DECLARED = {
  rule: (origin: string) => `a rule in the config selects it when ${origin} changes`,
  always: () => "the config lists it in `always`",
  run_all: () => "its suite runs whole",
  snapshot: (origin: string) => `its stored snapshot, ${origin}, changed`,
  recording: (origin: string) => `a recording saw it execute or read ${origin}`,
};

/** Explains every test that a query names: `file`, `file::Group::test`, a test's own name, its symbol id, or the end of a file's path. */
export function explain(selection: Selection, query: string, pathOf: (given: string) => string): Explanation[] {
  const { graph } = selection.analysis;
  const all = selection.suites.flatMap((suite) => suite.tests.map((test) => ({ suite, test: graph.symbol(test)! })));
  const [place = "", ...name] = query.split("::");
  const files = [pathOf(place), place];
  const bare = (parts: string[]): string[] =>
    parts.map((part, index) => (index === parts.length - 1 ? part.replace(/\[.*\]$/, "") : part));
  const byFile = all.filter(
    ({ test }) => files.includes(test.file) && [name, bare(name)].some((parts) => overlaps(test.name ?? [], parts)),
  );
  const matches =
    byFile.length > 0
      ? byFile
      : all.filter(
          ({ test }) =>
            test.id === query ||
            test.file.endsWith(`/${query}`) ||
            `::${test.name?.join("::")}::`.includes(`::${query}::`),
        );
  if (matches.length === 0) {
    const meant = nearest(
      query,
      all
        .filter(({ test }) => name.length === 0 || files.includes(test.file))
        .map(({ test }) => (name.length > 0 ? testId(test) : (test.name?.at(-1) ?? ""))),
    );
    throw new UserError(
      `no test is called "${query}". ${meant ? `Did you mean "${meant}"?` : "Give a test file, FILE::NAME, or a test's name."}`,
    );
  }
  const cone = coneOf(networkOf(graph), selection.origins.keys());
  return matches
    .map(({ suite, test }) => explainTest(selection, suite, test, cone))
    .sort((one, other) => compareText(one.file, other.file));
}

function explainTest(
  selection: Selection,
  { suite, verdict, selected, recorded }: SuiteSelection,
  test: GraphSymbol,
  cone: Uint8Array,
): Explanation {
  const { analysis, origins, reasons, changes } = selection;
  const about = { suite: suite.id, file: test.file, name: test.name?.length ? test.name : null };
  const cause = selected.get(test.node);
  if (cause && "chain" in cause) {
    const chain = stepsOf(analysis.graph, cause.chain, origins);
    const because =
      cause.chain.node !== test.node
        ? "it runs together with a test that is selected"
        : chain.length === 1
          ? "it changed"
          : `it reaches ${chain.at(-1)!.symbol}`;
    return { ...about, selected: true, because, confidence: CONFIDENCES[cause.chain.level]!, chain };
  }
  if (cause) return { ...about, selected: true, because: DECLARED[cause.because](cause.origin), chain: [] };
  if (verdict === "run_all") {
    const reason = reasons.find((each) => each.suite === undefined || each.suite === suite.id)!;
    return { ...about, selected: true, because: `its suite runs whole: ${reason.message}`, chain: [] };
  }
  if (recorded?.ruledOut.has(test.node)) {
    const time = new Date(recorded.vouched.get(test.node)!).toISOString().replace(/T(.{5}).*/, " $1 UTC");
    const because = `it can reach the change, but it passed in a recorded run (${time}), and nothing that it executed or read there has changed; --no-recording shows the chain`;
    return { ...about, selected: false, because, chain: [] };
  }
  const changed =
    changes.symbols.length + changes.files.filter(({ effect }) => effect === "named" || effect === "claimed").length;
  const because = isInCone(cone, test.node)
    ? "every way from it to a change needs a class, an app or a name that this test never reaches"
    : changed === 0
      ? "nothing that a test can depend on changed"
      : `it reaches none of what changed (${count(changed, "change")})`;
  return { ...about, selected: false, because, chain: [] };
}

export function renderExplanations(explanations: Explanation[], { style, width }: TextOptions): string {
  const blocks = explanations.map((each) => {
    const [verdict, colour] = each.selected ? ["Selected", style.green] : ["Skipped", style.yellow];
    const doubt = each.confidence !== undefined && each.confidence < 1 ? ` (confidence ${each.confidence})` : "";
    const sentence = wrapText(`${verdict}: ${printable(each.because)}${doubt}.`, width, "  ");
    const steps = each.chain.map(({ symbol, file, line, edge, entry }) => ({
      symbol: printable(entry ?? symbol),
      short: printable(entry ?? shortName(symbol)),
      place: `${edge?.replaceAll("_", " ") ?? "changed"} at ${printable(file)}:${line}`,
    }));
    const fits = steps.every(({ symbol, place }) => symbol.length + place.length + 5 <= width);
    const rows = steps.map(({ symbol, short, place }) =>
      fits ? `    ${symbol} ${style.dim(place)}` : `    ${short}\n      ${style.dim(place)}`,
    );
    return [style.bold(printable(testId(each))), sentence.replace(verdict, colour), ...rows].join("\n");
  });
  return `${blocks.join("\n\n")}\n`;
}
