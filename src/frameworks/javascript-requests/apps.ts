import { isFurniture } from "../../base/furniture";
import { isWithin, joinPath } from "../../base/paths";
import { fileKey, runKey, suiteKey } from "../../graph/keys";
import type { Fragment } from "../../graph/model";
import type { Project } from "../../graph/project";
import { suitesOf, suitesOwning } from "../../graph/suites";
import { importsOf } from "../../languages/javascript/resolve/configs";
import { packageAt } from "../../languages/javascript/resolve/packages";
import { resolveImport } from "../../languages/javascript/resolve/resolve";
import { hasSourceExtension } from "../../languages/javascript/sources";
import { packageFolders } from "../../runners/javascript/packages";
import { commandsOfLine } from "../../runners/javascript/scripts";
import { isJavaScriptSuite } from "../../runners/javascript/settings";
import { linkPage } from "./html";

const FOLLOWED_SERVER = /^(express|fastify|hono)$/;
const USER_INTERFACE = /^(react-dom|vue|svelte|preact|solid-js|lit|jquery|alpinejs|@hotwired\/\w+|webpack|parcel)$/;
/** Frameworks that find an app's code by conventions of their own. */
const UNFOLLOWED =
  /^(nuxt|astro|gatsby|@sveltejs\/kit|@angular\/core|@remix-run\/\w+|@react-router\/dev|@solidjs\/start|@tanstack\/\w+-start|@builder\.io\/qwik|expo|electron|ember-source|@nestjs\/core|koa|@hapi\/hapi|h3|nitropack|elysia|restify|@adonisjs\/core|@strapi\/strapi)$/;
const BUILD_CONFIG = /(^|\/)(tailwind|postcss|uno|panda|vite|webpack)\.config\.[cm]?[jt]s$/;

/**
 * A browser test imports nothing of what it tests. Besides the routes that it requests, it reaches the servers that its
 * config starts, each app's `index.html`, and all the code of an app whose way to its code is not followed.
 */
export function linkApps(project: Project, out: Fragment): void {
  const suites = suitesOf(project)
    .filter((suite) => suite.runner === "playwright")
    .filter(isJavaScriptSuite);
  if (suites.length === 0) return;
  const from = "the apps under test";
  for (const { id, settings } of suites) {
    out.edge(suiteKey(id), from, "tests", 1);
    for (const path of (settings.servers ?? []).flatMap(({ folder, commands }) =>
      commands.flatMap((line) => scriptsRun(project, folder, line)),
    )) {
      out.edge(suiteKey(id), runKey(path), "starts", 1, { confidence: 0.9 });
    }
  }
  const folders = packageFolders(project).filter((folder) => !isFurniture(joinPath(folder, "package.json")));
  const kinds = folders.map((folder) => kindOf(project, folder));
  for (const [place, folder] of folders.entries()) {
    if (kinds[place] === "page") out.edge(from, linkPage(project, out, joinPath(folder, "index.html")), "opens", 1);
  }
  // These configs themselves are reached by no test, so a change to one runs the suites whole.
  for (const config of project.under("").filter((path) => BUILD_CONFIG.test(path) && !isFurniture(path)))
    for (const path of importsOf(project, config))
      out.edge(from, hasSourceExtension(path) ? runKey(path) : fileKey(path), "is built with", 1, { confidence: 0.9 });
  const isUnknown = kinds.every((kind) => kind === undefined);
  for (const path of project.under("")) {
    if (!isAppCode(project, path)) continue;
    const isUnfollowed = isUnknown || kinds[folders.findLastIndex((folder) => isWithin(path, folder))] === "unfollowed";
    if (isUnfollowed) out.guess(from, runKey(path), "unfollowed_app", 1);
  }
}

function kindOf(project: Project, folder: string): "page" | "routes" | "unfollowed" | undefined {
  const needs = (pattern: RegExp): boolean =>
    packageAt(project, folder)?.dependencies.some((name) => pattern.test(name)) ?? false;
  if (needs(UNFOLLOWED)) return "unfollowed";
  if (project.exists(joinPath(folder, "index.html"))) return "page";
  if (needs(/^next$/)) return "routes";
  if (needs(USER_INTERFACE)) return "unfollowed";
  return needs(FOLLOWED_SERVER) ? "routes" : undefined;
}

export function isAppCode(project: Project, path: string): boolean {
  const isAside = isFurniture(path) || /(^|\/)[^/]*\.(config|stories|d)\.\w+$/.test(path);
  return hasSourceExtension(path) && !isAside && !isTestCode(project, path);
}

/** Tests reach their own helpers by importing them. */
export function isTestCode(project: Project, path: string): boolean {
  return /(^|\/)_*(e2e|tests?|playwright|mocks)_*\//.test(path) || suitesOwning(project, path).length > 0;
}

/** The source files that a command line names, through the package scripts that it calls. */
function scriptsRun(project: Project, folder: string, line: string): string[] {
  return commandsOfLine(project, folder, line).flatMap((command) =>
    command.words
      .slice(1)
      .filter((word) => /[./]/.test(word) && !word.startsWith("-"))
      .flatMap((word) => resolveImport(project, joinPath(command.folder, "package.json"), `./${word}`))
      .filter(hasSourceExtension),
  );
}
