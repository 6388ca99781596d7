import type { PythonFile } from "../file";
import { IMPORT_PROBE } from "../keys";
import { linkReference } from "./references";

/**
 * Declares what an import runs of a module's `__getattr__`: its own code, the helpers that it calls and the tables that it
 * consults, but not the modules that it loads for other names.
 */
export function linkImportHook(file: PythonFile): void {
  const bindings = file.facts.bindings.find(([name]) => name === "__getattr__")?.[1];
  if (!bindings) return;
  const probe = { name: IMPORT_PROBE };
  const place = { file, from: file.keyOf(probe), line: bindings[0]!.line };
  const hook = file.symbol("__getattr__");
  const print = hook?.print ?? 0;
  file.out.declare(place.from, {
    kind: "variable",
    id: file.idOf(probe),
    line: place.line,
    endLine: hook?.endLine,
    print,
    minor: true,
    quiet: true,
  });
  if (hook?.kind !== "function" || bindings.length > 1 || hook.steps?.some(({ role }) => role !== "header"))
    linkReference(place, "__getattr__", "call");
  for (const [chain, use, line] of hook?.refs ?? []) {
    const isImported = /^[^=]*:/.test(chain);
    const isCalled = use === "call" || use === "chained" || use === "pass";
    if (isCalled || !isImported) linkReference({ ...place, line }, chain, isCalled ? use : "probe");
  }
}
