/** Pest's architecture tests read source files as text: https://pestphp.com/docs/arch-testing */

import { folderOf, foldersAbove, foldersFrom, isWithin, nameOf } from "../../base/paths";
import { fileKey, HOLE, pathKey, ROOT } from "../../graph/keys";
import { CONVENTION, HEARSAY } from "../../graph/model";
import { lineageOf } from "../../languages/php/classes";
import { type Code, findAll } from "../../languages/php/code";
import { classesMatching } from "../../languages/php/declared";
import { link, type Site } from "../../languages/php/file";
import type { ClassRef } from "../../languages/php/keys";
import { stringsOf } from "../../languages/php/values";

const EXPECTATION =
  /^(to(Only)?(Use|BeUsed|Extend|Implement)\w*|toBe(Final|Abstract|Readonly|Invokable|Class|Enum|Interface|Trait|\w+BackedEnum)(e?s)?|toHave(Prefix|Suffix|Constructor|Destructor|Attribute|\w*Method\w*|\w+Documented|LineCountLessThan|FileSystemPermissions|SuspiciousCharacters)|preset)$/;
/** These look at who uses the target, which may be any file. */
const LOOKS_AROUND = /BeUsed|^preset$/;

export function linkArchitecture(site: Site, test: Code): void {
  const expectations = findAll(test, ({ kind, name }) => kind === "method" && EXPECTATION.test(name ?? ""));
  if (expectations.length === 0) return;
  const targets = findAll(test, ({ kind, name }) => (kind === "call" || kind === "method") && name === "expect");
  const names = targets.flatMap(({ parts }) => stringsOf(parts![0], site.scope));
  const isWide = names.length === 0 || expectations.some(({ name }) => LOOKS_AROUND.test(name!));
  // A pattern this loose selects the test without accounting for a file that nothing else loads.
  for (const folder of isWide ? [""] : names.map((name) => folderNameOf(site, name))) {
    link(site, pathKey(`${ROOT}/${folder === "" ? "" : HOLE + folder}${HOLE}.php`), "inspects", CONVENTION);
  }
  // What a class inherits may lie anywhere.
  for (const ref of isWide ? [] : names.flatMap((name) => classesIn(site, name))) {
    for (const { path } of lineageOf(site.file.project, ref).ancestors)
      if (path !== undefined) link(site, fileKey(path), "inspects", HEARSAY);
  }
  // The namespaces that it lists are read, and not run.
  const lists = findAll(test, ({ kind, name }) => kind === "method" && name === "ignoring");
  for (const { parts } of [...expectations, ...targets, ...lists]) {
    for (const code of parts!.flatMap((part) => part.parts?.map(({ on }) => on) ?? part)) {
      if (code?.kind === "string") site.file.muted.add(code);
    }
  }
}

/** A rule in a helper or a custom expectation may be applied to any namespace. */
export function linkSharedRule({ kind, name = "" }: Code, site: Site): void {
  if (kind === "method" && site.symbol.kind !== "test" && EXPECTATION.test(name))
    link(site, pathKey(`${ROOT}/${HOLE}.php`), "inspects", CONVENTION);
}

function classesIn({ file }: Site, name: string): ClassRef[] {
  return classesMatching(file.project, name.replace(/^\\/, "").replaceAll("*", HOLE) + HOLE);
}

/** The name of the folder that holds every class of a namespace. */
function folderNameOf(site: Site, name: string): string {
  const paths = classesIn(site, name).map(({ path }) => path);
  if (paths.length === 0) return "";
  const common = foldersAbove(paths[0]!).find((folder) => paths.every((path) => isWithin(path, folder)))!;
  // A new class may come beside the folder that happens to hold all of today's.
  const wanted = name.split("\\").at(-1)!.toLowerCase();
  return nameOf(foldersFrom(common).find((folder) => nameOf(folder).toLowerCase() === wanted) ?? folderOf(common));
}
