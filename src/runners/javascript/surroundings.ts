/** What can break the tests of a suite although they import none of it. */
import { unique } from "../../base/collections";
import { foldersFrom, joinPath } from "../../base/paths";
import { factsOf } from "../../graph/facts";
import { exportsKey, runKey, suiteKey } from "../../graph/keys";
import { type Fragment, HEARSAY } from "../../graph/model";
import type { Suite } from "../../graph/plugins";
import { defineQuery, type Project } from "../../graph/project";
import type { Facts } from "../../languages/javascript/facts";
import { mockedPackageOf, packageMockKey } from "../../languages/javascript/link/keys";
import { pathIn } from "../../languages/javascript/resolve/config-values";
import { moduleFiles } from "../../languages/javascript/resolve/files";
import { LOCK_NAMES, localPackages } from "../../languages/javascript/resolve/packages";
import { JAVASCRIPT } from "../../languages/javascript/sources";
import { declareForSuite, linkRefusals } from "../refusals";
import { isInGroup } from "./groups";
import { dependentsIn } from "./locks";
import type { JavaScriptSettings } from "./settings";

type OwnSuite = Suite<JavaScriptSettings>;

/** Calls into these change nothing that specs share. Any other package may. */
const KEEPS_TO_ITSELF = /^(\.|(mocha|bun:test|(node:)?assert)($|\/))/;

export function linkSurroundings(project: Project, suite: OwnSuite, out: Fragment): void {
  if (suite.runner === "jest") linkMocksOfDependencies(project, suite, out);
  linkAliasesOfDependencies(project, suite, out);
  linkRefusals(out, suite, suite.settings.refusals ?? []);
  if (suite.runner !== "mocha" && suite.runner !== "bun") return;
  const specs = project
    .under(suite.root)
    .filter((path) => suite.settings.groups.some((group) => isInGroup(project, group, path)));
  const effects = new Map(
    specs.flatMap((file) => effectsOf(project, file).map(([subject, about]) => [subject, { file, about }] as const)),
  );
  for (const [subject, place] of effects) declareForSuite(out, suite.id, subject, place);
}

/** What a spec's top level does to a process that it shares with the others: `chai.should()`, `process.env.TZ = "UTC"`. */
const effectsOf = defineQuery("spec effects", (project, path: string): [subject: string, about: string][] => {
  const units = factsOf<Facts>(project, JAVASCRIPT, path)?.units ?? [];
  return units.flatMap(({ kind, parent, name, print, into, references = [] }, index): [string, string][] => {
    if (kind !== "statement" || parent !== 0) return [];
    if (/^\.(process\.env|global(This)?)$/.test(into?.[0].join(".") ?? "")) return [[`${name} ${print}`, name]];
    const [, , called] =
      references.find(
        ([use, , [module]]) => (use === "called" || use === "run") && !KEEPS_TO_ITSELF.test(module ?? "."),
      ) ?? [];
    const callee = called?.join(".");
    if (callee === undefined) return [];
    // A plugin is the same under any local name, but each stub is another.
    const given = units.filter((each) => each.parent === index).flatMap((each) => each.references ?? []);
    const modules = given.map(([, , [module]]) => module);
    return [[`${callee} ${/stub|spy|mock|replace/i.test(callee) ? print : modules}`, callee]];
  });
});

/** The pattern of a Vite alias, or of a Jest mapping, for exactly one package's name. */
const FOR_PACKAGE = /^\^(?:\.\*\?\(\?:\^)?((?:@[\w-]+\/)?\w[\w-]*)(?:\(\?=\/\|\$\)|\$|\$\)\.\*\$)$/;

/** An alias that no source imports is there for installed packages, which any test may load. */
function linkAliasesOfDependencies(project: Project, { id, root, settings }: OwnSuite, out: Fragment): void {
  for (const { pattern, targets, folder } of settings.aliases.filter(({ isCompiled }) => !isCompiled)) {
    const name = FOR_PACKAGE.exec(pattern.replace(/\\(x2d|-|\/)/g, (_, sign) => (sign === "/" ? sign : "-")))?.[1];
    if (name === undefined || name.includes("-environment-") || localPackages(project, root, name).length > 0) continue;
    const paths = targets.map((target) => pathIn(folder, target)).filter((path) => project.under(path).length === 0);
    const hub = `${suiteKey(id)} alias ${name}`;
    for (const path of paths.flatMap((each) => moduleFiles(project, each))) {
      out.edge(suiteKey(id), hub, "may be given", 1, { unless: packageMockKey(name), confidence: 0.5 });
      for (const key of [runKey(path), exportsKey(path)]) out.edge(hub, key, "is", 1, HEARSAY);
    }
  }
}

/** Jest also gives the mock of a package to the installed packages that need it. The lock file says which do. */
function linkMocksOfDependencies(project: Project, { id, root }: OwnSuite, out: Fragment): void {
  const mocks = project.under(root).filter((path) => mockedPackageOf(path) !== undefined);
  const locks = foldersFrom(root).flatMap((folder) => LOCK_NAMES.map((name) => joinPath(folder, name)));
  const lock = mocks.length > 0 ? locks.find((path) => project.exists(path)) : undefined;
  if (lock === undefined) return;
  const users = new Map(usersOf(project, lock, unique(mocks.map((path) => mockedPackageOf(path)!)).join("\n")));
  for (const path of mocks) {
    const hub = `${path}#mock for packages`;
    out.edge(hub, runKey(path), "is", 1, HEARSAY);
    for (const name of users.get(mockedPackageOf(path)!)!)
      out.edge(packageMockKey(name), hub, "may be given", 1, { confidence: 0.5, gate: suiteKey(id) });
  }
}

const usersOf = defineQuery("locked users", (project, lock: string, names: string): [string, string[]][] => {
  const dependents = dependentsIn(lock, project.text(lock) ?? "");
  // Jest's own packages are loaded outside the tests' registry of modules.
  return names.split("\n").map((name) => [name, dependents(name).filter((each) => !/jest/.test(each))]);
});
