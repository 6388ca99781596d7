import { anyWord } from "../../base/text";
import { programName } from "./launchers";

/** How a test runner's command line reads. */
export interface Tool {
  /** Matches the ids of the runners whose suites it runs. */
  runner: RegExp;
  /** Flags with which it runs only some tests, or none. */
  narrows: RegExp;
  /** Flags that take the next word. */
  values: RegExp;
  /** Words that may come first and only mean "run". */
  verbs?: RegExp;
  /** Whether it runs the whole project from any folder inside it. */
  findsRoot?: boolean;
  /** Whether its operands are patterns, so that one need not exist to be a filter. */
  takesPatterns?: boolean;
  /** Set where `whichtests run` starts another program, which would not know the flags. */
  foreignFlags?: boolean;
}

const INFORMS = "--help -h --version";

const TOOLS = {
  pytest: (): Tool => ({
    runner: /^pytest$/,
    narrows: anyWord(`${INFORMS} -V -[qvxsl]*[km].* --lf --last-failed --sw --stepwise --co --collect-?only --markers
      --fixtures.* --setup-(only|plan) --cache-show --testmon --picked --splits --shard-id`),
    values:
      anyWord(`-[qvxsl]*[ncoprW] --ignore(-glob)? --deselect --cov(-report|-config)? --rootdir --basetemp --tb --ds
      --junit-?xml --html --confcutdir --config-file --log-file --override-ini`),
  }),
  unittest: (): Tool => ({
    runner: /^(pytest|django)$/,
    narrows: anyWord(`${INFORMS} -k.* -p --pattern --tag`),
    values: anyWord("-t --top-level-directory --verbosity --settings --parallel --exclude-tag --durations"),
    verbs: /^discover$/,
    foreignFlags: true,
  }),
  vitest: (): Tool => ({
    runner: /^vitest$/,
    narrows: anyWord(`${INFORMS} -v -t --testNamePattern --changed --shard --project --dir --root -r --merge-?[rR]eports
      --tags-?[fF]ilter --list-?[tT]ags --clearCache --standalone`),
    values: anyWord(`-c --config --reporter --outputFile.* --pool --environment --mode --exclude --browser.name
      --coverage.(provider|reporter|include|exclude|reportsDirectory)`),
    verbs: /^(run|watch|dev)$/,
    takesPatterns: true,
  }),
  jest: (): Tool => ({
    runner: /^jest$/,
    narrows: anyWord(`${INFORMS} -[vtof] --testNamePattern --testPathPatterns? --only(Changed|Failures) --changedSince
      --lastCommit --findRelatedTests --listTests --showConfig --clearCache --init --shard --selectProjects --watch`),
    values: anyWord(`-[cw] --config --maxWorkers --reporters --outputFile --env --testEnvironment --rootDir
      --coverage(Directory|Reporters|Provider) --collectCoverageFrom --testPathIgnorePatterns --cacheDirectory`),
    findsRoot: true,
    takesPatterns: true,
  }),
  mocha: (): Tool => ({
    runner: /^mocha$/,
    narrows: anyWord(`${INFORMS} -[Vgf] --f?grep --dry-run --list-.*`),
    values: anyWord(
      "-[rRtuOjsn] --require --reporter(-options?)? --config --file --ignore --exclude --import --loader",
    ),
  }),
  playwright: (): Tool => ({
    runner: /^playwright$/,
    narrows: anyWord(`${INFORMS} -g --grep --last-failed --only-changed --list --ui --shard --test-list`),
    values: anyWord("-[cj] --config --reporter --project --workers --output --trace --browser --grep-invert"),
    takesPatterns: true,
  }),
  node: (): Tool => ({
    runner: /^node-test$/,
    narrows: anyWord(`${INFORMS} --test-(name-pattern|only|shard|rerun-failures)`),
    values: anyWord("-r --require --import --loader --env-file --test-reporter(-destination)? --test-coverage-.*"),
    foreignFlags: true,
  }),
  bun: (): Tool => ({
    runner: /^bun$/,
    narrows: anyWord(`${INFORMS} -t --test-name-pattern --only --changed`),
    values: anyWord("--preload --reporter(-outfile)? --coverage-(dir|reporter)"),
    takesPatterns: true,
  }),
  deno: (): Tool => ({
    runner: /^deno$/,
    narrows: anyWord(`${INFORMS} --filter --no-run`),
    values: anyWord("-c --config --import-map --reporter --junit-path"),
  }),
  phpunit: (): Tool => ({
    runner: /^(phpunit|pest)$/,
    narrows: anyWord(`${INFORMS} --filter --group --testsuite --covers --uses --list-.* --dirty --retry --shard --init
      --todos --(generate|migrate)-configuration`),
    values: anyWord(`-[cdp] --configuration --bootstrap --coverage-(html|clover|xml|cobertura|php|filter) --log-.*
      --cache-directory --exclude-(group|testsuite|filter)`),
  }),
};

/** By the program's name, or by that and the word after it. */
const STARTS: [RegExp, keyof typeof TOOLS][] = [
  [/^py\.?test(-3)?$/, "pytest"],
  [/^(unittest|(manage\.py|django|django-admin) test)$/, "unittest"],
  [/^vitest$/, "vitest"],
  [/^(jest|(react-scripts|craco) test)$/, "jest"],
  [/^(_|ts-)?mocha$/, "mocha"],
  [/^playwright test$/, "playwright"],
  [/^bun test$/, "bun"],
  [/^deno test$/, "deno"],
  [/^((simple-)?phpunit|pest|paratest|(artisan|sail) test)$/, "phpunit"],
];

/** The test runner that a command starts, and its arguments. */
export function toolStartedBy(words: string[]): { tool: Tool; args: string[] } | undefined {
  const program = programName(words[0]!);
  if (program === "node" || program === "tsx") {
    return words.includes("--test") ? { tool: TOOLS.node(), args: words.slice(1) } : undefined;
  }
  for (const length of [2, 1]) {
    const name = [program, ...words.slice(1, length)].join(" ");
    const id = STARTS.find(([start]) => start.test(name))?.[1];
    if (id) return { tool: TOOLS[id](), args: words.slice(length) };
  }
  return undefined;
}

/** For a command from `[[suites]]`, of whose flags nothing is known. */
export function configuredTool(): Tool {
  return { runner: /^/, narrows: anyWord(`${INFORMS} -[kmtg] --(filter|grep)`), values: /^$/, takesPatterns: true };
}
