/** A fallback route answers what no other does, so a request that another is sure to take never reaches it. */
import { type Code, chainOf, statementsOf, textOf, walk } from "../../../languages/php/code";
import { isRouteChain } from "./read";

/** What cannot keep a route from matching its path, as `domain` can. */
const HARMLESS = /^(prefix|name|as|namespace|controller|uses|middleware|withoutMiddleware|can|scopeBindings)$/;
const ANSWERS_GET = /^(get|any|view|inertia|redirect|permanentRedirect)$/;

/**
 * The routes of a file that are there whenever the file is loaded, and take every `GET` to the path that they spell.
 *
 *     Route::get('/login', Login::class)->name('login');
 */
export function sureRoutes(body: Code): Code[] {
  const statements = body.kind === "closure" ? statementsOf(body) : (body.parts ?? []);
  const exit = statements.findIndex(mayReturn);
  return (exit < 0 ? statements : statements.slice(0, exit)).filter(isRouteChain).flatMap((code) => {
    const calls = chainOf(code);
    const [main, other] = calls.filter(({ name }) => !HARMLESS.test(name ?? ""));
    if (!main || other || !main.parts!.every(hasHarmlessOptions)) return [];
    const last = main.parts!.at(-1);
    if (main.name === "group") return last?.kind === "closure" ? sureRoutes(last) : [];
    return ANSWERS_GET.test(main.name ?? "") && main.parts![0]?.kind === "string" ? [code] : [];
  });
}

function hasHarmlessOptions({ kind, parts }: Code): boolean {
  if (kind !== "array") return /^(string|closure|classConstant)$/.test(kind);
  return parts!.every(({ kind, key, on }) =>
    key ? HARMLESS.test(textOf(key) ?? "") : kind === "entry" && !/^https?$/.test(textOf(on) ?? ""),
  );
}

function mayReturn(statement: Code): boolean {
  let found = false;
  walk(statement, ({ kind }) => {
    found ||= kind === "return";
    return kind !== "closure";
  });
  return found;
}
