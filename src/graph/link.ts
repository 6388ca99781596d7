import { matchesAny } from "../base/globs";
import { factsOf, languageOf, releaseFacts, traitsOf, UNREAD } from "./facts";
import { fingerprintOf } from "./fingerprint";
import { ANY_CHANGE, ANY_SCRIPT, fileKey, importKey, loadKey, runKey, suiteKey, testsKey } from "./keys";
import type { Ecosystem, Framework, Language, Suite } from "./plugins";
import type { Project } from "./project";
import type { GraphStore } from "./store";
import { runnerNamed, suitesOf, suitesOwning, unownedTestFiles } from "./suites";

/** No path starts with this, so it marks the units that belong to a plugin rather than a file. */
const PLUGIN = "/";

/** The unit that holds the edges of every `Join`. */
export const JOINS = `${PLUGIN}joins`;

export function pluginUnits(project: Project): string[] {
  const units = project.plugins.languages.flatMap(({ id, load }) =>
    projectLinkers(load()).map((plugin) => [PLUGIN + id, plugin.id].join(PLUGIN)),
  );
  return [PLUGIN, ...units];
}

function projectLinkers({ language, frameworks }: Ecosystem): (Language | Framework)[] {
  return [language, ...frameworks].filter((plugin) => plugin.linkProject);
}

export function isFileUnit(name: string): boolean {
  return !name.startsWith(PLUGIN);
}

export function linkUnit(project: Project, name: string, out: GraphStore): void {
  if (isFileUnit(name)) linkFile(project, name, out);
  else if (name === PLUGIN) {
    // Asked here so that the answer is in the cache when a report needs it.
    unownedTestFiles(project);
    for (const suite of suitesOf(project)) runnerNamed(project, suite.runner).linkSuite?.(project, suite, out);
  } else {
    const [, language, plugin] = name.split(PLUGIN);
    const ecosystem = project.plugins.languages.find(({ id }) => id === language)!.load();
    projectLinkers(ecosystem).find(({ id }) => id === plugin)!.linkProject!(project, out);
  }
}

function linkFile(project: Project, path: string, out: GraphStore): void {
  if (!project.exists(path)) return;
  const language = languageOf(project, path);
  const suites = suitesOwning(project, path);
  if (language) linkSource(project, language.load(), path, out);
  else for (const suite of suites) runnerNamed(project, suite.runner).linkFile?.(project, suite, path, out);
  if (suites.length > 0) joinSuites(project, suites, path, out);
}

function linkSource(project: Project, { language, frameworks }: Ecosystem, path: string, out: GraphStore): void {
  const traits = traitsOf(project, path)!;
  const file = language.open(project, path, factsOf(project, language.id, path), out);
  for (const framework of frameworks) framework.link(file);
  language.link(file);
  releaseFacts(project, path);

  out.edge(importKey(path), loadKey(path), "loads", 1, { timing: "loads" });
  out.edge(runKey(path), loadKey(path), "runs", 1, { timing: "escapes" });
  if (traits.tags?.includes(UNREAD)) out.guess(loadKey(path), ANY_CHANGE, "unread_file", 1);
  const isScript = traits.script || project.isExecutable(path);
  if (isScript && !project.settings.rules.some((rule) => matchesAny(path, rule.changed))) {
    out.edge(ANY_SCRIPT, runKey(path), "runs", 1);
  }
}

function joinSuites(project: Project, suites: Suite[], path: string, out: GraphStore): void {
  const hasTests = [...out.declared.values()].some((declaration) => declaration.kind === "test");
  if (!hasTests) declareWholeFile(project, path, out);
  const holder = testsKey(path);
  const hubs = suites.map(({ id }) => suiteKey(id));
  out.declared.forEach(({ kind, line }, key) => {
    if (kind === "test") out.edge(holder, key, "holds", line);
  });
  // Selection finds a suite's tests by these edges.
  out.declared.forEach(({ kind, line }, key) => {
    if (kind === "test") for (const hub of hubs) out.edge(key, hub, "runs in", line);
  });
}

/** A test file in which no test was seen is one test, which uses everything in the file. */
function declareWholeFile(project: Project, path: string, out: GraphStore): void {
  const key = testsKey(path);
  const symbols = [...out.declared];
  for (const [symbol, { line }] of symbols) out.edge(key, symbol, "holds", line);
  if (symbols.length === 0) {
    out.edge(key, fileKey(path), "is", 1);
    out.guess(key, ANY_CHANGE, "unread_test", 1);
  }
  const print = symbols.length === 0 ? fingerprintOf(project.entry(path) ?? "") : 0;
  out.declare(key, { kind: "test", id: path, line: 1, print, name: [] });
}
