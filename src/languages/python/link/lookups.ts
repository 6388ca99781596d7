import { unique } from "../../../base/collections";
import { escapeRegExp } from "../../../base/text";
import { filesTagged } from "../../../graph/facts";
import { exportsKey, HOLE, symbolKey } from "../../../graph/keys";
import { defineQuery } from "../../../graph/project";
import { dottedName, type Expr, isTagged } from "../../../linking/expression";
import { allMembersKey, anyMemberKey, COMPUTED_CALL, computedAccessKey } from "../../../linking/members";
import { textsOf } from "../../../linking/value";
import { AFFIX_TAG } from "../extract/extract";
import { appendTo, type Call, chainOf, type PythonSymbol, parentOf } from "../facts";
import type { PythonFile } from "../file";
import { ANY_PROPERTY, attributeKey, lookupKey } from "../keys";
import { evaluate } from "../resolve/constants";
import { namesOf, resolve } from "../resolve/names";
import { pythonFacts } from "../resolve/outline";
import { PYTHON } from "../sources";
import { linkReference, linkResolution, type Place } from "./references";

/** A shorter fixed part, such as `_`, fits too many names to account for any. */
const SHORTEST_AFFIX = 3;

function hasAffix(pattern: string): boolean {
  return pattern.includes(HOLE) && pattern.replaceAll(HOLE, "").length >= SHORTEST_AFFIX;
}

export function matcherOf(pattern: string): RegExp {
  return new RegExp(`^${pattern.split(HOLE).map(escapeRegExp).join(".*")}$`);
}

const affixesIn = defineQuery("python affixes in", (project, path: string) => {
  const facts = pythonFacts(project, path);
  return (facts?.symbols ?? []).flatMap((symbol) =>
    (symbol.calls ?? [])
      .filter(({ callee }) => dottedName(callee) === "getattr")
      .flatMap(({ args }) => textsOf(evaluate(project, path, facts, symbol, args[1])).filter(hasAffix)),
  );
});

/** The patterns by which any code looks members up, such as `on_` and a hole. */
export const memberPatterns = defineQuery("python affixes", (project) =>
  unique(filesTagged(project, AFFIX_TAG).flatMap((path) => affixesIn(project, path))),
);

/** The class of the method, if the expression is its `self` or `cls`, or the type of that. */
export function ownClass(file: PythonFile, symbol: PythonSymbol, expr: Expr | undefined): string | undefined {
  const bare = isTagged(expr, "call") && dottedName(expr[1]) === "type" ? expr[2][0] : expr;
  const chain = chainOf(bare)?.replace(/\.__class__$/, "");
  let method: PythonSymbol | undefined = symbol;
  while (method?.kind === "function" && method.local) method = file.symbol(parentOf(method.name));
  return method?.kind === "method" && chain === `$${method.parameters?.[0]}`
    ? symbolKey(file.path, parentOf(method.name))
    : undefined;
}

/**
 * `getattr(x, name)` matches the fixed part of the name if it has one. Otherwise it may be any member of `self`'s class,
 * and for another object, a member that some string of the test spells.
 *
 *     getattr(self, f"on_{event}")
 *     getattr(backend, name)
 */
export function linkLookup(place: Place, symbol: PythonSymbol, { args: [object, name] }: Call): void {
  const { file, from, line } = place;
  if (typeof name === "string") return;
  const chain = chainOf(object) ?? "";
  const targets = file.resolve(chain).map(({ target, rest }) => (rest.length === 0 ? target : undefined));
  if (targets.length > 0 && targets.every((target) => target?.kind === "external")) return;
  const guess = (to: string): void => file.out.guess(from, to, "computed_attribute", line);
  const classes = [
    ownClass(file, symbol, object),
    ...targets.map((target) => target?.kind === "class" && symbolKey(target.file, target.name)),
  ];
  const modules = targets.flatMap((target) => (target?.kind === "module" && target.file ? target.file : []));
  // A name that is worked out, as by `lower()`, is spelt nowhere.
  const isDerived = Array.isArray(name) && name[0] !== "member" && (name[0] !== "name" || isWorkedOut(symbol, name[1]));

  for (const pattern of textsOf(file.evaluate(name, symbol))) {
    if (!pattern.includes(HOLE)) {
      if (chain !== "" && !chain.startsWith("$")) linkReference(place, appendTo(chain, pattern), "pass");
      else file.out.edge(from, attributeKey(pattern), "uses", line);
    } else if (modules.length > 0) for (const module of modules) linkModuleLookup(place, module, pattern, isDerived);
    else if (hasAffix(pattern) && memberPatterns(file.project).includes(pattern))
      file.out.edge(from, attributeKey(pattern), "looks up", line);
    else if (classes.some(Boolean)) for (const key of classes) key && guess(allMembersKey(key));
    else if (isDerived || pattern !== HOLE) guess(anyMemberKey(PYTHON));
    else {
      linkUnknownName(place, mayCallMadeName(symbol));
      // Reading a property runs it, and its name may be that of a field, a parameter or a query's option.
      if (!isProxy(symbol)) guess(ANY_PROPERTY);
    }
  }
}

function mayCallMadeName(symbol: PythonSymbol): boolean {
  return symbol.kind === "variable" || (symbol.callsValue === true && !isProxy(symbol));
}

/** `__getattr__` hands on a name that its caller has spelled, or made. */
function isProxy({ name }: PythonSymbol): boolean {
  return /__getattr(ibute)?__$/.test(name);
}

export function linkUnknownName({ file, from, line }: Place, mayBeCalled: boolean): void {
  file.out.guess(from, computedAccessKey(PYTHON), "computed_attribute", line);
  if (mayBeCalled) file.out.edge(from, attributeKey(COMPUTED_CALL), "may call", line);
}

const STRING_METHOD =
  /^(lower|upper|casefold|title|capitalize|[lr]?strip|replace|r?split|r?partition|remove(pre|suf)fix|group|decode)$/;

/** Whether a local holds a keyword's name, or a piece or another spelling of some text: `verb = line.split()[0]`. */
function isWorkedOut({ locals, listsKeywords }: PythonSymbol, local: string): boolean {
  if (listsKeywords && local.startsWith("$")) return true;
  const isResult = (expr: Expr | undefined): boolean => {
    if (!Array.isArray(expr)) return false;
    if (expr[0] === "either") return expr[1].some(isResult);
    if (expr[0] === "member") return typeof expr[2] !== "string" && isResult(expr[1]);
    const callee = expr[0] === "call" ? expr[1] : null;
    return isTagged(callee, "member") && STRING_METHOD.test(String(callee[2]));
  };
  return locals?.some(([name, value]) => name === local && isResult(value)) ?? false;
}

export function linkModuleLookup(place: Place, module: string, pattern: string, isDerived: boolean): void {
  const { project, out } = place.file;
  if (pattern === HOLE) {
    out.guess(place.from, isDerived ? exportsKey(module) : lookupKey(module), "computed_attribute", place.line);
    return;
  }
  const matcher = matcherOf(pattern);
  for (const name of namesOf(project, module).filter((each) => matcher.test(each))) {
    for (const resolution of resolve(project, module, name)) linkResolution(place, resolution, "pass");
  }
}
