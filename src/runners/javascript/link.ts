import { folderOf, joinPath, nameOf } from "../../base/paths";
import { languageOf } from "../../graph/facts";
import { exportsKey, fileKey, loadKey, runKey, suiteKey, testsKey } from "../../graph/keys";
import { CONVENTION, type Fragment, HEARSAY } from "../../graph/model";
import type { Suite } from "../../graph/plugins";
import type { Project } from "../../graph/project";
import { NATIVE_MODULES, topGroupKey } from "../../languages/javascript/link/keys";
import { hasSourceExtension } from "../../languages/javascript/sources";
import { declareForSuite } from "../refusals";
import { isInGroup } from "./groups";
import { commandsOfStep } from "./modules";
import { type JavaScriptSettings, stepsOf } from "./settings";
import { linkSurroundings } from "./surroundings";

/** Every test reaches the setup files of its own project, and the tests of the projects that run before it. */
export function linkSuite(project: Project, suite: Suite<JavaScriptSettings>, out: Fragment): void {
  const { groups, hooks = [] } = suite.settings;
  if (suite.runner !== "vitest") out.edge(suiteKey(suite.id), NATIVE_MODULES, "is loaded by", 1, CONVENTION);
  linkSteps(project, suite, out);
  linkSurroundings(project, suite, out);
  // A hook comes or goes with an import in any spec, while its module stays as it is.
  for (const file of hooks) declareForSuite(out, suite.id, `hooks of ${file}`, { file, about: "root hooks" });
  const filesOf = (place: number): string[] =>
    project.under("").filter((path) => isInGroup(project, groups[place]!, path));
  for (const [place, { setup, needs = [] }] of groups.entries()) {
    const isForAll = (path: string): boolean => groups.every((group) => group.setup.includes(path));
    const hub = `${suiteKey(suite.id)} project ${place}`;
    for (const path of setup) linkSetup(project, out, isForAll(path) ? suiteKey(suite.id) : hub, path);
    for (const path of needs.flatMap(filesOf)) out.edge(hub, testsKey(path), "runs after", 1, CONVENTION);
    if (needs.length === 0 && setup.every(isForAll)) continue;
    for (const path of filesOf(place)) out.edge(loadKey(path), hub, "runs in", 1, { timing: "escapes" });
  }
}

/** What a step makes is not known, so its scripts count for every test. A build's output is traced to its source instead. */
function linkSteps(project: Project, { id, settings }: Suite<JavaScriptSettings>, out: Fragment): void {
  for (const step of stepsOf(settings)) {
    if (step.builds && !/generate|codegen/.test(step.script ?? "")) continue;
    const paths = commandsOfStep(project, step).flatMap((each) =>
      each.words.filter(hasSourceExtension).map((word) => joinPath(each.folder, word)),
    );
    for (const path of paths) out.edge(suiteKey(id), runKey(path), "is prepared by", 1, HEARSAY);
  }
}

function linkSetup(project: Project, out: Fragment, from: string, path: string): void {
  // Under Mocha it may be a spec with a root hook.
  const keys = languageOf(project, path) ? [runKey(path), exportsKey(path), topGroupKey(path)] : [fileKey(path)];
  for (const key of keys) out.edge(from, key, "is set up by", 1, CONVENTION);
}

/**
 * The test files that a stored snapshot may belong to.
 *
 *     __snapshots__/cart.test.ts.snap    cart.test.ts.snapshot    cart.spec.ts-snapshots/empty-linux.png
 */
export function snapshotCandidates(path: string): string[] {
  const inFolder = /^(.*)-snapshots\//.exec(path)?.[1];
  if (inFolder !== undefined) return [inFolder];
  const screenshot = /^(.*?)__screenshots__\/([^/]+)\//.exec(path);
  if (screenshot) return [screenshot[1]! + screenshot[2]!];
  const name = /^(.*)\.snap(shot)?$/.exec(nameOf(path))?.[1];
  return name === undefined ? [] : [joinPath(folderOf(path).replace(/(^|\/)__snapshots__$/, ""), name)];
}
