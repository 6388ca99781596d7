/** The relations that a model gets from a function of the project, rather than from a field that it spells. */
import { HOLE, symbolKey } from "../../graph/keys";
import { defineQuery, type Project } from "../../graph/project";
import { type Call, chainOf } from "../../languages/python/facts";
import { argument } from "../../languages/python/file";
import { classInfo } from "../../languages/python/resolve/classes";
import { evaluate } from "../../languages/python/resolve/constants";
import { externalName, resolveAliased } from "../../languages/python/resolve/names";
import { outlineOf, pythonFacts, symbolsByName } from "../../languages/python/resolve/outline";
import { callIn, keyword } from "../../languages/python/sites";
import type { Expr } from "../../linking/expression";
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

export function targetsOf(call: Call | undefined): Expr[] {
  const through = call && keyword(call, "through");
  return [(call && argument(call, 0, "to")) ?? null, ...(through === undefined ? [] : [through])];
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
  return LIBRARY_MODEL.test(maker ?? externalName(resolutions) ?? "") ? LIBRARY_ROWS : undefined;
}

function targetsBehind(project: Project, path: string, call: Call, hops: number, seen: Set<string>): Placed[] {
  const chain = chainOf(call.callee) ?? "";
  const resolutions = resolveAliased(project, path, chain);
  const bases = resolutions.flatMap(({ target }) =>
    target.kind === "class" ? classInfo(project, target.file, target.name).externals : [],
  );
  if ([chain, externalName(resolutions) ?? "", ...bases].some((name) => RELATION.test(name)))
    return targetsOf(call).map((expr) => ({ path, expr }));
  return resolutions.flatMap(({ target, rest }) => {
    if ((target.kind !== "function" && target.kind !== "variable") || rest.length > 0) return [];
    const isFar = hops >= MOST_HOPS;
    const key = symbolKey(target.file, target.name);
    if (isFar && seen.has(key)) return [];
    if (isFar) seen.add(key);
    const { parameters, calls } = makerOf(project, target.file, target.name);
    const given = (placed: Placed): Placed => {
      if (isFar) return { path, expr: null };
      const position = parameters.findIndex((name) => chainOf(placed.expr) === `$${name}`);
      return position < 0 ? placed : { path, expr: argument(call, position, parameters[position]) ?? null };
    };
    return calls.flatMap((inner) => targetsBehind(project, target.file, inner, hops + 1, seen)).map(given);
  });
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
  return { parameters: (symbol.parameters ?? []).map((each) => each.replace("=", "")), calls: [...kept, ...others] };
});

/** `partial(models.ForeignKey, on_delete=models.CASCADE)` passes on the model that it is called with. */
function partialMaker(call: Call | undefined): Maker | undefined {
  if (!call || !/(^|[.:])partial$/.test(chainOf(call.callee) ?? "")) return undefined;
  const [callee = null, ...args] = call.args;
  return { parameters: ["to"], calls: [{ ...call, callee, args: [...args, ["name", "$to"]] }] };
}
