/** Calls of methods, written out or kept as callables. */
import { HOLE, symbolKey } from "../../../graph/keys";
import { CONVENTION } from "../../../graph/model";
import { COMPUTED_CALL, computedAccessKey, isMadeName, SOME_MADE_NAME } from "../../../linking/members";
import { textsOf } from "../../../linking/value";
import { findMember, methodsMatching } from "../classes";
import { type Code, classNamedBy, findAll, isRelativeClass, isThis, textOf } from "../code";
import { classesMatching, declarationsOf, functionsMatching } from "../declared";
import { guess, link, type Site } from "../file";
import { type ClassRef, methodKey, probeKey } from "../keys";
import { writesTo } from "../scope";
import { PHP } from "../sources";
import { classOf } from "../types";
import { evaluate } from "../values";
import { linkUsedAsClass } from "./made-classes";
import { linkAllMembers, linkClassValue, linkMember } from "./targets";

/** The place of the callable among a function's arguments. */
const TAKES_CALLABLE: [name: RegExp, place: number][] = [
  [/^(call_user_func(_array)?|forward_static_call(_array)?|array_map|fromCallable|call)$/i, 0],
  [/^(array_(filter|reduce|walk\w*)|u[ak]?sort|preg_replace_callback)$/i, 1],
];

/** Functions that cut, build or respell text. */
const MAKES_NAME =
  /^((mb_)?str(to|_|tr|tok|r?str|rchr)\w*|(mb_)?substr\w*|[ul]c(first|words)|(ex|im)plode|join|[lr]?trim|v?sprintf|preg_\w+|parse_\w+|json_decode|\w*basename|str)$/i;

const NO_NAME_OR_OBJECT = /^(number|array)$/;
const CALLABLE_TEXT = new RegExp(`^\\\\?([\\w\\\\${HOLE}]+)(::|@)([\\w${HOLE}]+)$`);

/** A declared type settles which method is meant. Otherwise it is any of that name whose class the test reaches. */
export function linkMethodCall(site: Site, receiver: Code, name: string | undefined, computed: Code | undefined): void {
  const ref = classOf(receiver, site.scope);
  const { project } = site.file;
  for (const text of name === undefined ? textsOf(evaluate(computed, site.scope)) : [name]) {
    const slot = text.toLowerCase();
    if (!slot.includes(HOLE)) {
      const isFound =
        ref && linkMember(site, ref, slot, "calls", receiver.kind === "new" && receiver.on!.name !== "static");
      if (!isFound || isHidden(site, ref, slot, "__call")) link(site, methodKey(slot), "calls");
    } else if (/\w\w/.test(slot)) {
      for (const each of methodsMatching(project, slot)) linkMethodCall(site, receiver, each, undefined);
    } else {
      if (ref) linkAllMembers(site, ref);
      if (ref && (isThis(receiver) || receiver.name === "static")) linkClassValue(site, "static");
      guess(site, computedAccessKey(PHP), "computed_call");
      // `__call` hands on a name that its caller has spelled, or made.
      const isForwarded = /^__call/i.test(site.symbol.member?.name ?? "");
      if (!isForwarded && (!ref || findMember(project, ref, "__call")))
        link(site, methodKey(COMPUTED_CALL), "may call");
      if (isIdentifier(site, computed)) link(site, SOME_MADE_NAME, "builds");
    }
  }
}

/** Whether a name may be one that is written as code, so that no string holds it: a property's, a case's, an argument's. */
function isIdentifier({ symbol, scope }: Site, computed: Code | undefined): boolean {
  if (/^__(get|set|isset|unset)$/i.test(symbol.member?.name ?? "")) return true;
  const isSource = ({ kind, name = "", flags }: Code): boolean =>
    (kind === "call" && /^(debug_backtrace|get_(object|class|defined)_vars)$/.test(name)) ||
    (kind === "parameter" && flags?.includes("...") === true && !/^__call/i.test(symbol.member?.name ?? ""));
  const isName = ({ kind, name = "" }: Code): boolean =>
    kind === "constant" ? name === "__METHOD__" : kind === "property" && name === "name";
  return computed !== undefined && findAll(scope.body, (each) => isSource(each) || isName(each)).length > 0;
}

/** Notes code whose result could be the name of a method, or, like `"format_$type"`, that of a function. */
export function linkMadeName(site: Site, code: Code): void {
  const { kind, name } = code;
  const isTemplate = kind === "template" || (kind === "call" && name === "sprintf");
  const names = isTemplate ? textsOf(evaluate(code, site.scope)).filter(isMadeName) : [];
  for (const pattern of names) if (/[a-z]{2}/i.test(pattern)) linkFunctionsMatching(site, pattern);
  if (makesName(code) || names.length > 0) link(site, SOME_MADE_NAME, "builds");
}

export function makesName({ kind, name = "", on }: Code): boolean {
  if (kind === "call") return MAKES_NAME.test(name);
  return (kind === "static" && /(Str|Inflector)$/.test(on!.name ?? "")) || (kind === "assign" && name === ".=");
}

/** From outside, a call of a method that is not public goes to the class's magic method. */
export function isHidden({ file, scope }: Site, ref: ClassRef, slot: string, magic: string): boolean {
  if (ref.name === scope.self?.name) return false;
  const { modifiers = [] } = findMember(file.project, ref, slot) ?? {};
  const isPublic = !modifiers.includes("private") && !modifiers.includes("protected");
  return !isPublic && findMember(file.project, ref, magic) !== undefined;
}

/** `[$this, 'compare']` and `[Mailer::class, 'send']` are callables, and so may be `[$object, $name]`. */
export function linkCallableArray(site: Site, { parts }: Code, isCalled: boolean): void {
  const [first, second] = parts!;
  if (parts!.length !== 2 || first!.key || first!.kind !== "entry" || second!.kind !== "entry") return;
  const name = textOf(second!.on);
  const receiver = receiverIn(site, first!.on!);
  if (!receiver || (name !== undefined && !/^\w+$/.test(name))) return;
  if (name !== undefined || isCalled || isThis(receiver) || /^(camel(ize)?|lcfirst)$/.test(second!.on!.name ?? ""))
    linkMethodCall(site, receiver, name, second!.on);
  else linkPossibleCall(site, receiver, second!.on!);
}

/** What the first half of a pair would be called on. */
function receiverIn(site: Site, code: Code): Code | undefined {
  if (NO_NAME_OR_OBJECT.test(code.kind)) return undefined;
  if (code.kind !== "string" || code.name!.includes("\\")) return classNamedBy(code) ? code.on : code;
  return namesClass(site, code.name!) ? { ...code, kind: "class" } : undefined;
}

/** Most pairs are data, so a name that is wholly unknown means only the methods that the test's strings name. */
function linkPossibleCall(site: Site, receiver: Code, computed: Code): void {
  if (NO_NAME_OR_OBJECT.test(computed.kind) || classNamedBy(computed) || classOf(computed, site.scope)) return;
  for (const text of textsOf(evaluate(computed, site.scope))) {
    if (!/^\w+$/.test(text.replaceAll(HOLE, "_"))) continue;
    if (/\w\w/.test(text) || !text.includes(HOLE)) linkMethodCall(site, receiver, text, undefined);
    else link(site, computedAccessKey(PHP), "may call", { confidence: 0.5 });
  }
}

function namesClass({ file }: Site, name: string): boolean {
  if (isRelativeClass(name)) return true;
  return /^[A-Z]\w*$/.test(name) && declarationsOf(file.project, "class", name).length > 0;
}

/** `'self::compare'`, `static::class . '::compare'` or `"App\\Reports@$name"`. Whole names with a namespace are linked as classes. */
export function linkCallableText(site: Site, text: string): void {
  const [, owner, mark, name] = CALLABLE_TEXT.exec(text) ?? [];
  if (owner === undefined) return;
  const named = (each: string): Code => ({ kind: "class", line: site.line, name: each });
  if (!name!.includes(HOLE)) {
    if (owner.includes(HOLE)) linkProbe(site, name!);
    else if (mark === "::" && namesClass(site, owner)) linkMethodCall(site, named(owner), name, undefined);
  } else if (owner === HOLE) {
    if (name === HOLE) link(site, computedAccessKey(PHP), "may call", { confidence: 0.5 });
    else for (const each of methodsMatching(site.file.project, name!)) linkProbe(site, each);
  } else if (isRelativeClass(owner)) {
    const ref = classOf(named(owner), site.scope);
    if (ref) linkAllMembers(site, ref);
    if (owner === "static") linkClassValue(site, owner);
  } else if (/[A-Z]/.test(owner)) {
    for (const ref of classesMatching(site.file.project, owner)) linkAllMembers(site, ref);
  }
}

/** What a call is sure to call, although it is a value: `$handler()`, `array_map([$object, $name], $rows)`. */
export function linkCalledValue(site: Site, call: Code): void {
  const place = TAKES_CALLABLE.find(([name]) => name.test(call.name ?? ""))?.[1];
  const callable = place !== undefined ? call.parts![place] : call.kind === "call" ? call.on : undefined;
  if (!callable) return;
  const writes = callable.kind === "variable" && callable.name ? writesTo(callable.name, site.scope) : [];
  const assigned = writes.filter(({ how }) => how === "assigned");
  for (const { code, scope } of [{ code: callable, scope: site.scope }, ...assigned]) {
    if (code.kind === "array") {
      linkCallableArray({ ...site, scope }, code, true);
      const receiver = code.parts![0]?.on;
      if (receiver && !classOf(receiver, scope)) linkUsedAsClass({ ...site, scope }, receiver);
    }
    for (const text of code.kind === "template" ? textsOf(evaluate(code, scope)) : [])
      if (text.includes(HOLE) && /\w/.test(text)) linkFunctionsMatching(site, text);
    if (code.kind !== "call" || !makesName(code) || code.name === "sprintf") continue;
    // `explode('#', $handler)` is a pair.
    if (code.name === "explode") link(site, methodKey(COMPUTED_CALL), "may call");
    else linkFunctionsMatching(site, HOLE);
  }
}

export function linkFunctionsMatching(site: Site, pattern: string): void {
  for (const { path, name } of functionsMatching(site.file.project, pattern.replace(/^\\/, "")))
    link(site, symbolKey(path, name), "may call", { confidence: 0.5 });
}

/** An attribute may name a method for its reader to call: `#[Callback('check')]`. */
export function linkAttribute(site: Site, { on, parts = [] }: Code): void {
  if (on!.name!.startsWith("PHPUnit\\")) return;
  for (const name of parts.map(textOf)) if (name && /^\w+$/.test(name)) linkProbe(site, name);
}

/** `method_exists($job, 'failed')` or a mock's `method('send')` depends on a method without running it. */
export function linkProbe(site: Site, name: string): void {
  link(site, probeKey(name), "asks for", CONVENTION);
  site.file.edge(probeKey(name), methodKey(name), "is", site.line);
}
