/** Which script a test file belongs to, where several would run it. */
import { unique } from "../../base/collections";
import { defineQuery, type Project } from "../../graph/project";
import {
  certainTexts,
  entriesOf,
  itemsOf,
  type Setting,
  textsIn,
} from "../../languages/javascript/resolve/config-values";
import { configAt } from "../../languages/javascript/resolve/configs";
import { valuesOf } from "./flags";
import type { Command } from "./scripts";
import { describeStep } from "./steps";
import type { Invocation, Reading } from "./tool";

/** A way to start a runner, which may become a suite. */
export interface Candidate {
  invocation: Invocation;
  reading: Reading;
  command?: Command | undefined;
  files: string[];
  repeats?: Candidate[];
  /** The scripts that start some of its files in ways of their own. */
  parts?: Candidate[];
  /** It is there for the files that the scripts leave over. */
  isRest?: boolean;
  hiddenBy?: string | undefined;
}

/** Scripts that run tests for a purpose other than checking them. */
const SIDE_SCRIPT = /watch|debug|inspect|(?<![a-z])cov|(code|test|l)cov|update|bench|headed|dev\b|tdd/;
/** These may be such scripts, or have tests of their own. */
const DOUBTFUL_SCRIPT = /snap|\bui\b/;
const SIDE = 2;

const PATTERN_SETTING = /^((in|ex)clude|dir|roots|projects|spec|test(Match|Regex|Dir|Ignore|PathIgnorePatterns))$/;

export function isSideScript({ script, words }: Command): boolean {
  const isForPeople = words.some((word) => /^(-u$|--ui\b|--headed|--.*update)/.test(word));
  return SIDE_SCRIPT.test(script) || (DOUBTFUL_SCRIPT.test(script) && isForPeople);
}

function rankOf({ command, isRest }: Candidate): number {
  if (isRest) return SIDE;
  const script = command?.script ?? "";
  return script === "test" ? 0 : SIDE_SCRIPT.test(script) || DOUBTFUL_SCRIPT.test(script) ? SIDE : 1;
}

/** Leaves out a script whose files others run with the same configs: `test:unit` next to `test`, a project of a workspace. */
export function distinct(candidates: Candidate[]): Candidate[] {
  const kept: Candidate[] = [];
  for (const candidate of largestFirst(candidates)) {
    const hosts = hostsOf(candidate, kept);
    const taken = new Set(hosts.flatMap(({ files }) => files));
    if (candidate.files.some((path) => !taken.has(path))) kept.push({ ...candidate, repeats: [] });
    else hosts.find((first) => isRepeat(candidate, first))?.repeats?.push(candidate);
  }
  return kept.sort(testFirst);
}

function testFirst(one: Candidate, other: Candidate): number {
  return Number(other.command?.script === "test") - Number(one.command?.script === "test");
}

/**
 * As `distinct`, but a script that starts its files in a way of its own keeps that way. `TZ=UTC jest unit` in `test` becomes
 * a part of `jest` in `test:all`, and a package's script takes its files from a lesser one of the workspace.
 */
export function sharedOut(project: Project, candidates: Candidate[]): Candidate[] {
  const kept = distinct(candidates);
  const placed = new Set(kept.flatMap((each) => [each, ...each.repeats!]).map(({ command }) => command));
  for (const dropped of largestFirst(candidates).filter(({ command }) => !placed.has(command))) {
    const candidate = { ...dropped, repeats: [] };
    const hosts = hostsOf(candidate, [...kept, ...kept.flatMap(({ parts = [] }) => parts)]);
    const first = hosts.find((host) => isRepeat(candidate, host));
    first?.repeats?.push(candidate);
    if (first || hosts.length === 0 || hosts.some((host) => standsFor(host, candidate))) continue;
    const [host, other] = hosts as [Candidate, ...Candidate[]];
    if (hosts.every((each) => findsOtherTests(project, candidate, each) || repeatsPartOf(candidate, each)))
      kept.push(candidate);
    else if (hosts.some((each) => rankOf(each) <= rankOf(candidate))) continue;
    else if (!other && host.invocation.root === candidate.invocation.root)
      host.parts = [...(host.parts ?? []), candidate];
    else {
      for (const each of hosts) giveUp(each, candidate);
      kept.push(candidate);
    }
  }
  return kept.filter(({ files }) => files.length > 0).sort(testFirst);
}

function largestFirst(candidates: Candidate[]): Candidate[] {
  return candidates.toSorted((one, other) => other.files.length - one.files.length || rankOf(one) - rankOf(other));
}

/** Those that run some of a script's files with its configs. */
function hostsOf({ reading: { configs }, files }: Candidate, kept: Candidate[]): Candidate[] {
  const own = new Set(files);
  return kept.filter(
    (each) => configs.every((path) => each.reading.configs.includes(path)) && each.files.some((path) => own.has(path)),
  );
}

/** How tests are started, apart from which. */
function wayOf({ invocation: { program, flags, env } }: Candidate): string {
  return JSON.stringify([program, flags.filter(({ name }) => name !== "--recursive"), env]);
}

function standsFor(host: Candidate, candidate: Candidate): boolean {
  const stepsOf = ({ command }: Candidate): string => command!.steps.map(describeStep).join("\n");
  const isAsGood = rankOf(host) < SIDE || host.invocation.root === candidate.invocation.root;
  return isAsGood && wayOf(host) === wayOf(candidate) && stepsOf(host) === stepsOf(candidate);
}

function giveUp(host: Candidate, { reading, files }: Candidate): void {
  const given = new Set(files);
  const groups = host.reading.groups.map((group) => ({
    ...group,
    unless: [...(group.unless ?? []), ...reading.groups],
  }));
  host.reading = { ...host.reading, groups };
  host.files = host.files.filter((path) => !given.has(path));
}

/** `ZONE=utc jest && ZONE=cet jest` */
function isRepeat(candidate: Candidate, first: Candidate): boolean {
  const stepsOf = ({ command }: Candidate): string =>
    unique(command!.steps.map((step, place) => (step.builds ? JSON.stringify(step) : place))).join();
  return (
    startsAgain(candidate, first) &&
    candidate.files.join() === first.files.join() &&
    stepsOf(candidate) === stepsOf(first)
  );
}

/** `mocha --recursive && LIVE=1 mocha test/live` */
function repeatsPartOf(candidate: Candidate, first: Candidate): boolean {
  return rankOf(first) === 0 && startsAgain(candidate, first) && candidate.files.length < first.files.length;
}

function startsAgain(candidate: Candidate, first: Candidate): boolean {
  return (
    candidate.command!.script === first.command!.script &&
    candidate.invocation.root === first.invocation.root &&
    [first, ...first.repeats!].every((other) => wayOf(other) !== wayOf(candidate))
  );
}

/** Whether a config chooses its tests by a variable or a mode that two scripts set differently. */
function findsOtherTests(project: Project, candidate: Candidate, host: Candidate): boolean {
  const settingsOf = ({ invocation: { env, flags } }: Candidate): Record<string, string> => ({
    ...env,
    mode: valuesOf(flags, "--mode").join(),
  });
  const [own, other] = [settingsOf(candidate), settingsOf(host)];
  const names = Object.keys({ ...own, ...other }).filter((name) => own[name] !== other[name]);
  return (
    rankOf(candidate) < SIDE &&
    names.some((name) => candidate.reading.configs.some((path) => mayChooseBy(project, path, name)))
  );
}

const mayChooseBy = defineQuery("config chooses tests by", (project, path: string, name: string): boolean => {
  const varies = (setting: Setting): boolean =>
    itemsOf(setting).length > 1 ||
    entriesOf(setting).some(([key, value]) =>
      PATTERN_SETTING.test(key) ? certainTexts(value).length < textsIn(value).length : key === "test" && varies(value),
    );
  return (project.text(path) ?? "").split(/\W+/).includes(name) && varies(configAt(project, path));
});
