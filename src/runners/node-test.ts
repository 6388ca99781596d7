import { joinPath } from "../base/paths";
import type { Project } from "../graph/project";
import { MARKERS } from "../languages/javascript/markers";
import { packagesAround } from "../languages/javascript/resolve/packages";
import { globIn, NEVER_TESTS, targetGlobs } from "./javascript/groups";
import { modulesNamed } from "./javascript/modules";
import { type Naming, titlePattern } from "./javascript/narrowing";
import { javascriptRunner } from "./javascript/runner";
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
