import { isFurniture } from "../base/furniture";
import { matchesAny } from "../base/globs";
import { isWithin, relativeTo } from "../base/paths";
import { compareText, nearest } from "../base/text";
import { UserError } from "../base/user-error";
import type { SuiteConfig } from "../config/schema";
import { languageOf, traitsOf } from "./facts";
import type { Plugins, Runner, Suite } from "./plugins";
import { defineQuery, type Project } from "./project";

const detected = defineQuery("detected suites", (project, id: string) => runnerNamed(project, id).detect(project));

/** Every suite, by id: the configured ones, and the detected ones that they do not replace. */
export const suitesOf = defineQuery("suites", (project): Suite[] => {
  const configured = project.settings.suites.map((given) => configuredSuite(project, given));
  const found = allRunners(project.plugins).flatMap(({ id: runner }) =>
    detected(project, runner)
      .filter(({ root }) => !configured.some((suite) => suite.runner === runner && suite.root === root))
      .map((suite): Suite => ({ id: defaultId(runner, suite.root), runner, ...suite })),
  );
  // A detected suite all of whose files a configured one has taken is the same suite under another name.
  const left = found.filter(
    (suite) =>
      configured.length === 0 ||
      project.under(suite.root).some((path) => owns(project, suite, path) && !isTaken(project, configured, path)),
  );
  const ids = new Set<string>();
  for (const suite of configured) {
    if (ids.has(suite.id)) throw new UserError(`two suites have the id "${suite.id}". Give each its own "id".`);
    ids.add(suite.id);
  }
  for (const suite of left) {
    const wanted = suite.id;
    for (let number = 2; ids.has(suite.id); number++) suite.id = `${wanted}:${number}`;
    ids.add(suite.id);
  }
  return [...configured, ...left].sort((one, other) => compareText(one.id, other.id));
});

/** The suites of which a file is a test file. A configured suite takes its files away from detected ones. */
export function suitesOwning(project: Project, path: string): Suite[] {
  const owners = suitesOf(project).filter((suite) => owns(project, suite, path));
  if (owners.length < 2) return owners;
  const configured = owners.filter((suite) =>
    project.settings.suites.some((given) => (given.id ?? defaultId(given.runner, given.root)) === suite.id),
  );
  return configured.length > 0 ? configured : owners;
}

const TEST_FILE =
  /(^|\/)(test_[^/]+\.(py|c|cc|cpp)|(^|\w*tests?\/(.+\/)?)(?!run_)[^/]+_tests\.py|[^/]+(\.tavern\.ya?ml|\.phpt|Ce[sp]t\.php)|[^/]+_(test|spec)\.(py|go|rb|exs|dart|cc|cpp)|[^/]+\.(test|spec|cy)\.[cm]?[jt]sx?|[^/]+Tests?\.(php|java|kt|cs|swift|scala)|[^/]+\.bats|FTEST_[^/]+\.umap|tests\/[^/]+\.rs)$/;
const TEST_PLACE = /^(.*?(?:^|\/)(?:tests?|__tests__|spec))(?:\/|\.\w+$)/;
/** Rules out most paths at a tenth of the cost. */
const TEST_WORD = /[tT]est|FTEST|spec|\.cy\.|\.bats|Ce[sp]t\.|\.phpt/;
const NOT_OURS = /(^|\/)_*(fixtures?|test_?data|examples?|templates?|vendor|third_party|node_modules)_*\//i;

/** Files that are named like tests but that no suite owns: those of another language, or of an unknown runner. */
export const unownedTestFiles = defineQuery("unowned tests", (project) => {
  const candidates = project.under("").filter((path) => TEST_WORD.test(path) && !NOT_OURS.test(path));
  const isOwned = (path: string): boolean => suitesOwning(project, path).length > 0;
  const served = new Map<string, boolean>();
  // In a folder that a suite runs, other files with tests are those that its own load.
  const isStray = (path: string): boolean => {
    const [, folder] = TEST_PLACE.exec(path) ?? [];
    const tag = folder === undefined || isFurniture(path) ? undefined : languageOf(project, path)?.testsTag;
    if (tag === undefined) return false;
    if (!served.has(folder!)) served.set(folder!, project.under(folder!).some(isOwned));
    return !served.get(folder!) && traitsOf(project, path)?.tags?.includes(tag) === true;
  };
  return candidates.filter((path) => (TEST_FILE.test(path) || isStray(path)) && !isOwned(path));
});

/** This loads every ecosystem. */
export function allRunners({ languages, runners }: Plugins): Runner[] {
  return [...languages.flatMap((language) => language.load().runners), ...runners];
}

/** Remembered, so that a later run loads no other ecosystem to find a runner. */
const homeOf = defineQuery("runner's language", ({ plugins }, id: string) =>
  plugins.languages.findIndex((language) => language.load().runners.some((runner) => runner.id === id)),
);

export function runnerNamed(project: Project, id: string): Runner {
  const { plugins } = project;
  const { runners } = plugins.languages[homeOf(project, id)]?.load() ?? plugins;
  const runner = runners.find((each) => each.id === id);
  if (runner) return runner;
  const ids = allRunners(plugins).map((each) => each.id);
  const meant = nearest(id, ids);
  const remedy = meant ? `Did you mean "${meant}"?` : `The runners are ${ids.join(", ")}.`;
  throw new UserError(`the config names an unknown runner, "${id}". ${remedy}`);
}

function isTaken(project: Project, configured: Suite[], path: string): boolean {
  return configured.some((suite) => owns(project, suite, path));
}

function owns(project: Project, suite: Suite, path: string): boolean {
  if (!suite.include && !suite.exclude) return runnerNamed(project, suite.runner).owns(project, suite, path);
  const relative = relativeTo(suite.root, path);
  if (matchesAny(relative, suite.exclude)) return false;
  if (suite.include) return isWithin(path, suite.root) && matchesAny(relative, suite.include);
  return runnerNamed(project, suite.runner).owns(project, suite, path);
}

function configuredSuite(project: Project, given: SuiteConfig): Suite {
  const { id, runner, root, "full-command": fullCommand, ...rest } = given;
  const found = runnerNamed(project, runner).configure(project, root);
  return { ...found, id: id ?? defaultId(runner, root), runner, root, fullCommand, ...rest };
}

function defaultId(runner: string, root: string): string {
  return root === "" ? runner : `${runner}:${root}`;
}
