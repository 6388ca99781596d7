/** What can break the tests of a suite although they import none of it. */
import { unique } from "../../base/collections";
import { foldersFrom, joinPath } from "../../base/paths";
import { runKey, suiteKey } from "../../graph/keys";
import { CONVENTION, type Fragment, HEARSAY } from "../../graph/model";
import type { Suite } from "../../graph/plugins";
import { defineQuery, type Project } from "../../graph/project";
import { mockedPackageOf, packageMockKey } from "../../languages/javascript/link/keys";
import { isInGroup } from "./groups";
import { dependentsIn, LOCK_NAMES } from "./locks";
import type { JavaScriptSettings } from "./settings";

type OwnSuite = Suite<JavaScriptSettings>;

export function linkSurroundings(project: Project, suite: OwnSuite, out: Fragment): void {
  const declare = (about: string, file: string, subject = about): void => {
    const key = `${suiteKey(suite.id)} is started with ${subject}`;
    out.declare(key, { kind: "variable", id: `${file}:(${about})`, file, line: 1, print: 0, minor: true });
    out.edge(suiteKey(suite.id), key, "is started with", 1, CONVENTION);
  };
  if (suite.runner === "jest") linkMocksOfDependencies(project, suite, out);
  for (const path of suite.settings.refusals ?? []) declare(`refused by ${suite.runner}`, path, path);
  if (suite.runner !== "mocha" && suite.runner !== "bun") return;
  const specs = project
    .under(suite.root)
    .filter((path) => suite.settings.groups.some((group) => isInGroup(project, group, path)));
  const effects = new Map(specs.flatMap((path) => effectsOf(project, path).map((effect) => [effect, path] as const)));
  for (const [effect, path] of effects) declare(effect, path);
}

/** At the start of a line, and so outside any test or hook. */
const EFFECT =
  /^((chai|require\(.chai.\))\.(should\(|use\([^\n;]*)|(process\.env|global(This)?)\.\w+ ?=[^\n;]*|sinon\.(stub|useFakeTimers)\([^\n;]*)/gm;

/** What a spec does to a process that it shares with the others: `chai.should()`, `process.env.TZ = "UTC"`. */
const effectsOf = defineQuery("spec effects", (project, path: string): string[] =>
  unique(
    (project.text(path)?.match(EFFECT) ?? []).map((code) =>
      code
        .replace(/\s(\/\/|\/\*).*/, "")
        .replace(/^require\(.chai.\)/, "chai")
        .replace(/[^\w.]+/g, " ")
        .trim(),
    ),
  ),
);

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
