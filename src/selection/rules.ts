import type { Analysis } from "../analysis/analyse";
import { groupBy, overlaps } from "../base/collections";
import { matchesAny, matchesGlob } from "../base/globs";
import { folderOf, isWithin, nameOf, stemOf } from "../base/paths";
import type { FileChange } from "../changes/files";
import type { Reason } from "../changes/reason";
import type { Graph } from "../graph/graph";
import type { Cause } from "./model";

/** The tests that are selected by declaration rather than by an edge: rules, `always`, and snapshots' owners. */
export function declaredTests(
  analysis: Analysis,
  files: FileChange[],
  testsBySuite: Map<string, number[]>,
): { causes: Map<number, Cause>; reasons: Reason[] } {
  const { graph, config, before } = analysis;
  const causes = new Map<number, Cause>();
  const reasons: Reason[] = [];
  let byFile: Map<string, number[]> | undefined;
  const find = (target: string, glob = target): number[] => {
    byFile ??= groupBy([...testsBySuite.values()].flat(), (test) => graph.fileOf(test));
    return testsAt(graph, byFile, target, glob);
  };
  const add = (tests: number[], cause: Cause): void => {
    for (const test of tests) if (!causes.has(test)) causes.set(test, cause);
  };
  const missing = (message: string, file?: string): void => {
    reasons.push({ code: "rule_target_missing", message, ...(file !== undefined && { file }) });
  };

  for (const { path, change, effect, owners } of files) {
    for (const owner of owners) add(find(owner), { origin: path, because: "snapshot" });
    if (effect === "ignored") continue;
    for (const rule of config.rules.filter(({ changed }) => matchesAny(path, changed))) {
      for (const pattern of rule.tests) {
        const target = expand(pattern, path, (text) => text);
        const tests = find(
          target,
          expand(pattern, path, (text) => text.replace(/[\\*?[\]{}()!+@|]/g, "\\$&")),
        );
        add(tests, { origin: path, because: "rule" });
        const wentTogether = change === "deleted" && before.entry(target) !== undefined;
        if (tests.length === 0 && !wentTogether)
          missing(`the rule for ${path} names ${target}, where there is no test`, path);
      }
      for (const id of rule.suites) {
        add(testsBySuite.get(id) ?? [], { origin: path, because: "rule" });
        if (!testsBySuite.has(id)) missing(`the rule for ${path} names the suite "${id}", which does not exist`, path);
      }
    }
  }
  const firstChange = files.find(({ effect }) => effect !== "ignored");
  for (const target of firstChange ? config.always : []) {
    const tests = find(target);
    add(tests, { origin: firstChange!.path, because: "always" });
    if (tests.length === 0) missing(`\`always\` names ${target}, where there is no test`);
  }
  return { causes, reasons };
}

function expand(pattern: string, path: string, quote: (text: string) => string): string {
  const values = { stem: stemOf(path), name: nameOf(path), dir: folderOf(path) || "." };
  return pattern
    .replace(/\{(stem|name|dir)\}/g, (_, key: keyof typeof values) => quote(values[key]))
    .replace(/^(\.\/)+/, "");
}

/** A target is a file, a folder or a glob, and may go on with `::Group::test`. */
function testsAt(graph: Graph, byFile: Map<string, number[]>, target: string, glob: string): number[] {
  const [place = "", ...name] = target.replace(/^\.\//, "").split("::");
  const [pattern = ""] = glob.replace(/^\.\//, "").split("::");
  const folder = place.replace(/\/$/, "");
  const files = byFile.has(place)
    ? [place]
    : [...byFile.keys()].filter((file) => isWithin(file, folder) || matchesGlob(file, pattern));
  const tests = files.flatMap((file) => byFile.get(file)!);
  if (name.length === 0) return tests;
  return tests.filter((test) => overlaps(name, graph.symbol(test)!.name ?? []));
}
