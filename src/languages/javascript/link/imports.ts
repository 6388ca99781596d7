import { objectIn } from "../../../base/objects";
import { extensionOf, folderOf } from "../../../base/paths";
import { fileKey, HOLE, loadKey, runKey } from "../../../graph/keys";
import { HEARSAY } from "../../../graph/model";
import { defineQuery } from "../../../graph/project";
import type { Expr } from "../../../linking/expression";
import { textsOf } from "../../../linking/value";
import type { Import, Mention } from "../facts";
import { isJavaScript } from "../files";
import { stringsIn } from "../resolve/json";
import { namesakesOf } from "../resolve/namesakes";
import { jsonAt, packagesAround, splitSpecifier } from "../resolve/packages";
import { isExternal, resolveAsWritten } from "../resolve/resolve";
import { tsconfigsAround } from "../resolve/tsconfig";
import { linkComputed, linkOverridden } from "./computed-imports";
import { doubtAtLoad } from "./doubts";
import type { JavaScriptFile } from "./file";
import { linkImportNames } from "./import-names";
import { jsxFactoriesIn } from "./jsx-factories";
import { packageMockKey } from "./keys";
import { type OwnNode, type Sink, timingIn } from "./nodes";
import { modulesNamed } from "./targets";

/** Files that a loader takes as they are, so that no edit to them can fail an import. */
const INERT = /\.(png|jpe?g|gif|webp|avif|ico|woff2?|ttf|otf|mp[34]|webm|wav|pdf|txt)$/;

export function linkImports(file: JavaScriptFile, load: OwnNode): void {
  const loaded = file.facts.imports.filter((entry) => isLoaded(file, entry));
  linkImportNames(file, loaded);
  for (const { specifier, line, names } of loaded) {
    linkModule(file, load, specifier, line);
    // Node finds an ES module only by its exact name.
    if (specifier.startsWith(".")) load.print.text(extensionOf(specifier));
    // Importing a name that is not there, or is there twice, fails the whole module.
    for (const name of names) {
      const targets = file.resolve([specifier, name]);
      if (targets.some(({ kind }) => kind === "missing" || kind === "unknown")) load.print.text(`missing ${name}`);
      if (targets.some(({ isAmbiguous }) => isAmbiguous)) load.print.text(`ambiguous ${name}`);
    }
  }
}

/** TypeScript drops an import whose names are only used as types, unless it is told not to. Node itself never does. */
function isLoaded({ project, path }: JavaScriptFile, { kind, specifier }: Import): boolean {
  if (kind !== "unused") return kind !== "type";
  if (path.endsWith(".tsx") && jsxFactoriesIn(project, folderOf(path)).length > 0) return true;
  return /\.[cm]?ts$/.test(specifier) || mayKeepImports(project, folderOf(path));
}

const mayKeepImports = defineQuery("js keeps imports", (project, folder: string): boolean =>
  tsconfigsAround(project, folder)
    .flatMap((configs) => configs.flatMap(({ files }) => files))
    .some((path) => {
      const config = jsonAt(project, path);
      const options = objectIn(config?.compilerOptions);
      const extendsUnread = stringsIn(config?.extends).some(
        (base) => !/^\.\.?\/(?!.*(node_modules|\.\w+\/|\.svelte-kit))/.test(base),
      );
      return (
        extendsUnread ||
        Boolean(options.verbatimModuleSyntax || options.preserveValueImports || options.importsNotUsedAsValues)
      );
    }),
);

function linkModule(file: JavaScriptFile, node: OwnNode, specifier: string, line: number): void {
  const { project, path } = file;
  const targets = modulesNamed(project, path, specifier);
  if (!specifier.startsWith(".")) node.edge(packageMockKey(specifier), "imports", line, "unwraps");
  const [holder] = splitSpecifier(specifier);
  if (holder !== specifier && /^@?\w/.test(holder) && targets.every((target) => !("file" in target)))
    node.edge(packageMockKey(holder), "imports", line, "unwraps");
  if (resolveAsWritten(project, path, specifier).length === 0)
    node.print.text(`${specifier} ${isExternal(project, path, specifier)}`);
  for (const other of targets.length === 0 ? namesakesOf(project, folderOf(path), specifier) : [])
    if (other !== path) node.edge(runKey(other), "may import", line, "unwraps", HEARSAY);
  for (const target of targets) {
    if (!("file" in target)) continue;
    node.print.text(target.file);
    if (target.kind !== "module") continue;
    if (isJavaScript(project, target.file)) node.edge(loadKey(target.file), "imports", line, "loads");
    else if (canFailImport(file, target.file)) node.edge(fileKey(target.file), "imports", line, "runs");
  }
}

export function canFailImport({ project }: JavaScriptFile, path: string): boolean {
  return extensionOf(path) === ".json" ? !isValidJson(project, path) : !INERT.test(path);
}

const isValidJson = defineQuery("js valid json", (project, path: string): boolean => {
  try {
    JSON.parse(project.text(path) ?? "");
    return true;
  } catch {
    return false;
  }
});

/** Whether a specifier is meant for a file of the repository, and leads to none. */
export function isMissing({ project, path }: JavaScriptFile, specifier: string): boolean {
  if (specifier.includes(HOLE) || !/^[.@~#$]/.test(specifier) || isExternal(project, path, specifier)) return false;
  return resolveAsWritten(project, path, specifier).length === 0;
}

const isCompiledForPage = defineQuery("js compiled for a page", (project, folder: string): boolean => {
  const names = packagesAround(project, folder).flatMap(({ dependencies }) => dependencies);
  if (names.includes("next")) return true;
  return names.includes("vitest") && names.some((name) => /^(jsdom|happy-dom|@vitest\/browser.*)$/.test(name));
});

/** `require()` and `import()`. What is taken from a module with a literal specifier is a reference of its own. */
export function linkLoad(file: JavaScriptFile, sinks: Sink[], [use, line, expr]: Mention<Expr>): void {
  const isLiteral = typeof expr === "string" && !expr.includes(HOLE);
  // For a page, Vite and Next.js resolve the dynamic imports of a module as they compile it.
  if (isLiteral && isCompiledForPage(file.project, folderOf(file.path)) && isMissing(file, expr))
    doubtAtLoad(file, `missing ${expr}`, [""], line);
  for (const sink of sinks) {
    if (!timingIn(sink, use === "kept" ? "stored" : "runs")) continue;
    if (isLiteral) linkModule(file, sink.node, expr, line);
    else {
      for (const text of textsOf(file.evaluate(expr))) linkComputed(file, sink.node.key, text, line);
      linkOverridden(file, sink.node.key, expr, line);
    }
  }
}
