import { extensionOf, folderOf, joinPath } from "../../../base/paths";
import { ANY_SOURCE, fileKey, HOLE, loadKey, pathKey, ROOT, runKey, wordKey } from "../../../graph/keys";
import { HEARSAY } from "../../../graph/model";
import { defineQuery } from "../../../graph/project";
import type { Expr } from "../../../linking/expression";
import { textsOf } from "../../../linking/value";
import { IMPORT_META, type Import, type Mention } from "../facts";
import { isJavaScript } from "../files";
import { objectIn, stringsIn } from "../resolve/json";
import { jsonAt } from "../resolve/packages";
import { isExternal } from "../resolve/resolve";
import { tsconfigsAround } from "../resolve/tsconfig";
import { chainOf } from "./externals";
import type { JavaScriptFile } from "./file";
import { linkImportNames } from "./import-names";
import { packageMockKey } from "./keys";
import { type OwnNode, type Sink, timingIn } from "./nodes";
import { filesMatching, specifierOf } from "./patterns";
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
  if (targets.length === 0) node.print.text(`${specifier} ${isExternal(project, path, specifier)}`);
  for (const target of targets) {
    if (!("file" in target)) continue;
    node.print.text(target.file);
    if (target.kind !== "module") continue;
    if (isJavaScript(project, target.file)) node.edge(loadKey(target.file), "imports", line, "loads");
    else if (canFailImport(file, target.file)) node.edge(fileKey(target.file), "imports", line, "runs");
  }
}

function canFailImport({ project }: JavaScriptFile, path: string): boolean {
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

/** `require()` and `import()`. What is taken from a module with a literal specifier is a reference of its own. */
export function linkLoad(file: JavaScriptFile, sinks: Sink[], [use, line, expr]: Mention<Expr>): void {
  const isLiteral = typeof expr === "string" && !expr.includes(HOLE);
  for (const sink of sinks) {
    if (!timingIn(sink, use === "kept" ? "stored" : "runs")) continue;
    if (isLiteral) linkModule(file, sink.node, expr, line);
    else {
      for (const text of textsOf(file.evaluate(expr))) linkComputed(file, sink.node.key, text, line);
      linkOverridden(file, sink.node.key, expr, line);
    }
  }
}

/**
 * Other code may set a property that a specifier is made of, so it also reaches the modules whose names the test spells.
 *
 *     await import(`./locales/${config.locale}.js`)
 */
function linkOverridden(file: JavaScriptFile, from: string, expr: Expr, line: number): void {
  const fixed = textsOf(file.evaluate(expr));
  for (const text of textsOf(file.evaluate(withoutProperties(expr)))) {
    if (!text.includes(HOLE) || fixed.includes(text)) continue;
    const pattern = patternOf(file, text);
    for (const match of filesMatching(file.project, file.path, pattern) ?? []) {
      // It is too weak to account for the file.
      const hub = `${match}#spelt`;
      file.out.edge(hub, wholeKey(file, match), "may import", line, HEARSAY);
      for (const word of match.split(/[/.]/).filter((part) => !pattern.split(/[/.]/).includes(part)))
        file.out.edge(from, hub, "may import", line, { timing: "unwraps", confidence: 0.3, gate: wordKey(word) });
    }
  }
}

function withoutProperties(expr: Expr): Expr {
  if (!Array.isArray(expr)) return expr;
  if (expr[0] === "member") return chainOf(expr)?.[1] === IMPORT_META ? expr : null;
  if (expr[0] === "concat" || expr[0] === "either") return [expr[0], expr[1].map(withoutProperties)];
  if (expr[0] === "binary") return ["binary", expr[1], withoutProperties(expr[2]), withoutProperties(expr[3])];
  return expr[0] === "call" ? ["call", expr[1], expr[2].map(withoutProperties)] : expr;
}

function patternOf({ path }: JavaScriptFile, text: string): string {
  return text.startsWith(".") ? `${ROOT}/${joinPath(folderOf(path), text)}` : text;
}

/**
 * A computed import reaches every file that fits its fixed parts, and any source at all if it has none.
 *
 *     await import(`./locales/${locale}.js`)
 */
export function linkComputed(file: JavaScriptFile, from: string, text: string, line: number): void {
  const { project, path, out } = file;
  const known = text.replace(/\?.*$/s, "").replace(/^file:\/*/, "");
  if (!known.includes(HOLE)) {
    for (const target of modulesNamed(project, path, specifierOf(path, known))) {
      if ("file" in target) out.edge(from, wholeKey(file, target.file), "imports", line, { timing: "unwraps" });
    }
    return;
  }
  const pattern = patternOf(file, known);
  const files = filesMatching(project, path, pattern);
  out.edge(from, pathKey(pattern), "may import", line, { confidence: 0.3 });
  for (const key of files ? files.map((match) => wholeKey(file, match)) : [ANY_SOURCE]) {
    out.guess(from, key, "computed_import", line, { timing: "unwraps" });
  }
}

/** Stands for loading a file and using whatever it offers. */
export function wholeKey({ project }: JavaScriptFile, path: string): string {
  return isJavaScript(project, path) ? runKey(path) : fileKey(path);
}
