import { groupBy, sumOf } from "../../base/collections";
import { joinPath } from "../../base/paths";
import { worstOfEach } from "../model";
import type { Outcome, TestResult } from "../recorder";
import type { PytestLog } from "./logs";

/** One result for each test, over its parameters and phases. */
export function resultsOf(logs: PytestLog[]): TestResult[] {
  const reports = groupBy(
    logs.flatMap((log) => log.reports),
    ([id]) => id,
  );
  const cases = [...new Map(logs.flatMap((log) => Object.entries(log.names)))].map(([id, [file, ...name]]) => {
    const phases = reports.get(id) ?? [];
    const ms = sumOf(phases, ([, , , seconds]) => seconds * 1000);
    return { file, name, outcome: outcomeOf(phases), ms };
  });
  const broken = logs.flatMap(({ broken, rootdir }) =>
    rootdir === undefined
      ? []
      : broken.map((path): TestResult => ({ file: joinPath(rootdir, path), name: [], outcome: "failed", ms: 0 })),
  );
  return worstOfEach([...cases, ...broken]);
}

function outcomeOf(phases: PytestLog["reports"]): Outcome {
  if (phases.some(([, , outcome]) => outcome !== "passed" && outcome !== "skipped")) return "failed";
  const hasRun = phases.some(([, phase]) => phase === "call");
  return hasRun && phases.every(([, , outcome]) => outcome === "passed") ? "passed" : "skipped";
}
