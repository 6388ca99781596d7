import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { jsonLines } from "../json-lines";

/** What whichtests_record.py writes, once for each pytest process. Items are given by their index in `items`. */
export interface PytestLog {
  /** By node id: the file, and then the name. */
  names: Record<string, [string, ...string[]]>;
  reports: [nodeId: string, phase: string, outcome: string, seconds: number][];
  /** The files that could not be collected, relative to `rootdir`. */
  broken: string[];
  /** Absent in an xdist worker. */
  stopped?: boolean;
  rootdir?: string;
  /** The rest is absent if nothing was traced. An item is a kind and what it is about: `code 12 shop/cart.py`. */
  items?: string[];
  tests: [nodeId: string, items: number[]][];
  groups?: [name: string, items: number[]][];
  outside?: number[];
  tokenEnds?: Record<string, number>;
  spawnCounts?: Record<string, number>;
}

/** What whichtests_trace.py writes in a process that a test started. */
export interface ChildLog {
  token: string;
  isFork: boolean;
  items: string[];
  spawns: number;
  /** In seconds since 1970; infinite if it was killed or is still running. */
  endedAt: number;
}

export function readPytestLogs(folder: string): PytestLog[] {
  return textsOf(folder, "pytest-").flatMap((text) => jsonLines<PytestLog>(text));
}

export function readChildLogs(folder: string): ChildLog[] {
  return textsOf(folder, "child-").map((text) => {
    const [first = "", ...lines] = jsonLines<string>(text);
    const [how, token = ""] = first.split(" ");
    const end = lines.at(-1)?.match(/^end (.+)/)?.[1];
    return {
      token,
      isFork: how === "forked",
      items: lines.filter((line) => line !== "spawn" && !line.startsWith("end ")),
      spawns: lines.filter((line) => line === "spawn").length,
      endedAt: end === undefined ? Number.POSITIVE_INFINITY : Number(end),
    };
  });
}

function textsOf(folder: string, prefix: string): string[] {
  const names = readdirSync(folder).filter((name) => name.startsWith(prefix));
  return names.sort().map((name) => readFileSync(join(folder, name), "utf8"));
}
