import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Analysis } from "../analysis/analyse";
import { scratchFolder } from "../base/files";
import { isWithin, joinPath } from "../base/paths";
import { UserError } from "../base/user-error";
import { filesContaining } from "../git/search";
import { runnerNamed } from "../graph/suites";
import { runLaunches, withLaunches } from "../run/execute";
import type { SuiteRun } from "../run/plan";
import { leavesTestsOut } from "./filters";
import type { Registry } from "./registry";
import { RESULTS, TAGGINGS, type TaggedResult, type TagRequest } from "./tags";

export interface TaggedRun extends SuiteRun {
  args: string[];
}

interface JourneyOutcome {
  id: string;
  outcome: TaggedResult["outcome"] | "no_test";
  tests: number;
}

export interface Verification {
  journeys: JourneyOutcome[];
  /** The suites that failed other than in a tagged test, so that some may not have run. */
  broken_suites: string[];
}

/** The suites that have tagged tests, and the one that the registry's `e2e` names. */
export async function taggedRuns(analysis: Analysis, { e2e, path }: Registry): Promise<TaggedRun[]> {
  const { project, repository, comparison } = analysis;
  const declared = e2e && { runner: e2e.runner ?? "playwright", root: joinPath(e2e.cwd ?? "") };
  if (declared && !TAGGINGS.has(declared.runner)) {
    const known = [...TAGGINGS.keys()].map((id) => `"${id}"`).join(" or ");
    throw new UserError(`${path}: \`e2e.runner\` is "${declared.runner}", whose tests cannot be tagged. Use ${known}.`);
  }
  const runs: TaggedRun[] = [];
  const suites = [...analysis.suites];
  let own = declared && suites.find(({ runner, root }) => runner === declared.runner && root === declared.root);
  if (declared && !own) {
    own = { ...runnerNamed(project, declared.runner).configure(project, declared.root), ...declared, id: "e2e" };
    suites.push(own);
  }
  for (const suite of suites) {
    const tagging = TAGGINGS.get(suite.runner);
    const tagged = tagging ? await filesContaining(repository.root, comparison, [tagging.prefix]) : [];
    if (!tagged.some((file) => isWithin(file, suite.root))) continue;
    // A command for full runs may hold a coverage threshold, which a few tests cannot meet.
    const { fullCommand: _, ...narrow } = suite;
    const args = suite === own && e2e?.config && suite.runner === "playwright" ? [`--config=${e2e.config}`] : [];
    runs.push({ suite: narrow, runner: runnerNamed(project, suite.runner), files: null, args });
  }
  return runs;
}

/** Runs the tests tagged for the selected journeys. The runners write to stderr. Absent if the user interrupted them. */
export async function verify(
  root: string,
  runs: TaggedRun[],
  journeys: Pick<TagRequest, "selected" | "registered">,
  extra: string[],
): Promise<Verification | undefined> {
  const results: TaggedResult[] = [];
  const broken: string[] = [];
  for (const run of journeys.selected.length > 0 ? runs : []) {
    const tagging = TAGGINGS.get(run.suite.runner)!;
    const folder = scratchFolder();
    try {
      const { args, env } = tagging.prepare({ suite: run.suite, folder, ...journeys });
      const exit = await withLaunches(root, run, [...run.args, ...args, ...extra], (launches) => {
        const tagged = launches.map((launch) => ({ ...launch, env: { ...launch.env, ...env } }));
        return runLaunches(root, run.suite, tagged, { stdio: ["inherit", 2, 2] });
      });
      if (exit.interrupted) return undefined;
      const file = join(folder, RESULTS);
      const found = existsSync(file) ? tagging.read(JSON.parse(readFileSync(file, "utf8"))) : undefined;
      const isBroken = !found || (exit.code !== 0 && !found.some(({ outcome }) => outcome === "fail"));
      if (isBroken) broken.push(run.suite.id);
      // A test that was filtered out, or whose file did not load, might have failed.
      const isPartial = isBroken || leavesTestsOut(extra, join(root, run.suite.root));
      for (const result of found ?? [])
        results.push(result, ...(isPartial ? [{ ...result, outcome: "unfinished" } as const] : []));
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  }
  return { journeys: journeys.selected.map((id) => outcomeOf(id, results)), broken_suites: broken };
}

function outcomeOf(id: string, results: TaggedResult[]): JourneyOutcome {
  const outcomes = results.filter(({ journey }) => journey === id).map(({ outcome }) => outcome);
  const worst = (["fail", "unfinished", "flaky", "pass", "skip"] as const).find((outcome) =>
    outcomes.includes(outcome),
  );
  return { id, outcome: worst ?? "no_test", tests: outcomes.filter((outcome) => outcome !== "unfinished").length };
}
