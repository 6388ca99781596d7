/** The calls that are made through a callable, written out as if they were direct. */
import { defineQuery } from "../../graph/project";
import { classesWithMethod, classFactsOf, findMember, slotOf } from "./classes";
import { type Code, classNamedBy, findAll, parametersOf, textOf } from "./code";
import { findGlobals, phpFacts } from "./declared";
import type { Scope } from "./scope";
import { classOf } from "./types";
import { stringsOf } from "./values";

/** The place of a callback among the arguments, and what it is given. */
const FUNCTIONS: [name: RegExp, place: number, given: (parts: Code[]) => Code[]][] = [
  [/^array_map$/, 0, (parts) => parts.slice(1).map(itemOf)],
  [/^array_(filter|walk|find|any|all)$/, 1, ([list]) => [itemOf(list!)]],
  [/^call_user_func$/, 0, (parts) => parts.slice(1)],
  [/^call_user_func_array$/, 0, ([callable]) => [unknownAt(callable!)]],
];
/** Methods of collections that call a string. Others, such as `sortBy`, take it for a key. */
const TAKES_CALLBACK = /^((map|each)(Spread)?|mapWithKeys|flatMap|transform|filter|through|pipe|fromCallable)$/;
const CALLABLE_TEXT = /^\\?(?:([\w\\]+)::)?([\w\\]+)$/;

/**
 *     array_map('config', $keys)     calls     config($keys[…])
 *     $urls->each([$this, 'get'])    calls     $this->get(…)
 */
export function callsThrough(call: Code, scope: Scope): Code[] {
  const { kind, name, on, parts } = call;
  if (!parts) return [];
  if (kind === "method" || kind === "static") {
    if (!parts[0] || !TAKES_CALLBACK.test(name ?? "")) return [];
    const list = on!.name === "collect" && !/Spread|pipe/.test(name!) ? on!.parts?.[0] : undefined;
    return callsOf(parts[0], [list ? itemOf(list) : unknownAt(call)], scope);
  }
  if (kind !== "call") return [];
  if (name === undefined) return callsOf(on!, parts, scope);
  const [, place = -1, given] = FUNCTIONS.find(([pattern]) => pattern.test(name)) ?? [];
  return parts[place] ? callsOf(parts[place], given!(parts), scope) : [];
}

/** The calls of the functions with these `names` that the repository's own function makes: `apply('config', $key)`. */
export function handedCalls(call: Code, scope: Scope, names: RegExp): Code[] {
  if (!call.parts?.some((part) => names.test(textOf(part) ?? ""))) return [];
  const called = calleesOf(call, scope).flatMap((callee) => calledParameters(scope.project, ...callee));
  return call.parts.flatMap((part, place) =>
    names.test(textOf(part) ?? "") && called.includes(part.label ?? place)
      ? callsOf(part, [unknownAt(call)], scope)
      : [],
  );
}

/** The empty slot is a function. */
function calleesOf(call: Code, scope: Scope): [path: string, name: string, slot: string][] {
  const { project } = scope;
  if (call.kind === "call")
    return call.name
      ? findGlobals(project, scope.path, "function", call).map(({ path, name }) => [path, name, ""])
      : [];
  if (call.kind !== "new" && call.kind !== "method" && call.kind !== "static") return [];
  const slot = call.kind === "new" ? "__construct" : (call.name ?? "").toLowerCase();
  const receiver = classOf(call.on!, scope);
  const owner = receiver && findMember(project, receiver, slot)?.owner;
  const owners = owner ? [owner] : call.kind === "new" ? [] : classesWithMethod(project, slot);
  return owners.map(({ path, name }) => [path, name, slot]);
}

/** The places and the names of the parameters that are declared `callable`, or that the body calls. */
const calledParameters = defineQuery(
  "php called parameters",
  (project, path: string, owner: string, slot: string): (number | string)[] => {
    const member = slot
      ? classFactsOf(project, { path, name: owner }).members.find((each) => slotOf(each) === slot)
      : phpFacts(project, path)?.globals.find((each) => each.name === owner);
    if (!member) return [];
    const called = findAll(member.code, () => true).flatMap((code) => callableIn(code) ?? []);
    return parametersOf(member.code).flatMap(({ name, key }, place) =>
      /callable/i.test(key?.name ?? "") || called.some((each) => each.name === name) ? [place, name!] : [],
    );
  },
);

function callableIn({ kind, name, on, parts }: Code): Code | undefined {
  if (kind === "method" || kind === "static") return TAKES_CALLBACK.test(name ?? "") ? parts![0] : undefined;
  if (kind !== "call") return undefined;
  return name === undefined ? on : parts![FUNCTIONS.find(([pattern]) => pattern.test(name))?.[1] ?? -1];
}

function callsOf(callable: Code, parts: Code[], scope: Scope): Code[] {
  const { kind, line } = callable;
  if (kind === "array") {
    const [receiver, method] = callable.parts!.map((entry) => entry.on);
    if (callable.parts!.length !== 2 || callable.parts![0]!.key) return [];
    // `$pipeline->through([Trim::class, Store::class])` is a list.
    if (classNamedBy(method) || method!.kind === "new") return [];
    const owner = classNamedBy(receiver) ?? textOf(receiver);
    const name = textOf(method);
    const member = name === undefined ? { key: method } : { name };
    if (owner === undefined) return [{ kind: "method", line, on: receiver, ...member, parts }];
    return [{ kind: "static", line, on: { kind: "class", line, name: owner }, ...member, parts }];
  }
  if (!/^(string|variable|choice|classConstant)$/.test(kind)) return [];
  return stringsOf(callable, scope).flatMap((text): Code[] => {
    const [, owner, name] = CALLABLE_TEXT.exec(text) ?? [];
    if (name === undefined) return [];
    if (owner === undefined) return [{ kind: "call", line, name, parts }];
    return [{ kind: "static", line, on: { kind: "class", line, name: owner }, name, parts }];
  });
}

function itemOf(list: Code): Code {
  return { kind: "offset", line: list.line, on: list };
}

/** Any number of arguments, of which nothing is known. */
function unknownAt({ line }: Code): Code {
  return { kind: "spread", line, on: { kind: "other", line } };
}
