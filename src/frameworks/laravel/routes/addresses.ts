/** What decides the URL that a route's name gives, besides the route's path. */
import { fingerprintOf } from "../../../graph/fingerprint";
import { HOLE } from "../../../graph/keys";
import { chainOf } from "../../../languages/php/code";
import type { PhpFile } from "../../../languages/php/file";
import { printOf } from "../../../languages/php/print";
import type { Route } from "../../../linking/routes";
import type { RouteStatement } from "./read";
import { isResource, isResourceTable } from "./verbs";

const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"];
const LEAVES_ADDRESS =
  /^((without)?[mM]iddleware(For)?|can|missing|where\w*|only|except|names?|as|controller|namespace|withTrashed|block)$/;

/** Leads to the routes that are declared for exactly this method and path. Laravel keeps only the last. */
export function placeKey(method: string, path: string): string {
  const plain = path
    .replace(/:\w+(?=\??\})/g, "")
    .split("/")
    .filter(Boolean)
    .join("/");
  return `laravel place ${method.toUpperCase()} ${plain}`;
}

interface Placed extends Pick<Route, "methods" | "name" | "line"> {
  statement: RouteStatement;
  /** With its prefixes, and its parameters as they are written. */
  path: string;
  domain: string | undefined;
}

/** Given a file's routes in order, the result notes the place of each, and tells what its address depends on. */
export function addressBook(file: PhpFile): (route: Placed) => Pick<Route, "addressPrint" | "addressUses"> {
  const earlier = new Map<string, number>();
  const turnAt = (key: string): number => earlier.set(key, (earlier.get(key) ?? 0) + 1).get(key)!;
  return ({ statement, path, domain = "", methods = METHODS, name = "", line }) => {
    const places = path.includes(HOLE) ? [] : methods.map((method) => placeKey(method, `${domain}/${path}`));
    for (const place of places) {
      const key = `${file.path}#${place} ${turnAt(place)}`;
      const id = `${file.path}:/${path.replace(/^\/+/, "")}`;
      file.out.declare(key, { kind: "variable", id, line, print: fingerprintOf(name), quiet: true });
      file.edge(place, key, "is taken by", line);
    }
    // A route without a name of its own has that of its group.
    const turn = name.includes(HOLE) || name.endsWith(".") ? 0 : turnAt(`name ${name}`);
    return { addressPrint: fingerprintOf(path, domain, turn, optionsPrint(statement)), addressUses: places };
  };
}

/** `->scoped(['post' => 'slug'])`, `->parameters([…])`, `->defaults(…)` */
function optionsPrint({ code, verb }: RouteStatement): number {
  const calls = chainOf(code).filter((call) => call !== verb && !LEAVES_ADDRESS.test(call.name ?? ""));
  const given = isResource(verb.name!) ? verb.parts!.slice(2) : isResourceTable(verb.name!) ? verb.parts!.slice(1) : [];
  return printOf([...calls.map((call) => ({ ...call, on: undefined })), ...given]);
}
