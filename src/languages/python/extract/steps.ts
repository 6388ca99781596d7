import { type Fingerprint, fingerprintOf } from "../../../graph/fingerprint";
import type { Chain, PythonSymbol, Step } from "../facts";
import { expressionPrint } from "../syntax/fingerprint";
import type { Expression } from "../syntax/tree";
import { blankStep } from "./blank";
import { readCall } from "./calls";
import { Collector } from "./collector";
import { chainIn, toCall } from "./expr";
import { ExpressionReader } from "./expressions";
import { partsOfTarget, type Scope } from "./scope";
import { isComposedText, isWorthKeeping } from "./shapes";
import { tableIn } from "./tables";

/** Reads one step. `read` gets the reader for it. */
export function makeStep(
  base: Pick<Step, "role" | "line"> & { print: Fingerprint },
  scope: Scope,
  read: (reader: ExpressionReader, step: Step) => void,
): Step {
  const step = blankStep(base);
  const reader = new ExpressionReader(new Collector(step), scope);
  reader.running = [];
  read(reader, step);
  if (reader.running.length > 0) step.runs = fingerprintOf(...reader.running.map(expressionPrint));
  step.operations = reader.operations;
  return step;
}

/** Reads the expression that a step is about, noting its own call if it is one. */
export function readValue(node: Expression, reader: ExpressionReader, step: Step): void {
  step.table = tableIn(node, reader.scope);
  if (node.kind !== "call" || isComposedText(node, reader.scope)) {
    if (step.role === "decorator") step.callee = chainIn(node, reader.scope) ?? "";
    reader.read(node, step.role === "decorator" ? "call" : "keep");
    return;
  }
  // `app.route("/")(view)` is a call of `app.route`.
  step.callee = chainIn(node.callee.kind === "call" ? node.callee.callee : node.callee, reader.scope) ?? "";
  step.call = toCall(node, reader.scope);
  readCall(reader, node, step.role === "effect" ? "write" : "keep", "given");
  // The call is kept once, on the step.
  if (isWorthKeeping(node, reader.scope)) step.calls?.shift();
}

export function addStep(symbol: PythonSymbol, step: Step): void {
  symbol.steps ??= [];
  symbol.steps.push(step);
}

/** What the parts of a target that are not plain names store into. */
export function placesIn(target: Expression, scope: Scope): Chain[] {
  if (target.kind === "attribute" || target.kind === "subscript") return [placeOf(target, scope) ?? ""];
  return partsOfTarget(target).flatMap((part) => placesIn(part, scope));
}

/** What a target stores into: `TABLE` for `TABLE[kind][key]`, and `config.debug` for itself. */
export function placeOf(target: Expression, scope: Scope): Chain | undefined {
  let root = target;
  while (root.kind === "subscript") root = root.object;
  if (root.kind === "call" && root.callee.kind === "name" && root.callee.id === "globals") return "globals()";
  return chainIn(root, scope) ?? (root.kind === "attribute" ? placeOf(root.object, scope) : undefined);
}
