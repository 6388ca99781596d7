/** Code that goes through files, or runs them, by paths that it works out. */
import { unique } from "../../../base/collections";
import { ANY_CHANGE, HOLE, pathKey, ROOT, runKey } from "../../../graph/keys";
import { HEARSAY } from "../../../graph/model";
import { fitOf, pathPattern } from "../../../graph/path-pattern";
import { filesEndingIn } from "../../../linking/data";
import type { Expr } from "../../../linking/expression";
import { knownPath, textsOf } from "../../../linking/value";
import { argument } from "../file";
import { ANY_IMPORT, ANY_UNIMPORTED } from "../keys";
import { isTestCode } from "../sites";
import type { CallPlace } from "./calls";

const PROSE = [".md", ".rst", ".txt"];

/**
 * A path with a fixed part reaches the files that fit. Any other is like an import of which nothing is known, and in a
 * test it may be an example or a script as well.
 *
 *     runpy.run_path(str(example))
 */
export function linkFileRun({ file, from, line, symbol, call }: CallPlace, position: number, keyword: string): void {
  const guess = (to: string): void =>
    file.out.guess(from, to, "computed_import", line, { ...HEARSAY, timing: "escapes" });
  for (const text of textsOf(file.evaluate(argument(call, position, keyword), symbol))) {
    if (!text.includes(HOLE)) continue;
    const pattern = pathPattern(text);
    const fitting = filesEndingIn(file.project, ".py").filter((path) => (fitOf(pattern, path) ?? "loose") !== "loose");
    for (const path of fitting) guess(runKey(path));
    if (fitting.length > 0) continue;
    guess(ANY_IMPORT);
    if (isTestCode(file)) guess(ANY_UNIMPORTED);
  }
}

/** A test that executes text of which nothing is known, such as the examples of a README, may use anything. */
export function linkUnknownCode({ file, from, line, symbol }: CallPlace): void {
  const composed = (symbol.texts ?? []).flatMap(([expr]) => textsOf(file.evaluate(expr, symbol)));
  // A source file that the function names is reached already.
  const namesSource = [...(symbol.strings ?? []).map(([text]) => text), ...composed].some((text) =>
    /(^|\/)\w+\.py$/.test(text),
  );
  if (isTestCode(file) && !namesSource) file.out.guess(from, ANY_CHANGE, "evaluated_code", line);
}

/** `os.walk(ROOT)` names the files with the extensions that the function spells, or else prose, which is otherwise ignored. */
export function linkWalk({ file, from, line, symbol, call }: CallPlace): void {
  const top = file.evaluate(argument(call, 0, "top"), symbol);
  const folder = top === "." && isTestCode(file) ? "" : knownPath(top);
  if (folder === undefined) return;
  const spelt = (symbol.strings ?? []).flatMap(([text]) => /^\*?(\.\w+)$/.exec(text)?.[1] ?? []);
  for (const extension of spelt.length > 0 ? unique(spelt) : PROSE)
    file.out.edge(from, pathKey([ROOT, folder, HOLE + extension].filter(Boolean).join("/")), "walks", line);
}

/**
 * A loader may be asked for any template of its folder, by a name that no string spells.
 *
 *     Environment(loader=PackageLoader("shop"))
 */
export function linkPackageTemplates({ file, from, line, symbol, call }: CallPlace): void {
  const home: Expr = ["call", ["name", "importlib.resources:files"], [argument(call, 0, "package_name") ?? null]];
  const given = argument(call, 1, "package_path");
  for (const folder of textsOf(file.evaluate(["binary", "/", home, given === undefined ? "templates" : given], symbol)))
    file.out.edge(from, pathKey(folder), "loads templates from", line, { ...HEARSAY, timing: "stored" });
}
