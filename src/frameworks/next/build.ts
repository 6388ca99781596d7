/**
 * `next build` compiles, checks and prerenders pages that no test visits. Where a suite's web server runs it, a fault
 * there stops the run before any test starts, so one test is enough to show it.
 */

import { unique } from "../../base/collections";
import { extensionOf } from "../../base/paths";
import { factsOf } from "../../graph/facts";
import { fileKey, testsKey } from "../../graph/keys";
import type { Fragment } from "../../graph/model";
import { defineQuery, type Project } from "../../graph/project";
import { suitesOf, suitesOwning } from "../../graph/suites";
import type { Facts } from "../../languages/javascript/facts";
import type { JavaScriptFile } from "../../languages/javascript/link/file";
import { resolveImport } from "../../languages/javascript/resolve/resolve";
import { hasSourceExtension, JAVASCRIPT } from "../../languages/javascript/sources";
import { specifiersOf } from "../../languages/javascript/specifiers";
import { commandsOfLine } from "../../runners/javascript/scripts";
import { isJavaScriptSuite } from "../../runners/javascript/settings";

const BUILD = "next build";

/** For each suite whose web server may build an app, the file with the test that stands for the build. */
const witnesses = defineQuery("next build witnesses", (project): string[] =>
  suitesOf(project)
    .filter(isJavaScriptSuite)
    .filter(({ settings }) =>
      settings.servers?.some(
        ({ folder, commands }) => commands.length === 0 || commands.some((line) => mayBuild(project, folder, line)),
      ),
    )
    .flatMap(({ id, root }) => {
      const own = project.under(root).filter((path) => suitesOwning(project, path).some((suite) => suite.id === id));
      // Other tests depend on a setup file, and would come with it.
      return own.find((path) => /\.(spec|test)\.\w+$/.test(path)) ?? own[0] ?? [];
    }),
);

function mayBuild(project: Project, folder: string, line: string): boolean {
  const commands = commandsOfLine(project, folder, line);
  return (
    commands.length === 0 ||
    /\bbuild\b/.test(line) ||
    commands.some(
      ({ steps, words }) =>
        steps.some(({ builds, innerBuilds }) => builds || innerBuilds?.length) || words.includes("build"),
    )
  );
}

export function linkWitness({ project, path, detached, out }: JavaScriptFile): void {
  if (suitesOwning(project, path).length === 0 || !witnesses(project).includes(path)) return;
  const test = [...detached.values()].find(({ kind }) => kind === "test");
  out.edge(test?.key ?? testsKey(path), BUILD, "waits for", 1, { confidence: 0.9 });
}

const sourcesImportedBy = defineQuery("js imported sources", (project, path: string): string[] => {
  const facts = factsOf<Facts>(project, JAVASCRIPT, path);
  const specifiers = facts ? unique(specifiersOf(facts)) : [];
  return specifiers.flatMap((specifier) => resolveImport(project, path, specifier)).filter(hasSourceExtension);
});

/**
 * Links the text of the files that Next.js starts from, and of all that they import. The build also checks the types of
 * tests and declarations. It leads to no symbol, so that a page which is only built still counts as untested.
 */
export function linkBuild(project: Project, out: Fragment, root: string, starts: string[]): void {
  if (witnesses(project).length === 0) return;
  const isChecked = (path: string): boolean =>
    path.endsWith(".d.ts") ||
    (/^\.tsx?$/.test(extensionOf(path)) && suitesOwning(project, path).some(({ runner }) => runner !== "playwright"));
  const files = new Set([...starts, ...project.under(root).filter(isChecked)]);
  for (const path of files) {
    out.edge(BUILD, fileKey(path), "builds", 1);
    if (hasSourceExtension(path)) for (const each of sourcesImportedBy(project, path)) files.add(each);
  }
}
