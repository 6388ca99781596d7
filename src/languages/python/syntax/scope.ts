/** What encloses the code being parsed, for the rules that CPython checks when it compiles rather than parses. */
import { fail } from "./cursor";
import type { ImportFrom } from "./tree";

export interface Scope {
  kind: "module" | "class" | "function" | "async function";
  parent: Scope | null;
  inLoop: boolean;
  /** Inside an `except*` block, which neither `return` nor an outer loop's `break` or `continue` may leave. */
  inGroupHandler: boolean;
  /** The number of `yield`s so far. */
  yields: number;
  /** The line of a `return` with a value, or 0. */
  valueReturn: number;
  /** The line of an `await` that only a generator expression around it can make legal, or 0. */
  strayAwait: number;
  /** Whether it has a `global` or `nonlocal` statement. */
  declares: boolean;
  walrusNames: string[];
  /** The `nonlocal` names of the scopes inside it that no scope has bound yet. */
  unboundNonlocals: { name: string; line: number }[];
}

export let scope: Scope = newScope("module", null);
/** Every `from __future__` import of the file, in order. */
export let futureImports: ImportFrom[] = [];

/** Whether the file that was parsed last has an escape that Python warns of, such as `\d`. */
export let warns = false;

export function noteWarning(): void {
  warns = true;
}

function newScope(kind: Scope["kind"], parent: Scope | null): Scope {
  return {
    kind,
    parent,
    inLoop: false,
    inGroupHandler: false,
    yields: 0,
    valueReturn: 0,
    strayAwait: 0,
    declares: false,
    walrusNames: [],
    unboundNonlocals: [],
  };
}

export function enterModule(): void {
  scope = newScope("module", null);
  futureImports = [];
  warns = false;
}

export function enterScope(kind: Scope["kind"]): void {
  scope = newScope(kind, scope);
}

export function leaveScope(): void {
  if (scope.strayAwait > 0) fail("'await' or 'async' outside an async function", scope.strayAwait);
  if (scope.kind === "async function" && scope.yields > 0 && scope.valueReturn > 0) {
    fail("'return' with a value in an async generator", scope.valueReturn);
  }
  scope = scope.parent ?? scope;
}

export function requireFunction(keyword: string): void {
  if (scope.kind === "module" || scope.kind === "class") fail(`'${keyword}' outside a function`);
}

export function noteAwait(line: number): void {
  if (scope.kind !== "async function") scope.strayAwait ||= line;
}
