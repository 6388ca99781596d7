/** What may keep a route from being declared belongs to the code that declares it, and so to every test of the app. */
import { fingerprintOf } from "../../graph/fingerprint";
import { loadKey, symbolKey } from "../../graph/keys";
import { chainOf, type PythonSymbol, parentOf } from "../../languages/python/facts";
import { argument, type PythonFile } from "../../languages/python/file";
import { attributeKey, valueKey } from "../../languages/python/keys";
import { resolve } from "../../languages/python/resolve/names";
import { keyword, librariesOf, type Site } from "../../languages/python/sites";
import type { Expr } from "../../linking/expression";
import { isKind, optionsOf } from "../../linking/value";
import type { Router } from "../python-web/routing";
import { type Doubt, Review, runsCode } from "./doubts";
import { sortOf, unaliased, type Written } from "./types";

const PLAIN_OPTION =
  /^(path|endpoint|methods|name|tags|summary|(response_)?description|deprecated|operation_id|include_in_schema|response_class|response_model_\w+|openapi_extra)$/;
const NO_BODY = /^(\D*_)?(1\d\d|20[45]|304)(_|$)/;

/** `paths` are the route's patterns, with all prefixes. */
export function linkDeclaration(file: PythonFile, site: Site, router: Router, paths: string[]): void {
  const { call, symbol } = site;
  const written = (expr: Expr | undefined): Written => ({ project: file.project, file: file.path, expr });
  const review = new Review(paths.flatMap(parametersIn));
  const path = argument(call, 0, "path");
  const own = file.evaluate(path, symbol);
  if (typeof own !== "string" || !isSurePath(own || router.prefix) || paths.some(repeatsParameter) || runsCode(path))
    review.doubt(`path ${JSON.stringify(own)}`, written(path));
  const results = site.isDecorator
    ? review.function(file, file.path, symbol.name)
    : review.callable(written(argument(call, 1, "endpoint")));
  const model = keyword(call, "response_model");
  const status = keyword(call, "status_code");
  const hasBody =
    status === undefined ||
    optionsOf(file.evaluate(status, symbol)).every((code) => {
      const text = isKind(code, "external") ? code.name : String(code);
      return /\d{3}/.test(text) && !NO_BODY.test(text);
    });
  if (model !== null)
    for (const type of model === undefined ? results : [written(model)]) review.response(type, hasBody);
  for (const [name, value] of call.keywords ?? []) {
    const isPlain = PLAIN_OPTION.test(name) || name === "status_code";
    if (name === "dependencies") reviewDependencies(review, written(value));
    else if (name !== "response_model" && (!isPlain || runsCode(value))) review.doubt(name, written(value));
  }
  if (call.args.length > (site.isDecorator ? 1 : 2)) review.doubt("arguments", ...call.args.map(written));
  linkDoubts(file, site, review.doubts);
}

/** Dependencies that a router or a class gives to all its routes: `APIRouter(dependencies=[Depends(staff_only)])`. */
export function linkSharedDependencies(file: PythonFile, site: Site): void {
  const { call, name, step, symbol } = site;
  const review = new Review([]);
  const written = (expr: Expr | undefined): Written => ({ project: file.project, file: file.path, expr });
  const listed = /Router$|API$|^include_router$/.test(name) ? keyword(call, "dependencies") : undefined;
  if (listed !== undefined) reviewDependencies(review, written(listed));
  // The call around it may not be in the facts.
  else if (/^(Depends|Security)$/.test(name) && (!step || symbol.kind === "class"))
    review.dependency(written(["call", call.callee, call.args, call.keywords ?? []]));
  linkDoubts(file, site, review.doubts);
}

/** A router's constructor runs at import. It is kept out of the load, since the dependencies that it names do not. */
export function linkRouterConstructors(file: PythonFile): void {
  for (const { name, line, print } of file.facts.symbols) {
    if (
      !name.endsWith(".__init__") ||
      !librariesOf(file, `=${parentOf(name)}:`).some((base) => /^fastapi\..*Router$/.test(base))
    )
      continue;
    const key = `${file.path}#constructor ${name}`;
    file.out.declare(key, { kind: "variable", id: file.idOf({ name: `<run of ${name}>` }), line, print, quiet: true });
    file.out.edge(loadKey(file.path), key, "declares", line);
  }
}

function reviewDependencies(review: Review, given: Written): void {
  const list = unaliased(given);
  const items = Array.isArray(list.expr) && list.expr[0] === "list" ? list.expr[1] : [list.expr];
  for (const expr of items) review.dependency({ ...list, expr });
}

function parametersIn(path: string): string[] {
  return Array.from(path.matchAll(/\{(\w+)/g), ([, name]) => name!);
}

function repeatsParameter(path: string): boolean {
  return new Set(parametersIn(path)).size < parametersIn(path).length;
}

function isSurePath(path: string): boolean {
  return path.startsWith("/") && !/\{\w+:(?!(str|path|int|float|uuid)\})/.test(path);
}

/** Equal doubts are one node, so a handler changes nothing by repeating what another in its file has got away with. */
function linkDoubts(file: PythonFile, { symbol, step, call }: Site, doubts: Doubt[]): void {
  const runner = step ? runnerOf(file, symbol) : "";
  for (const doubt of doubts) {
    const print = fingerprintOf(doubt.about, JSON.stringify(doubt.parts.map(({ file, expr }) => [file, expr])));
    const key = `${file.path}#signature ${runner} ${print}`;
    const id = file.idOf({ name: `<signature of ${symbol.name}>` });
    file.out.declare(key, { kind: "variable", id, line: call.line, print, quiet: true });
    file.out.edge(symbolKey(file.path, runner), key, "declares", call.line);
    for (const part of doubt.parts) {
      for (const target of namedIn(part)) file.out.edge(key, target, "needs", call.line);
    }
  }
}

/** What an expression calls, and the variables and unknown types that it names. A function that is only named does not run. */
function namedIn(written: Written, isCalled = false): string[] {
  const { expr } = written;
  if (!Array.isArray(expr)) return [];
  const chain = chainOf(expr);
  if (chain === undefined) {
    return childrenOf(expr).flatMap((each) =>
      namedIn({ ...written, expr: each }, expr[0] === "call" && each === expr[1]),
    );
  }
  return resolve(written.project, written.file, chain).flatMap(({ target, rest }) => {
    if (target.kind === "module" || target.kind === "external" || target.kind === "missing") return [];
    if (isCalled) return [valueKey(target), ...rest.map((name) => attributeKey(name))];
    return target.kind === "function" || sortOf(written) ? [] : symbolKey(target.file, target.name);
  });
}

/** The operands of an expression that is no name. */
function childrenOf(expr: Extract<Expr, unknown[]>): Expr[] {
  if (expr[0] === "call") return [expr[1], ...expr[2], ...(expr[3] ?? []).map(([, value]) => value)];
  if (expr[0] === "object") return expr[1].flat();
  return expr[0] === "list" || expr[0] === "concat" || expr[0] === "either" ? expr[1] : (expr.slice(1) as Expr[]);
}

/** The function around a definition, or else the module. */
function runnerOf(file: PythonFile, symbol: PythonSymbol): string {
  let outer = symbol.local ? file.symbol(parentOf(symbol.name)) : undefined;
  while (outer?.kind === "class") outer = file.symbol(parentOf(outer.name));
  return outer?.name ?? "";
}
