/** The routes that one definition stands for. */
import { HOLE } from "../../../graph/keys";
import { argumentOf, type Code, chainOf, textOf } from "../../../languages/php/code";
import type { Scope } from "../../../languages/php/scope";
import { evaluate, soleString, stringsOf } from "../../../languages/php/values";
import { isKind, type Value } from "../../../linking/value";
import type { Context, RouteStatement } from "./read";
import { isResource, isResourceTable } from "./verbs";

export interface Endpoint {
  /** Any, if absent. */
  methods?: string[] | undefined;
  path: string;
  /** Follows the names of the groups. */
  name?: string | undefined;
  /** As written, so perhaps relative to a namespace. The method `*` is any. */
  handler?: { controller: string; method: string } | undefined;
  /** Set for a resource's action, which is a route only if the controller has it. */
  isOptional?: boolean;
  /** The parameters that Laravel gives the route itself. A binding of that name applies to them too. */
  defaults?: string[] | undefined;
}

const ACTIONS: [action: string, methods: string[], path: string][] = [
  ["index", ["GET"], ""],
  ["create", ["GET"], "/create"],
  ["store", ["POST"], ""],
  ["show", ["GET"], "/{}"],
  ["edit", ["GET"], "/{}/edit"],
  ["update", ["PUT", "PATCH"], "/{}"],
  ["destroy", ["DELETE"], "/{}"],
];

/** The controllers of `Auth::routes()`, by path and by the start of the route's name. */
const AUTH_ROUTES = [
  ["login", "login", "Login"],
  ["logout", "logout", "Login"],
  ["register", "register", "Register"],
  [`password/${HOLE}`, `password.${HOLE}`, "ForgotPassword"],
  [`password/${HOLE}`, `password.${HOLE}`, "ResetPassword"],
  ["password/confirm", "password.confirm", "ConfirmPassword"],
  [`email/${HOLE}`, `verification.${HOLE}`, "Verification"],
];

/** The argument that names the handler, which is linked through the endpoints and not as a value. */
export function actionOf({ verb }: RouteStatement): Code | undefined {
  const { name = "" } = verb;
  if (/^(view|redirect|permanentRedirect|inertia|livewire|route|auth)$/.test(name)) return undefined;
  const action = argumentOf(
    verb,
    name === "match" ? 2 : name === "fallback" || isResourceTable(name) ? 0 : 1,
    "action",
    "controller",
  );
  const uses = action?.kind === "array" ? action.parts!.find(({ key }) => textOf(key) === "uses") : undefined;
  return uses?.on ?? action ?? undefined;
}

export function endpointsOf(statement: RouteStatement, context: Context): Endpoint[] {
  const { verb, scope } = statement;
  const name = verb.name!;
  const action = actionOf(statement);
  if (name === "auth" || name === "routes") {
    return AUTH_ROUTES.map(([path, name, kind]) => ({
      path: path!,
      name,
      handler: { controller: `Auth\\${kind}Controller`, method: "*" },
    }));
  }
  if (isResourceTable(name)) {
    const entries = action?.kind === "array" ? action.parts! : [{ key: undefined, on: undefined }];
    return entries.flatMap(({ key, on }) => resource(statement, context, key, on));
  }
  if (isResource(name)) return resource(statement, context, argumentOf(verb, 0, "name"), action);
  const given =
    name === "match"
      ? stringsOf(verb.parts![0], scope)
      : /^(any|redirect|permanentRedirect)$/.test(name)
        ? [HOLE]
        : [name];
  const methods = given.some((each) => each.includes(HOLE))
    ? undefined
    : given.map((each) => (/^(post|put|patch|delete|options)$/i.test(each) ? each : "GET"));
  const paths = name === "fallback" ? [HOLE] : stringsOf(argumentOf(verb, name === "match" ? 1 : 0, "uri"), scope);
  const handlers = handlersOf(action, scope, context);
  const defaults = /^(view|redirect|permanentRedirect)$/.test(name) ? ["view", "data", "status", "destination"] : [];
  return paths.flatMap((path) =>
    (handlers.length > 0 ? handlers : [undefined]).map((handler) => ({ methods, path, name: "", handler, defaults })),
  );
}

/** `[Cart::class, 'show']`, `'Cart@show'`, `Cart::class`, or `'show'` in a controller's group. */
function handlersOf(action: Code | undefined, scope: Scope, { controller }: Context): Endpoint["handler"][] {
  if (!action || action.kind === "closure") return [];
  if (action.kind === "array") {
    if (action.parts!.some(({ on }) => on!.kind === "closure")) return [];
    const [owner, method] = action.parts!.filter(({ key }) => !key);
    const methods = method ? stringsOf(method.on, scope) : ["__invoke"];
    return stringsOf(owner?.on, scope).flatMap((each) => methods.map((name) => ({ controller: each, method: name })));
  }
  return stringsOf(action, scope).map((text) => {
    const [owner, method] = text.split("@") as [string, string?];
    if (method !== undefined) return { controller: owner, method };
    if (controller !== undefined && !text.includes("\\")) return { controller, method: text };
    return { controller: owner, method: owner.includes(HOLE) ? HOLE : "__invoke" };
  });
}

function resource(
  { code, verb, scope }: RouteStatement,
  { hasOwnVerbs }: Context,
  title: Code | undefined,
  action: Code | undefined,
): Endpoint[] {
  const options = new Map<string, Code[]>();
  for (const { key, on } of verb.parts![/s$/.test(verb.name!) ? 1 : 2]?.parts ?? [])
    options.set(textOf(key) ?? "", on ? [on] : []);
  for (const { name = "", parts } of chainOf(code))
    options.set(name === "name" && parts!.length === 2 ? "names" : name, parts!);
  const only = options.get("only")?.flatMap((each) => stringsOf(each, scope));
  const except = options.get("except")?.flatMap((each) => certainItems(evaluate(each, scope)));
  // `['as' => 'admin']` or `Route::name('admin')->resource(…)`, which Laravel follows with a dot.
  const calls = chainOf(code);
  const before = calls.slice(0, calls.indexOf(verb)).find(({ name }) => name === "name" || name === "as");
  const given = (before?.parts ?? options.get("as"))?.[0];
  const prefix = given && (soleString(given, scope) ?? HOLE);
  const start = prefix === undefined ? "" : prefix + (prefix.endsWith(".") ? HOLE : ".");
  const isSingleton = /ingleton/.test(verb.name!);
  const actions = ACTIONS.filter(
    ([name]) => !except?.includes(name) && (only?.some((each) => each === name || each.includes(HOLE)) ?? true),
  ).filter(
    ([name]) =>
      !(verb.name!.startsWith("api") && (name === "create" || name === "edit") && !only) &&
      !(isSingleton && name === "index"),
  );

  return (title ? stringsOf(title, scope) : [HOLE]).flatMap((text) => {
    const folder = text.slice(0, text.lastIndexOf("/") + 1);
    const words = text.slice(folder.length).split(".");
    const own = words.at(-1)!;
    const parents = words.slice(0, -1).map((word) => `${word}/{${singular(word)}}/`);
    return (action ? stringsOf(action, scope) : [HOLE]).flatMap((controller) =>
      actions.map(([method, methods, ending]): Endpoint => {
        const isShallow = options.has("shallow") && ending.includes("{}");
        const path =
          folder +
          (isShallow ? "" : parents.join("")) +
          own +
          (hasOwnVerbs ? ending.replace(/create|edit/, "{verb}") : ending).replace(
            "/{}",
            isSingleton ? "" : `/{${singular(own)}}`,
          );
        const name = nameOf(options.get("names") ?? [], method, isShallow ? own : words.join("."), start, scope);
        return { methods, path, name, handler: { controller, method }, isOptional: true };
      }),
    );
  });
}

/** What a list holds under any condition. */
function certainItems(value: Value): Value[] {
  return isKind(value, "list") ? value.items : [value];
}

/** `->names('shop')`, `->names(['index' => 'shop.list'])` or `->name('index', 'shop.list')` */
function nameOf([first, second]: Code[], method: string, usual: string, start: string, scope: Scope): string {
  if (second) return HOLE;
  const entry = first?.kind === "array" ? first.parts!.find(({ key }) => textOf(key) === method) : undefined;
  if (entry) return soleString(entry.on, scope) ?? HOLE;
  const stem = first && first.kind !== "array" ? (soleString(first, scope) ?? HOLE) : usual;
  return start + (stem === "" ? method : `${stem}.${method}`);
}

/** Only for showing a parameter. Bindings do not rely on it. */
function singular(word: string): string {
  return word.replace(/ies$/, "y").replace(/s$/, "").replace(/\W/g, "_");
}
