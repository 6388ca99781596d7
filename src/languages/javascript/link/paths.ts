import { extensionOf, folderOf, isWithin, joinPath, nameOf } from "../../../base/paths";
import { belowRoot, HOLE, ROOT, runKey } from "../../../graph/keys";
import { HEARSAY } from "../../../graph/model";
import { suitesOwning } from "../../../graph/suites";
import { linkData } from "../../../linking/data";
import { type Expr, isTagged } from "../../../linking/expression";
import { isWord, linkString, sourcesNamed } from "../../../linking/strings";
import { textsOf } from "../../../linking/value";
import { JEST_ROOT, type Mention } from "../facts";
import { isJavaScript } from "../files";
import { moduleFiles, SOURCE_FOLDERS } from "../resolve/files";
import { resolveImport, resolveUnaliased } from "../resolve/resolve";
import { hasSourceExtension } from "../sources";
import { fileInUrl } from "../specifiers";
import { scriptsNamed } from "./commands";
import type { JavaScriptFile } from "./file";
import { SPACE } from "./keys";
import { listsFolders } from "./listings";
import { type Sink, timingIn } from "./nodes";
import { filesGlobbed, filesMatching, packageRoot, sourcesUnder, specifierOf } from "./patterns";

const RELATIVE_FOLDER = /^(\.|\w[\w-]*)(\/\w[\w-]*)+\/?$/;
const BUILT = /(^|\/)(?:dist|build)\/(?:src\/)?/;
const SOURCE_GLOB = /[.{,][cm]?[jt]sx?[,}]?$/;
/** These may be meant for other files: `*.[tj]s`, `*.@(ts|js)`, `*.entity.*`, or a whole folder. */
const OPEN_GLOB = new RegExp(`(\\[[jt]+\\]sx?(\\?\\(x\\))?|[jt]sx?(\\?\\(x|[|.\\w]*)\\)|\\w\\.\\*|^${ROOT}.*\\*)$`);

/** Strings are references: to members, to files, and to source that whoever gets the string may load. */
export function linkText(file: JavaScriptFile, sinks: Sink[], [use, line, expr]: Mention<Expr>): void {
  for (const text of textsIn(file, expr).map(fileInUrl)) {
    if (namesOwnFolder(file.path, text)) continue;
    const sources = isWord(text) ? [] : sourcesMeant(file, text);
    const data = linkData(file, SPACE, text, line);
    const possible = sourcesPossible(file, text, expr);
    for (const sink of sinks) {
      const timing = timingIn(sink, use === "kept" ? "stored" : "unwraps");
      if (!timing) continue;
      linkString(file.site(sink.node.key, line), text);
      if (data) sink.node.edge(data, "reads", line, timing, HEARSAY);
      for (const source of sources) sink.node.edge(runKey(source), "may load", line, timing, { confidence: 0.9 });
      for (const source of possible) sink.node.edge(runKey(source), "may load", line, timing, HEARSAY);
    }
  }
}

function sourcesPossible(file: JavaScriptFile, text: string, expr: Expr): string[] {
  if (text.includes("*")) return OPEN_GLOB.test(text) ? sourcesGlobbed(file, text) : [];
  if (text.startsWith("@")) return otherPackageFiles(file, text);
  const relative = isTagged(expr, "call") ? text.replace(`${HOLE}/`, "./") : text;
  if (!RELATIVE_FOLDER.test(relative)) return [];
  const modules = sourcesIn(file, joinPath(packageRoot(file.project, file.path), relative));
  // Code that lists a folder itself also shows what it loads from there.
  return modules.length > 0 && listsFolders(file) ? [] : modules;
}

/**
 * The modules of a folder that a library may be told to load. One that holds all source, or this file, is named for other
 * reasons.
 *
 *     knex({ migrations: { directory: "./src/db/migrations" } })
 */
export function sourcesIn({ project, path }: JavaScriptFile, folder: string): string[] {
  if (isWithin(path, folder) || SOURCE_FOLDERS.includes(nameOf(folder))) return [];
  return sourcesUnder(project, folder).filter((module) => suitesOwning(project, module).length === 0);
}

/** A `join` or `resolve` that turns out not to be Node's still has strings for arguments. */
function textsIn(file: JavaScriptFile, expr: Expr): string[] {
  if (typeof expr === "string") return [expr];
  const texts = textsOf(file.evaluate(expr)).filter((text) => text !== HOLE);
  if (texts.length > 0 || !isTagged(expr, "call")) return texts;
  return expr[2].filter((argument) => typeof argument === "string");
}

/** `path.join(__dirname, "..")` is a starting point for other paths, which say what is read. */
function namesOwnFolder(path: string, text: string): boolean {
  return text.startsWith(ROOT) && !text.includes(HOLE) && isWithin(folderOf(path), joinPath(belowRoot(text)));
}

/**
 * The source files that a path may hand to a loader that we do not see.
 *
 *     proxyquire("../lib/rates", stubs)
 *     app.register(autoload, { dir: path.join(__dirname, "routes") })
 */
function sourcesMeant(file: JavaScriptFile, text: string): string[] {
  const { project, path } = file;
  if (text.startsWith(JEST_ROOT)) return setupFilesAt(file, text.slice(JEST_ROOT.length));
  const extension = extensionOf(text);
  const place = placeOf(path, text);
  if (text.includes("*")) return SOURCE_GLOB.test(text) ? sourcesGlobbed(file, text) : [];
  if (text.includes(HOLE)) {
    const isVague = place === undefined || isWithin(folderOf(path), folderOf(place.split(HOLE)[0]!));
    if (!isVague) return (filesMatching(project, path, `${ROOT}/${place}`) ?? []).filter(hasSourceExtension);
    return sourcesNamed(project, text);
  }
  if (place === undefined) {
    if (!hasSourceExtension(extension)) return [];
    const named = sourcesNamed(project, text);
    return named.length === 0 && /^\w.*\//.test(text) ? scriptsNamed(project, path, text) : named;
  }
  if (isWithin(folderOf(path), place)) return [];
  const modules = resolveImport(project, path, specifierOf(path, text)).filter((found) => isJavaScript(project, found));
  return [...modules, ...(extension === "" ? sourcesUnder(project, place) : sourcesNamed(project, text))];
}

/** Jest's root is not known in a config that cannot be read. A folder or a glob there lists tests, and loads nothing. */
function setupFilesAt({ project, path }: JavaScriptFile, below: string): string[] {
  const roots = [folderOf(path), packageRoot(project, path)];
  const places = roots.map((root) => joinPath(root, below)).filter((place) => project.under(place).length === 0);
  const found = places.flatMap((place) => moduleFiles(project, place)).filter(hasSourceExtension);
  const isFile = hasSourceExtension(below) && !below.includes("*") && !below.includes(HOLE);
  return found.length === 0 && isFile ? sourcesNamed(project, below.replace(/^(\.\.?\/)+/, "")) : found;
}

/** The repository path of a text that starts at the root, or at the file's folder. */
function placeOf(path: string, text: string): string | undefined {
  if (text.startsWith(ROOT)) return joinPath(belowRoot(text));
  return /^\.\.?\//.test(text) ? joinPath(folderOf(path), text) : undefined;
}

function sourcesGlobbed(file: JavaScriptFile, glob: string): string[] {
  const { project, path } = file;
  if (glob.includes(HOLE) || !/^[^*{]*\w[^*{]*\//.test(glob)) return [];
  const place = placeOf(path, glob);
  const inPackage = glob.startsWith(ROOT) ? [] : filesGlobbed(project, packageRoot(project, path), glob);
  const inSource = BUILT.test(glob)
    ? sourcesGlobbed(file, glob.replace(BUILT, "$1src/").replace(/\.[cm]?js$/, ".*"))
    : [];
  return [...inPackage, ...inSource, ...(place === undefined ? [] : filesGlobbed(project, "", place))].filter(
    hasSourceExtension,
  );
}

/** `pino({ transport: { target: "@shop/logs" } })`. A package's own name is more likely a title or a label. */
function otherPackageFiles({ project, path }: JavaScriptFile, name: string): string[] {
  const isOther = (found: string): boolean => packageRoot(project, found) !== packageRoot(project, path);
  return resolveUnaliased(project, folderOf(path), name).filter(hasSourceExtension).filter(isOther);
}
