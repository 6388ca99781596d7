/** Requests that a test builds by hand and gives to the kernel or the router. */
import { type Code, shortName, textOf } from "../../../languages/php/code";
import { type Scope, writesTo } from "../../../languages/php/scope";
import { evaluate } from "../../../languages/php/values";
import type { Value } from "../../../linking/value";

const URL_VARIABLE = "REQUEST_URI";
const SERVES = /^(handle|dispatch(ToRoute)?)$/;

/**
 * The URL that code gives to a request, if it does. One that is given none is for the root.
 *
 *     new Request(server: ['REQUEST_URI' => '/cart'])
 *     $request->server->set('REQUEST_URI', '/cart')
 *     $_SERVER['REQUEST_URI'] = '/cart'
 *     $kernel->handle(new Request)
 */
export function builtUrlOf({ kind, name = "", on, key, parts }: Code, scope: Scope): Value | undefined {
  if (kind === "entry" || kind === "assign")
    return textOf(kind === "entry" ? key : key!.key) === URL_VARIABLE ? evaluate(on, scope) : undefined;
  if (kind !== "method" && kind !== "static") return undefined;
  if (name === "set") return textOf(parts![0]) === URL_VARIABLE ? evaluate(parts![1], scope) : undefined;
  // A middleware's `handle` is also given what comes next.
  return SERVES.test(name) && parts!.length === 1 && isNewRequest(parts![0]!, scope) ? "/" : undefined;
}

function isNewRequest(code: Code, scope: Scope): boolean {
  const values = code.kind === "variable" && code.name ? writesTo(code.name, scope).map((write) => write.code) : [code];
  return values.some(({ kind, on }) => kind === "new" && shortName(on!.name ?? "") === "Request");
}
