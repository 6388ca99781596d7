/**
 * A wrapper is a top-level function of an ES module whose request can be read once its arguments are known.
 *
 *     export const api = (path, options) => fetch(`${BASE}${path}`, options);
 */

import { factsOf } from "../../../graph/facts";
import { defineQuery, type Project } from "../../../graph/project";
import type { Call, Facts } from "../../../languages/javascript/facts";
import { isJavaScript } from "../../../languages/javascript/files";
import { chainOf } from "../../../languages/javascript/link/externals";
import { JavaScriptFile } from "../../../languages/javascript/link/file";
import type { SymbolTarget, Target } from "../../../languages/javascript/link/targets";
import { JAVASCRIPT } from "../../../languages/javascript/sources";
import { type Expr, isTagged } from "../../../linking/expression";
import type { Request } from "../../../linking/routes";
import { readUrl } from "../../../linking/routes/patterns";
import { isKind, textsOf, type Value } from "../../../linking/value";
import { NOWHERE } from "../../nowhere";
import { madeBy } from "../made";
import { parametersIn } from "./syntax";

/** How many wrappers may stand on each other. Queries count down from it, so that modules in a cycle ask no question twice. */
export const LAYERS = 3;
const PROBE = "/probe";
/** A framework calls these by their exported name. */
const HANDLER = /^(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)$/;

/** Most repositories have none, and are spared the search for callers. */
export const hasWrappers = defineQuery("js has wrappers", (project) =>
  project.under("").some((path) => isJavaScript(project, path) && wrappersIn(project, path, "1").length > 0),
);

export const wrappersIn = defineQuery("js wrappers", (project, path: string, layers: string): string[] => {
  const facts = factsOf<Facts>(project, JAVASCRIPT, path);
  if (facts?.format !== "module") return [];
  const file = new JavaScriptFile(project, path, facts, NOWHERE);
  const depth = Number(layers);
  const handlers = facts.exports.filter(([name]) => HANDLER.test(name)).map(([, chain]) => chain[1]);
  return facts.bindings.flatMap(([name, binding]) => {
    if (!("shape" in binding) || binding.shape !== "function" || !binding.keeps?.length || handlers.includes(name))
      return [];
    if (openCalls(file, name, depth).length === 0) return [];
    const probes = binding.keeps.map(() => PROBE);
    return requestsWith(file, name, probes, depth).some((request) => !isUnread(request)) ? name : [];
  });
});

/** The wrapper that a name stands for. */
export function wrapperAt(project: Project, target: Target, layers = LAYERS): SymbolTarget | undefined {
  const isFunction = layers > 0 && target.kind === "symbol" && target.definition.shape === "function";
  return isFunction && wrappersIn(project, target.file, String(layers)).includes(target.definition.symbol)
    ? target
    : undefined;
}

export function wrappersCalled(file: JavaScriptFile, { callee }: Call, layers = LAYERS): SymbolTarget[] {
  const chain = layers > 0 ? chainOf(callee) : undefined;
  return (chain ? file.resolve(chain) : []).flatMap(
    (target) => (target.rest.length === 0 && wrapperAt(file.project, target, layers)) || [],
  );
}

/** The requests that a call makes through wrappers. */
export function requestsThrough(file: JavaScriptFile, call: Call, layers = LAYERS): Request[] {
  return wrappersCalled(file, call, layers).flatMap(({ file: path, definition }) => {
    // What follows a spread may be in any place.
    const spread = call.args.findIndex((arg) => isTagged(arg, "spread"));
    const args = call.args.map((arg, place) =>
      spread >= 0 && place >= spread ? null : expressionFor(file.evaluate(arg)),
    );
    return requestsFor(file.project, path, definition.symbol, JSON.stringify(args), String(layers));
  });
}

const requestsFor = defineQuery(
  "js wrapped requests",
  (project, path: string, name: string, args: string, layers: string) => {
    const file = new JavaScriptFile(project, path, factsOf<Facts>(project, JAVASCRIPT, path)!, NOWHERE);
    return requestsWith(file, name, JSON.parse(args), Number(layers));
  },
);

/** The calls of a function, by their index, with a request that cannot be read where they stand. */
export function openCalls(file: JavaScriptFile, name: string, layers = LAYERS): number[] {
  const { units } = file.facts;
  return file.calls.flatMap((call, index) => {
    const unit = units[call.unit]!;
    const isOwn = unit.name === name && unit.kind === "function" && unit.parent === 0;
    return isOwn && requestsBy(file, call, layers).some(isUnread) ? index : [];
  });
}

function requestsBy(file: JavaScriptFile, call: Call, layers: number): Request[] {
  const made = madeBy(file, call);
  const own =
    made?.transport === "network" || made?.transport === "process" ? [{ ...made, transport: made.transport }] : [];
  return [...own, ...requestsThrough(file, call, layers - 1)];
}

/** Reads a function's open calls again, as if its parameters were constants. */
function requestsWith(file: JavaScriptFile, name: string, args: Expr[], layers: number): Request[] {
  const { project, path, facts } = file;
  const [only, other] = parametersIn(project, path).filter(([each]) => each === name);
  const parameters = other ? [] : (only?.[1] ?? []);
  const given = facts.locals.flatMap(([local, unit]): Facts["values"] => {
    const place = facts.units[unit]!.name === name ? parameters.indexOf(local.replace(/#\d+$/, "")) : -1;
    return place < 0 ? [] : [[local, args[place] ?? null]];
  });
  // A parameter that is written to keeps the value that says so.
  const bound = new JavaScriptFile(project, path, { ...facts, values: [...given, ...facts.values] }, NOWHERE);
  return openCalls(file, name, layers).flatMap((index) => {
    const requests = requestsBy(bound, file.calls[index]!, layers);
    // A client that is known only by its name makes a request of a relative URL too.
    return requests.length > 0 ? requests : requestsBy(file, file.calls[index]!, layers);
  });
}

function isUnread({ url }: Request): boolean {
  return textsOf(url).some((text) => readUrl(text)?.isReadable === false);
}

/** Strings and objects of options. Anything else is unknown. */
function expressionFor(value: Value): Expr {
  if (isKind(value, "either")) return ["either", value.options.map(expressionFor)];
  if (!isKind(value, "object")) return typeof value === "object" ? null : value;
  const entries = value.entries.map(([key, each]): [Expr, Expr] => [key, typeof each === "string" ? each : null]);
  return ["object", value.open ? [[null, ["spread", null]], ...entries] : entries];
}
