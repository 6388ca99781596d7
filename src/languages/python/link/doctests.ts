import { nameOf } from "../../../base/paths";
import { filesTagged } from "../../../graph/facts";
import { HOLE, loadKey, wordKey } from "../../../graph/keys";
import { defineQuery } from "../../../graph/project";
import { textsOf } from "../../../linking/value";
import { exampleCode } from "../extract/doctest";
import { RUNS_DOCTESTS_TAG } from "../extract/extract";
import { chainOf } from "../facts";
import type { PythonFile } from "../file";
import { ANY_EXAMPLES, examplesKey } from "../keys";
import type { CallPlace } from "./calls";

const runsDoctests = defineQuery(
  "python runs doctests",
  (project) => filesTagged(project, RUNS_DOCTESTS_TAG).length > 0,
);

/** In a project that runs doctests by hand, lets those calls reach a module's docstrings and what their examples use. */
export function linkExamples(file: PythonFile, linkCode: (from: string, code: string, line: number) => void): void {
  const { project, path, facts, out } = file;
  const documented = facts.symbols.filter(({ doctest, local }) => doctest !== undefined && !local);
  if (documented.length === 0 || !runsDoctests(project)) return;
  const hub = examplesKey(path);
  out.edge(ANY_EXAMPLES, hub, "runs the examples of", 1, { gate: loadKey(path) });
  // `DocTestSuite("prices")` imports the module. A dotted name counts as an import wherever it stands, but a word does not.
  if (!file.module.includes(".")) {
    out.edge(ANY_EXAMPLES, hub, "runs the examples of", 1, { gate: wordKey(file.module) });
    out.edge(hub, loadKey(path), "imports", 1, { timing: "loads" });
  }
  for (const { name, line, doctest } of documented) {
    out.edge(hub, file.keyOf({ name: name === "" ? "__doc__" : `${name}.__doc__` }), "runs", line);
    linkCode(hub, doctest!, line);
  }
}

/** `doctest.testmod(shop.cart)` runs that module's examples. For anything less plain, it may be any loaded module's. */
export function linkDocstringRun({ file, from, line, call }: CallPlace): void {
  const resolutions = file.resolve(chainOf(call.args[0]) ?? "");
  const paths = resolutions.flatMap(({ target }) => (target.kind === "module" ? target.file : []));
  for (const path of paths) file.out.edge(from, examplesKey(path), "runs the examples of", line);
  if (paths.length === 0) file.out.guess(from, ANY_EXAMPLES, "reflection", line);
}

/** `doctest.testfile("guide.txt")`. */
export function linkTextRun({ file, symbol, call, linkCode }: CallPlace): void {
  const { project } = file;
  const names = call.args.flatMap((arg) => textsOf(file.evaluate(arg, symbol))).map(nameOf);
  for (const path of names.flatMap((name) => (name.includes(HOLE) ? [] : project.named(name))))
    linkCode(exampleCode(project.text(path) ?? ""));
}
