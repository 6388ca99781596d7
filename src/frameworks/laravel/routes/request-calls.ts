import { derived } from "../../../base/collections";
import { HOLE } from "../../../graph/keys";
import {
  argumentOf,
  type Code,
  chainOf,
  findAll,
  isRelativeClass,
  isThis,
  type MemberFacts,
  type PhpFacts,
  parametersOf,
  shortName,
  textOf,
} from "../../../languages/php/code";
import { phpFacts } from "../../../languages/php/declared";
import { type Scope, writesTo } from "../../../languages/php/scope";
import { evaluate } from "../../../languages/php/values";
import { NAME_MARK } from "../../../linking/routes/patterns";
import { textsOf } from "../../../linking/value";
import { facadeOf } from "../names";

export interface Request {
  method: string;
  url: string;
}

const VERB = /^(get|post|put|patch|delete|options|head)(Json)?$|^(visit)$/;
/** Functions whose results have a `get` or a `call` that is no request. */
const NOT_A_CLIENT =
  /^(app|resolve|auth|cache|collect|config|cookie|expect|livewire|mock|spy|request|response|session|storage|str|setting)$/;
/** Stands for a helper's parameter in a URL, with the parameter's place after it. */
export const PARAMETER = "\u0006";
export const PARAMETERS = new RegExp(`${PARAMETER}(\\d+)${PARAMETER}`, "g");

export type Read = (argument: Code | undefined) => string[];

export function reader(scope: Scope, helper: MemberFacts | undefined): Read {
  const parameter = (name: string): string | null => {
    const place = helper
      ? parametersOf(helper.code).findIndex((each) => each.name === name && !each.flags?.includes("..."))
      : -1;
    return place < 0 ? null : `${PARAMETER}${place}${PARAMETER}`;
  };
  return (argument) => textsOf(evaluate(argument, scope, { parameter, byName: true }));
}

export function isHelper({ name, code, tags, attributes }: MemberFacts): boolean {
  const isRun =
    /^(test|__)/.test(name) ||
    tags.some((tag) => tag.startsWith("@test")) ||
    attributes.some(({ on }) => shortName(on!.name!) === "Test");
  return code.kind === "closure" && !isRun && parametersOf(code).length > 0;
}

export function requestsOf(call: Code, scope: Scope, read: Read): Request[] {
  if (call.name === undefined) return computedRequestsOf(call, scope, read);
  const name = shortName(call.name);
  const pairs = (methods: string[], urls: string[]): Request[] =>
    methods.flatMap((method) => urls.map((url) => ({ method, url })));
  if (createsRequest(call))
    return pairs(
      read(argumentOf(call, 1, "method") ?? { kind: "string", name: "GET", line: call.line }),
      read(argumentOf(call, 0, "uri")),
    );
  const verb = VERB.exec(name);
  const takesMethod = name === "json" || name === "call";
  const address = argumentOf(call, takesMethod ? 1 : 0, "uri");
  if (name === "visitRoute") return pairs(["GET"], read({ ...call, kind: "call", name: "route", on: undefined }));
  if ((!verb && !takesMethod) || !address || address.name === "action") return [];
  const urls = read(address);
  const isSure = call.kind === "call" || verb?.[2] !== undefined || isClient(call.on!, scope);
  const looksLikeUrl = (url: string): boolean => /^(\/|https?:|api\/)/.test(url) || url.includes(NAME_MARK);
  if (!isSure && (call.kind === "static" || !urls.some(looksLikeUrl))) return [];
  const written = verb ? [verb[1] ?? "GET"] : read(argumentOf(call, 0, "method"));
  const isSpoofed =
    written.some((method) => /^post$/i.test(method)) && spoofsMethod(phpFacts(scope.project, scope.path)!);
  const methods = isSpoofed ? [HOLE] : written;
  return pairs(
    methods.filter((method) => /^(get|post|put|patch|delete|options|head|\W.*)$/i.test(method)),
    urls,
  );
}

/** `Request::create('/cart')` or `request()->create('/cart')` */
export function createsRequest(call: Code): boolean {
  const { name, on } = call;
  return name === "create" && (facadeOf(call) === "Request" || (on?.kind === "call" && on.name === "request"));
}

/** `$this->{$verb}($url)` */
function computedRequestsOf({ kind, on, key, parts }: Code, scope: Scope, read: Read): Request[] {
  if (kind !== "method" || !parts![0] || !isClient(on!, scope)) return [];
  const mayBeVerb = (name: string): boolean => VERB.test(name) || /^\W[\W\d]*(Json)?$/.test(name);
  return read(key).some(mayBeVerb) ? read(parts![0]).map((url) => ({ method: HOLE, url })) : [];
}

/** A `POST` stands for another method if its data or a header says so, and these may be put together anywhere in the file. */
const spoofsMethod = derived((facts: PhpFacts): boolean => {
  const says = (each: Code): boolean => /(^|[?&])_method(=|$)|http.method.override$/i.test(textOf(each) ?? "");
  return codeOf(facts).some((root) => findAll(root, says).length > 0);
});

/** Whether an expression is the test case: `$this->actingAs($user)`, `test()`, or a variable that holds one of these. */
function isClient(code: Code, scope: Scope, depth = 0): boolean {
  if (isThis(code) || (code.kind === "class" && isRelativeClass(code.name!))) return true;
  if (code.kind === "choice") return code.parts!.some((each) => isClient(each, scope, depth));
  if (code.kind === "call") return !NOT_A_CLIENT.test(shortName(code.name ?? ""));
  if (code.kind === "method" || code.kind === "static")
    return (
      !VERB.test(code.name ?? "") &&
      !/^(json|call|artisan|mock|livewire)$/.test(code.name ?? "") &&
      isClient(code.on!, scope, depth)
    );
  if (code.kind === "property")
    return /^(test(Case)?|client|browser)$/.test(code.name ?? "") || (isThis(code.on) && keepsClient(code, scope));
  if (code.kind !== "variable" || code.name === undefined || depth > 2) return false;
  return (
    /^(test(Case)?|browser)$/.test(code.name) ||
    writesTo(code.name, scope).some((write) =>
      write.how === "parameter"
        ? /Test|Browser|self|static/.test(write.code.key?.parts?.[0]?.name ?? "")
        : isClient(write.code, write.scope, depth + 1),
    )
  );
}

/** `$this->api = $this->withToken($token)`, anywhere in the file. */
function keepsClient({ name }: Code, { project, path }: Scope): boolean {
  return clientProperties(phpFacts(project, path)!).has(name);
}

const clientProperties = derived((facts: PhpFacts): Set<string | undefined> => {
  const keeps = ({ kind, key, on }: Code): boolean => {
    const calls = kind === "assign" && key!.kind === "property" ? chainOf(on!) : [];
    return isThis(calls[0]?.on) && calls.every(({ name }) => /^(with|actingAs|be$|from$)/.test(name ?? ""));
  };
  return new Set(codeOf(facts).flatMap((root) => findAll(root, keeps).map(({ key }) => key!.name)));
});

function codeOf({ code, classes, globals }: PhpFacts): Code[] {
  return [code, ...[...globals, ...classes.flatMap(({ members }) => members)].map((member) => member.code)];
}
