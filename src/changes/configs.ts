import type { Analysis } from "../analysis/analyse";
import { isFurniture } from "../base/furniture";
import { folderOf, isWithin, nameOf } from "../base/paths";
import { decodeText } from "../base/text";
import { readConfig } from "../config/load";
import type { Snapshot } from "../git/snapshot";
import type { Suite } from "../graph/plugins";
import { runnerNamed } from "../graph/suites";

/** The suites whose root holds a file; all of them, if none does. */
export function suitesAround(suites: Suite[], path: string): Suite[] {
  const around = suites.filter((suite) => isWithin(path, suite.root));
  return around.length > 0 ? around : suites;
}

/** What can break any suite can break those that drive the repository's apps from outside. */
export function withEndToEnd({ project, suites }: Analysis, found: Suite[]): Suite[] {
  return suites.filter((suite) => found.includes(suite) || runnerNamed(project, suite.runner).endToEnd);
}

/** The suites that have a file among their configs or their inputs, or that had it there until it was deleted. */
export function suitesListing(
  { suites, oldSuites, before, after }: Analysis,
  list: "configs" | "inputs",
  path: string,
): Suite[] {
  const lists = (suite: Suite): boolean => suite[list]?.includes(path) ?? false;
  const isDeleted = before.entry(path) !== undefined && after.entry(path) === undefined;
  const former = isDeleted ? oldSuites().filter(lists) : [];
  const succeeds = ({ runner, root }: Suite, old: Suite): boolean =>
    old.runner === runner && (isWithin(old.root, root) || isWithin(root, old.root));
  return suites.filter((suite) => lists(suite) || former.some((old) => succeeds(suite, old)));
}

/** The suites for which a file is a manifest or lock file: those of its ecosystem above or below it, else all of those. */
export function suitesInstalledBy(analysis: Analysis, path: string): Suite[] {
  const { project, suites } = analysis;
  const served = suites.filter(
    (suite) => runnerNamed(project, suite.runner).isManifest?.(path) && !isIdleFurniture(analysis, suite, path),
  );
  const near = served.filter((suite) => isWithin(path, suite.root) || isWithin(suite.root, folderOf(path)));
  return served.length === 0 ? [] : withEndToEnd(analysis, near.length > 0 ? near : served);
}

/** A linter's settings are a manifest where the project's code runs the linter. Elsewhere they have no essence. */
function isIdleFurniture({ project, before, after }: Analysis, suite: Suite, path: string): boolean {
  const { essence } = runnerNamed(project, suite.runner);
  if (!essence || !isFurniture(nameOf(path))) return false;
  return [before, after].every((side) => essence(path, textIn(side, path) ?? "", project, suite) === "");
}

/** Whether the part of a config or manifest that can affect a suite's tests differs. */
export function essenceDiffers({ project, suites, before, after }: Analysis, asked: Suite, path: string): boolean {
  // An end-to-end suite leaves the manifests of other ecosystems to a runner that knows them.
  const suite = [asked, ...suites].find((each) => runnerNamed(project, each.runner).isManifest?.(path)) ?? asked;
  const { essence } = runnerNamed(project, suite.runner);
  const [old, current] = [textIn(before, path), textIn(after, path)];
  if (old === undefined || current === undefined) return true;
  try {
    return essence ? essence(path, old, project, suite) !== essence(path, current, project, suite) : old !== current;
  } catch {
    return true;
  }
}

/** Whether our own settings for the suites differ: a new command or environment can break any test. */
export function suiteSettingsDiffer({ before, after }: Analysis, path: string): boolean {
  const suitesIn = (snapshot: Snapshot): string =>
    JSON.stringify(readConfig((file) => (file === path ? textIn(snapshot, file) : undefined)).config.suites);
  try {
    return suitesIn(before) !== suitesIn(after);
  } catch {
    return true;
  }
}

function textIn(snapshot: Snapshot, path: string): string | undefined {
  const bytes = snapshot.read(path);
  return bytes && decodeText(bytes);
}
