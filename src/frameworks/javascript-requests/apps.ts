import { isFurniture } from "../../base/furniture";
import { folderOf, joinPath, nameOf, relativeTo } from "../../base/paths";
import { commandKey, fileKey, runKey, suiteKey, wordKey } from "../../graph/keys";
import { type Fragment, HEARSAY } from "../../graph/model";
import type { Project } from "../../graph/project";
import { importsOf } from "../../languages/javascript/resolve/configs";
import { resolveImport } from "../../languages/javascript/resolve/resolve";
import { hasSourceExtension } from "../../languages/javascript/sources";
import { type Command, commandsOfLine } from "../../runners/javascript/scripts";
import { appFolderOf, appFolders, browserSuites, isAppCode } from "./app-code";
import { findsCode, isUnknownProgram, kindOf, pluggedConfigOf, showsMarkdown } from "./app-kinds";
import { linkPage } from "./html";
import { APPS, linkUnimported, unimportedKey } from "./unimported";

const BUILD_CONFIG = /(^|\/)(tailwind|postcss|uno|panda|vite|webpack)\.config\.[cm]?[jt]s$/;
const DOCS_SERVER = /^(vitepress|vuepress|docusaurus|docsify|eleventy|@11ty\/eleventy|mkdocs)$/;
const NO_PAGE = /(^|\/)(_*(e2e|tests?|fixtures?)_*|coverage|node_modules)\//;

/**
 * A browser test imports nothing of what it tests. Besides the routes that it requests, it reaches the servers that its
 * config starts, each app's HTML pages, and the code of an app whose way to its code is not followed.
 */
export function linkApps(project: Project, out: Fragment): void {
  const commands = browserSuites(project).flatMap(({ id, servers }) => {
    const own = servers.flatMap(({ folder, commands }) =>
      commands.flatMap((line) => commandsStartedBy(project, folder, line)),
    );
    out.edge(suiteKey(id), APPS, "tests", 1);
    for (const path of own.flatMap((command) => scriptsRun(project, command)))
      out.edge(suiteKey(id), runKey(path), "starts", 1, { confidence: 0.9 });
    for (const { words } of own.filter((command) => command.words.some((word) => /^(seed|reset)$/.test(word))))
      out.edge(suiteKey(id), commandKey(words[0]!), "starts", 1, HEARSAY);
    for (const { words } of own) {
      const manager = words.findIndex((word) => /(^|\/)(manage\.py|artisan)$/.test(word));
      const name = manager < 0 ? undefined : words[manager + 1];
      for (const key of name === undefined ? [] : [wordKey(name), commandKey(name)])
        out.edge(suiteKey(id), key, "starts", 1, { timing: "escapes", confidence: 0.9 });
    }
    return own;
  });
  if (browserSuites(project).length === 0) return;
  // These configs themselves are reached by no test, so a change to one runs the suites whole.
  for (const config of project.under("").filter((path) => BUILD_CONFIG.test(path) && !isFurniture(path)))
    for (const path of importsOf(project, config))
      out.edge(APPS, hasSourceExtension(path) ? runKey(path) : fileKey(path), "is built with", 1, { confidence: 0.9 });
  const folders = appFolders(project);
  const isUnknown = folders.every((folder) => kindOf(project, folder) === undefined);
  for (const folder of folders.includes("") ? folders : ["", ...folders]) {
    const isOwn = (path: string): boolean => (appFolderOf(project, path) ?? "") === folder;
    const served = commands.filter((command) => isOwn(joinPath(command.folder, "_")));
    const app = {
      project,
      out,
      folder,
      files: project.under(folder).filter(isOwn),
      programs: served.map(({ words }) => words[0] ?? ""),
    };
    linkCode(app, isUnknown || kindOf(project, folder) === "unfollowed");
    linkContent(app);
  }
}

interface App {
  project: Project;
  out: Fragment;
  folder: string;
  /** Without those of the packages below it. */
  files: string[];
  /** What the suites' servers run there. */
  programs: string[];
}

function linkCode({ project, out, folder, files, programs }: App, isUnfollowed: boolean): void {
  const showsStories = programs.some((program) => program.includes("storybook"));
  for (const path of files) {
    const isStory = showsStories && hasSourceExtension(path) && /\.stories\.|(^|\/)\.storybook\//.test(path);
    if (isStory) out.edge(APPS, runKey(path), "may show", 1, HEARSAY);
    else if (!isAppCode(project, path)) continue;
    else if (isUnfollowed) out.guess(APPS, runKey(path), "unfollowed_app", 1);
    else linkUnimported(out, folder, path);
  }
  if (!isUnfollowed && (programs.some(isUnknownProgram) || findsCode(project, folder)))
    out.guess(APPS, unimportedKey(folder), "unfollowed_app", 1);
  // A plugin may be given files to put into the app.
  const config = pluggedConfigOf(project, folder);
  if (config !== undefined) out.edge(APPS, runKey(config), "is built with", 1, HEARSAY);
}

/** What is no source, but is shown or served all the same. */
function linkContent({ project, out, folder, files, programs }: App): void {
  const hasPages = kindOf(project, folder) === "page" || files.some((path) => /(^|\/)vite\.config\.\w+$/.test(path));
  const servesDocs = programs.some((program) => DOCS_SERVER.test(program));
  const servesMarkdown = servesDocs || showsMarkdown(project, folder);
  for (const path of files) {
    const own = relativeTo(folder, path);
    const isDocs = /^(docs?|documentation)\//.test(own);
    if (own === "index.html" || own === "playwright/index.html")
      out.edge(APPS, linkPage(project, out, path), "opens", 1);
    else if (isDocs && !servesDocs) continue;
    else if (path.endsWith(".html") && hasPages && !NO_PAGE.test(own))
      out.edge(APPS, linkPage(project, out, path), "may open", 1, HEARSAY);
    else if (isDocs) out.edge(APPS, hasSourceExtension(path) ? runKey(path) : fileKey(path), "may show", 1, HEARSAY);
    else if (servesMarkdown && /^[^.].*\.md$/.test(own) && (servesDocs || own.includes("/")))
      out.edge(APPS, fileKey(path), "may show", 1, HEARSAY);
    // `netlify dev` reads `netlify.toml`.
    else if (
      folderOf(own) === "" &&
      programs.some((program) => isUnknownProgram(program) && nameOf(own).toLowerCase().startsWith(program))
    )
      out.edge(APPS, fileKey(path), "is served by", 1, HEARSAY);
  }
}

/** Sees through `dotenv -e .env.test -- npm run dev`. */
function commandsStartedBy(project: Project, home: string, line: string): Command[] {
  return commandsOfLine(project, home, line).flatMap((command) => {
    const { folder, words } = command;
    const isWrapped = /^(dotenvx?|env-cmd)$/.test(words[0] ?? "") && words.includes("--");
    return isWrapped ? commandsOfLine(project, folder, words.slice(words.indexOf("--") + 1).join(" ")) : command;
  });
}

/** The source files that a command names. */
function scriptsRun(project: Project, { folder, words }: Command): string[] {
  return words
    .slice(1)
    .filter((word) => /[./]/.test(word) && !word.startsWith("-"))
    .flatMap((word) => resolveImport(project, joinPath(folder, "package.json"), `./${word}`))
    .filter(hasSourceExtension);
}
