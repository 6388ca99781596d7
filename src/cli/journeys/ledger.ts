import { count, nearest } from "../../base/text";
import { UserError } from "../../base/user-error";
import { type Repository, resolveCommit } from "../../git/repository";
import { appendToLedger, ledgerPath, readLedger, repositoryName, type StoredRow } from "../../journeys/ledger";
import { summarise, VERDICTS } from "../../journeys/summary";
import { renderSummary } from "../../report/journeys";
import { printable, styleFor } from "../../report/style";
import type { Arguments } from "../command";
import { print, printJson, warn } from "../output";
import { registryOf, repositoryOf, wantsJson } from "./context";

export async function recordOutcome(args: Arguments): Promise<number> {
  const json = wantsJson(args);
  const repository = await repositoryOf(args);
  const isReading = args.has("summary") || args.has("export-kb");
  if (isReading && !args.has("journey") && !args.has("outcome")) return showSummary(args);
  const journey = args.text("journey");
  if (journey === undefined || !args.has("outcome")) throw args.misuse("give both --journey and --outcome");
  const verdict = args.choice("outcome", VERDICTS);
  const registry = registryOf(args, repository);
  const ids = registry.journeys.map(({ id }) => id);
  if (!ids.includes(journey)) {
    const remedy = ids.length > 20 ? `Did you mean ${nearest(journey, ids) ?? ids[0]}?` : `It has ${ids.join(", ")}.`;
    throw new UserError(`unknown journey "${journey}": it is not in ${registry.path}. ${remedy}`);
  }
  const name = args.text("commit") ?? "HEAD";
  const commit = await resolveCommit(repository, name);
  if (!commit) throw new UserError(`"${name}" names no commit. Give --commit the one that the journey ran on.`);
  const repo = repositoryName(repository);
  const row = appendToLedger({ kind: "outcome", repo, commit, journey, verdict, note: args.text("note") });
  if (!json && !args.has("export-kb"))
    print(`Recorded ${printable(journey)} ${verdict} at ${commit.slice(0, 9)} in ${ledgerPath()}\n`);
  if (json || isReading) printSummary(args, repository, row);
  return 0;
}

export async function showSummary(args: Arguments): Promise<number> {
  printSummary(args, await repositoryOf(args), null);
  return 0;
}

function printSummary(args: Arguments, repository: Repository, wrote: StoredRow | null): void {
  const repo = repositoryName(repository);
  const { rows, unread } = readLedger(repo);
  if (unread > 0) warn(`skipped ${count(unread, "ledger line")}: damaged, or from a later version of whichtests`);
  const summary = summarise(repo, rows);
  if (args.has("export-kb")) printJson({ wrote, summary, failures: rows.filter(({ verdict }) => verdict === "fail") });
  else if (wantsJson(args)) printJson({ wrote, summary });
  else print(renderSummary(summary, styleFor(process.stdout)));
}
