/** An application whose framework is not followed, such as Symfony, may use any class and any of its usual data. */
import { folderOf, joinPath } from "../../base/paths";
import { fileKey, loadKey } from "../../graph/keys";
import { type Fragment, HEARSAY } from "../../graph/model";
import type { Project } from "../../graph/project";
import { descendsFrom } from "../../languages/php/classes";
import { findClass } from "../../languages/php/declared";
import { guess, isTestCode, type PhpClass, type PhpFile, siteOf } from "../../languages/php/file";
import { ANY_ANNOTATION, builtKey, classKey, EVERY_CLASS } from "../../languages/php/keys";
import { isPhp } from "../../languages/php/sources";
import { allMembersKey, classValueKey } from "../../linking/members";

export const UNFOLLOWED_APP = "php unfollowed app";

/** Base classes that start no application, or one whose conventions another framework links. */
const UNDERSTOOD_BASE =
  /^(PHPUnit|Pest|Mockery|Prophecy|Illuminate|Laravel|Orchestra|Yoast|Spatie\\Snapshots|phpmock)[\\_]/;
const KERNEL = /^Symfony\\Component\\HttpKernel\\Kernel$/;
const DATA_FOLDERS = ["config", "templates", "translations"];

/** A base class for tests, such as Symfony's `WebTestCase`. */
export function isUnknownBase({ project, path }: PhpFile, name: string | undefined): boolean {
  return name !== undefined && /Test/.test(name) && !UNDERSTOOD_BASE.test(name) && !findClass(project, path, name);
}

export function linkAsApp(file: PhpFile, { facts, lineage }: PhpClass, kind: string): void {
  const key = `${classKey(lineage)}#base`;
  const symbol = file.add({ key, id: lineage.name, kind: "variable", line: facts.line, pieces: [] });
  file.edge(builtKey(lineage), key, "runs in", facts.line);
  guess(siteOf(file, symbol), UNFOLLOWED_APP, kind);
}

/** A kernel starts the application. Its settings for tests may name a fake, or an entity of a sample application. */
export function linkAppParts(file: PhpFile, each: PhpClass): void {
  const { facts, lineage } = each;
  if (descendsFrom(lineage, KERNEL)) linkAsApp(file, each, "unfollowed_app");
  if (!isTestCode(file.path) || lineage.kind === "trait" || descendsFrom(lineage, /Test(Case)?$/)) return;
  for (const to of [classValueKey(classKey(lineage)), allMembersKey(classKey(lineage))])
    file.edge(UNFOLLOWED_APP, to, "may use", facts.line, HEARSAY);
}

export function linkUnfollowedApp(project: Project, out: Fragment): void {
  out.edge(UNFOLLOWED_APP, EVERY_CLASS, "may use", 1);
  out.edge(UNFOLLOWED_APP, ANY_ANNOTATION, "may read", 1, HEARSAY);
  const folders = project
    .named("composer.json")
    .flatMap((path) => DATA_FOLDERS.map((name) => joinPath(folderOf(path), name)));
  for (const path of folders.flatMap((folder) => project.under(folder)))
    out.edge(UNFOLLOWED_APP, isPhp(path) ? loadKey(path) : fileKey(path), "may read", 1, HEARSAY);
}
