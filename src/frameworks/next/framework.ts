import { folderOf, isWithin, joinPath, relativeTo } from "../../base/paths";
import { fileKey, HOLE, loadKey, runKey, symbolKey } from "../../graph/keys";
import type { Framework } from "../../graph/plugins";
import { defineQuery, type Project } from "../../graph/project";
import { suitesOwning } from "../../graph/suites";
import { exportedValue } from "../../languages/javascript/constants";
import { specifiersIn } from "../../languages/javascript/extract/opaque";
import type { JavaScriptFile } from "../../languages/javascript/link/file";
import { keyOf } from "../../languages/javascript/link/references";
import { exportTargets } from "../../languages/javascript/link/targets";
import { outlineOf } from "../../languages/javascript/outline";
import { itemsOf, settingOf, textsIn } from "../../languages/javascript/resolve/config-values";
import { firstIn, namesOf } from "../../languages/javascript/resolve/configs";
import { packageAt, packagesAround } from "../../languages/javascript/resolve/packages";
import { resolveImport } from "../../languages/javascript/resolve/resolve";
import { hasSourceExtension } from "../../languages/javascript/sources";
import { BROWSER, declareMiddleware, declareRoute } from "../../linking/routes";
import { isKind } from "../../linking/value";
import { packageFolders } from "../../runners/javascript/packages";
import { linkClickable } from "../javascript-requests/links";
import { noteUsedByApp } from "../javascript-requests/unimported";
import {
  appAddress,
  fixedStart,
  IMAGE_ROLES,
  metadataAddresses,
  pagesAddress,
  roleOf,
  WRAPPING_ROLES,
} from "./addresses";
import { type App, servedBy } from "./app";
import { linkBuild, linkWitness } from "./build";
import { linkConfig, linkLocalPaths, prefixOf } from "./config";
import { linkClashes, linkRefusedModule } from "./refusals";

const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];
/** Those after Next.js's own are where next-intl and Sentry look. */
const SERVER_FILES = [
  ...["middleware", "proxy", "instrumentation", "instrumentation-client"],
  ...["i18n", "i18n/request", "sentry.client.config", "sentry.server.config", "sentry.edge.config"],
];

const usesNext = defineQuery("uses next", (project, folder: string): boolean =>
  packagesAround(project, folder).some(({ dependencies }) => dependencies.includes("next")),
);

/** Next.js finds routes by the names of files: https://nextjs.org/docs/app/api-reference/file-conventions */
export const next: Framework<JavaScriptFile> = {
  id: "next",
  link(file) {
    linkWitness(file);
    if (usesNext(file.project, folderOf(file.path))) linkRefusedModule(file);
  },
  linkProject(project, out) {
    const configured = namesOf("next.config").flatMap((name) => project.named(name).map(folderOf));
    const depending = packageFolders(project).filter((folder) =>
      packageAt(project, folder)?.dependencies.includes("next"),
    );
    for (const root of new Set([
      ...depending,
      ...configured.filter((folder) => depending.some((each) => isWithin(folder, each))),
    ])) {
      const config = firstIn(project, root, namesOf("next.config"));
      const app = {
        project,
        out,
        root,
        prefix: config === undefined ? "" : prefixOf(project, config),
        used: new Set<string>(),
      };
      if (config !== undefined) linkConfig(app, config);
      for (const base of [root, joinPath(root, "src")]) {
        linkAppRouter(app, joinPath(base, "app"));
        linkPagesRouter(app, joinPath(base, "pages"));
        linkServerFiles(app, base);
      }
      linkMarkdownComponents(app);
      for (const path of app.used) noteUsedByApp(out, root, path);
      linkBuild(project, out, root, [...app.used]);
    }
  },
};

function routedFiles({ project }: App, folder: string): string[] {
  const isRouted = (path: string): boolean =>
    (hasSourceExtension(path) && !path.endsWith(".d.ts")) || /\.mdx?$/.test(path);
  return project.under(folder).filter((path) => isRouted(path) && suitesOwning(project, path).length === 0);
}

function linkAppRouter(app: App, folder: string): void {
  const files = routedFiles(app, folder).filter((path) => !/(^|\/)_/.test(relativeTo(folder, folderOf(path))));
  const wrapping = files.filter((path) => WRAPPING_ROLES.test(roleOf(path)));
  linkClashes(app, folder, files);
  const images = files.filter((path) => IMAGE_ROLES.test(roleOf(path)));
  for (const path of files) {
    const role = roleOf(path);
    const pattern = app.prefix + appAddress(relativeTo(folder, folderOf(path)));
    if (role === "route") declareHandlers(app, path, pattern);
    else if (role === "page") {
      // A layout shows its `@slot` folders next to whichever page is open.
      const isAround = (other: string): boolean => isWithin(path, folderOf(other).replace(/\/@.*/, ""));
      const slotted = files.filter((other) => relativeTo(folder, other).includes("@") && roleOf(other) === "page");
      declareFile(app, path, pattern, "page", [...wrapping, ...slotted, ...images].filter(isAround));
    } else for (const name of metadataAddresses(role)) declareFile(app, path, `${pattern}/${name}`, "route", []);
  }
  linkMissingPage(
    app,
    wrapping.filter((path) => folderOf(path) === folder),
  );
}

function linkPagesRouter(app: App, folder: string): void {
  const files = routedFiles(app, folder);
  const wrapping = files.filter(
    (path) => folderOf(path) === folder && /^(_app|_document|_error|404|500)$/.test(roleOf(path)),
  );
  for (const path of files.filter((each) => !wrapping.includes(each))) {
    const pattern = app.prefix + pagesAddress(relativeTo(folder, path));
    if (isWithin(path, `${folder}/api`)) declareFile(app, path, pattern, "route", []);
    else declareFile(app, path, pattern, "page", wrapping);
  }
  linkMissingPage(app, wrapping);
}

/** A browser that asks for a page that is not there gets the outermost layout. */
function linkMissingPage(app: App, files: string[]): void {
  if (files.length === 0) return;
  const hub = `${files[0]}#missing page`;
  declareMiddleware(app.out, { ...servedBy(app), uses: [hub] });
  for (const path of files) {
    const isForErrors = /not-found|404|_error/.test(roleOf(path));
    app.out.edge(hub, useKey(app, path), "shows", 1, isForErrors ? {} : { gate: BROWSER });
  }
}

/** A page takes any method, since its server actions are posted to it. */
function declareFile(app: App, path: string, pattern: string, kind: "page" | "route", around: string[]): void {
  const uses = [path, ...around].map((each) => useKey(app, each));
  declareRoute(app.out, { ...servedBy(app), kind, pattern, id: idOf(app.project, path, "default"), uses, file: path });
}

/**
 * Each method of a route handler is an entry point, and the file's other exports are settings for all.
 *
 *     export function GET() {}
 */
function declareHandlers(app: App, path: string, pattern: string): void {
  const { project, out } = app;
  app.used.add(path);
  const outline = outlineOf(project, path);
  const names = [...(outline?.exports.keys() ?? [])];
  const methods = names.filter((name) => METHODS.includes(name));
  if (methods.length === 0 || outline!.stars.length > 0) {
    declareFile(app, path, pattern, "route", []);
    return;
  }
  const keysOf = (name: string): string[] =>
    exportTargets(project, path, name).flatMap((target) => keyOf(target) ?? []);
  const settings = names.filter((name) => !METHODS.includes(name)).flatMap(keysOf);
  for (const method of methods) {
    const uses = [loadKey(path), ...keysOf(method), ...settings];
    declareRoute(out, {
      ...servedBy(app),
      methods: [method],
      pattern,
      id: idOf(project, path, method),
      uses,
      file: path,
    });
  }
}

function idOf(project: Project, path: string, name: string): string {
  const target = exportTargets(project, path, name).find(({ kind }) => kind === "symbol");
  return target?.kind === "symbol" ? symbolKey(target.file, target.definition.symbol) : path;
}

const importsOfMarkdown = defineQuery("mdx imports", (project, path: string) =>
  specifiersIn(project.text(path) ?? "").map(([specifier]) => specifier),
);

/** The key for using a file. A page in Markdown leads to what it imports, and may link anywhere. */
function useKey({ project, out, used }: App, path: string): string {
  used.add(path);
  if (hasSourceExtension(path)) return runKey(path);
  const key = `${path}#page`;
  out.edge(key, fileKey(path), "is", 1);
  for (const each of importsOfMarkdown(project, path).flatMap((specifier) => resolveImport(project, path, specifier))) {
    used.add(each);
    out.edge(key, hasSourceExtension(each) ? runKey(each) : fileKey(each), "imports", 1);
  }
  linkClickable({ out, from: key, line: 1 }, HOLE);
  return key;
}

/** Every file of Markdown is shown with the components of `mdx-components`. */
function linkMarkdownComponents({ project, out, root, used }: App): void {
  const bases = [root, joinPath(root, "src")];
  for (const components of bases.flatMap((base) => resolveImport(project, joinPath(base, "_"), "./mdx-components"))) {
    used.add(components);
    for (const path of project
      .under(root)
      .filter((each) => each.endsWith(".mdx") || (each.endsWith(".md") && used.has(each)))) {
      const from = hasSourceExtension(path) ? loadKey(path) : `${path}#page`;
      out.edge(from, runKey(components), "is shown with", 1, { timing: "escapes" });
    }
  }
}

/** `middleware`, which Next.js 16 calls `proxy`, runs for the paths of its matcher, and the others for all. */
function linkServerFiles(app: App, base: string): void {
  const { project, out } = app;
  for (const name of SERVER_FILES) {
    const path = firstIn(project, base, [...namesOf(name), `${name}.tsx`]);
    if (path === undefined) continue;
    app.used.add(path);
    if (name === "middleware" || name === "proxy") linkLocalPaths(app, path);
    const config = exportedValue(project, path, "config");
    const matchers = itemsOf(settingOf(config, "matcher")).map((item) =>
      isKind(item, "object") ? settingOf(item, "source") : item,
    );
    const starts = matchers.map((matcher) => fixedStart(textsIn(matcher)[0] ?? ""));
    declareMiddleware(out, { ...servedBy(app), uses: [loadKey(path)] });
    for (const start of starts.length > 0 ? starts : [""]) {
      declareMiddleware(out, { ...servedBy(app), prefix: app.prefix + start, uses: [runKey(path)] });
    }
  }
}
