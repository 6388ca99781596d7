/** Python in files that are not parsed: Cython, notebooks, and the examples in prose. It may use all that it imports. */
import { unique } from "../../../base/collections";
import { folderOf, stemOf } from "../../../base/paths";
import { exportsKey, importKey } from "../../../graph/keys";
import { HEARSAY } from "../../../graph/model";
import { defineQuery } from "../../../graph/project";
import { filesEndingIn, filesNamed } from "../../../linking/data";
import { anyMemberKey } from "../../../linking/members";
import { type ImportUse, tailOf } from "../facts";
import type { PythonFile } from "../file";
import { findModule } from "../resolve/modules";
import { isTestCode } from "../sites";
import { PYTHON } from "../sources";
import type { Place } from "./references";

const DOCUMENT = /\.(ipynb|md|rst)$/;
/** A notebook has each line in a JSON string, and a doctest has a prompt. */
const IMPORT = /(?:^|"|\\n)[ \t]*(?:>>> )?(?:from +([\w.]+) +c?import +(\([^)]*\)|[\w, ]*)|c?import +([\w., ]+))/gm;

/** `check_examples("README.md")` in a test. */
export function linkDocument({ file, from, line }: Place, text: string): void {
  if (!DOCUMENT.test(text) || !isTestCode(file)) return;
  for (const path of filesNamed(file.project, text)) linkCode({ file, from, line }, path, new Set());
}

/** `from shop._speedups import total`, where that is `_speedups.pyx`. */
export function linkCompiled(place: Place, [module, names]: ImportUse): void {
  for (const path of compiledAmong(place.file, [module, ...names])) linkCode(place, path, new Set());
}

function compiledAmong({ project }: PythonFile, names: string[]): string[] {
  return filesEndingIn(project, ".pyx").filter((path) => names.some((name) => tailOf(name) === stemOf(path)));
}

function linkCode(place: Place, path: string, seen: Set<string>): void {
  const { file, from, line } = place;
  const { project, out } = file;
  seen.add(path);
  const names = importsIn(project, path);
  const modules = names
    .flatMap((name) => findModule(project, folderOf(path), name))
    .flatMap((module) => (module.kind === "module" && module.file) || []);
  const keys = unique(modules).flatMap((module) => [importKey(module), exportsKey(module)]);
  for (const key of keys.length > 0 ? [...keys, anyMemberKey(PYTHON)] : [])
    out.edge(from, key, "may use", line, { ...HEARSAY, timing: "escapes" });
  for (const other of compiledAmong(file, names)) if (!seen.has(other)) linkCode(place, other, seen);
}

/** The modules that a text imports. A name that is taken from a package may be one too. */
const importsIn = defineQuery("python imports in text", (project, path: string): string[] => {
  const firstWords = (list = ""): string[] => list.split(",").flatMap((item) => /[\w.]+/.exec(item)?.[0] ?? []);
  const found = [...(project.text(path) ?? "").matchAll(IMPORT)].flatMap(([, module, names, modules]) =>
    module === undefined
      ? firstWords(modules)
      : [module, ...firstWords(names).map((name) => `${module}${module.endsWith(".") ? "" : "."}${name}`)],
  );
  return unique(found);
});
