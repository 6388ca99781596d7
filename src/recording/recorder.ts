import type { Snapshot } from "../git/snapshot";
import type { Fingerprint } from "../graph/fingerprint";
import type { Launch, RunRequest, Suite } from "../graph/plugins";

/** A function as a recorder sees it. Nested and unnamed functions count, so this is finer than the graph's symbols. */
export interface OutlinedFunction {
  /** Unique in its file, and the same after edits elsewhere. That of a nested function starts with its parent's and `/`. */
  id: string;
  line: number;
  endLine: number;
  /** From this line on, its code runs only once it is entered. If absent, no line is known to. */
  bodyLine?: number | undefined;
  /** What only matters once the function is entered, without the bodies of nested functions. */
  body: Fingerprint;
  /** What can be seen without entering it: decorators, parameters, docstring. */
  head: Fingerprint;
}

export interface Outline {
  /** The file without the bodies of its functions. */
  skeleton: Fingerprint;
  /** Parents come before their children. */
  functions: OutlinedFunction[];
}

/** What a run needs to know about a source file. Plain data that depends on its path and bytes alone. */
export interface Study {
  outline: Outline;
  /** Whatever else the recorder reads out of it. */
  notes?: unknown;
}

/**
 * Something that a test came into contact with: a file that it read (its path), a folder that it listed (`folderTouch`),
 * a module that it loaded (`codeTouch` without an id), a function that it entered, or `UNRECORDED`.
 */
export type Touch = string;

/** A process in which anything may have run. */
export const UNRECORDED: Touch = "\0";

export function codeTouch(path: string, id = ""): Touch {
  return `${path}\0${id}`;
}

export function folderTouch(folder: string): Touch {
  return `${folder}/`;
}

/** The path of a touch, and the id that `codeTouch` was given. */
export function partsOf(touch: Touch): [path: string, id?: string] {
  const cut = touch.indexOf("\0");
  return cut < 0 ? [touch] : [touch.slice(0, cut), touch.slice(cut + 1)];
}

export type Outcome = "passed" | "skipped" | "failed";

export interface TestResult {
  /** A repository path. */
  file: string;
  /** The path to the test in its file, without parameters where the runner tells them apart. Empty for the file itself. */
  name: string[];
  /** The worst over its parameters. One that was collected and did not run counts as skipped. */
  outcome: Outcome;
  ms: number;
}

/** What one test touched, or with an empty name, one file of tests. */
export interface Trace {
  file: string;
  name: string[];
  touched: Iterable<Touch>;
  /** Those of `touched` that it was not seen to run: the work of a memoised function, or what cannot be watched. */
  borrowed?: Touch[];
}

export interface Observation {
  results: TestResult[];
  traces: Trace[];
  /**
   * What ran once for many tests, by the module or function under which it ran. Whichever test reaches that in the graph
   * may depend on it. Under `ANYWHERE` is what ran under neither.
   */
  shared: Map<Touch, Set<Touch>>;
  /** Why the run cannot vouch for any test, if it cannot: "it was interrupted". */
  flaw?: string | undefined;
}

export const ANYWHERE: Touch = "";

/** The working tree as it was before the run. */
export interface Sources {
  snapshot: Snapshot;
  outlines: Map<string, Outline>;
  /** Each file's `Study.notes`. */
  notes: Map<string, unknown>;
}

export interface WatchedRun {
  launches: Launch[];
  /** Call once the launches have ended. Absent if the runner never reported. */
  finish(): Observation | undefined;
}

export interface Recorder<Settings = unknown> {
  /** Matches the paths of the files that it outlines. */
  sources: RegExp;
  /** Absent for a file that does not parse. */
  outline(path: string, bytes: Buffer): Outline | undefined;
  /** For a recorder that needs more than outlines to watch a run. */
  study?(path: string, bytes: Buffer): Study | undefined;
  /** The interpreter that a run would use here, found without starting anything. Absent if there is none. */
  environment(suite: Suite<Settings>, root: string): string | undefined;
  /** Prepares a run that reports each test's result and, given the sources, what it touched. */
  watch(request: RunRequest<Settings>, sources?: Sources): WatchedRun;
}
