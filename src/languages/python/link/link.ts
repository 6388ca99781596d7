import { loadKey, symbolKey } from "../../../graph/keys";
import type { Declaration } from "../../../graph/model";
import { classValueKey } from "../../../linking/members";
import { type PythonSymbol, parentOf } from "../facts";
import type { PythonFile } from "../file";
import { ALL_ROUTES, attributeKey, keyedKey, readKey, STRICT_WARNINGS } from "../keys";
import { classInfo } from "../resolve/classes";
import { packageAbove } from "../resolve/modules";
import { linkPythonClass } from "./classes";
import { linkExamples } from "./doctests";
import { linkExports } from "./exports";
import { linkImportHook } from "./import-hook";
import { inspectedFunction } from "./inspections";
import { PASSIVE_BASE } from "./known";
import { type Action, alteringImports, loadPrint } from "./load";
import { linkLoadOrder } from "./load-order";
import { type Alteration, linkEntryOrder, linkLaterAlterations, linkLaterUpdates } from "./order";
import { linkStep } from "./steps";
import { linkTypingOnlyUses } from "./type-checking";
import { linkCode, linkUses } from "./uses";

const KINDS = {
  module: "load",
  function: "function",
  method: "method",
  class: "class",
  variable: "variable",
  statement: "variable",
  main: "function",
} as const;

export function linkPython(file: PythonFile): void {
  const { project, path, facts, out } = file;
  const load = loadKey(path);
  const parent = packageAbove(project, path);
  if (parent !== undefined) out.edge(load, loadKey(parent), "is in", 1, { timing: "loads" });
  const alterations: Alteration[] = [];
  const actions = facts.symbols.flatMap((symbol) => linkSymbol(file, symbol, alterations));
  actions.sort((one, other) => one.line - other.line);
  out.declare(load, {
    kind: "load",
    id: file.module,
    line: 1,
    print: facts.opaque ? facts.symbols[0]!.print : loadPrint(file, actions, alterations),
  });
  linkLaterAlterations(file, [...alterations, ...alteringImports(file)]);
  linkEntryOrder(file);
  linkLoadOrder(file);
  if (facts.warns) linkWarning(file);
  linkExports(file);
  linkExamples(file, (from, code, line) => linkCode(file, from, code, line));
  if (!ignoredDecorator(file, file.symbol("__getattr__") ?? {})) linkImportHook(file);
}

/** Returns what the symbol's definition adds to the fingerprint of the module's load, and adds to `alterations`. */
function linkSymbol(file: PythonFile, symbol: PythonSymbol, alterations: Alteration[]): Action[] {
  const { out } = file;
  const key = file.keyOf(symbol);
  const runner = runnerOf(file, symbol);
  const { kind, line, column, endLine, print, header } = symbol;
  const declaration: Declaration = { kind: KINDS[kind], id: file.idOf(symbol), line, column, endLine, print, header };
  if (file.quiet.has(symbol)) declaration.quiet = true;
  const ignoredBy = ignoredDecorator(file, symbol);
  out.declare(key, ignoredBy === undefined ? declaration : { ...declaration, ignoredBy });
  linkUses(file, key, symbol, symbol);
  if (kind === "variable") {
    out.edge(readKey(key), keyedKey(key), "is", line);
    out.edge(keyedKey(key), key, "is", line);
  }

  const prints: Action[] = [];
  let publishes =
    kind === "class" &&
    classInfo(file.project, file.path, symbol.name).externals.some((base) => !PASSIVE_BASE.test(base));
  for (const step of symbol.steps ?? []) {
    const result = linkStep(file, symbol, step, runner);
    prints.push(...result.prints.map((each) => ({ line: step.line, print: each })));
    if (!symbol.local) linkLaterUpdates(file, key, step);
    if (!symbol.local && result.alters.length > 0) alterations.push({ line: step.line, places: result.alters });
    if (kind === "statement" && result.prints.length > 0) linkLaterUpdates(file, runner, step);
    publishes ||= result.publishes;
    const value = kind === "class" ? classValueKey(key) : key;
    if (step.role === "decorator" && symbol.local && result.leaks) out.edge(runner, value, "registers", step.line);
    else if (result.leaks && kind !== "method" && !file.runnerOwned.has(symbol.name)) {
      out.guess(runner, value, "unknown_decorator", step.line, { timing: "escapes" });
    }
  }
  const checked = kind === "class" ? linkPythonClass(file, symbol, runner) : inspectedFunction(file, symbol);
  for (const each of checked) prints.push({ line, print: each });
  linkDocstring(file, symbol, publishes);
  linkTypingOnlyUses(file, symbol, publishes);
  return symbol.local ? [] : prints;
}

/** Where warnings are errors, an unknown escape fails the import, even in a docstring. */
function linkWarning(file: PythonFile): void {
  const warning = { name: "<invalid escape>" };
  const key = file.keyOf(warning);
  file.out.declare(key, { kind: "variable", id: file.idOf(warning), line: 1, print: 0, minor: true, quiet: true });
  file.out.edge(STRICT_WARNINGS, key, "is warned of", 1, { gate: loadKey(file.path) });
}

/** The node that runs a symbol's definition: the function around it, or else the module's load. */
function runnerOf(file: PythonFile, symbol: PythonSymbol): string {
  let outer = symbol.local ? file.symbol(parentOf(symbol.name)) : undefined;
  while (outer?.kind === "class") outer = file.symbol(parentOf(outer.name));
  return symbolKey(file.path, outer?.name ?? "");
}

/** A docstring is a symbol of its own, reached by code that reads some `__doc__` and has its owner at hand. */
function linkDocstring(file: PythonFile, symbol: PythonSymbol, isPublished: boolean): void {
  const { out } = file;
  const { name, line, docstring, kind } = symbol;
  if (docstring === undefined) return;
  const own = { name: name === "" ? "__doc__" : `${name}.__doc__` };
  const key = file.keyOf(own);
  if (!file.symbol(own.name))
    out.declare(key, { kind: "variable", id: file.idOf(own), line, print: docstring, quiet: true });
  if (isPublished)
    out.edge(kind === "class" ? classValueKey(file.keyOf(symbol)) : file.keyOf(symbol), key, "shows", line, {
      timing: "stored",
    });
  else if (kind !== "module") {
    // A schema describes an enum or a record by its docstring.
    const isData = symbol.record !== undefined || symbol.bases?.some((base) => /(Enum|Flag|TypedDict)$/.test(base));
    const schemas = isData ? [ALL_ROUTES, ...["model_json_schema", "json_schema", "schema"].map(attributeKey)] : [];
    for (const reader of [attributeKey("__doc__"), ...schemas])
      out.edge(reader, key, "reads", line, { gate: file.keyOf(symbol), timing: "stored", confidence: 0.3 });
  }
}

/** `ignore-decorators` entries match the end of a decorator's name, as written or as imported. */
function ignoredDecorator(file: PythonFile, { steps }: Pick<PythonSymbol, "steps">): string | undefined {
  const decorators = steps?.filter(({ role }) => role === "decorator") ?? [];
  const ignored = decorators.length > 0 ? file.project.settings["ignore-decorators"] : [];
  if (ignored.length === 0) return undefined;
  const names = decorators.flatMap(({ callee = "" }) => [
    callee.replace(":", "."),
    ...file.resolve(callee).map(({ target, rest }) => ("name" in target ? [target.name, ...rest].join(".") : "")),
  ]);
  return ignored.find((entry) => names.some((name) => `.${name}`.endsWith(`.${entry.replace(/^@/, "")}`)));
}
