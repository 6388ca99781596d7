import { groupBy } from "../base/collections";
import { isSample } from "../base/furniture";
import { isWithin, joinPath } from "../base/paths";
import { factsOf, filesTagged } from "../graph/facts";
import { defineQuery, type Project } from "../graph/project";
import type { Facts } from "../languages/javascript/facts";
import { MARKERS } from "../languages/javascript/markers";
import { packagesAround } from "../languages/javascript/resolve/packages";
import { JAVASCRIPT } from "../languages/javascript/sources";
import { specifiersOf } from "../languages/javascript/specifiers";
import { globIn, NEVER_TESTS, targetGlobs } from "./javascript/groups";
import { modulesNamed } from "./javascript/modules";
import { type Naming, titlePattern } from "./javascript/narrowing";
import { javascriptRunner } from "./javascript/runner";
import type { Command } from "./javascript/scripts";
import { isRunner, type Step } from "./javascript/steps";
import { type Invocation, preloadsOf, type Reading, splitAt, tsNodeChecksTypes } from "./javascript/tool";
import { absentPaths } from "./refusals";

const EXTENSION = "?(c|m)[jt]s";
const TEST_NAMES = [
  `**/*[._-]test.${EXTENSION}`,
  `**/test-*.${EXTENSION}`,
  `**/test.${EXTENSION}`,
  `**/test/**/*.${EXTENSION}`,
];

const TAKING_VALUE =
  /^(-r|-C|--(require|import|loader|experimental-loader|conditions|env-file.*|experimental-config-file|test-(global-setup|\w+-pattern|rerun-failures|reporter.*|coverage-\w+clude)))$/;

const ASSERTIONS = /^((node:)?assert|tape|uvu|chai|should|expect)($|\/)/;
const RUNNERS = /^(node:test|mocha|jest|vitest)($|\/)/;

/** The names that Node tries a pattern on for one test: its own and its groups', alone and joined. */
function namesTried(name: string[]): string[] {
  return name.flatMap((title, place) => [
    title,
    name
      .slice(0, place + 1)
      .join(" ")
      .trim(),
  ]);
}

/** Node 20 has no flag to skip tests, and runs a test if the pattern matches any name that it tries, `<root>` included. */
const NAMING: Naming = {
  clashesWith(kept) {
    const titles = new Set(kept.map((name) => name.at(-1)));
    return (skipped) => namesTried(skipped).some((name) => titles.has(name));
  },
  allBut(skipped) {
    const names = new Set(skipped.flatMap(({ name }) => namesTried(name)));
    return `^(?!(?:<root>||${[...names].map(titlePattern).join("|")})$)`;
  },
};

/** Tests that share a database are often run one file at a time. */
function flagsOfBorp(args: string[]): string[] {
  const concurrency = /(?:^| )(?:-c ?|--concurrency[= ])(\d+)/.exec(args.join(" "))?.[1];
  return [
    ...args.filter((arg) => arg === "--expose-gc"),
    ...(concurrency ? [`--test-concurrency=${concurrency}`] : []),
  ];
}

/** https://nodejs.org/api/test.html#running-tests-from-the-command-line */
export const nodeTest = javascriptRunner({
  id: "node-test",
  program: ["node", "--test"],
  recognise(words) {
    const [program, args = []] = splitAt(words, /^(node|tsx)$/) ?? [];
    return program && args.includes("--test")
      ? [[...program, "--test"], args.filter((arg) => arg !== "--test")]
      : undefined;
  },
  tag: MARKERS.nodeTest,
  flagsWithin([program, ...args], isTest) {
    if (program === "borp") return flagsOfBorp(args);
    const flags = args.slice(0, Math.max(0, args.findIndex(isTest)));
    // Any other word is a program, or the value of a flag that would take a test file for it. Permissions stop the runner.
    const isKnown = (word: string, place: number): boolean =>
      word.startsWith("-") ? !word.endsWith("-permission") : TAKING_VALUE.test(flags[place - 1] ?? "");
    return program === "node" && args.some(isTest) && flags.every(isKnown) ? flags : undefined;
  },
  adopt: asPlainTests,
  flags: {
    takingValue: TAKING_VALUE,
    dropped: /^--(watch.*|inspect.*|test-update-snapshots|test-shard|experimental-test-coverage|test-coverage-.*)$/,
    naming: /^--test-name-pattern$/,
  },
  read,
  naming: NAMING,
  needsFiles: true,
  arguments({ settings, files, extra, pattern }) {
    const loader = settings.loader === undefined ? [] : [`--import=${settings.loader}`];
    return [
      ...loader,
      ...(pattern === undefined ? [] : [`--test-name-pattern=${pattern}`]),
      ...extra,
      ...(files ?? []),
    ];
  },
});

/**
 * A script that asserts is a test that passes by ending well, which is how `node --test` judges a file too.
 *
 *     "test": "node test/one.js && node test/two.js"
 */
function asPlainTests(project: Project, commands: Command[]): Command[] {
  const own = commands.filter(({ script, folder }) => script === "test" && !isSample(`${folder}/`));
  const plain = own.slice(own.findLastIndex(({ words }) => isRunner(words)) + 1).filter(({ words, folder }) => {
    const [program, ...args] = words;
    const isAlone = args.slice(0, -1).every((word) => word.startsWith("--") && !word.endsWith("-permission"));
    return program === "node" && isAlone && isPlainTest(project, joinPath(folder, args.at(-1) ?? ""));
  });
  // A package with tests of node:test has a suite of those already.
  if (plain.length === 0 || filesTagged(project, MARKERS.nodeTest).some((path) => isWithin(path, plain[0]!.folder)))
    return [];
  const ways = groupBy(plain, ({ words, folder, env }) => JSON.stringify([words.slice(0, -1), folder, env]));
  return [...ways.values()].map((alike) => {
    const { words, steps, ...first } = alike[0]!;
    const files = alike.map((each) => each.words.at(-1)!);
    const isTest = (step: Step): boolean => plain.some((each) => each.words.join() === step.words.join());
    return {
      ...first,
      words: [...words.slice(0, -1), "--test", "--test-concurrency=1", ...files],
      steps: steps.filter((step) => !isTest(step)),
    };
  });
}

const isPlainTest = defineQuery("is a plain test", (project, path: string): boolean => {
  const facts = /(^|[/._-])(tests?|spec)[/._-]/.test(path) ? factsOf<Facts>(project, JAVASCRIPT, path) : undefined;
  const imported = facts ? specifiersOf(facts) : [];
  return imported.some((name) => ASSERTIONS.test(name)) && !imported.some((name) => RUNNERS.test(name));
});

function read(project: Project, invocation: Invocation): Reading {
  const { root, targets, isScripted } = invocation;
  const inFolder = (target: string): string[] => (/(^|\/)test\/?$/.test(target) ? [`**/*.${EXTENSION}`] : TEST_NAMES);
  const usual = isScripted ? TEST_NAMES : [...TEST_NAMES, `**/*.spec.${EXTENSION}`];
  const globs = targets.flatMap((target) => targetGlobs(project, root, [target], inFolder(target)));
  const preloads = preloadsOf(invocation);
  const hasTsx = packagesAround(project, root).some(({ dependencies }) => dependencies.includes("tsx"));
  return {
    configs: [],
    refusals: absentPaths(
      project,
      targets.map((target) => joinPath(root, target)),
    ),
    groups: [
      {
        include: [{ globs: targets.length > 0 ? globs : usual.map((glob) => globIn(root, glob)) }],
        exclude: { globs: NEVER_TESTS },
        setup: modulesNamed(project, root, preloads),
      },
    ],
    checksTypes: tsNodeChecksTypes(preloads, invocation),
    ...(!isScripted && hasTsx && { loader: "tsx" }),
  };
}
