import { loadKey } from "../../../graph/keys";
import { linkStatementOrder, type Statement } from "../../../linking/order";
import { OWN_EXPORTS, type Unit } from "../facts";
import type { JavaScriptFile } from "./file";

const MOCKING = /\.(mock|unstable_mockModule)$/;

/**
 * Code that runs as the module loads may get to any of its definitions, by ways that are not followed. So the load changes
 * when one of them moves past such code.
 *
 *     export default new Client();
 *     const TIMEOUT = 30;
 */
export function linkLoadOrder(file: JavaScriptFile): void {
  const { path, facts, out, detached } = file;
  const definitions = new Map(
    facts.bindings.flatMap(([name, each]) => ("alias" in each ? [] : [[name, each] as const])),
  );
  const usesOwn = ({ references = [] }: Unit): boolean =>
    references.some(([, , [module, name]]) => module === OWN_EXPORTS || (module === null && definitions.has(name!)));
  const tops = [0];
  const users = new Set<number>();
  for (const [index, unit] of facts.units.entries()) {
    tops[index] = unit.parent > 0 ? tops[unit.parent]! : index;
    if (facts.units[tops[index]]!.eager !== undefined && !users.has(tops[index]) && usesOwn(unit))
      users.add(tops[index]);
  }
  const hoisted = new Set([...definitions.values()].flatMap(({ symbol, isHoisted }) => (isHoisted ? symbol : [])));
  const statements = facts.units.flatMap(({ kind, name, parent, line, print, into }, index): Placed[] => {
    if (parent !== 0 || hoisted.has(name) || detached.get(index)?.silent) return [];
    const label = kind === "statement" ? `${print}` : name;
    if (users.has(index) && !into) return [{ name: label, band: "calls", line }];
    return kind !== "statement" || into ? [{ name: label, band: "definitions", line }] : [];
  });
  // The factory of a mock runs when its module is first loaded.
  if (file.calls.some(({ callee, args }) => args.length > 1 && MOCKING.test(file.externalOf(callee) ?? ""))) {
    for (const [, line, specifier] of facts.units[0]!.loads ?? [])
      statements.push({ name: `load ${specifier}`, band: "calls", line });
    statements.sort((one, other) => one.line - other.line);
  }
  linkStatementOrder(out, { from: loadKey(path), key: `${path}#top`, id: path }, statements);
}

type Placed = Statement & { line: number };
