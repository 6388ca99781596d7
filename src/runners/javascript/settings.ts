import type { Suite } from "../../graph/plugins";
import { type CompilerSettings, runsJavaScript } from "../../languages/javascript/suites";
import type { Compilation } from "./compiled";
import type { Step } from "./steps";

/** Globs relative to the repository's root, and regular expressions for a path with a slash in front. */
export interface Patterns {
  globs?: string[];
  regexes?: string[];
  anyCase?: boolean;
}

/** Test files that share their set-up: a runner's project, or the whole suite where it has none. */
export interface TestGroup {
  /** A test file matches each of these. */
  include: Patterns[];
  exclude: Patterns;
  /** If set, a test file also has this tag. */
  tag?: string | undefined;
  /** If set, the patterns are for the compiler's output. */
  compiled?: Compilation | undefined;
  /** The groups of other suites, which have the first claim to a file. */
  unless?: TestGroup[];
  /** Modules that run before or around every test. */
  setup: string[];
  /** Playwright: the places in `groups` of the projects whose tests run before and after this one's. */
  needs?: number[];
}

/** How the project's own script starts the runner. */
export interface Start {
  /** The program, with any wrapper that prepares its environment. */
  program: string[];
  flags: string[];
  /** The flags that keep some tests out by name. A filter of the user's replaces them. */
  filters: string[];
  /** The paths and filters that the script gives. */
  targets: string[];
  /** Its values may refer to inherited variables, which are filled in at launch. */
  env: Record<string, string>;
  steps: Step[];
}

export interface Starts {
  start: Start;
  /** How the same script starts the same tests again, in another environment or mode. */
  repeats?: Start[];
}

/** What every JavaScript runner reads from its configs. */
export interface JavaScriptSettings extends CompilerSettings, Starts {
  groups: TestGroup[];
  /** The files that another script starts in a way of its own. */
  parts?: (Starts & { groups: TestGroup[] })[];
  /** The command of the `test` script, if that is not seen to start a runner, and so is passed over. */
  hiddenBy?: string | undefined;
  /** The paths for which the runner may refuse to start, such as one that its config names and that is not there. */
  refusals?: string[];
  /** Vitest: whether the config may rule out files that count as tests here. */
  hasUnreadPatterns?: boolean;
  /** Whether the config filters tests by name, which a filter of ours would replace. */
  filtersNames?: boolean;
  /** Whether its script does, which a `command` may start. */
  scriptFilters?: boolean;
  /** Whether the config demands a coverage that part of the suite cannot reach. */
  demandsCoverage?: boolean;
  /** Mocha: spec files that the others rely on, and that every run therefore loads. */
  shared?: string[];
  /** Mocha: the other modules with a root hook that some spec loads. */
  hooks?: string[];
  /** Mocha: whether the config names spec files, which come on top of those on the command line. */
  addsFiles?: boolean;
  /** node:test: what lets Node load TypeScript, where no script says how. */
  loader?: string;
  /** Playwright: the commands that start the servers under test. */
  servers?: { folder: string; commands: string[] }[];
}

export function stepsOf({ start, parts = [] }: JavaScriptSettings): Step[] {
  return [...parts.flatMap((part) => part.start.steps), ...start.steps];
}

export function isJavaScriptSuite(suite: Suite): suite is Suite<JavaScriptSettings> {
  return runsJavaScript(suite);
}
