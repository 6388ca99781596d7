import { unique, uniqueBy } from "../../base/collections";
import { isWithin, relativeTo } from "../../base/paths";
import { compareText } from "../../base/text";
import { EVERY_JOB, UNFOLLOWABLE_DISPATCH } from "../../frameworks/laravel/jobs/dispatch";
import type { Graph } from "../../graph/graph";
import { reach } from "../../graph/reach/reach";
import { unownedTestFiles } from "../../graph/suites";
import { isTestCode } from "../../languages/php/file";
import type { Selection, SuiteSelection } from "../../selection/model";

interface DispatchSite {
  file: string;
  line: number;
  dispatcher: string;
}

/** Paths are relative to the application's folder, where its test runner starts. */
export interface AffectedTests {
  base: string | null;
  determinable: boolean;
  reasons: string[];
  /** Only a floor unless `determinable`. */
  tests: string[];
  frontendTests: string[];
  unreferencedEntryPoints: number;
  unresolvedDispatchSites: DispatchSite[];
}

const SITES_IN_REASON = 15;
const FRONTEND = /\.([cm]?[jt]sx?|vue|svelte)$/;

export function toAffectedTests(selection: Selection): AffectedTests {
  const { graph, repository, comparison } = selection.analysis;
  const php = selection.suites.filter((suite) => runsPhp(graph, suite));
  const roots = php.map(({ suite }) => suite.root).filter((root) => isWithin(repository.prefix, root));
  const app = roots.sort().at(-1);
  const suites = php.filter(({ suite }) => app === undefined || suite.root === app);
  const shown = (path: string): string => relativeTo(app ?? repository.prefix, path);

  const sites = blockingSites(selection).map((site) => ({ ...site, file: shown(site.file) }));
  const reasons = selection.reasons
    .filter(({ suite }) => suite === undefined || suites.some((each) => each.suite.id === suite))
    .map(({ message }) => message);
  if (suites.length === 0) reasons.push("found no PHP test suite. Describe yours with [[suites]] in whichtests.toml");
  if (sites.length > 0) reasons.push(dispatchReason(sites));
  return {
    base: comparison.base.name,
    determinable: reasons.length === 0,
    reasons: unique(reasons),
    tests: filesOf(graph, suites).map(shown),
    frontendTests: frontendTests(selection).map(shown),
    unreferencedEntryPoints: selection.entryPoints.filter(({ tested }) => !tested).length,
    unresolvedDispatchSites: sites,
  };
}

function runsPhp(graph: Graph, { suite, tests }: SuiteSelection): boolean {
  return suite.runner === "phpunit" || tests.some((test) => graph.fileOf(test).endsWith(".php"));
}

function filesOf(graph: Graph, suites: SuiteSelection[]): string[] {
  const units = unique(suites.flatMap(({ selected }) => [...selected.keys()].map((test) => graph.unitOf(test))));
  return units.map((unit) => graph.nameOfUnit(unit)).sort();
}

/** The selected JavaScript tests, and the spec files that reach the change although no known runner owns them. */
function frontendTests({ analysis: { graph, project }, suites, origins }: Selection): string[] {
  const unowned = unownedTestFiles(project).filter((path) => FRONTEND.test(path));
  const symbols = unowned.flatMap((path) => graph.symbolsIn(path));
  const nodes = symbols.map(({ node }) => node);
  const { chains } = reach(graph, nodes, nodes.length > 0 ? [...origins.keys()] : []);
  const reaching = symbols.filter(({ node }) => chains.has(node)).map(({ file }) => file);
  return unique([...filesOf(graph, suites).filter((path) => FRONTEND.test(path)), ...reaching]).sort();
}

/** Every dispatch in the application that cannot be followed, provided that some job reaches the change. */
function blockingSites({ analysis: { graph }, origins }: Selection): DispatchSite[] {
  const everyJob = graph.find(EVERY_JOB);
  if (everyJob < 0 || !reach(graph, [everyJob], [...origins.keys()]).chains.has(everyJob)) return [];
  const spots = graph.allBlindSpots().filter(({ kind, file }) => kind === UNFOLLOWABLE_DISPATCH && !isTestCode(file));
  const sites = spots.map(({ file, line, from }) => ({
    file,
    line,
    dispatcher: graph.symbol(graph.find(from))?.id ?? file,
  }));
  return uniqueBy(sites, (site) => `${site.file}:${site.line}`).sort(
    (one, other) => compareText(one.file, other.file) || one.line - other.line,
  );
}

function dispatchReason(sites: DispatchSite[]): string {
  const named = sites.slice(0, SITES_IN_REASON).map(({ file, line, dispatcher }) => `${file}:${line} (${dispatcher})`);
  const tail = sites.length > named.length ? `, … and ${sites.length - named.length} more` : "";
  return `the graph contains job dispatches that could not be followed: ${named.join(", ")}${tail}`;
}
