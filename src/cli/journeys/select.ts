import { count } from "../../base/text";
import { UserError } from "../../base/user-error";
import { answerFields, cleanCommit, logAnswer, type Question, questionAbout } from "../../journeys/answer";
import { appendToLedger, repositoryName } from "../../journeys/ledger";
import { type JourneyReport, rankJourneys } from "../../journeys/ranking";
import { NoRegistry, type Registry } from "../../journeys/registry";
import { isVerdict } from "../../journeys/summary";
import { type TaggedRun, taggedRuns, type Verification, verify } from "../../journeys/verify";
import { renderJourneys } from "../../report/journeys";
import { printable, styleFor } from "../../report/style";
import { comparisonOptions, withAnalysis } from "../asking";
import type { Arguments } from "../command";
import { note, print, printJson, warn } from "../output";
import { registryOf, repoFolder, repositoryOf, wantsJson } from "./context";

const EXIT = { passed: 0, failed: 1, refused: 2, incomplete: 3, interrupted: 130 };

export async function selectJourneys(args: Arguments): Promise<number> {
  const json = wantsJson(args);
  const { report } = await answer(args, await questionAbout(await repositoryOf(args), "cli", args.text("head")));
  report.warnings.forEach(warn);
  if (json) printJson(report);
  else print(renderJourneys(report, styleFor(process.stdout)));
  return report.status === "OK" ? EXIT.passed : EXIT.refused;
}

export async function verifyJourneys(args: Arguments): Promise<number> {
  const json = wantsJson(args);
  const repository = await repositoryOf(args);
  const question = await questionAbout(repository, "verify", args.text("head"));
  if (question.commit !== undefined && question.commit !== repository.head) {
    throw new UserError(
      `the tests would run on the working tree, which is not ${question.head}. Check that out first.`,
    );
  }
  const commit = await cleanCommit(repository);
  const { report, registry, runs } = await answer(args, question);
  report.warnings.forEach(warn);
  note(renderJourneys(report, styleFor(process.stderr)));
  if (report.status === "BLOCKED") {
    if (json) printJson(report);
    return EXIT.refused;
  }
  const ids = { selected: report.journeys.map(({ id }) => id), registered: registry.journeys.map(({ id }) => id) };
  const result = await verify(repository.root, runs, ids, args.rest);
  if (!result) return EXIT.interrupted;

  // A suite that broke may have held further tests of a journey, so only failures are certain.
  const certain = result.journeys.filter(
    ({ outcome }) => isVerdict(outcome) && (outcome === "fail" || result.broken_suites.length === 0),
  );
  for (const { id, outcome } of commit ? certain : []) {
    const fields = { commit, journey: id, verdict: outcome, edge_provenance: "e2e-declared" };
    appendToLedger({ kind: "outcome", repo: repositoryName(repository), ...fields });
  }
  if (!commit && certain.length > 0)
    note("The outcomes are not recorded, as the working tree has uncommitted changes.");
  const status = statusOf(result);
  if (json) printJson({ status, commit: commit ?? null, ...result, selection: report });
  else print(renderVerification(result));
  return EXIT[status];
}

async function answer(
  args: Arguments,
  question: Question,
): Promise<{ report: JourneyReport; registry: Registry; runs: TaggedRun[] }> {
  const options = { ...comparisonOptions(args), cwd: repoFolder(args) };
  let registry: Registry;
  try {
    registry = registryOf(args, question.repository);
  } catch (error) {
    if (error instanceof NoRegistry) logAnswer(question, { status: "NO_REGISTRY" });
    throw error;
  }
  const { report, fields, runs } = await withAnalysis(options, async (analysis) => {
    const report = await rankJourneys(analysis, registry, question.head);
    const runs = question.caller === "verify" ? await taggedRuns(analysis, registry) : [];
    return { report, fields: answerFields(analysis, report), runs };
  });
  logAnswer(question, fields);
  return { report, registry, runs };
}

function statusOf({ journeys, broken_suites: broken }: Verification): "passed" | "failed" | "incomplete" {
  if (broken.length > 0 || journeys.some(({ outcome }) => outcome === "fail")) return "failed";
  return journeys.every(({ outcome }) => outcome === "pass") ? "passed" : "incomplete";
}

function renderVerification({ journeys, broken_suites: broken }: Verification): string {
  const lines = journeys.map(({ id, outcome, tests }) =>
    outcome === "no_test"
      ? `${id}: no test ran. Mark one tg_${id.replace(/\W/g, "_")} in pytest, or tag one @tg:${id} in Playwright.`
      : `${id}: ${outcome} (${count(tests, "result")})`,
  );
  lines.push(...broken.map((id) => `The suite ${id} failed outside its tagged tests; see its output above.`));
  return lines.map((line) => `${printable(line)}\n`).join("");
}
