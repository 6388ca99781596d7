/** A statement that moves keeps its fingerprint, though the module may no longer load. */
import { loadKey } from "../../../graph/keys";
import { linkStatementOrder, type Statement } from "../../../linking/order";
import type { PythonSymbol, Step } from "../facts";
import type { PythonFile } from "../file";
import { type ClassInfo, classInfo, memberOf } from "../resolve/classes";

type Placed = Statement & { line: number };

/**
 * Code of the project that runs as the module loads may get to any of its names, and a star import may replace any.
 *
 *     app = create_app()
 *     def read_config(): …
 */
export function linkLoadOrder(file: PythonFile): void {
  const { path, facts, out } = file;
  const statements: Placed[] = facts.stars.map(([module, line]) => ({ name: `* ${module}`, line }));
  for (const symbol of facts.symbols) if (!symbol.local) statements.push(...statementsOf(file, symbol));
  for (const [name, bindings] of facts.bindings) {
    for (const { chain, line, typing } of bindings)
      if (!typing && !chain.startsWith("=")) statements.push({ name: `import ${name}`, band: "definitions", line });
  }
  statements.sort((one, other) => one.line - other.line);
  linkStatementOrder(out, { from: loadKey(path), key: `${path}#top`, id: file.module }, statements);
  linkBlocks(file);
}

function statementsOf(file: PythonFile, symbol: PythonSymbol): Placed[] {
  const { kind, name, line, steps = [] } = symbol;
  const runsOwn = (step: Step): boolean => runsOwnCode(file, step);
  if (kind === "main") return [{ name, line }];
  if (kind === "module") return steps.filter(runsOwn).map((step) => ({ name: `${step.print}`, line: step.line }));
  if (kind === "variable" || kind === "statement") {
    const placed = (step: Step): Placed => ({ name, line: step.line, band: runsOwn(step) ? undefined : "definitions" });
    return steps.length > 0 ? steps.map(placed) : [{ name, line, band: "definitions" }];
  }
  if (name.includes(".")) return [];
  const runs = steps.some(runsOwn) || (kind === "class" && runsHook(classInfo(file.project, file.path, name)));
  return [{ name, line, band: runs ? "calls" : "definitions" }];
}

function runsHook(info: ClassInfo): boolean {
  const hook = info.externals.some((base) => base.startsWith("enum.")) ? "__init__" : "__init_subclass__";
  return info.metaclasses.length > 0 || memberOf(info, hook) !== undefined;
}

function runsOwnCode(file: PythonFile, { role, callee, runs, refs = [] }: Step): boolean {
  if (role !== "control" && callee === undefined && runs === undefined) return false;
  return refs.some(([chain, use]) => {
    const mayRun = role === "control" || chain === callee || use === "call" || use === "chained" || use === "pass";
    return mayRun && file.resolve(chain).some(({ target }) => target.kind !== "external");
  });
}

/** A name that moves into or out of a block is set, and its value worked out, on other conditions. */
function linkBlocks({ path, module, facts, out }: PythonFile): void {
  const hasBlocks = facts.symbols[0]!.steps?.length || facts.bindings.some(([, [first]]) => first!.inBlock);
  if (!hasBlocks) return;
  const defined = (inside: boolean): Statement[] =>
    facts.bindings
      .filter(([, bindings]) => bindings.some(({ chain, inBlock = false }) => chain[0] === "=" && inBlock === inside))
      .map(([name]) => ({ name, band: "definitions" }));
  const statements = [...defined(true), { name: "" }, ...defined(false)];
  linkStatementOrder(out, { from: loadKey(path), key: `${path}#blocks`, id: module }, statements);
}
