import { mkdtempSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { RunRequest } from "../../graph/plugins";
import { readArguments } from "../../runners/pytest/addopts";
import { splitWords } from "../../runners/pytest/ini";
import { pythonVersion } from "../../runners/pytest/interpreter";
import { launchPytest } from "../../runners/pytest/launch";
import type { PytestSettings } from "../../runners/pytest/settings";
import { testKey } from "../model";
import type { Observation, Recorder, Sources, WatchedRun } from "../recorder";
import { SERVICE_PORTS } from "../services";
import { type FunctionFacts, functionFactsOf } from "./functions";
import { readChildLogs, readPytestLogs } from "./logs";
import { outlineOf, parseIfValid } from "./outline";
import { resultsOf } from "./results";
import { rolesOf } from "./roles";
import startUp from "./sitecustomize.py";
import { type Roles, tracesOf } from "./traces";
import plugin from "./whichtests_record.py";
import tracer from "./whichtests_trace.py";

const FILTER =
  /^(-k|-m|--(deselect|ignore.*|lf|last-failed|sw.*|stepwise.*|co|collect-?only|setup-(only|plan)|fixtures.*|testmon.*))$/;

export const pytestRecorder: Recorder<PytestSettings> = {
  sources: /\.py$/,
  outline(_, bytes) {
    const module = parseIfValid(bytes);
    return module && outlineOf(module, bytes);
  },
  study(_, bytes) {
    const module = parseIfValid(bytes);
    return module && { outline: outlineOf(module, bytes), notes: functionFactsOf(module) };
  },
  environment: pythonVersion,
  watch,
};

function watch(request: RunRequest<PytestSettings>, sources?: Sources): WatchedRun {
  const folder = mkdtempSync(join(request.scratch, "recording-"));
  const roles = sources ? rolesIn(sources) : {};
  const modules = { whichtests_record: plugin, ...(sources && { whichtests_trace: tracer, sitecustomize: startUp }) };
  for (const [name, source] of Object.entries(modules)) writeFileSync(join(folder, `${name}.py`), source);
  writeFileSync(join(folder, "plan.json"), JSON.stringify({ root: request.root, roles, services: SERVICE_PORTS }));
  const launches = launchPytest(request).map(({ argv, env }) => {
    const inherited = { ...process.env, ...request.suite.env, ...env };
    const PYTHONPATH = [folder, inherited.PYTHONPATH].filter(Boolean).join(delimiter);
    const PYTEST_PLUGINS = [inherited.PYTEST_PLUGINS, "whichtests_record"].filter(Boolean).join();
    return { argv, env: { ...env, PYTHONPATH, PYTEST_PLUGINS } };
  });

  const finish = (): Observation | undefined => {
    const logs = readPytestLogs(folder);
    if (!logs.some(({ stopped }) => stopped !== undefined)) return undefined;
    const left = new Set(request.files?.flatMap(({ file, skipped }) => skipped.map((name) => testKey({ file, name }))));
    const files = request.files && new Set(request.files.map(({ file }) => file));
    const results = resultsOf(logs).filter((test) => (files?.has(test.file) ?? true) && !left.has(testKey(test)));
    if (!sources) return { results, traces: [], shared: new Map() };
    const flaw =
      filterIn(request) ??
      (logs.some(({ stopped }) => stopped) ? "it stopped early" : undefined) ??
      (logs.some(({ items }) => !items) ? "Python did not load the recorder's sitecustomize module" : undefined);
    return { results, flaw, ...tracesOf(logs, readChildLogs(folder), sources.outlines, roles) };
  };
  return { launches, finish };
}

/** With `-k` or a node id, a test may have run for only some of its parameters. */
function filterIn({ extra, suite }: RunRequest): string | undefined {
  const added = suite.env?.PYTEST_ADDOPTS === undefined ? splitWords(process.env.PYTEST_ADDOPTS ?? "") : [];
  const { flags, paths } = readArguments([...added, ...extra]);
  // The word after an unknown switch is taken for its value.
  const named = flags.map(([, value]) => value).filter((value) => /\.py($|::)/.test(value));
  const filter = flags.find(([name]) => FILTER.test(name))?.[0] ?? paths[0] ?? named[0];
  return filter && `it was filtered by ${filter}`;
}

function rolesIn({ notes }: Sources): Roles {
  const pathOf = new Map<FunctionFacts, string>();
  for (const [path, functions] of notes) for (const facts of functions as FunctionFacts[]) pathOf.set(facts, path);
  const roles: Roles = {};
  for (const [facts, role] of rolesOf([...pathOf.keys()])) {
    const path = pathOf.get(facts)!;
    roles[path] ??= {};
    roles[path][facts.line] = role;
  }
  return roles;
}
