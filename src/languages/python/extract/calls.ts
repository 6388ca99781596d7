/** What a call does with its callee and its arguments. */
import { MADE_NAME } from "../../../linking/members";
import { FIRST_PARAMETER, INNER_PARAMETER, type Use } from "../facts";
import type { Attribute, Call, Expression } from "../syntax/tree";
import { isPlainKey, isSuper, rootOf } from "./chains";
import { toCall } from "./expr";
import type { ExpressionReader } from "./expressions";
import { operationsOf } from "./operations";
import { requestByName } from "./requests";
import { calledName, FILLERS, formattedAttributes, isComposedText, isWorthKeeping, splitLiteral } from "./shapes";
import { isPlainMarking } from "./tables";

/** Calls whose first argument is an object and whose second is the name of one of its attributes. */
const ATTRIBUTE_CALLS = new Set(["getattr", "getattr_static", "hasattr", "setattr", "delattr", "object", "spy"]);
/** Calls that hold on to their arguments for whoever gets the result. */
const CARRIERS = new Set(["param", "partial", "dict", "list", "tuple"]);
/** `Depends(page_size)` only notes what a request will call, wherever it stands. */
const MARKERS = new Set(["Depends", "Security"]);
const TAKES_TYPES = new Set(["TypeVar", "TypedDict", "TypeAdapter", "TypeAliasType", "ForwardRef"]);
/** Calls that cut or respell text. */
const MAKES_NAME =
  /^(lower|upper|casefold|title|capitalize|[lr]?strip|replace|r?split|splitlines|r?partition|remove(pre|suf)fix|groups?|groupdict|findall|subn?|decode|join|format|translate|loads?|parse_\w+|auto|\w*(snake|camel)\w*|underscore|slugify)$/;

/** The arguments of a step's own call are `given` rather than passed. */
export function readCall(reader: ExpressionReader, node: Call, use: Use, argumentUse: Use = "pass"): void {
  const { callee, args, keywords } = node;
  const name = calledName(node);
  if (!reader.deferred && argumentUse !== "given" && !isPlainMarking(node)) reader.running?.push(node);
  if (reader.running) reader.check(operationsOf(node, reader.scope));
  reader.notes?.call(node, reader.scope);
  if (isWorthKeeping(node, reader.scope)) reader.out.call(toCall(node, reader.scope));
  if (name === "getattr" || callee.kind === "call") reader.out.call(requestByName(node, use, reader.scope));
  if (MAKES_NAME.test(name)) reader.out.member(MADE_NAME, node.line);
  const wasComposing = reader.composing;
  reader.composing &&= isComposedText(node, reader.scope) || name === "str";
  readCallee(reader, callee, name, node, use === "chained" ? use : "call");
  if (use === "chained" && callee.kind === "call") readUnwrapped(reader, callee);
  if (name === "setdefault" && use !== "write") readDefaultedEntry(reader, node);

  let rest = args;
  const first = args[0];
  const second = args[1];
  if (ATTRIBUTE_CALLS.has(name) && first && second) {
    if (second.kind === "text") reader.chain(first, name === "hasattr" ? "probe" : "pass", second.value);
    else reader.read(first, "probe");
    rest = args.slice(second.kind === "text" && first.kind !== "text" ? 2 : 1);
  } else if ((name === "isinstance" || name === "issubclass") && first && second) {
    reader.read(first, "probe");
    reader.read(second, "type");
    rest = [];
  } else if (name === "listens_for" && first) {
    // SQLAlchemy only notes whose events the listener is for.
    reader.read(first, "type");
    rest = args.slice(1);
  } else if (name === "getLogger" && first?.kind === "text") rest = [];
  let passed = use === "given" && CARRIERS.has(name) ? use : argumentUse;
  // `reload` hands its module on only where the result is kept or used.
  if (name === "len" || (name === "reload" && (use === "pass" || argumentUse === "given"))) passed = "probe";
  else if (MARKERS.has(name)) passed = "keep";
  reader.readAll(rest, reader.composing && !readsFields(node) ? "part" : passed);
  if (name === "len" && first) readCounted(reader, first);
  else if (name === "split") for (const word of splitLiteral(node)) reader.out.string(word, node.line);
  else if (TAKES_TYPES.has(name))
    for (const type of [
      ...args.slice(name === "TypeAdapter" || name === "ForwardRef" ? 0 : 1),
      ...keywords.map(({ value }) => value),
    ])
      reader.forwardReferences(type);
  for (const { value } of keywords) reader.read(value, passed);
  reader.composing = wasComposing;
}

/** `"{0.RATE}".format(tax)` looks into what it is given. */
function readsFields({ callee }: Call): boolean {
  return (
    callee.kind === "attribute" && callee.object.kind === "text" && formattedAttributes(callee.object.value).length > 0
  );
}

/** `TABLE.setdefault(key, default)` reads the table where its result is used, unless it is what registers an entry. */
export function readDefaultedEntry(reader: ExpressionReader, { callee, args: [key, fallback] }: Call): void {
  const origins = fallback?.kind === "name" ? (reader.scope.find(fallback.id)?.origins ?? 0) : 0;
  if (callee.kind === "attribute" && !(origins & (FIRST_PARAMETER | INNER_PARAMETER)))
    reader.read(callee.object, isPlainKey(key) ? "keyed" : "read");
}

/** The last call in `make()()()` runs a function that is nested two deep. */
function readUnwrapped(reader: ExpressionReader, { callee }: Call): void {
  if (rootOf(callee).kind === "name") reader.chain(callee, "unwrapped");
}

function readCounted(reader: ExpressionReader, node: Expression): void {
  const root = rootOf(node);
  if (root.kind === "name" && !reader.scope.find(root.id)?.chains[0]?.startsWith("$")) reader.chain(node, "count");
}

function readCallee(reader: ExpressionReader, callee: Expression, name: string, call: Call, use: Use): void {
  if (callee.kind === "attribute" && FILLERS.has(name)) {
    readFiller(reader, callee);
    return;
  }
  if (callee.kind === "attribute" && name === "get") {
    const isKeyed = isPlainKey(call.args[0]);
    if (isKeyed) reader.out.member(name, callee.line);
    reader.chain(callee, isKeyed ? "keyed" : use);
    return;
  }
  if (callee.kind === "name") {
    const local = reader.scope.find(callee.id);
    reader.callsComputed ||= local !== undefined && !local.parameter && local.chains[0]!.startsWith("$");
  } else reader.callsComputed ||= callee.kind !== "attribute";
  reader.read(
    callee,
    callee.kind === "call" ? "chained" : reader.composing && callee.kind === "attribute" ? "part" : use,
  );
}

/** The object in `basket.add(item)` may be a container, or anything else with such a method or function. */
function readFiller(reader: ExpressionReader, callee: Attribute): void {
  const root = rootOf(callee);
  const local = root.kind === "name" ? reader.scope.find(root.id) : undefined;
  if (root.kind === "name" && !local) {
    reader.chain(callee, "write");
    return;
  }
  if (local && root === callee.object) local.filled = true;
  reader.out.member(callee.name, callee.line);
  reader.read(callee.object, "write");
  if (isSuper(root) || local?.chains.some((chain) => chain[0] !== "$")) reader.chain(callee, "write");
}
