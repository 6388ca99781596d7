/** Laravel calls methods of plain classes, which no interface gives away. */

import { HOLE } from "../../graph/keys";
import { CONVENTION } from "../../graph/model";
import { descendsFrom, type Lineage, lineageOf, type Member } from "../../languages/php/classes";
import type { Code } from "../../languages/php/code";
import { link } from "../../languages/php/file";
import { methodKey } from "../../languages/php/keys";
import { linkMethodRun } from "../../languages/php/link/targets";
import type { Scope } from "../../languages/php/scope";
import { stringsOf } from "../../languages/php/values";
import type { Convention } from "./app";
import { facadeOf, isCall } from "./names";

/** Of controllers, jobs, listeners, middleware, pipes, observers, composers, policies and whatever is notified. */
const HOOK =
  /^(handle|fire|failed|terminate|compose|before|after|(get)?middleware|callaction|routenotificationfor|tries|backoff|retryuntil|displayname|unique(id|for|via)|retrieved|trashed|(creat|updat|sav|delet|restor|forcedelet|replicat)(ing|ed))$/;

/** The place of an argument that names a method: `Pipeline::via('apply')`, `app()->call(Report::class, [], 'build')`. */
const NAMES_METHOD = new Map([
  ["via", 0],
  ["fireModelEvent", 0],
  ["call", 2],
  ["callAction", 0],
  ["forwardCallTo", 1],
  ["forwardDecoratedCallTo", 1],
]);

/** The method that is called on a class which is registered under a name: `Route::bind('code', Codes::class)`. */
const DEFAULT_METHOD = new Map([
  ["Broadcast::channel", "join"],
  ["Route::bind", "bind"],
  ["Validator::extend", "validate"],
  ["Validator::extendImplicit", "validate"],
  ["Validator::extendDependent", "validate"],
  ["Validator::replacer", "replace"],
]);

export const calledByName: Convention = (file) => {
  file.implicitRules.push((member, lineage) =>
    isHook(member, lineage) && !member.modifiers.includes("private") ? "always" : undefined,
  );
  file.visitors.push((code, site) => {
    // `protected $method = 'apply'` in a pipeline.
    if (code.kind === "parameter" && code.name === "method" && isPipeline(site.scope))
      for (const name of stringsOf(code.on, site.scope)) link(site, methodKey(name), "calls", CONVENTION);
    if (!isCall(code) || code.name === undefined) return;
    const namesIn = (argument: Code | undefined): string[] =>
      argument?.kind === "array" ? [] : stringsOf(argument, site.scope).filter((name) => !name.includes(HOLE));
    const place = NAMES_METHOD.get(code.name);
    if (place !== undefined)
      for (const name of namesIn(code.parts![place])) link(site, methodKey(name), "calls", CONVENTION);
    const method = DEFAULT_METHOD.get(`${facadeOf(code)}::${code.name}`);
    if (method) for (const name of namesIn(code.parts![1])) linkMethodRun(site, name, method);
  });
};

function isPipeline({ project, self }: Scope): boolean {
  return self !== undefined && descendsFrom(lineageOf(project, self), /^Illuminate\\.*Pipeline$/);
}

function isHook({ slot, takes = [] }: Member, { name }: Lineage): boolean {
  // A notification's channel: `send($notifiable, $notification)`.
  if (slot === "send")
    return (
      name.includes("Channel") ||
      (takes.length === 2 && (name.includes("Notif") || takes[1]!.every((type) => type.includes("Notif"))))
    );
  // A feature of Pennant's.
  if (slot === "resolve") return name.includes("Feature");
  // A cast: `get($model, $key, $value)`.
  if (slot === "get" || slot === "set") return takes.length >= 3 && name.includes("Cast");
  return HOOK.test(slot);
}
