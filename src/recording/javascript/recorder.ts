import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Launch, RunRequest } from "../../graph/plugins";
import { outputOf } from "../../runners/javascript/compiled";
import { launch } from "../../runners/javascript/launch";
import type { JavaScriptSettings } from "../../runners/javascript/settings";
import type { Tool } from "../../runners/javascript/tool";
import type { Observation, Recorder, Sources, WatchedRun } from "../recorder";
import { SERVICE_PORTS } from "../services";
import { NODE_RESULTS, readLogs } from "./logs";
import nodeReporter from "./node-reporter.embedded.cjs";
import { outlineScript } from "./outline";
import preload from "./preload.embedded.cjs";
import { tracesOf } from "./traces";
import vitestReporter from "./vitest-reporter.embedded.mjs";
import vitestSetup from "./vitest-setup.embedded.mjs";

type Request = RunRequest<JavaScriptSettings>;

/** Before Vitest 4, a reporter goes through Vite, which serves no file outside the project, unless it is a package's. */
const VITEST_REPORTER = "node_modules/vitest-reporter.mjs";

const MODULES = {
  "preload.cjs": preload,
  "node-reporter.cjs": nodeReporter,
  [VITEST_REPORTER]: vitestReporter,
  "vitest-setup.mjs": vitestSetup,
};

/** Makes a launch report its results to the folder. `index` tells the launches of one run apart. */
type Reporting = (argv: string[], folder: string, index: number) => string[];

/** The runners that give each test file a process, a thread or a module registry of its own. */
const REPORTING: Record<string, Reporting> = {
  jest: (argv) => argv,
  vitest(argv, folder) {
    const usual = argv.some((arg) => arg.startsWith("--reporter")) ? [] : ["--reporter=default"];
    return [...argv, ...usual, `--reporter=${join(folder, VITEST_REPORTER)}`];
  },
  "node-test"(argv, folder, index) {
    const has = (flag: RegExp): boolean => argv.some((arg) => flag.test(arg));
    const flags = [
      `--test-reporter=${join(folder, "node-reporter.cjs")}`,
      `--test-reporter-destination=${join(folder, NODE_RESULTS + index)}`,
      ...(has(/^--test-reporter(=|$)/) ? [] : ["--test-reporter=spec"]),
      ...(has(/^--test-reporter-destination/) ? [] : ["--test-reporter-destination=stdout"]),
    ];
    // Node takes whatever follows the first file for another file.
    return argv.flatMap((arg) => (arg === "--test" ? [arg, ...flags] : arg));
  },
};

const FILTER =
  /^(--(shard|test-shard|changed\w*|onlyChanged|onlyFailures|project|selectProjects|testPath\w+|test-only|test-skip-pattern|tags-?[fF]ilter))$/;

/** Vitest tears such a fixture down as its worker stops, when the last trace has been handed in. */
const WORKER_FIXTURE = /\bscope["']?\s*:\s*["'`]worker["'`]/;

export function javascriptRecorder(tool: Tool): Recorder<JavaScriptSettings> | undefined {
  const reporting = REPORTING[tool.id];
  return (
    reporting && {
      // Not component files, whose compilers move their code about.
      sources: /\.[cm]?[jt]sx?$/,
      outline: outlineScript,
      environment: () => `Node ${process.versions.node.split(".")[0]}`,
      watch: (request, sources) => watch(tool, reporting, request, sources),
    }
  );
}

function watch(tool: Tool, reporting: Reporting, request: Request, sources: Sources | undefined): WatchedRun {
  const { root, suite } = request;
  const folder = mkdtempSync(join(request.scratch, "recording-"));
  mkdirSync(join(folder, "node_modules"));
  for (const [name, source] of Object.entries(MODULES)) writeFileSync(join(folder, name), source);
  // Tracing would slow a type checker down, for traces that vouch for nothing.
  const tracing = sources !== undefined && !suite.settings.checksTypes;
  const plan = { root, runner: tool.id, tracing, services: SERVICE_PORTS };
  writeFileSync(join(folder, "plan.json"), JSON.stringify(plan));

  // A trace is of a whole file, so all of the file has to run.
  const whole = request.files?.map(({ file }) => ({ file, selected: null, skipped: [] })) ?? null;
  const all = launch(tool, sources ? { ...request, files: whole } : request);
  const launches = all.map((each, index): Launch => {
    if (each.isStep) return each;
    const { argv, env } = each;
    const inherited = { ...process.env, ...suite.env, ...env }.NODE_OPTIONS ?? "";
    const NODE_OPTIONS = `--require ${JSON.stringify(join(folder, "preload.cjs"))} ${inherited}`.trim();
    return { argv: reporting(argv, folder, index), env: { ...env, NODE_OPTIONS, WHICHTESTS_RECORDING: "" } };
  });

  const finish = (): Observation | undefined => {
    const { stretches, flaws, ...logged } = readLogs(folder, root);
    const sourceOf = new Map(
      request.testFiles?.map((path) => [outputOf(suite.settings.groups[0]?.compiled, path), path]),
    );
    const results = logged.results.map((result) => ({ ...result, file: sourceOf.get(result.file) ?? result.file }));
    if (results.length === 0) return undefined;
    if (!sources) return { results, traces: [], shared: new Map() };
    const flaw =
      flaws[0] ??
      filterIn(tool, request.extra) ??
      (suite.settings.checksTypes ? "its type checks depend on code that does not run" : undefined) ??
      (stretches.some(({ isCoverageShared }) => isCoverageShared)
        ? "V8's coverage was in use. Turn coverage off"
        : undefined);
    const outlastsTrace = tool.id === "vitest" ? WORKER_FIXTURE : undefined;
    const context = { ...sources, root, folder, sharesModules: tool.id !== "jest", outlastsTrace };
    return { results, flaw, ...tracesOf(stretches, context) };
  };
  return { launches, finish };
}

function filterIn(tool: Tool, extra: string[]): string | undefined {
  const filter = extra.find((arg, index) => {
    const name = arg.split("=")[0]!;
    if (arg.startsWith("-")) return tool.flags.naming.test(name) || FILTER.test(name);
    // The word after a flag is taken for its value, unless it is a script.
    return !/^-[^=]*$/.test(extra[index - 1] ?? "") || /\.(test|spec)\./.test(arg);
  });
  return filter && `it was filtered by ${filter}`;
}
