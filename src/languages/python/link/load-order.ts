/** A statement that moves keeps its fingerprint, though the module may no longer load. */
import { loadKey } from "../../../graph/keys";
import { isTagged } from "../../../linking/expression";
import { linkStatementOrder, type Statement } from "../../../linking/order";
import type { Step } from "../facts";
import type { PythonFile } from "../file";
import { type ClassInfo, classInfo, memberOf } from "../resolve/classes";
import type { Resolution } from "../resolve/names";

type Target = Resolution["target"];
type Placed = Statement & { line: number };

/**
 * Code of the project that runs as the module loads may get to any of its names, and a star import may replace any.
 *
 *     app = create_app()
 *     def read_config(): …
 */
export function linkLoadOrder(file: PythonFile): void {
  const { path, facts } = file;
  // `@app.get` runs nothing of the module's, unless it has annotations to look up.
  const isOwn = (target: Target): boolean =>
    target.kind !== "external" && target.file === path && (facts.lazyAnnotations || !isLibraryObject(file, target));
  const stars = facts.stars.map(([module, line]): Placed => ({ name: `* ${module}`, line }));
  const imports = facts.bindings.flatMap(([name, bindings]) =>
    bindings.flatMap(({ chain, line, typing }): Placed[] =>
      typing || chain.startsWith("=") ? [] : [{ name: `import ${name}`, band: "definitions", line }],
    ),
  );
  link(file, "top", [...stars, ...imports, ...statementsOf(file, isOwn)]);
  // Code of another module does not see this one's names, but it sees what a decorator has registered.
  const calls = statementsOf(file, ({ kind }) => kind !== "external").filter(({ band }) => band !== "definitions");
  if (calls.some(({ band }) => band === "calls")) link(file, "calls", calls);
  linkBlocks(file);
}

function link({ path, module, out }: PythonFile, name: string, statements: Placed[]): void {
  statements.sort((one, other) => one.line - other.line);
  linkStatementOrder(out, { from: loadKey(path), key: `${path}#${name}`, id: module }, statements);
}

/** Those that run code which `counts` are apart from the definitions. */
function statementsOf(file: PythonFile, counts: (target: Target) => boolean): Placed[] {
  const runs = (step: Step): boolean => codeRunBy(file, step).some(counts);
  return file.facts.symbols.flatMap(({ kind, name, line, local, steps = [] }): Placed[] => {
    if (local || kind === "method") return [];
    if (kind === "main") return [{ name, line }];
    if (kind === "module") return steps.filter(runs).map((step) => ({ name: `${step.print}`, line: step.line }));
    if (kind === "variable" || kind === "statement") {
      const placed = (step: Step): Placed => ({
        name: kind === "statement" ? `${step.print}` : name,
        line: step.line,
        band: runs(step) ? undefined : "definitions",
      });
      return steps.length > 0 ? steps.map(placed) : [{ name, line, band: "definitions" }];
    }
    if (name.includes(".")) return [];
    const isRun = steps.some(runs) || (kind === "class" && runsHook(classInfo(file.project, file.path, name)));
    return [{ name, line, band: isRun ? "calls" : "definitions" }];
  });
}

function isLibraryObject(file: PythonFile, target: Target): boolean {
  const value = target.kind === "variable" ? file.symbol(target.name)?.value : undefined;
  return isTagged(value, "call") && file.external({ expr: value[1] }) !== undefined;
}

function runsHook(info: ClassInfo): boolean {
  const hook = info.externals.some((base) => base.startsWith("enum.")) ? "__init__" : "__init_subclass__";
  return info.metaclasses.length > 0 || memberOf(info, hook) !== undefined;
}

/** What a step calls, or hands to a call. */
function codeRunBy(file: PythonFile, { role, callee, runs, refs = [] }: Step): Target[] {
  if (role !== "control" && callee === undefined && runs === undefined) return [];
  const uses = role === "decorator" ? /^(call|chained)$/ : /^(call|chained|pass|given)$/;
  return refs
    .filter(([chain, use]) => role === "control" || chain === callee || uses.test(use))
    .flatMap(([chain]) => file.resolve(chain).map(({ target }) => target));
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
