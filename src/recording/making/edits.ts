import { createHash } from "node:crypto";
import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { idOf } from "../../git/listing";
import type { Snapshot } from "../../git/snapshot";
import type { FileState } from "../model";
import { type Observation, type Touch, UNRECORDED } from "../recorder";

const SHA1_LENGTH = 40;

/** The time of each file's last change of any kind, which unlike that of the last write cannot be set back. */
export function stampsOf(root: string, snapshot: Snapshot): (number | undefined)[] {
  return snapshot.paths().map((path) => {
    try {
      const stats = lstatSync(join(root, path));
      return stats.isDirectory() ? undefined : stats.ctimeMs;
    } catch {
      return undefined;
    }
  });
}

/**
 * Accounts for the files that changed on disk during a run. Tests often touch or rewrite a data file and leave it as it
 * was, which casts doubt on its readers alone. Any other edit is a flaw of the whole run.
 */
export function allowForEdits(
  observation: Observation,
  root: string,
  edited: [path: string, state: FileState][],
): Observation {
  if (observation.flaw !== undefined || edited.length === 0) return observation;
  const traces = observation.traces.map((trace) => ({ ...trace, touched: new Set(trace.touched) }));
  const lists: Set<Touch>[] = [...traces.map(({ touched }) => touched), ...observation.shared.values()];
  for (const [path, { entry, essence, outline }] of edited) {
    const readers = lists.filter((touched) => touched.has(path));
    if (outline || essence !== undefined || readers.length === 0 || !hasContent(join(root, path), idOf(entry))) {
      return { ...observation, flaw: `${path} was edited while it ran` };
    }
    for (const touched of readers) touched.add(UNRECORDED);
  }
  return { ...observation, traces };
}

function hasContent(file: string, id: string): boolean {
  try {
    const bytes = readFileSync(file);
    const hash = createHash(id.length === SHA1_LENGTH ? "sha1" : "sha256");
    return hash.update(`blob ${bytes.length}\0`).update(bytes).digest("hex") === id;
  } catch {
    return false;
  }
}
