import type { Definition } from "../facts";
import { noteKept } from "./carriers";
import { readExpression } from "./expressions";
import type { Callable } from "./nodes";
import { declarePattern } from "./patterns";
import { readStatement } from "./statements";
import { readType } from "./types";
import type { Fate, Walker } from "./walker";

/** A function inside a unit. One that is only kept runs later; any other may be called at once. */
export function readClosure(walker: Walker, node: Callable, fate: Fate): void {
  if (fate === "kept") walker.later(() => readFunction(walker, node, "run"));
  else readFunction(walker, node, "run");
}

/** A function that is the whole of its unit. What it returns is left to its callers. */
export function readDefinedFunction(walker: Walker, node: Callable, definition?: Definition): void {
  readFunction(walker, node, "kept", () => {
    walker.unit.header = walker.unit.now.finish();
    noteParameters(walker, node);
    if (!definition) return;
    definition.isAsync = node.async || undefined;
    definition.keeps = node.params.map((parameter, place) => {
      const variable = parameter.type === "Identifier" ? walker.scope.own(parameter.name) : undefined;
      if (variable) variable.parameter = [definition, place];
      return variable ? [] : null;
    });
    if (node.type !== "ArrowFunctionExpression") walker.declare("arguments").parameter = [definition, -1];
  });
}

function noteParameters(walker: Walker, { params }: Callable): void {
  for (const [place, outer] of params.entries()) {
    const parameter = outer.type === "TSParameterProperty" ? outer.parameter : outer;
    const whole = parameter.type === "AssignmentPattern" ? parameter.left : parameter;
    const parts =
      whole.type === "ObjectPattern"
        ? whole.properties.map((each) => (each.type === "Property" ? each.value : each.argument))
        : [whole];
    for (const part of parts) {
      const name = part.type === "AssignmentPattern" ? part.left : part;
      const variable = name.type === "Identifier" ? walker.scope.own(name.name) : undefined;
      if (!variable) continue;
      variable.place = place;
      const holder = part === whole ? parameter : part;
      if (holder.type === "AssignmentPattern") noteKept(walker, name, [holder.right]);
      if (outer !== parameter) noteKept(walker, variable.name, [name]);
    }
  }
}

function readFunction(walker: Walker, node: Callable, returns: Fate, onBody?: () => void): void {
  const outer = { atLoad: walker.atLoad, returns: walker.returns };
  walker.atLoad = false;
  walker.returns = returns;
  inFunction(walker, node, () => {
    onBody?.();
    const { body } = node;
    if (body?.type === "BlockStatement") for (const statement of body.body) readStatement(walker, statement);
    else if (body) readExpression(walker, body, returns);
  });
  walker.atLoad = outer.atLoad;
  walker.returns = outer.returns;
}

/** Reads a function's signature, and then its body in the way given. */
export function inFunction(walker: Walker, node: Callable, readBody: () => void): void {
  walker.token(`${node.type}${node.async ? " async" : ""}${node.generator ? "*" : ""}`);
  readType(walker, node.typeParameters);
  walker.inScope(node, true, () => {
    if (node.id) walker.token(node.id.name);
    if (node.id && node.type === "FunctionExpression") walker.declare(node.id.name);
    const first = walker.chains.length;
    for (const parameter of node.params) declarePattern(walker, parameter, walker.scope);
    hideBodyFrom(walker, first);
    walker.token(")");
    readType(walker, node.returnType);
    readBody();
  });
  walker.token("}");
}

/**
 * A default does not see what the body declares.
 *
 *     function send(limit = size) { const size = 0; }
 */
function hideBodyFrom({ chains, scope }: Walker, first: number): void {
  const outer = scope.parent!;
  for (let index = first; index < chains.length; index++) {
    const noted = chains[index]!;
    const [module, name = ""] = noted.what;
    if (module === null && noted.scope.find(name) === outer.find(name)) noted.scope = outer;
  }
}
