import type { Analysis } from "../analysis/analyse";
import { isFurniture, isSample } from "../base/furniture";
import { matchesAny } from "../base/globs";
import { folderOf, isWithin, nameOf, relativeTo } from "../base/paths";
import { idOf, MODES, modeOf } from "../git/listing";
import { traitsOf } from "../graph/facts";
import { testsKey } from "../graph/keys";
import type { Suite } from "../graph/plugins";
import { runnerNamed } from "../graph/suites";
import { claimOn } from "./claims";
import { companionsOf } from "./companions";
import {
  essenceDiffers,
  suiteSettingsDiffer,
  suitesAround,
  suitesInstalledBy,
  suitesListing,
  withEndToEnd,
} from "./configs";
import type { Mentions } from "./mentions";
import type { Names } from "./names";
import type { Reason } from "./reason";
import type { ChangeKind } from "./symbols";
import { Usage } from "./usage";

/** The row of the table that a changed file takes. */
type Effect = "ignored" | "rule" | "config" | "source" | "unparsable" | "snapshot" | "claimed" | "named" | "unmapped";

export interface FileChange {
  path: string;
  change: ChangeKind;
  effect: Effect;
  /** The nodes that stand for the file itself, such as the strings that name it. Its symbols are listed apart. */
  nodes: number[];
  /** The test files that own it, if it is a stored snapshot. */
  owners: string[];
  reasons: Reason[];
}

export interface FileInput {
  analysis: Analysis;
  names: Names;
  path: string;
  /** Whether to take the file as wholly changed, whatever the diff says. */
  whole: boolean;
  /** Whether it was given by name and is on neither side: deleted in an earlier commit, or misspelt. */
  isMissing?: boolean;
  /** Whether any of its symbols changed. */
  hasSymbolChanges: boolean;
  mentions?: Mentions;
}

/** Runners, compilers and libraries load these without being told to, so a test that names one is not its only reader. */
const AMBIENT = /^\.(?!.*\.(example|sample|template|dist)$)/;
/** A build may put these into an extension or a program that any test uses. */
const COMPILED = /\.(c|cc|cpp|cxx|cu|h|hh|hpp|mm|rs|go|zig|swift|f|f90|java|kt)$/;

type Row = Pick<FileChange, "effect"> & Partial<Pick<FileChange, "nodes" | "owners" | "reasons">>;

/** Decides what a changed file means. Whatever row it takes, real edges to it count as well. */
export function classifyFile(input: FileInput): FileChange {
  const { analysis, names, mentions, path, whole } = input;
  const [old, current] = [analysis.before.entry(path), analysis.after.entry(path)];
  const change = !current ? "deleted" : old ? "modified" : "added";
  const modeOnly = !whole && old !== undefined && current !== undefined && idOf(old) === idOf(current);
  const isIgnored = matchesAny(path, analysis.config.ignore);
  const usage = new Usage(analysis, path);
  const namings = modeOnly ? [] : usage.namings(names, mentions?.holders ?? [], isIgnored);
  const nodes = namings.map((naming) => naming.node);
  if (!modeOnly && !isIgnored && !isFurniture(path) && (!usage.isSource || isSample(path))) {
    const isSpelt = namings.some(({ fit }) => fit === "exact");
    nodes.push(...companionsOf(analysis, names, path, isSpelt));
    for (const includer of mentions?.includers ?? []) nodes.push(...names.firmlyOf(includer));
  }
  if (old && current && modeOf(old) !== modeOf(current)) nodes.push(...usage.executors());
  else if (!usage.isSource && !isIgnored && analysis.project.isExecutable(path)) nodes.push(...usage.executors());
  const isClaimed = usage.isReachedByTest(namings.filter(({ fit }) => fit !== "loose").map(({ node }) => node));

  const claim = modeOnly || isIgnored ? undefined : claimOn(analysis.graph, path);
  if (claim !== undefined) nodes.push(...[analysis.graph.find(testsKey(path)), claim].filter((node) => node >= 0));

  const isUsed = isClaimed || (input.hasSymbolChanges && usage.isReachedByTest(usage.loadNodes()));
  const row: Row =
    (isIgnored && !isUsed && { effect: "ignored" }) ||
    (modeOnly && modeOf(current) !== MODES.submodule && { effect: usage.isSource ? "source" : "named" }) ||
    withReaders(input, usage, chooseRow(input, usage, isClaimed, isIgnored), isIgnored);
  const isFound = row.effect === "ignored" && !isIgnored && !usage.isSource && usage.isReachedByTest(nodes);
  const found = { ...row, nodes: nodes.concat(row.nodes ?? []), ...(isFound && { effect: "named" as const }) };
  return { path, change, owners: [], reasons: [], ...found };
}

function chooseRow(input: FileInput, usage: Usage, isClaimed: boolean, isIgnored: boolean): Row {
  const { analysis, path } = input;
  const { config, project, suites, before, after } = analysis;
  // A rule names tests, and says nothing of journeys.
  const isRuled = !analysis.users && config.rules.some((rule) => matchesAny(path, rule.changed));
  const problem = usage.isSource && after.entry(path) ? traitsOf(project, path)?.problem : undefined;
  const loaders = problem ? usage.suitesThatLoad() : [];
  const unparsable = (affected: Suite[]): Row => ({
    effect: "unparsable",
    reasons: reasonsFor(
      affected,
      path,
      "parse_error",
      `${path}:${problem!.line} does not parse: ${problem!.message}`,
      problem!.line,
    ),
  });
  if (loaders.length > 0) return unparsable(loaders);
  if (isIgnored) return { effect: usage.isSource ? "source" : "named" };
  if (isRuled) return { effect: "rule" };

  const configuration = configRow(input, isClaimed);
  if (configuration) return configuration;
  if (problem && !isClaimed && !isFurniture(path))
    return unparsable(withEndToEnd(analysis, suitesAround(suites, path)));
  if (usage.isSource && input.isMissing && !isFurniture(path)) {
    const message = `there is no ${path}, so its users are unknown; correct the path, or compare with a base that has it`;
    return { effect: "unmapped", reasons: reasonsFor(suites, path, "unmapped_file", message) };
  }
  if (usage.isSource && (usage.isDiscovered() || isMoved(analysis, path))) return { effect: "source" };

  const owners = suites.flatMap(
    (suite) => runnerNamed(project, suite.runner).snapshotOwners?.(project, suite, path) ?? [],
  );
  if (owners.length > 0) return { effect: "snapshot", owners };
  const isSubmodule = [before, after].some((side) => side.entry(path)?.startsWith(MODES.submodule));
  if (claimOn(analysis.graph, path) !== undefined && !isSubmodule) return { effect: "claimed" };
  const isEnvironment =
    AMBIENT.test(nameOf(path)) && !isFurniture(path) && suites.some(({ root }) => isWithin(root, folderOf(path)));
  if (takesFolderAlong(analysis, path)) {
    const message = `the folder ${folderOf(path)} goes with ${path}, and code may write there`;
    const affected = suitesAround(suites, path).filter((suite) => !ignores(suite, path));
    if (affected.length > 0)
      return { effect: "unmapped", reasons: reasonsFor(affected, path, "unmapped_file", message) };
  }
  const isCompiled = isClaimed && COMPILED.test(path) && !isSample(path) && !isFurniture(path);
  if (isClaimed && !isSubmodule && !isEnvironment && !isCompiled) {
    const readers = suitesAround(suites, path).filter(
      (suite) => runnerNamed(project, suite.runner).readsUnnamed?.(path) && !ignores(suite, path),
    );
    if (readers.length === 0) return { effect: "named", nodes: isIdleEdit(input) ? [] : usage.governed() };
    return { effect: "unmapped", reasons: reasonsFor(readers, path, "unmapped_file", `any test may read ${path}`) };
  }
  if (isFurniture(path) && !isSubmodule) return { effect: "ignored" };
  if (usage.isSource && !input.hasSymbolChanges) return { effect: "source" };

  const [user, remedy] = analysis.users
    ? ["journey", "if the app does not use it, list it in the config's `ignore`"]
    : ["test", "a rule or `ignore` in the config would settle it"];
  const finding =
    (isEnvironment && `any ${user} may be given`) ||
    (isCompiled && `any ${user} may use what is built from`) ||
    `nothing that a ${user} reaches imports or names`;
  const message = isSubmodule ? `the submodule ${path} changed` : `${finding} ${path}; ${remedy}`;
  const affected = withEndToEnd(analysis, suitesAround(suites, path)).filter(
    (suite) => !ignores(suite, path) && !runnerNamed(project, suite.runner).leavesAlone?.(project, suite, path),
  );
  return affected.length > 0 || suites.length === 0
    ? { effect: "unmapped", reasons: reasonsFor(affected, path, "unmapped_file", message) }
    : { effect: "ignored" };
}

/** Whether a placeholder is gone that was all that its folder had. */
function takesFolderAlong({ before, project }: Analysis, path: string): boolean {
  const folder = folderOf(path);
  if (!/^\.git(keep|ignore)$/.test(nameOf(path)) || isFurniture(`${folder}/_`) || project.under(folder).length > 0)
    return false;
  return before.paths().every((other) => other === path || !isWithin(other, folder));
}

/** Whether a manifest has changed only in parts that no suite minds, such as its version. */
function isIdleEdit({ analysis, path, whole }: FileInput): boolean {
  const served = suitesInstalledBy(analysis, path);
  return !whole && served.length > 0 && !served.some((suite) => essenceDiffers(analysis, suite, path));
}

/** A suite's input runs that suite whole, on top of whatever else the file means. */
function withReaders(
  { analysis, path, whole, hasSymbolChanges }: FileInput,
  usage: Usage,
  row: Row,
  isIgnored: boolean,
): Row {
  if (isIgnored || row.effect === "rule" || (usage.isSource && !hasSymbolChanges && !whole)) return row;
  const { reasons = [] } = row;
  const readers = suitesListing(analysis, "inputs", path).filter(
    (suite) => !ignores(suite, path) && !reasons.some((reason) => reason.suite === suite.id),
  );
  if (readers.length === 0) return row;
  return {
    ...row,
    effect: reasons.length > 0 ? row.effect : "config",
    reasons: [...reasons, ...configReasons(readers, path)],
  };
}

function configReasons(suites: Suite[], path: string): Reason[] {
  return reasonsFor(suites, path, "config_changed", `${path} changed, which can affect any test`);
}

function configRow({ analysis, path, whole }: FileInput, isClaimed: boolean): Row | undefined {
  const { suites } = analysis;
  const row = (affected: Suite[]): Row => ({ effect: "config", reasons: configReasons(affected, path) });
  if (!path.includes("/") && suiteSettingsDiffer(analysis, path)) return row(suites);
  const configured = suitesListing(analysis, "configs", path);
  // A manifest that tests name as input, away from any suite's root, is a fixture.
  const isFixture =
    isClaimed && configured.length === 0 && !suites.some((suite) => isWithin(suite.root, folderOf(path)));
  const served = new Set([...configured, ...(isFixture ? [] : suitesInstalledBy(analysis, path))]);
  if (served.size === 0) return undefined;
  const affected = [...served].filter(
    (suite) => !ignores(suite, path) && (whole || essenceDiffers(analysis, suite, path)),
  );
  return affected.length > 0 ? row(affected) : { effect: isClaimed ? "named" : "ignored" };
}

/** A new file that is a deleted one under another path is no stranger: whatever loaded it has changed too. */
function isMoved(analysis: Analysis, path: string): boolean {
  const { before, after } = analysis;
  if (before.entry(path)) return false;
  const isSame = (old: string): boolean =>
    before.entry(old) === after.entry(path) || (nameOf(old) === nameOf(path) && !nameOf(path).startsWith("_"));
  return after
    .differences(before)
    .some((old) => !after.entry(old) && isSame(old) && new Usage(analysis, old).isDiscovered());
}

function ignores(suite: Suite, path: string): boolean {
  return matchesAny(relativeTo(suite.root, path), suite.ignore);
}

function reasonsFor(suites: Suite[], file: string, code: Reason["code"], message: string, line?: number): Reason[] {
  const place = { file, ...(line !== undefined && { line }) };
  // In a repository without suites, journeys still need to know.
  if (suites.length === 0) return [{ code, message, ...place }];
  return suites.map((suite) => ({ code, message, suite: suite.id, ...place }));
}
