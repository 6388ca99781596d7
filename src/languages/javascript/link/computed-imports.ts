import { folderOf, joinPath } from "../../../base/paths";
import { ANY_SOURCE, fileKey, HOLE, pathKey, ROOT, runKey, wordKey } from "../../../graph/keys";
import { HEARSAY } from "../../../graph/model";
import type { Expr } from "../../../linking/expression";
import { linkTestsOf } from "../../../linking/test-commands";
import { textsOf } from "../../../linking/value";
import { IMPORT_META } from "../facts";
import { isJavaScript, STORIES } from "../files";
import { chainOf } from "./externals";
import type { JavaScriptFile } from "./file";
import { isTestCode } from "./listings";
import { filesMatching, specifierOf } from "./patterns";
import { modulesNamed } from "./targets";

/**
 * Other code may set a property that a specifier is made of, so it also reaches the modules whose names the test spells.
 *
 *     await import(`./locales/${config.locale}.js`)
 */
export function linkOverridden(file: JavaScriptFile, from: string, expr: Expr, line: number): void {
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
      if (!("file" in target)) continue;
      out.edge(from, wholeKey(file, target.file), "imports", line, { timing: "unwraps" });
      linkLoadedTests(file, from, [target.file], line);
    }
    return;
  }
  const pattern = patternOf(file, known);
  const files = filesMatching(project, path, pattern);
  out.edge(from, pathKey(pattern), "may import", line, { confidence: 0.3 });
  for (const key of files ? files.map((match) => wholeKey(file, match)) : [ANY_SOURCE]) {
    out.guess(from, key, "computed_import", line, { timing: "unwraps" });
  }
  linkLoadedTests(file, from, files ?? [], line);
}

/** Test code that loads a test file declares its tests again. Stories are only shown. */
export function linkLoadedTests(file: JavaScriptFile, from: string, paths: string[], line: number): void {
  if (!isTestCode(file)) return;
  const others = paths.filter((path) => path !== file.path && !STORIES.test(path));
  linkTestsOf({ project: file.project, out: file.out, from, line }, others);
}

/** Stands for loading a file and using whatever it offers. */
export function wholeKey({ project }: JavaScriptFile, path: string): string {
  return isJavaScript(project, path) ? runKey(path) : fileKey(path);
}
