import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { addTo, groupBy, unique } from "../../base/collections";
import { ANYWHERE, codeTouch, folderTouch, type Observation, type Sources, type Touch, UNRECORDED } from "../recorder";
import type { Stretch } from "./logs";
import { enteredFunctions, type Positions, positionsOf } from "./positions";

export interface TraceContext extends Sources {
  root: string;
  /** Where the transformed sources were saved. */
  folder: string;
  /** Whether a test file may use modules that an earlier one in the same worker loaded. */
  sharesModules: boolean;
  /** Matches the text of a module that has code run after a test file's trace has ended. */
  outlastsTrace?: RegExp | undefined;
}

/** One trace for each test file: its own stretches, and those of the processes that it started. */
export function tracesOf(stretches: Stretch[], context: TraceContext): Pick<Observation, "traces" | "shared"> {
  const byProcess = groupBy(stretches, ({ id }) => id);
  const children = new Map<Stretch, Stretch[][]>();
  for (const own of byProcess.values()) {
    const { parent = "", from } = own[0]!;
    const starter = byProcess.get(parent)?.findLast((stretch) => stretch.from <= from);
    if (starter) addTo(children, starter, own);
  }
  const assumed = new Set<Touch>();
  const codeOf = codeReader(context, assumed);
  const isMissingChild = (stretch: Stretch): boolean =>
    stretch.unrecorded || stretch.spawns > (children.get(stretch)?.length ?? 0);
  const outlasting = outlastingScripts(stretches, context);
  const underTests = new Set<Stretch>();
  const touchesOf = (stretch: Stretch): Touch[] => {
    underTests.add(stretch);
    return [
      ...codeOf(stretch, UNRECORDED),
      ...stretch.read,
      ...stretch.listed.map(folderTouch),
      ...(isMissingChild(stretch) || stretch.scripts.some(({ file }) => outlasting.has(file)) ? [UNRECORDED] : []),
      ...(children.get(stretch) ?? []).flat().flatMap(touchesOf),
    ];
  };

  const files = new Map<string, Set<Touch>>();
  for (const own of byProcess.values()) {
    let touched = new Set<Touch>();
    for (const stretch of own.filter(({ owner }) => owner !== undefined)) {
      touched = new Set([...(context.sharesModules ? touched : []), ...touchesOf(stretch)]);
      files.set(stretch.owner!, new Set([...(files.get(stretch.owner!) ?? []), ...touched]));
    }
  }
  // The runner reads every file and bundles its config, so only the code that it ran and the servers that it started count.
  const outside = stretches
    .filter((stretch) => !underTests.has(stretch))
    .flatMap((stretch) => [...codeOf(stretch), ...(isMissingChild(stretch) ? [UNRECORDED] : [])]);
  return {
    traces: [...files].map(([file, touched]) => ({
      file,
      name: [],
      touched,
      borrowed: [...touched].filter((touch) => assumed.has(touch)),
    })),
    shared: new Map([[ANYWHERE, new Set(outside)]]),
  };
}

function outlastingScripts(stretches: Stretch[], { root, outlastsTrace }: TraceContext): Set<string> {
  if (!outlastsTrace) return new Set();
  const files = unique(stretches.flatMap(({ scripts }) => scripts.map(({ file }) => file)));
  return new Set(files.filter((file) => outlastsTrace.test(textAt(root, file))));
}

function textAt(root: string, file: string): string {
  return existsSync(join(root, file)) ? readFileSync(join(root, file), "utf8") : "";
}

/**
 * `untracked` stands for a script that git does not track: built code, whose sources cannot be told. The functions that
 * cannot be found in what ran are added to `assumed`.
 */
function codeReader(
  { root, folder, snapshot, outlines }: TraceContext,
  assumed: Set<Touch>,
): (stretch: Stretch, untracked?: Touch) => Touch[] {
  const known = new Map<string, Positions | undefined>();
  const positionsFor = (file: string, source: string | undefined): Positions | undefined => {
    const key = `${source} ${file}`;
    if (!known.has(key)) {
      const text = textAt(root, file);
      known.set(key, positionsOf(file, text, source ? readFileSync(join(folder, source), "utf8") : text));
    }
    return known.get(key);
  };
  return ({ scripts }, untracked) =>
    scripts.flatMap(({ file, source, ranges }) => {
      if (!snapshot.entry(file)) return untracked ?? [];
      const outline = outlines.get(file);
      if (!outline) return file;
      const positions = positionsFor(file, source);
      const lost = positions?.lost ?? outline.functions.map(({ id }) => id);
      for (const id of lost) assumed.add(codeTouch(file, id));
      const entered = positions ? enteredFunctions(positions, ranges) : lost;
      return [codeTouch(file), ...[...entered].map((id) => codeTouch(file, id))];
    });
}
