/** Requests and redirects that are not written as calls. They are noted as the calls that they amount to. */
import { type Call as CallFact, LOCATION, NEW_PATH, type Use } from "../facts";
import type { Attribute, Call, Expression } from "../syntax/tree";
import { toCall, toExpr } from "./expr";
import type { Scope } from "./scope";
import { calledName, isClient, lastName } from "./shapes";

const SENDS = /^(get|post|put|patch|delete|head|options|request)$/;
const REQUEST_PART = /^(path|method|path_info|PATH_INFO|REQUEST_METHOD)$/;
const REWRITTEN = /scope (path|method)$| (path_info|PATH_INFO|REQUEST_METHOD)$/;

/**
 *     pool.submit(client.get, url)
 */
export function requestByValue(node: Attribute, scope: Scope): CallFact | undefined {
  if (!SENDS.test(node.name) || !isClient(node.object)) return undefined;
  return { callee: toExpr(node, scope), args: [null], line: node.line };
}

/**
 *     getattr(client, method)(url)
 *     send = getattr(client, method)
 */
export function requestByName(node: Call, use: Use, scope: Scope): CallFact | undefined {
  const isCalled = node.callee.kind === "call";
  const lookup = node.callee.kind === "call" ? node.callee : node;
  const [object] = lookup.args;
  if (!object || calledName(lookup) !== "getattr" || (!isCalled && (use === "chained" || !isClient(object))))
    return undefined;
  const callee: Attribute = { kind: "attribute", object, name: "fetch", line: node.line };
  return isCalled
    ? toCall({ ...node, callee }, scope)
    : { callee: toExpr(callee, scope), args: [null], line: node.line };
}

/**
 *     HTTPException(303, headers={"Location": "/login"})
 *     response["Location"] = url
 */
export function redirectByHeader(key: Expression | null, value: Expression, scope: Scope): CallFact | undefined {
  if (key?.kind !== "text" || (key.value !== "Location" && key.value !== "location")) return undefined;
  return { callee: ["name", LOCATION], args: [toExpr(value, scope), key.value], line: key.line };
}

/**
 *     request.path_info = "/cart/"
 *     environ["PATH_INFO"] = path
 *     scope["method"] = "DELETE"
 */
export function rewriteByAssignment(target: Expression, value: Expression, scope: Scope): CallFact | undefined {
  if (target.kind !== "attribute" && target.kind !== "subscript") return undefined;
  const name = target.kind === "attribute" ? target.name : target.index.kind === "text" ? target.index.value : "";
  if (!REQUEST_PART.test(name) || !REWRITTEN.test(`${lastName(target.object)} ${name}`)) return undefined;
  return { callee: ["name", NEW_PATH], args: [toExpr(value, scope)], line: target.line };
}
