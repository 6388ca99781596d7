import type { Recorder } from "../recording/recorder";
import type { JUnitCase } from "../run/junit";
import type { Fragment, ParseProblem } from "./model";
import type { Project } from "./project";

/** What a language reads out of one file. It depends on the path and the bytes alone, and is plain JSON data. */
export interface Extraction<Facts> {
  facts: Facts;
  /** Labels under which `filesTagged` finds this file, such as `python:fastapi`. Keep them few. */
  tags?: string[];
  /** Whether the file is meant to be run as a program, so that nothing needs to import it. */
  script?: boolean;
  /** Set when the file does not parse. Its facts then describe one opaque node. */
  problem?: ParseProblem;
}

/** Which files are a language's. Every run asks, so it imports none of the language's other code. */
export interface Sources {
  /** That of the language. */
  id: string;
  owns(path: string): boolean;
  /** Whether a file without an extension is a script in this language. */
  ownsScript?(path: string, text: string): boolean;
  /** Whether linking is likely to read a file that is not source, which is then fetched along with the sources. */
  consults?(path: string): boolean;
  /** Whether a file says how the source in its folder and below is compiled or loaded. */
  governs?(path: string): boolean;
  /** The tag of files that declare tests, where names do not tell. */
  testsTag?: string;
}

/** `File` is the language's view of one file that is being linked, which frameworks get too. */
export interface Language<Facts = unknown, File = unknown> {
  id: string;
  extract(path: string, bytes: Buffer): Extraction<Facts>;
  open(project: Project, path: string, facts: Facts, out: Fragment): File;
  /** Runs after the frameworks, so it can leave out what they have claimed. Declares `loadKey(path)` at least. */
  link(file: File): void;
  /** Links what belongs to no source file, such as the commands that manifests install. */
  linkProject?(project: Project, out: Fragment): void;
  /** For `audit`: how to make each function throw. The text parses, and has `\n` line ends. */
  faultSites?(path: string, text: string): FaultSite[];
}

export interface FaultSite {
  name: string;
  line: number;
  /** In the order of their offsets. */
  insertions: [offset: number, code: string][];
}

/** A library's conventions, as edges, tests and entry points. A test runner's conventions are a framework too. */
export interface Framework<File = unknown> {
  id: string;
  link(file: File): void;
  linkProject?(project: Project, out: Fragment): void;
}

/** One runner in one project. Plain JSON data. */
export interface Suite<Settings = unknown> {
  id: string;
  runner: string;
  /** The folder that the runner starts in; the empty string at the repository's root. */
  root: string;
  /** The runner's config files and what they import. A change to one runs the suite whole. */
  configs: string[];
  /** What its tools are told to load or read. A change to one runs it whole too, and others may use the file unseen. */
  inputs?: string[];
  /** Whatever the runner has read from them. */
  settings: Settings;
  /** A config that cannot be read well enough to find the tests. The suite then runs whole. */
  problem?: ParseProblem & { file: string };
  /** From `[[suites]]`. The globs are relative to `root`, and the core applies them. */
  include?: string[];
  exclude?: string[];
  ignore?: string[];
  command?: string[];
  fullCommand?: string[];
  env?: Record<string, string>;
}

/** It needs an `id` only to be told from another suite of the same runner in the same folder. */
export type FoundSuite<Settings> = Pick<Suite<Settings>, "root" | "configs" | "inputs" | "settings" | "problem"> & {
  id?: string;
};

/** The work in one test file. */
export interface FileRun {
  /** A repository path. */
  file: string;
  /** The tests or groups to run, or `null` for the whole file. */
  selected: string[][] | null;
  /** The tests that were seen and ruled out. Any other test of the file, a generated one too, must run. */
  skipped: string[][];
  /** Set where a recording suggests an order: the lowest should run first. The files are then listed in that order. */
  rank?: number;
  /** For a whole file: the tests and groups that were seen in it, for a runner whose name filter spans files. */
  seen?: string[][];
  /** The module that its tests are built into. */
  module?: string;
}

export interface RunRequest<Settings = unknown> {
  suite: Suite<Settings>;
  /** The absolute path of the repository. */
  root: string;
  /** Never empty; `null` runs the whole suite. */
  files: FileRun[] | null;
  /** Every test file of the suite, for a runner that cannot find them by itself. */
  testFiles?: string[] | undefined;
  /** Set for one shard of a full run. A runner that can should also run the tests that it finds outside `testFiles`. */
  takesRest?: boolean | undefined;
  /** The runs that have just passed, whose work needs no repeating. */
  earlier?: Pick<RunRequest, "suite" | "files" | "testFiles">[] | undefined;
  /** What the user put after `--`. */
  extra: string[];
  /** A folder for argument files and the like, removed after the run. */
  scratch: string;
}

/** A process to start, without a shell. */
export interface Launch {
  argv: string[];
  env?: Record<string, string>;
  /** A repository path; the suite's root unless given. */
  folder?: string;
  /** It prepares for the tests, so nothing more starts if it fails. */
  isStep?: boolean;
}

export interface JUnitDialect<Settings = unknown> {
  /** What makes the runner write its report to a file. */
  arguments(file: string): string[];
  /** The repository path and the name, without parameters, of the test that a case belongs to. */
  testOf(reported: JUnitCase, request: RunRequest<Settings>): { file: string; name: string[] };
}

export interface Runner<Settings = unknown> {
  id: string;
  /** Whether the runner takes whole files only, so that any selected test selects its file. */
  wholeFiles?: boolean;
  /** Whether the runner has no word for "everything", so that a whole suite without a `full-command` lists its files. */
  needsEveryFile?: boolean;
  /** Whether its tests drive apps from outside, so that a change anywhere in the repository may be one to what they test. */
  endToEnd?: boolean;
  /** The suites that need no configuration. */
  detect(project: Project): FoundSuite<Settings>[];
  /** The suite that `[[suites]]` asks for in a folder. */
  configure(project: Project, root: string): FoundSuite<Settings>;
  /** Whether a file is one of the suite's test files. If no framework declares a test in it, it counts as one test. */
  owns(project: Project, suite: Suite<Settings>, path: string): boolean;
  /** Whether a file, wherever it is, decides what is installed for this runner's suites: a manifest or a lock file. */
  isManifest?(path: string): boolean;
  /** Whether its tests may read a file that they do not name, so that another suite's naming it settles nothing. */
  readsUnnamed?(path: string): boolean;
  /** Whether a file that no test is seen to use is known to be another tool's, as a stub is a type checker's. */
  leavesAlone?(project: Project, suite: Suite<Settings>, path: string): boolean;
  /** The part of a config, manifest or lock file that can affect tests. Without it, or if it throws, all of it can. */
  essence?(path: string, text: string, project: Project, suite: Suite<Settings>): string;
  /** The test files that own a stored snapshot. */
  snapshotOwners?(project: Project, suite: Suite<Settings>, path: string): string[];
  /** Links what the suite's settings imply, such as setup files, usually from `suiteKey(suite.id)`. */
  linkSuite?(project: Project, suite: Suite<Settings>, out: Fragment): void;
  /** Links a test file that no language owns. */
  linkFile?(project: Project, suite: Suite<Settings>, path: string, out: Fragment): void;
  /** The arguments for `--format plain`, relative to the suite's root. Whole files unless given. */
  plain?(suite: Suite<Settings>, files: FileRun[]): string[];
  /** The processes that run the request, in order: several where one command line would be too long. */
  launch(request: RunRequest<Settings>): Launch[];
  /** How `launch` falls short of the project's own way to run the suite, if it does. */
  caveat?(suite: Suite<Settings>, root: string): string | undefined;
  /** How to learn each test's result, and what it executed. */
  record?: Recorder<Settings>;
  /** How to learn each test's result without a recorder. */
  junit?: JUnitDialect<Settings>;
  /** The flags that make it read another config or look for other tests, matched as `--flag=value`. */
  redirecting?: RegExp | undefined;
  /** The arguments that make it run every test, whatever fails and whatever its config says. */
  keepGoing?: string[];
}

/**
 * Adds edges between hubs whose keys match without being equal, such as a URL and a route's pattern. It runs after
 * linking, once for the base and once for the edits, when it sees the keys of both sides.
 */
export type Join = (keys: JoinKeys, out: Fragment) => void;

export interface JoinKeys {
  all(prefix: string): string[];
  /** Those that have not been joined yet. */
  fresh(prefix: string): string[];
}

/** A language, with the frameworks that link its files and the runners of its tests. */
export interface Ecosystem<Facts = unknown, File = unknown> {
  language: Language<Facts, File>;
  frameworks: Framework<File>[];
  runners: Runner[];
}

export interface KnownLanguage extends Sources {
  /** The first call reads the ecosystem's code, so a run pays only for the languages that its change needs. */
  load(): Ecosystem;
}

export interface Plugins {
  languages: KnownLanguage[];
  /** Those that belong to no language. */
  runners: Runner[];
  joins?: Join[];
}
