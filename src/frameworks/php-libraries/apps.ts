/** An application whose framework is not followed, such as Symfony, may use any class and any of its usual data. */
import { unique } from "../../base/collections";
import { folderOf, joinPath, relativeTo } from "../../base/paths";
import { fileKey, loadKey } from "../../graph/keys";
import { type Fragment, HEARSAY } from "../../graph/model";
import { defineQuery, type Project } from "../../graph/project";
import { descendsFrom } from "../../languages/php/classes";
import { declarationsOf, findClass } from "../../languages/php/declared";
import { guess, isTestCode, type PhpClass, type PhpFile, siteOf } from "../../languages/php/file";
import { ANY_ANNOTATION, builtKey, classKey, EVERY_CLASS } from "../../languages/php/keys";
import { isPhp } from "../../languages/php/sources";
import { allMembersKey, classValueKey } from "../../linking/members";
import { MAPPING } from "./mappers";

export const UNFOLLOWED_APP = "php unfollowed app";
/** What templates name. */
export const TWIG = "php twig";

/** Base classes that start no application, or one whose conventions another framework links. */
const UNDERSTOOD_BASE =
  /^(PHPUnit|Pest|Mockery|Prophecy|Illuminate|Laravel|Orchestra|Yoast|Spatie\\Snapshots|phpmock)[\\_]/;
export const KERNEL = /^(Symfony\\Component\\HttpKernel\\Kernel|Nyholm\\BundleTest\\\w*Kernel)$/;
/** Below the folder of a `composer.json`. Bundles and the sample applications of tests have such folders too. */
const APP_DATA =
  /(^|\/)(config|templates|translations|Resources\/views)\/|\.(twig|xli?f+)$|^(fixtures\/|importmap\.php$)/;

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
  out.edge(UNFOLLOWED_APP, MAPPING, "may use", 1, HEARSAY);
  for (const root of project.named("composer.json").map(folderOf)) {
    const data = project.under(root).filter((path) => APP_DATA.test(relativeTo(root, path)));
    const named = data.filter((path) => /\.(ya?ml|xml)$/.test(path)).flatMap((path) => pathsSetIn(project, path));
    for (const path of [...data, ...named.flatMap((each) => project.under(joinPath(root, each)))])
      out.edge(UNFOLLOWED_APP, isPhp(path) ? loadKey(path) : fileKey(path), "may read", 1, HEARSAY);
    for (const path of data.filter((each) => each.endsWith(".twig")))
      for (const ref of classesInTemplate(project, path).flatMap((name) => declarationsOf(project, "class", name)))
        for (const to of [classValueKey(classKey(ref)), allMembersKey(classKey(ref))])
          out.edge(TWIG, to, "may use", 1, HEARSAY);
  }
}

/** `%kernel.project_dir%/data` */
const pathsSetIn = defineQuery("symfony paths", (project, path: string): string[] =>
  Array.from((project.text(path) ?? "").matchAll(/%kernel\.project_dir%\/(?!src\b)([\w./-]+)/g), ([, each]) => each!),
);

/** `{{ constant('App\\Plan::FREE') }}` */
const classesInTemplate = defineQuery("twig classes", (project, path: string): string[] =>
  unique((project.text(path) ?? "").match(/\b[A-Z]\w*(\\+[A-Z]\w*)+/g) ?? []).map((name) => name.replace(/\\+/g, "\\")),
);
