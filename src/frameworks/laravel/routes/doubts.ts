/** What may keep a route from being declared, or from being compiled when any request is matched against it. */
import { unique } from "../../../base/collections";
import { HOLE } from "../../../graph/keys";
import { findMember } from "../../../languages/php/classes";
import { type Code, chainOf } from "../../../languages/php/code";
import type { PhpFile } from "../../../languages/php/file";
import type { ClassRef } from "../../../languages/php/keys";
import { stringsOf } from "../../../languages/php/values";
import { doubt, methods, reviewCalls, reviewClass } from "../doubts";
import { actionOf, type Endpoint } from "./endpoints";
import type { RouteStatement } from "./read";
import { isResource } from "./verbs";

const CONSTRAINTS = "where(Alpha|AlphaNumeric|Number|Ulid|Uuid)";
const BEFORE = methods(
  "scopeBindings withoutScopedBindings routes auth",
  `as can controller domain middleware missing name namespace prefix where withoutMiddleware group fallback ${CONSTRAINTS}
   get post put patch delete options any (api)?([rR]esource|[sS]ingleton)s`,
  "match view redirect permanentRedirect inertia livewire route (api)?([rR]esource|[sS]ingleton) whereIn",
);
const AFTER_ROUTE = methods(
  "withTrashed fallback scopeBindings withoutScopedBindings block withoutBlocking",
  `middleware withoutMiddleware name prefix domain missing can where ${CONSTRAINTS}`,
  "defaults whereIn",
);
const AFTER_RESOURCE = methods(
  "shallow scoped withTrashed creatable destroyable",
  `only except names parameters middleware withoutMiddleware missing where ${CONSTRAINTS}`,
  "name parameter middlewareFor withoutMiddlewareFor whereIn",
);

export function reviewGroup(file: PhpFile, from: string, code: Code): void {
  reviewCalls(file, from, chainOf(code), BEFORE);
}

export function reviewRoute(file: PhpFile, from: string, { code, verb, scope }: RouteStatement): void {
  const calls = chainOf(code);
  const end = calls.indexOf(verb) + 1;
  reviewCalls(file, from, calls.slice(0, end), BEFORE);
  reviewCalls(file, from, calls.slice(end), isResource(verb.name!) ? AFTER_RESOURCE : AFTER_ROUTE);
  for (const { parts, line } of calls.filter(({ name }) => name === "where")) {
    const [first, second] = parts!;
    const given = first?.kind === "array" ? first.parts!.map(({ on }) => on) : [second];
    for (const pattern of given.flatMap((each) => stringsOf(each, scope)))
      if (!compiles(pattern)) doubt(file, from, `where ${pattern.replaceAll(HOLE, "*")}`, line);
  }
}

function compiles(pattern: string): boolean {
  try {
    return new RegExp(pattern).source !== "(?:)" && !pattern.includes(HOLE);
  } catch {
    return false;
  }
}

/** `path` is the whole one. Laravel loads a controller that is named without a method, to see that it can be invoked. */
export function reviewEndpoint(
  file: PhpFile,
  from: string,
  statement: RouteStatement,
  { path, handler }: Endpoint,
  controllers: ClassRef[],
): void {
  const { line } = statement.verb;
  const names = Array.from(path.matchAll(/\{(\w+)/g), ([, name]) => name!);
  if (unique(names).length < names.length || names.some((name) => /^\d|.{33}/.test(name)))
    doubt(file, from, path.replaceAll(HOLE, "*"), line);
  if (handler?.method !== "__invoke" || actionOf(statement)?.kind === "array") return;
  if (!controllers.some((ref) => findMember(file.project, ref, "__invoke")))
    doubt(file, from, handler.controller, line);
  for (const ref of controllers) reviewClass(file, from, ref, line);
}
