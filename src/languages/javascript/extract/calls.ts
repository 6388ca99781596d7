import type { CallExpression, NewExpression, Node } from "oxc-parser";
import { REGISTERING } from "../../../linking/members";
import { ANY_MEMBER, EVERY_BINDING, HAND, SIBLING, STORING } from "../facts";
import { mayChooseVerb, mayRequest, noteLocation, pathsGivenTo } from "./addresses";
import { makesObject } from "./carriers";
import { readGroupBody } from "./definitions";
import { noteWrite, readChain, readExpression, readStored } from "./expressions";
import { isRequire, readLoad } from "./loads";
import { isRespelled, noteComputedCall, noteMadeName } from "./member-names";
import { bare, handlerIn, isCallable, isNamed, lastName, mayHoldObject, namesOf, splitChain, textOf } from "./nodes";
import { isPlainData } from "./plain-data";
import { noteReflection, noteTraps } from "./reflection";
import { noteDefined } from "./stores";
import { readType } from "./types";
import type { Fate, NotedCall, Walker } from "./walker";

type CallNode = CallExpression | NewExpression;

/** Methods through which routes and middleware are registered, inside functions too. */
const ROUTING = /^(get|post|put|patch|delete|del|options|head|all|on|use|route|register|mount|addHook|openapi)$/;
/** Methods that take a URL or an application. */
const REQUESTING = /^(request|inject|goto|visit|fetch|basePath|listen|redirect|agent|route)$/;
const REDIRECTING = /^(redirect|rewrite)$/;
/** Callees whose callback may define tests, so that its statements are read like those of a module. */
const GROUPING = /describe|suite|context|^(forEach|map)$/i;
const MOCKING = /^(mock|doMock|unstable_mockModule|setMock|unmock|doUnmock|dontMock|module)$/;
const PATH_BUILDING = /^(join|resolve|URL)$/;
const ASSERTING = /^(expect|expectTypeOf|assert|console)$/;

export function readCall(walker: Walker, node: CallNode, fate: Fate, whole = false): void {
  const { callee, arguments: args } = node;
  const name = lastName(callee) ?? "";
  if (args.length === 1 && node.type === "CallExpression" && isRequire(callee)) {
    readLoad(walker, args[0]!, fate);
    return;
  }
  const inner = bare(callee);
  const receiver = inner.type === "MemberExpression" ? bare(inner.object) : undefined;
  walker.token(node.type === "NewExpression" ? "new(" : node.optional ? "?.(" : "(");
  readType(walker, node.typeArguments);
  if (!walker.deferred && fate === "kept" && isPlainData(walker, node)) {
    // What kind of thing it is decides whether the top level can fill it or spread it.
    if (walker.unit.kind !== "function" && walker.unit.kind !== "method")
      walker.hazards.add(`${walker.unit.name} ${name} ${args[0] && bare(args[0]).type}`);
    readChain(walker, callee, "kept");
    for (const argument of args) readExpression(walker, argument, "kept");
    walker.token(")");
    return;
  }
  walker.runs();
  if (name === "bind" && receiver && fate === "kept") {
    walker.token("bind");
    if (walker.atLoad)
      walker.calls.push({
        unit: walker.unit.index,
        callee,
        args: [],
        scope: walker.scope,
        offset: node.start,
        result: fate,
      });
    for (const part of [receiver, ...args]) readExpression(walker, part, "kept");
    noteComputedCall(walker, callee);
    walker.token(")");
    return;
  }
  readChain(walker, callee, fate === "run" ? "run" : "called");
  noteEffects(walker, node, name, receiver);
  if (inner.type === "Super" && walker.base && args.some(mayHoldObject))
    walker.noteCall(HAND, [walker.base, ...args], node.start);
  noteLocation(walker, name, node);
  noteMadeName(walker, node);
  noteComputedCall(walker, name === "apply" && receiver && isNamed(receiver, "Reflect") ? (args[0] ?? callee) : callee);
  if (receiver?.type === "ThisExpression" && !walker.isModule && walker.unit.kind === "function")
    walker.note(walker.members, SIBLING + name, "run", node.start);
  if (inner.type === "MemberExpression" && inner.computed && isRespelled(walker, inner.property))
    walker.note(walker.members, ANY_MEMBER, "run", node.start);

  const isRouting = receiver !== undefined && ROUTING.test(name);
  const splits = isRouting
    ? args.length > 1 || receiver.type === "CallExpression" || /^(use|route|register)$/.test(name) || whole
    : walker.atLoad && (fate === "kept" || walker.unit.kind === "statement");
  const call: NotedCall = {
    unit: walker.unit.index,
    callee,
    args,
    scope: walker.scope,
    offset: node.start,
    result: fate,
    deferred: walker.deferred || undefined,
    whole: whole || undefined,
    pure: walker.pureCalls.has(node.start) || undefined,
  };
  const mocked = mockedBy(node, name, receiver);
  const isTelling =
    splits ||
    isRouting ||
    mocked !== undefined ||
    REQUESTING.test(name) ||
    mayChooseVerb(inner) ||
    isOnImport(walker, callee) ||
    handsOnObject(receiver, name, args) ||
    ((receiver?.type === "ThisExpression" || isDefined(walker, inner)) &&
      args.some((each) => makesObject(walker, each)));
  const paths = REDIRECTING.test(name) && args[0] && !whole && !splits ? pathsGivenTo(walker, args[0]) : [];
  if (paths.length > 0) for (const path of paths) walker.calls.push({ ...call, args: [path] });
  else if (whole || (args.length > 0 && (isTelling || mayRequest(receiver, name, args[0])))) walker.calls.push(call);

  if (mocked !== undefined) readMock(walker, node, mocked);
  else if (buildsPath(node, name, receiver)) readPathParts(walker, node, fate);
  else if (receiver?.type === "MetaProperty" && name !== "resolve") readGlobArguments(walker, node);
  else if (splits) call.parts = args.map((argument) => readArgument(walker, node, argument));
  else {
    const registry = receiver?.type === "Identifier" && STORING.test(name) ? receiver.name : undefined;
    for (const argument of args) readStored(walker, argument, registry);
  }
  walker.token(")");
}

function isDefined(walker: Walker, callee: Node): boolean {
  return callee.type === "Identifier" && walker.scope.find(callee.name)?.definition !== undefined;
}

/** Whether the callee may come from a library, so that linking may know what it does with its arguments. */
function isOnImport(walker: Walker, callee: Node): boolean {
  const { base, names } = splitChain(callee);
  if (base.type === "CallExpression") return isRequire(base.callee);
  if (base.type !== "Identifier") return base.type === "MetaProperty";
  if (ASSERTING.test(base.name)) return false;
  if (/^(eval|Function|(Shared)?Worker|Bun|Deno|require)$|^(exec|spawn|fork|glob)/.test(names[0] ?? base.name))
    return true;
  const variable = walker.scope.find(base.name);
  // It may be declared further down.
  if (!variable)
    return /^(Bun|Deno|require|jest|vi)$/.test(base.name) || (names.length === 0 && /^[a-z$]/.test(base.name));
  if (variable.alias) return !variable.alias.module?.startsWith(".") || names.length === 0;
  const source = variable.source && bare(variable.source.node);
  return names.length === 0 && source?.type === "CallExpression";
}

/**
 * A library may have made the receiver.
 *
 *     client.addPlugin(new Retry())
 *     consumer.apply(Logger)
 */
function handsOnObject(receiver: Node | undefined, name: string, args: Node[]): boolean {
  if (receiver?.type === "Identifier" && args.some(({ type }) => type === "NewExpression")) return true;
  return receiver !== undefined && REGISTERING.test(name) && args.some(mayHoldObject);
}

function noteEffects(walker: Walker, node: CallNode, name: string, receiver: Node | undefined): void {
  const args = node.arguments;
  if (name === "defineProperty") noteDefined(walker, args);
  if (!receiver) {
    if (name === "Proxy") noteTraps(walker, node);
    if (name !== "eval") return;
    walker.refer([null, EVERY_BINDING], "run", node.start);
    walker.note(walker.members, ANY_MEMBER, "run", node.start);
  } else if (appends(walker, receiver, name)) noteWrite(walker, receiver, args, "append");
  else if (name === "splice") noteWrite(walker, receiver, [], "change");
  else if (name === "assign" && args[0]) noteWrite(walker, args[0], args.slice(1), "merge");
  else noteReflection(walker, node, name, receiver);
}

/** Whether a method adds its arguments to a list or a set. Many other things have an `add`. */
export function appends(walker: Walker, receiver: Node, name: string): boolean {
  if (name !== "add") return name === "push" || name === "unshift";
  const source = walker.sourceOf(receiver);
  return source.type === "NewExpression" && isNamed(source.callee, "Set");
}

/** An argument with a unit of its own is read as if it were only kept. Linking decides whether it is. */
function readArgument(walker: Walker, call: CallNode, argument: Node): number {
  const inner = bare(argument);
  if (inner.type === "Literal" || textOf(inner) !== undefined) {
    readExpression(walker, argument, "run");
    return -1;
  }
  walker.token(",");
  const label = labelOf(call);
  const handler = ROUTING.test(lastName(call.callee) ?? "") ? handlerIn(inner) : undefined;
  if (handler && inner.type === "ObjectExpression") {
    // A server reads a route's other options when it starts.
    const properties = inner.properties.filter((each) => each.type !== "Property" || each.value !== handler);
    readExpression(walker, { ...inner, properties }, "run");
    return walker.inUnit("argument", label, handler, () => readExpression(walker, handler, "kept")).index;
  }
  return walker.inUnit("argument", label, argument, () => {
    if (walker.atLoad && isCallable(inner) && isGrouping(walker, call.callee)) readGroupBody(walker, inner, label);
    else readExpression(walker, argument, "kept");
  }).index;
}

/** Names a call for people: `app.get("/cart")`. */
export function labelOf({ callee, arguments: args }: CallNode): string {
  const text = textOf(args[0]);
  const name = namesOf(callee)?.join(".") ?? lastName(callee) ?? "";
  return `${name}(${text === undefined ? "" : JSON.stringify(text)})`;
}

function isGrouping(walker: Walker, callee: Node): boolean {
  const { base, names } = splitChain(callee);
  if (names.some((name) => GROUPING.test(name))) return true;
  if (base.type === "CallExpression") return isGrouping(walker, base.callee);
  if (base.type === "TaggedTemplateExpression") return isGrouping(walker, base.tag);
  if (base.type !== "Identifier") return false;
  return GROUPING.test(base.name) || GROUPING.test(walker.scope.find(base.name)?.alias?.names.at(-1) ?? "");
}

function buildsPath(node: CallNode, name: string, receiver: Node | undefined): boolean {
  if (!PATH_BUILDING.test(name)) return false;
  const isOnPaths =
    receiver === undefined || receiver.type === "MetaProperty" || /^(path|require)$/i.test(lastName(receiver) ?? "");
  return node.arguments.length > 1 || (name === "resolve" && isOnPaths && textOf(node.arguments[0]) !== undefined);
}

/** Linking knows just which files `import.meta.glob` takes, so its patterns name none by themselves. */
function readGlobArguments(walker: Walker, node: CallNode): void {
  const { length } = walker.strings;
  for (const argument of node.arguments) readExpression(walker, argument, "run");
  walker.strings.length = length;
}

/** The parts of `path.join(folder, "a.json")` name one path together, and nothing singly. */
function readPathParts(walker: Walker, node: CallNode, fate: Fate): void {
  walker.note(walker.strings, walker.scoped(node), fate, node.start);
  for (const argument of node.arguments) {
    const text = textOf(argument);
    if (text === undefined) readExpression(walker, argument, "run");
    else walker.token(`"${text}`);
  }
}

/**
 *     jest.mock("./rates")
 *     vi.mock(import("./rates"), factory)
 */
function mockedBy(node: CallNode, name: string, receiver: Node | undefined): string | undefined {
  if (!receiver || !MOCKING.test(name) || !isMocker(receiver)) return undefined;
  const first = node.arguments[0];
  return textOf(first?.type === "ImportExpression" ? first.source : first) || undefined;
}

/** Jest's methods can be chained: `jest.resetModules().doMock("./rates")`. */
function isMocker(node: Node): boolean {
  if (node.type !== "CallExpression") return /^(jest|vi|vitest|mock)$/.test(lastName(node) ?? "");
  return node.callee.type === "MemberExpression" && isMocker(node.callee.object);
}

/** Naming a module to mock uses none of its exports. Those that the factory passes on are reached by their own users. */
function readMock(walker: Walker, node: CallNode, specifier: string): void {
  const factory = node.arguments[1] && bare(node.arguments[1]);
  const parameter = factory && isCallable(factory) ? factory.params[0] : undefined;
  const { mock } = walker;
  walker.token(`mock ${specifier}`);
  walker.note(walker.loads, specifier, "run", node.start);
  walker.mock = { specifier, original: parameter?.type === "Identifier" ? parameter.name : undefined };
  const first = walker.chains.length;
  for (const argument of node.arguments.slice(1)) readExpression(walker, argument, "run");
  const { original } = walker.mock;
  // Any other use of the function that loads the real module may hand that on whole.
  if (walker.chains.slice(first).some(({ what }) => what[0] === null && what[1] === original)) {
    walker.refer([specifier], "run", node.start);
  }
  walker.mock = mock;
}
