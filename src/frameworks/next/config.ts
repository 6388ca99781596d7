/** What the settings of an app do to requests. */
import { joinPath } from "../../base/paths";
import { factsOf } from "../../graph/facts";
import { HOLE, runKey } from "../../graph/keys";
import { defineQuery, type Project } from "../../graph/project";
import { type Facts, REWRITE } from "../../languages/javascript/facts";
import { settingOf, textsIn } from "../../languages/javascript/resolve/config-values";
import { configAt, importsOf } from "../../languages/javascript/resolve/configs";
import { resolveImport } from "../../languages/javascript/resolve/resolve";
import { hasSourceExtension, JAVASCRIPT } from "../../languages/javascript/sources";
import { declareMiddleware, linkRequest } from "../../linking/routes";
import { lastName } from "../javascript-servers/registrations";
import { fixedStart } from "./addresses";
import { type App, servedBy } from "./app";

const stringsOf = defineQuery("js literal strings", (project, path: string): string[] =>
  (factsOf<Facts>(project, JAVASCRIPT, path)?.units ?? []).flatMap(({ strings = [] }) =>
    strings.map(([, , text]) => (typeof text === "string" ? text : HOLE)),
  ),
);

/** Plugins wrap the config in calls that cannot be read, so a setting counts as unknown once its name is in the file. */
export function prefixOf(project: Project, config: string): string {
  const words = stringsOf(project, config);
  const [basePath = HOLE, other] = textsIn(settingOf(configAt(project, config), "basePath"));
  const base = words.includes("basePath") ? (other === undefined ? basePath : HOLE) : "";
  return words.includes("locales") || words.includes("i18n") ? `${base}/{locale?}` : base;
}

const ORIGIN = /^https?:\/\/[^/]*/;

type Rule = [source: string, destination: string];

/** `null` if a rule is computed, or stands in data. */
const rewritesIn = defineQuery("next rewrites", (project, path: string): Rule[] | null => {
  if (!hasSourceExtension(path)) return project.text(path)?.includes("destination") ? null : [];
  const calls = factsOf<Facts>(project, JAVASCRIPT, path)?.calls ?? [];
  const rules = calls.filter(({ callee }) => lastName(callee) === REWRITE).map(({ args }) => args);
  return rules.flat().every((part) => typeof part === "string") ? (rules as Rule[]) : null;
});

/** Where a rule cannot be read, any path in the config or in what it imports may be the destination of any request. */
function rewritesOf(project: Project, config: string): Rule[] {
  const files = new Set([config]);
  for (const path of files) for (const imported of importsOf(project, path)) files.add(imported);
  const rules = [...files].map((path) => rewritesIn(project, path));
  if (rules.every((each) => each !== null)) return rules.flat();
  const pathsIn = (path: string): string[] =>
    hasSourceExtension(path) ? stringsOf(project, path) : (project.text(path)?.match(/(?<=")\/[^"\s]*/g) ?? []);
  const hasPath = (text: string): boolean => text.replace(ORIGIN, "") !== "";
  return [...files]
    .flatMap(pathsIn)
    .filter(hasPath)
    .map((text) => ["", text]);
}

/**
 * Whether a rule hands each path on as it is, but for a prefix. The request is matched with the other server's routes anyway.
 *
 *     { source: "/api/:rest*", destination: "http://localhost:8000/:rest*" }
 */
function isProxy(source: string, path: string): boolean {
  return path.includes(":") && (source.endsWith(path) || path.endsWith(source));
}

/** The config applies to every request, and its rewrites and redirects send some of them on. */
export function linkConfig(app: App, config: string): void {
  const { project, out, prefix } = app;
  declareMiddleware(out, { ...servedBy(app), uses: [runKey(config)] });
  for (const [source, destination] of rewritesOf(project, config)) {
    const origin = ORIGIN.exec(destination)?.[0] ?? "";
    const path = destination.slice(origin.length);
    if (origin === "" ? !path.startsWith("/") : isProxy(source, path)) continue;
    // A rule may opt out of the prefix.
    const start = prefix === "" ? fixedStart(source) : "";
    const from = `${config}#rewrites ${start}`;
    declareMiddleware(out, { ...servedBy(app), prefix: start, uses: [from] });
    linkRequest({ out, from, line: 1 }, { url: origin + path.replace(/:\w+[*+?]?/g, HOLE), transport: "network" });
  }
}

/** next-intl's middleware serves a page at the paths that its `pathnames` give for each language. */
export function linkLocalPaths(app: App, middleware: string): void {
  const { project, out } = app;
  const settings = ["", "src"].flatMap((base) =>
    resolveImport(project, joinPath(app.root, base, "_"), "./i18n/routing"),
  );
  const files = [middleware, ...importsOf(project, middleware), ...settings];
  if (!files.some((path) => stringsOf(project, path).includes("pathnames"))) return;
  const from = `${middleware}#local paths`;
  declareMiddleware(out, { ...servedBy(app), uses: [from] });
  linkRequest({ out, from, line: 1 }, { url: HOLE, transport: "network" });
}
