import type { Runner } from "../../graph/plugins";
import type { Project } from "../../graph/project";
import type { Compilation } from "./compiled";
import { type Flag, type FlagSyntax, splitFlags } from "./flags";
import type { Naming } from "./narrowing";
import type { Command } from "./scripts";
import type { JavaScriptSettings } from "./settings";

/** One way in which a project starts a runner. */
export interface Invocation {
  /** The folder that it starts in. */
  root: string;
  program: string[];
  flags: Flag[];
  targets: string[];
  /** Where flags give some of the targets, the others. */
  plainTargets?: string[];
  env: Record<string, string>;
  isScripted: boolean;
  /** The script's filters by name, which are not among `flags`. */
  filters?: Flag[];
  compiled?: Compilation;
}

/** What a runner makes of an invocation. */
export interface Reading
  extends Pick<JavaScriptSettings, "groups">,
    Partial<Omit<JavaScriptSettings, "start" | "repeats" | "parts" | "groups">> {
  /** The runner's own config files. What they import, manifests and compiler configs are added for every runner. */
  configs: string[];
  /** The configs of the code under test, such as an app that the tests drive. */
  appConfigs?: string[];
  /** What its config tells other tools to load. */
  inputs?: string[];
}

/** The work of one process. Paths are relative to the suite's root. */
interface Work {
  settings: JavaScriptSettings;
  /** `null` for the whole suite. */
  files: string[] | null;
  /** What the user put after `--`. */
  extra: string[];
  /** Matches the names of the tests to run. */
  pattern?: string | undefined;
  /** Whether the runner may take none of the files for a test file, which is then no failure. */
  mayFindNone: boolean;
}

/** What sets one JavaScript runner apart from the others. `javascriptRunner` does the rest. */
export interface Tool {
  id: string;
  /** The program, where no script names another. */
  program: string[];
  /** If a script's command starts this runner: the words that make up the program, and its arguments. */
  recognise(words: string[]): [program: string[], args: string[]] | undefined;
  endToEnd?: boolean;
  /** A config file or a dependency that makes a suite without a script. */
  configNames?: string[];
  dependency?: string;
  /** The tag of test files that make a suite without any of those. */
  tag?: string;
  /** For such a suite: its flags within a command that starts the tests without the runner, if this is one. */
  flagsWithin?(words: string[], isTest: (word: string) => boolean): string[] | undefined;
  /** Commands of a package that start tests without any runner, as commands of this one. */
  adopt?(project: Project, commands: Command[]): Command[];
  flags: FlagSyntax & {
    /** Those of a script that are for a person at a terminal, or that filter in a way that is not followed. */
    dropped: RegExp;
    /** Those that filter by name. */
    naming: RegExp;
    redirecting?: Runner["redirecting"];
    /** Those among the dropped whose values mean what targets do. */
    targeting?: RegExp;
    /** An argument in the one spelling that the patterns here know. */
    respell?(word: string): string;
    /** The environment variable that holds further flags. */
    variable?: string;
  };
  read(project: Project, invocation: Invocation): Reading;
  /** Absent if the runner cannot leave out tests by name. */
  naming?: Naming;
  /** Whether a full run names every file, whatever the targets of the script are. */
  needsFiles?: boolean;
  /** A path as the runner wants it, if not as it is. */
  fileArgument?(path: string): string;
  /** The same for `--format plain`, where no flag of ours comes with it. */
  plainArgument?(argument: string): string;
  /** What follows the program and the script's flags. */
  arguments(work: Work): string[];
}

const WRAPPER = /^(node|tsx|dotenv|dotenvx|env-cmd|xvfb-run|with-env|bun|doppler|infisical|op|varlock|sst)$/;

/**
 * Splits a command after the word that names a program, if it comes first or after a wrapper.
 *
 *     dotenv -e .env.test -- jest --ci
 *     node --experimental-vm-modules node_modules/jest/bin/jest.js
 */
export function splitAt(words: string[], name: RegExp): [program: string[], args: string[]] | undefined {
  const place = words.findIndex((word) => name.test(word.replace(/^(.*\/)?node_modules\/.*\/|\.[cm]?js$/g, "")));
  if (place < 0 || (place > 0 && !WRAPPER.test(words[0]!))) return undefined;
  return [words.slice(0, place + 1), words.slice(place + 1)];
}

/** The flag that turns coverage off where part of the suite would miss the config's thresholds, unless the user wants it. */
export function withoutCoverage({ demandsCoverage }: JavaScriptSettings, extra: string[], flag: string): string[] {
  return demandsCoverage && !extra.some((arg) => /coverage/i.test(arg)) ? [flag] : [];
}

/** The modules that Node is told to load first, by a flag or through `NODE_OPTIONS`. */
export function preloadsOf({ program, flags, env }: Invocation): string[] {
  const options = env.NODE_OPTIONS?.replaceAll('"', "").split(/\s+/) ?? [];
  return preloadsAmong([...program, ...flags.flatMap((flag) => flag.words), ...options]);
}

export function preloadsAmong(words: string[]): string[] {
  const loading = /^(-r|--(require|import|preload|loader|experimental-loader|test-global-setup|test-reporter))$/;
  return splitFlags(words, { takingValue: loading }, () => true).flags.flatMap(({ name, values }) =>
    loading.test(name) ? values : [],
  );
}

/** Whether one of the preloaded modules is ts-node, which checks types unless it is told not to. */
export function tsNodeChecksTypes(preloads: string[], { env }: Invocation): boolean {
  const onlyTranspiles = /^(y|yes|true|1|on)$/i.test(env.TS_NODE_TRANSPILE_ONLY ?? "");
  return !onlyTranspiles && preloads.some((text) => /^ts-node\/(register|esm)$/.test(text));
}
