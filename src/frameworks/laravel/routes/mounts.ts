/** A file of routes gets its prefix and middleware from whoever loads it. */
import { nameOf } from "../../../base/paths";
import { defineQuery } from "../../../graph/project";
import { chainOf, isThis } from "../../../languages/php/code";
import { phpFacts, phpFiles } from "../../../languages/php/declared";
import { isTestCode } from "../../../languages/php/file";
import { appOf } from "../app";
import { libraryOf } from "../library";
import { isStartUpScript } from "../registrations";
import { type Context, NO_CONTEXT, nested, readRoutes, UNKNOWN } from "./read";

function isLoader(path: string): boolean {
  return /(^|\/)bootstrap\/app\.php$|Provider\.php$|(^|\/)Providers\//.test(path) && !isTestCode(path);
}

const mountsIn = defineQuery("laravel mounts in", (project, path: string) => {
  const mounts: { path: string; context: Context }[] = [];
  const wide: string[] = [];
  let hasOwnVerbs = false;
  const app = appOf(project, path);
  const facts = app && phpFacts(project, path);
  if (!facts) return { mounts, wide, hasOwnVerbs };
  const bodies = [
    { body: facts.code, self: undefined },
    ...facts.classes.flatMap(({ name, members }) => members.map(({ code }) => ({ body: code, self: { path, name } }))),
  ];
  for (const { body, self } of bodies) {
    readRoutes(
      body,
      { project, path, self, body, library: libraryOf(app) },
      {
        mount: (paths, context) => mounts.push(...paths.map((each) => ({ path: each, context }))),
        pattern: (name) => wide.push(name),
        verbs() {
          hasOwnVerbs = true;
        },
        // `Route::prefix('api')->group(fn () => $this->mapOrders())` puts other methods of this file in the group.
        opaque(code, context) {
          const { on } = chainOf(code)[0]!;
          if (isThis(on) || on?.name === "self" || on?.name === "static") mounts.push({ path, context });
        },
      },
    );
  }
  return { mounts, wide, hasOwnVerbs };
});

const allMounts = defineQuery("laravel mounts", (project) =>
  phpFiles(project)
    .filter((path) => isLoader(path) || isStartUpScript(path))
    .map((from) => ({ from, ...mountsIn(project, from) }))
    .filter(({ mounts, wide, hasOwnVerbs }) => mounts.length + wide.length > 0 || hasOwnVerbs),
);

export const contextsOf = defineQuery("laravel route contexts", (project, file: string): Context[] => {
  const loaders = allMounts(project);
  const find = (path: string, below: string[]): Context[] => {
    const found = loaders.flatMap(({ from, mounts }) =>
      mounts
        .filter((mount) => mount.path === path && !below.includes(from))
        .flatMap(({ context }) =>
          from === path ? [context] : find(from, [...below, path]).map((outer) => nested(outer, context)),
        ),
    );
    if (isLoader(path)) return [NO_CONTEXT, ...found];
    if (found.length > 0) return found;
    const group = /^(web|api)\.php$/.exec(nameOf(path))?.[1];
    return [group ? { ...UNKNOWN, name: "", prefix: group === "api" ? "api" : "" } : UNKNOWN];
  };
  const wide = loaders.flatMap((loader) => loader.wide);
  const hasOwnVerbs = loaders.some((loader) => loader.hasOwnVerbs);
  const distinct = new Map(find(file, []).map((context) => [JSON.stringify(context), context]));
  return [...distinct.values()].map((context) => ({ ...context, wide: [...context.wide, ...wide], hasOwnVerbs }));
});
