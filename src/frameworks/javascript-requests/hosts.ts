/** Tests and routers that leave it to a tool to find and run the code of their package. */
import { HOLE, loadKey, runKey } from "../../graph/keys";
import { HEARSAY } from "../../graph/model";
import { defineQuery } from "../../graph/project";
import type { JavaScriptFile } from "../../languages/javascript/link/file";
import { packageRoot } from "../../languages/javascript/link/patterns";
import { manifestAt } from "../../languages/javascript/resolve/packages";
import { resolveAsWritten, resolveImport } from "../../languages/javascript/resolve/resolve";
import { specifiersOf } from "../../languages/javascript/specifiers";
import { filesNamed } from "../../linking/data";
import { textsOf } from "../../linking/value";
import { isAppCode, isTestCode } from "./app-code";
import { linkPage } from "./html";

const HOST =
  /^(@nuxt\/test-utils(\/(e2e|playwright))?|nuxt|nitropack|astro|next|cloudflare:test|wrangler|miniflare|@oclif\/test|egg-mock(\/bootstrap)?|sails|@strapi\/strapi|@11ty\/eleventy|@vscode\/test-electron|yeoman-test|hardhat|@loopback\/testlab|electron-playwright-helpers|serverless)$/;
/** A module that a router by files makes up, or writes where git ignores it. Its settings may name any folder. */
const ROUTE_TABLE =
  /^(~[\w-]*(pages|routes)$|vue-router\/auto-routes|@generouted\/|@qwik-city-plan|@solidjs\/start\/router|expo-router\/testing-library)|route\w*\.gen\b/i;
/** A plugin may write any import into a module of its own, unless that is for styles, pictures or a service worker. */
const VIRTUAL = /^virtual:(?!.*\b(s?css|svg|icons?|uno(css)?|windi(css)?|pwa)\b)/;
const BUILDING = /^(build|createServer|preview)$/;
const TOOL = /^(eslint|prettier|stylelint|webpack|@babel\/(core|helper-plugin-test-runner)|postcss-load-config)($|\.)/;
/** It is handed the rule that it tests. */
const ONE_RULE = /^eslint(\.RuleTester|$)/;
const PLUGIN = /plugin|preset|config|loader/;
const BROWSER = /^(jsdom|happy-dom|puppeteer(-core)?|playwright(-core)?|selenium-webdriver)$/;

export function linkHosts(file: JavaScriptFile): void {
  const { project, path, facts } = file;
  const imports = facts.imports.filter(({ kind }) => kind === "value" || kind === "effect");
  const specifiers = specifiersOf({ imports, units: facts.units });
  if (
    specifiers.some(
      (each) => (ROUTE_TABLE.test(each) || VIRTUAL.test(each)) && resolveAsWritten(project, path, each).length === 0,
    )
  )
    linkApp(file);
  // A component names its template.
  if (specifiers.includes("@angular/core")) linkPages(file);
  const builds = imports.some(
    ({ specifier, names }) => specifier === "vite" && names.some((name) => BUILDING.test(name)),
  );
  const isHosted = builds || specifiers.some((each) => HOST.test(each)) || runsOwnPlugin(file, specifiers);
  const opensPages = specifiers.some((each) => BROWSER.test(each));
  if (!(isHosted || opensPages) || !isTestCode(project, path)) return;
  if (opensPages) linkPages(file);
  if (isHosted) linkApp(file);
}

function linkApp({ project, path, out }: JavaScriptFile): void {
  const root = packageRoot(project, path);
  const app = `${root}/#app`;
  out.guess(loadKey(path), app, "unfollowed_app", 1, { timing: "escapes" });
  for (const source of appCodeIn(project, root)) out.edge(app, runKey(source), "may load", 1, HEARSAY);
}

/** A plugin's test may start the tool, which then finds the plugin through a config or by its name. */
function runsOwnPlugin(file: JavaScriptFile, specifiers: string[]): boolean {
  const { project, path, facts } = file;
  if (!specifiers.some((each) => TOOL.test(each))) return false;
  const chains = facts.units.flatMap(({ references = [] }) => references).map(([, , chain]) => chain);
  const names = chains
    .flatMap((chain) => file.resolve(chain))
    .flatMap((target) => (target.kind === "external" ? [target.name, ...target.rest].join(".") : []));
  const starts = names.some((name) => TOOL.test(name) && !ONE_RULE.test(name));
  return starts && PLUGIN.test(String(manifestAt(project, packageRoot(project, path))?.name));
}

const appCodeIn = defineQuery("js app code", (project, folder: string): string[] =>
  project.under(folder).filter((path) => isAppCode(project, path)),
);

/** Bun bundles the scripts of a page that is imported: `import home from "./index.html"`. */
export function linkImportedPages({ project, path, facts, out }: JavaScriptFile): void {
  for (const { specifier, line } of facts.imports.filter((each) => each.specifier.endsWith(".html"))) {
    for (const page of resolveImport(project, path, specifier))
      out.edge(loadKey(path), linkPage(project, out, page), "may serve", line, { ...HEARSAY, timing: "escapes" });
  }
}

/** `JSDOM.fromFile("public/index.html", { runScripts: "dangerously" })` */
function linkPages(file: JavaScriptFile): void {
  const { project, facts, out } = file;
  for (const [unit, { strings = [] }] of facts.units.entries()) {
    for (const [, line, expr] of strings) {
      const texts = textsOf(file.evaluate(expr)).filter((text) => text.endsWith(".html"));
      for (const page of texts.flatMap((text) => filesNamed(project, text.replace(/^file:\/*/, `${HOLE}/`))))
        out.edge(file.ownerOf({ unit }), linkPage(project, out, page), "opens", line, {
          ...HEARSAY,
          timing: "escapes",
        });
    }
  }
}
