import { factsOf } from "../../graph/facts";
import { HOLE, symbolKey } from "../../graph/keys";
import { defineQuery, type Project } from "../../graph/project";
import { type Facts, MODULE, WHOLE, WRITE } from "../../languages/javascript/facts";
import { chainOf, externalOf } from "../../languages/javascript/link/externals";
import { isPart, type JavaScriptFile } from "../../languages/javascript/link/file";
import { exportTargets, resolveChain, type Target } from "../../languages/javascript/link/targets";
import { expressionOf } from "../../languages/javascript/outline";
import { JAVASCRIPT } from "../../languages/javascript/sources";
import { type Expr, isTagged } from "../../linking/expression";
import { textsOf } from "../../linking/value";

/**
 * `app` serves requests unless it is mounted, and a `router` only when it is. What a function is `given`, or a call of
 * it has `returned`, goes by the function, and may be no router at all.
 */
export type Origin = "app" | "router" | "given" | "returned";

/** What an expression stands for as the receiver of `.get("/cart", handler)`. */
export interface Router {
  /** The key of a variable or function, and after a space the name of a local variable or inline plugin in it. */
  id: string;
  origin: Origin;
  /** What `.basePath("/api")` and `.route("/cart")` have put in front. */
  base: string;
  /** It is wrapped in `fastify-plugin`, which makes Fastify ignore the prefix that it is registered with. */
  isShared?: boolean;
}

const APP =
  /^(express|fastify(\.[Ff]astify)?|(jsr:@hono\/)?hono(\/tiny|\/quick)?\.Hono|@hono\/zod-openapi\.OpenAPIHono|hono\/factory\.createFactory\(\)\.createApp)$/;
const ROUTER = /^(express\.Router|express-promise-router|router)$/;
/** Methods that give back their receiver. */
const CHAINING =
  /^(get|post|put|patch|delete|options|head|all|on|use|route|register|mount|openapi|basePath|addHook|onError|notFound|withTypeProvider|decorate\w*|set|disable|enable)$/;
const DEEPEST = 200;

interface Place {
  path: string;
  /** The id of a router that is created here. */
  holder: string;
  depth: number;
}

export function routersOf(file: JavaScriptFile, expr: Expr | undefined, unit: number): Router[] {
  const { definition, isVariable } = definitionAround(file.path, file.facts, unit);
  return follow(file, expr, {
    path: file.path,
    holder: isVariable ? definition : `${definition} ${UNNAMED}`,
    depth: 0,
  });
}

/** Stands for a router that is used before a variable holds it: `const app = new Hono().get(…)` in a function. */
export const UNNAMED = "#unnamed";

export function isCertain({ origin }: Router): boolean {
  return origin === "app" || origin === "router";
}

/** The key of the variable or function that a router belongs to. */
export function definitionOf(id: string): string {
  return id.replace(/ [^ :]*$/, "");
}

function follow(file: JavaScriptFile, expr: Expr | undefined, outer: Place): Router[] {
  if (!Array.isArray(expr) || outer.depth > DEEPEST) return [];
  const place = { ...outer, depth: outer.depth + 1 };
  if (expr[0] === "either") return expr[1].flatMap((option) => follow(file, option, place));
  if (expr[0] === "function") return [{ id: place.holder, origin: "given", base: "" }];
  if (expr[0] === "call") return followCall(file, expr[1], expr[2], place);
  // `this.router`
  if (expr[0] === "member" && expr[1] === null)
    return [{ id: `${place.path}: this.${expr[2]}`, origin: "given", base: "" }];
  return targetsOf(file.project, place.path, expr).flatMap((target) => {
    // A name that leads back to itself gives up sooner than a long chain of calls.
    const next = { ...place, depth: place.depth + DEEPEST / 10 };
    if (target.rest.length > 0) return [];
    if (target.kind === "global") return followLocal(file, target.name, next);
    if (target.kind !== "symbol") return [];
    const { symbol, shape } = target.definition;
    const holder = symbolKey(target.file, symbol);
    if (shape === "function") return [{ id: holder, origin: "given", base: "" }];
    const value =
      expressionOf(file.project, target.file, symbol) ?? expressionOf(file.project, target.file, `${symbol}#export`);
    return follow(file, value, { ...next, path: target.file, holder });
  });
}

/** A module that is used as a value stands for `module.exports`, or for its default export. */
export function targetsOf(project: Project, path: string, expr: Expr): Target[] {
  const chain = chainOf(expr);
  return (chain ? resolveChain(project, path, chain) : []).flatMap((target) => {
    if (target.kind !== "module") return [target];
    return [WHOLE, "default"]
      .flatMap((name) => exportTargets(project, target.file, name))
      .filter(({ kind }) => kind === "symbol");
  });
}

/** The module that a relative path in a string would load, as an expression. */
export function moduleNamed(text: Expr | undefined): Expr | undefined {
  return typeof text === "string" && /^\.\.?\//.test(text) ? ["name", MODULE + text] : undefined;
}

function followLocal(file: JavaScriptFile, name: string, place: Place): Router[] {
  const home = homeOf(file.project, place.path, name);
  if (!home) return [];
  const value = expressionOf(file.project, place.path, name);
  if (value === null) return home.plugins.map((id) => ({ id, origin: "given", base: "" }));
  return follow(file, value, { ...place, holder: `${home.definition} ${name}` });
}

function followCall(file: JavaScriptFile, callee: Expr, args: Expr[], place: Place): Router[] {
  const { project } = file;
  const name = externalOf(project, place.path, (local) => expressionOf(project, place.path, local), callee) ?? "";
  if (APP.test(name) || ROUTER.test(name))
    return [{ id: place.holder, origin: APP.test(name) ? "app" : "router", base: "" }];
  if (/^fastify-plugin(\.\w+)?$/.test(name))
    return follow(file, args[0], place).map((each) => ({ ...each, isShared: true }));
  if (name === WRITE) {
    const assigned =
      args[1] === "assign" && JSON.stringify(args[2]) === '["list",[]]' && Array.isArray(args[3])
        ? (args[3][1] as Expr[])
        : [];
    return [args[0], ...assigned].flatMap((each) => follow(file, each, place));
  }
  if (isTagged(callee, "member") && CHAINING.test(String(callee[2]))) {
    const receivers = follow(file, callee[1], place);
    if (callee[2] !== "basePath" && (callee[2] !== "route" || args.length !== 1 || isTagged(args[0], "object")))
      return receivers;
    const texts =
      place.path === file.path ? textsOf(file.evaluate(args[0])) : [typeof args[0] === "string" ? args[0] : HOLE];
    return receivers.flatMap((router) => texts.map((text) => ({ ...router, base: `${router.base}/${text}` })));
  }
  return targetsOf(project, place.path, callee).flatMap((target): Router[] => {
    if (target.kind !== "symbol" || target.rest.length > 0 || target.definition.shape !== "function") return [];
    return [{ id: symbolKey(target.file, target.definition.symbol), origin: "returned", base: "" }];
  });
}

/** The id of the plugin that a call of `register` defines in place, as its first argument. */
export function inlinePlugin(path: string, facts: Facts, unit: number): string {
  return `${definitionAround(path, facts, unit).definition} #${unit}`;
}

function definitionAround(path: string, { units }: Facts, start: number): { definition: string; isVariable: boolean } {
  let unit = units[start]!;
  while (isPart(unit)) unit = units[unit.parent]!;
  return { definition: symbolKey(path, unit.name), isVariable: unit.kind === "variable" };
}

/** Where a local variable is declared: its definition, and the plugins whose instance it may be if it is a parameter. */
const homeOf = defineQuery("js local home", (project, path: string, name: string) => {
  const facts = factsOf<Facts>(project, JAVASCRIPT, path);
  const unit = facts?.locals.find(([local]) => local === name)?.[1];
  if (!facts || unit === undefined) return undefined;
  const { definition } = definitionAround(path, facts, unit);
  const isInline = facts.calls.some(
    ({ callee, parts }) => parts?.[0] === unit && Array.isArray(callee) && callee[2] === "register",
  );
  // `async function adminRoutes(admin) {}`, inside another plugin, which may register it or call it.
  const local = facts.values.find(
    ([own, value]) => /#\d+$/.test(own) && isTagged(value, "function") && value[1][0] === name,
  );
  const around = isInline ? inlinePlugin(path, facts, unit) : definition;
  return { definition, plugins: local ? [`${definition} ${local[0]}`, around] : [around] };
});
