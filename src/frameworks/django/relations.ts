/** Which model a relation leads to, where a constant, a function or a field class of the project decides that. */
import { HOLE, symbolKey } from "../../graph/keys";
import { defineQuery, type Project } from "../../graph/project";
import { type Call, calleeName, chainOf } from "../../languages/python/facts";
import { argument } from "../../languages/python/file";
import { classInfo, memberOf } from "../../languages/python/resolve/classes";
import { evaluate } from "../../languages/python/resolve/constants";
import { externalName, type Resolution, resolveAliased } from "../../languages/python/resolve/names";
import { outlineOf, pythonFacts, symbolsByName } from "../../languages/python/resolve/outline";
import { callIn, keyword } from "../../languages/python/sites";
import { type Expr, isTagged } from "../../linking/expression";
import { LIBRARY_ROWS, rowsKey } from "./keys";

export const RELATION = /(ForeignKey|OneToOneField|ManyToManyField|GenericRelation|ParentalKey)$/;
const LIBRARY_MODEL = /\b(AUTH_USER_MODEL|get_user_model)$|\.models\.[A-Z]/;
/** Past this many calls, each function is read just once, and the model of any relation there is not known. */
const MOST_HOPS = 4;

/** An expression, with the file whose names it uses. */
interface Placed {
  path: string;
  expr: Expr;
}

/** The calls that a function makes, and the names of its parameters. */
interface Maker {
  parameters: string[];
  calls: Call[];
}

export function targetsOf(call: Call): Expr[] {
  const through = keyword(call, "through");
  return [argument(call, 0, "to") ?? null, ...(through === undefined ? [] : [through])];
}

/** The rows of `"Book"` or `"shelf.Book"`, unless that is one of Django's own models. */
export function rowsNamed(name: string): string | undefined {
  return /^(auth|contenttypes|sites)\./.test(name) ? undefined : rowsKey(name);
}

/**
 * The rows that a call in a model's body relates it to, through the functions that it runs. Those of an unknown
 * model are `undefined`.
 *
 *     def owned_by(model):
 *         return models.ForeignKey(model, on_delete=models.CASCADE)
 */
export function rowsRelatedBy(project: Project, path: string, model: string, call: Call): (string | undefined)[] {
  return targetsBehind(project, path, call, 0, new Set()).map((target) => rowsOf(project, model, target));
}

function rowsOf(project: Project, model: string, { path, expr }: Placed): string | undefined {
  const value = evaluate(project, path, undefined, undefined, expr);
  if (typeof value === "string" && !value.includes(HOLE))
    return rowsNamed(value === "self" ? model : value) ?? LIBRARY_ROWS;
  const resolutions = resolveAliased(project, path, chainOf(callIn(expr, 0)?.callee ?? expr) ?? "");
  const target = resolutions[0]?.target;
  if (target?.kind === "class") return rowsKey(target.name);
  const maker =
    target?.kind === "variable" ? outlineOf(project, target.file).symbols.get(target.name)?.madeBy : undefined;
  // A setting may name any model, and so may what a library's function returns.
  if (target?.kind === "external" && chainOf(expr) && /^(?!django\.conf\.).*\.[A-Z][a-z]\w*$/.test(target.name))
    return LIBRARY_ROWS;
  return LIBRARY_MODEL.test(maker ?? externalName(resolutions) ?? "") ? LIBRARY_ROWS : undefined;
}

function targetsBehind(project: Project, path: string, call: Call, hops: number, seen: Set<string>): Placed[] {
  const chain = chainOf(call.callee) ?? "";
  const resolutions = resolveAliased(project, path, chain);
  const bases = resolutions.flatMap(({ target, rest }) =>
    target.kind === "class" && rest.length === 0 ? classInfo(project, target.file, target.name).externals : [],
  );
  if ([chain, externalName(resolutions) ?? "", ...bases].some((name) => RELATION.test(name)))
    return targetsOfField(project, path, call);
  return resolutions.flatMap((resolution) => {
    const target = functionOf(project, resolution);
    if (!target) return [];
    const isFar = hops >= MOST_HOPS;
    const key = symbolKey(target.file, target.name);
    if (isFar && seen.has(key)) return [];
    if (isFar) seen.add(key);
    const { parameters, calls } = makerOf(project, target.file, target.name);
    const given = (placed: Placed): Placed => (isFar ? { path, expr: null } : filledIn(placed, parameters, path, call));
    return calls.flatMap((inner) => targetsBehind(project, target.file, inner, hops + 1, seen)).map(given);
  });
}

/** An expression in a function, or the argument of this call if it is one of the parameters. */
function filledIn(placed: Placed, parameters: string[], path: string, call: Call): Placed {
  const position = parameters.findIndex((name) => chainOf(placed.expr) === `$${name}`);
  return position < 0 ? placed : { path, expr: argument(call, position, parameters[position]) ?? null };
}

/** A function, a variable that may hold one, or a method of a class or of an object that a variable holds. */
function functionOf(project: Project, { target, rest }: Resolution): { file: string; name: string } | undefined {
  if (target.kind !== "function" && target.kind !== "variable" && target.kind !== "class") return undefined;
  if (rest.length === 0) return target.kind === "class" ? undefined : target;
  const madeBy = outlineOf(project, target.file).symbols.get(target.name)?.madeBy;
  const owner = madeBy === undefined ? target : resolveAliased(project, target.file, madeBy)[0]?.target;
  const member = owner?.kind === "class" && memberOf(classInfo(project, owner.file, owner.name), rest.join("."));
  return member ? { file: member.file, name: member.symbol } : undefined;
}

/**
 * The models that a relation's call gives, or that the constructor of its class chooses.
 *
 *     class OwnerField(models.ForeignKey):
 *         def __init__(self, **options):
 *             super().__init__("shop.Owner", **options)
 */
function targetsOfField(project: Project, path: string, call: Call): Placed[] {
  const written = targetsOf(call).map((expr) => ({ path, expr }));
  const target = resolveAliased(project, path, chainOf(call.callee) ?? "")[0]?.target;
  const init = target?.kind === "class" && memberOf(classInfo(project, target.file, target.name), "__init__");
  if (!init) return written;
  const { parameters, calls } = makerOf(project, init.file, init.symbol);
  const chosen = calls.flatMap((inner) => {
    const first = calleeName(inner) === "__init__" ? inner.args.find((each) => chainOf(each) !== "$self") : undefined;
    const expr = keyword(inner, "to") ?? first;
    return expr && !isTagged(expr, "spread") ? [filledIn({ path: init.file, expr }, parameters, path, call)] : [];
  });
  if (chosen.length > 0) return [...chosen, ...written.slice(1)];
  return parameters.length === 0 || parameters[0] === "to" ? written : [{ path, expr: null }];
}

const makerOf = defineQuery("django field maker", (project, path: string, name: string): Maker => {
  const facts = pythonFacts(project, path);
  const symbol = facts && symbolsByName(facts).get(name);
  if (!symbol) return { parameters: [], calls: [] };
  const partial = partialMaker(callIn(symbol.value, 0));
  if (partial) return partial;
  // A lambda's code is in the step that assigns it.
  const bodies = symbol.kind === "variable" ? (symbol.steps ?? []).filter(({ call }) => !call) : [symbol];
  const kept = bodies.flatMap(({ calls = [] }) => calls.map((call) => ({ ...call, line: 0 })));
  const others = bodies
    .flatMap(({ refs = [] }) => refs)
    .filter(([chain, use]) => /^(call|chained)$/.test(use) && !kept.some(({ callee }) => chainOf(callee) === chain))
    .map(([chain]): Call => ({ callee: ["name", chain], args: [], line: 0 }));
  const isBound = symbol.kind === "method" && !symbol.steps?.some(({ callee }) => callee === "staticmethod");
  const parameters = (symbol.parameters ?? []).slice(isBound ? 1 : 0);
  return { parameters: parameters.map((each) => each.replace("=", "")), calls: [...kept, ...others] };
});

/** `partial(models.ForeignKey, on_delete=models.CASCADE)` passes on the model that it is called with. */
function partialMaker(call: Call | undefined): Maker | undefined {
  if (!call || !/(^|[.:])partial$/.test(chainOf(call.callee) ?? "")) return undefined;
  const [callee = null, ...args] = call.args;
  return { parameters: ["to"], calls: [{ ...call, callee, args: [...args, ["name", "$to"]] }] };
}
