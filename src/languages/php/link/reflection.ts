/** Reflection: the members that it may use, and the classes that it gets from other classes. */
import { fileKey } from "../../../graph/keys";
import { HEARSAY } from "../../../graph/model";
import { anyMemberKey, COMPUTED_CALL, computedAccessKey } from "../../../linking/members";
import { textsOf } from "../../../linking/value";
import { descendsFrom, lineageOf } from "../classes";
import { type Code, classNamedBy, findAll, shortName } from "../code";
import { isTestCode, link, type Site } from "../file";
import { ANY_ANCESTOR, ANY_CONSTANTS, methodKey } from "../keys";
import { PHP } from "../sources";
import { classNameIn, classOf } from "../types";
import { evaluate } from "../values";
import { classesNamed, linkAllMembers, linkClassValue } from "./targets";

const REFLECTS = /^(Reflection(Class|Object|Method|Property|Enum(\w+Case)?|ClassConstant)|get_class_(methods|vars))$/i;
const LISTS_ANCESTORS = /^\\?(get_parent_class|class_(parents|implements|uses\w*)|trait_uses_recursive)$/i;
const GIVES_ANCESTOR = /^get(ParentClass\w*|Prototype|DeclaringClass|Trait(s|Names|Aliases)|Interface(s|Names))$/i;
/** These only compare what they are given. */
const COMPARES = /^(in_array|array_key_exists|isset|empty|assert\w+|expect|unary|if)\b|^[!=]==?$/;

export function linkReflected(site: Site, code: Code, parent: Code | undefined): void {
  const { kind, name = "", on, parts } = code;
  if (kind === "call" ? REFLECTS.test(name) : (kind === "new" || kind === "static") && isReflector(site, on!))
    linkReflection(site, parts![0], name === "get_class_methods");
  const isListing = kind === "call" || kind === "string" ? LISTS_ANCESTORS.test(name) : false;
  if (isListing ? !COMPARES.test(parent?.name ?? "") : givesAncestor(code, site)) linkKind(site, ANY_ANCESTOR);
}

/** Leads to something of each class that the test has, which is no sign that the test uses it. */
export function linkKind({ file, symbol, line }: Site, hub: string): void {
  file.out.guess(symbol.key, hub, "reflection", line, { unless: HEARSAY.unless, timing: "escapes" });
}

function isReflector({ scope }: Site, on: Code): boolean {
  if (on.kind !== "class" || on.name === "parent") return false;
  const ref = classOf(on, scope);
  return ref ? descendsFrom(lineageOf(scope.project, ref), REFLECTS) : REFLECTS.test(shortName(on.name!));
}

/** `$method->class` is the class that declares it. */
function givesAncestor({ kind, name = "" }: Code, { scope }: Site): boolean {
  if (kind === "method") return GIVES_ANCESTOR.test(name);
  return kind === "property" && name === "class" && usesReflection(scope.body);
}

function usesReflection(body: Code): boolean {
  return findAll(body, ({ kind, name = "" }) => kind === "class" && name.startsWith("Reflection")).length > 0;
}

/** `new ReflectionMethod(Cart::class, 'round')` may use any member; of an unknown object, any that a string names. */
export function linkReflection(site: Site, subject: Code | undefined, listsMethods = false): void {
  if (!subject) return;
  const names = textsOf(evaluate(subject, site.scope)).map((text) => text.split("::")[0]!.replace(/^\\/, ""));
  const named = names.flatMap((name) => classesNamed(site.file, classNameIn(name, site.scope) ?? name));
  const typed = classOf(classNamedBy(subject) ? subject.on! : subject, site.scope);
  const readsText =
    isTestCode(site.file.path) &&
    findAll(site.scope.body, ({ name }) => name === "getDocComment" || name === "getFileName").length > 0;
  for (const ref of typed ? [typed] : named) {
    linkAllMembers(site, ref);
    if (readsText) link(site, fileKey(ref.path), "reads");
  }
  if (names.includes("static")) linkClassValue(site, "static");
  if (typed || named.length > 0) return;
  link(site, computedAccessKey(PHP), "reflects");
  for (const method of ["invoke", "invokeArgs", "getClosure"])
    link(site, methodKey(COMPUTED_CALL), "may call", { gate: methodKey(method) });
  for (const method of ["getConstant", "getConstants", "getReflectionConstant", "getReflectionConstants"])
    link(site, ANY_CONSTANTS, "may list", { gate: methodKey(method) });
  link(site, anyMemberKey(PHP), "may list", {
    confidence: 0.3,
    ...(!listsMethods && { gate: methodKey("getMethods") }),
  });
}
