/** What may keep a route from being declared belongs to the code that declares it, and so to every test of the app. */
import { loadKey } from "../../graph/keys";
import { parentOf } from "../../languages/python/facts";
import { argument, type PythonFile } from "../../languages/python/file";
import { keyword, librariesOf, type Site } from "../../languages/python/sites";
import { isTagged } from "../../linking/expression";
import { isKind, optionsOf } from "../../linking/value";
import { runsCode, unaliased, type Written } from "../python-doubts/written";
import type { Router } from "../python-web/routing";
import { Review } from "./doubts";

const PLAIN_OPTION =
  /^(path|endpoint|methods|name|tags|summary|(response_)?description|deprecated|operation_id|include_in_schema|response_class|response_model_\w+|openapi_extra)$/;
const NO_BODY = /^(\D*_)?(1\d\d|20[45]|304)(_|$)/;

/** `paths` are the route's patterns, with all prefixes. */
export function linkDeclaration(file: PythonFile, site: Site, router: Router, paths: string[]): void {
  const { call, symbol } = site;
  const review = new Review(file, paths.flatMap(parametersIn));
  const path = argument(call, 0, "path");
  const own = file.evaluate(path, symbol);
  if (typeof own !== "string" || !isSurePath(own || router.prefix) || paths.some(repeatsParameter) || runsCode(path))
    review.doubt(`path ${JSON.stringify(own)}`, review.written(path));
  const results = site.isDecorator
    ? review.function(file, file.path, symbol.name)
    : review.callable(review.written(argument(call, 1, "endpoint")));
  const model = keyword(call, "response_model");
  const status = keyword(call, "status_code");
  const hasBody =
    status === undefined ||
    optionsOf(file.evaluate(status, symbol)).every((code) => {
      const text = isKind(code, "external") ? code.name : String(code);
      return /\d{3}/.test(text) && !NO_BODY.test(text);
    });
  if (model !== null)
    for (const type of model === undefined ? results : [review.written(model)]) review.response(type, hasBody);
  for (const [name, value] of call.keywords ?? []) {
    const isPlain = PLAIN_OPTION.test(name) || name === "status_code";
    if (name === "dependencies") reviewDependencies(review, review.written(value));
    else if (name !== "response_model" && (!isPlain || runsCode(value))) review.doubt(name, review.written(value));
  }
  if (call.args.length > (site.isDecorator ? 1 : 2))
    review.doubt("arguments", ...call.args.map((arg) => review.written(arg)));
  review.link(site, "signature");
}

/** Dependencies that a router or a class gives to all its routes: `APIRouter(dependencies=[Depends(staff_only)])`. */
export function linkSharedDependencies(file: PythonFile, site: Site): void {
  const { call, name, step, symbol } = site;
  const review = new Review(file, []);
  const listed = /Router$|API$|^include_router$/.test(name) ? keyword(call, "dependencies") : undefined;
  if (listed !== undefined) reviewDependencies(review, review.written(listed));
  // The call around it may not be in the facts.
  else if (/^(Depends|Security)$/.test(name) && (!step || symbol.kind === "class"))
    review.dependency(review.written(["call", call.callee, call.args, call.keywords ?? []]));
  review.link(site, "signature");
}

/**
 * A router's constructor runs at import, and so does what makes a route's handler. They are kept out of the load, since the
 * dependencies that they name do not.
 */
export function linkRouterConstructors(file: PythonFile): void {
  for (const { name, line, print } of file.facts.symbols) {
    if (
      !/\.(__init__|get_route_handler|add_api_route)$/.test(name) ||
      !librariesOf(file, `=${parentOf(name)}:`).some((base) => /^fastapi\..*Router?$/.test(base))
    )
      continue;
    const key = `${file.path}#constructor ${name}`;
    file.out.declare(key, { kind: "variable", id: file.idOf({ name: `<run of ${name}>` }), line, print, quiet: true });
    file.out.edge(loadKey(file.path), key, "declares", line);
  }
}

function reviewDependencies(review: Review, given: Written): void {
  const list = unaliased(given);
  const items = isTagged(list.expr, "list") ? list.expr[1] : [list.expr];
  for (const expr of items) review.dependency({ ...list, expr });
}

function parametersIn(path: string): string[] {
  return Array.from(path.matchAll(/\{(\w+)/g), ([, name]) => name!);
}

export function repeatsParameter(path: string): boolean {
  return new Set(parametersIn(path)).size < parametersIn(path).length;
}

export function isSurePath(path: string): boolean {
  return path.startsWith("/") && !/\{\w+:(?!(str|path|int|float|uuid)\})/.test(path);
}
