import { mkdtempSync, statSync, writeFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { unique } from "../../base/collections";
import { textOf } from "../../base/files";
import { folderOf, isWithin, nameOf, relativeTo } from "../../base/paths";
import type { FileRun, Launch, RunRequest, Suite } from "../../graph/plugins";
import { batches, pathArgument } from "../command-line";
import { isCollected } from "./collection";
import { findProgram, type Program } from "./interpreter";
import { PYTHON_FILES, type PytestSettings } from "./settings";
import pytestPlugin from "./whichtests_pytest.py";
import unittestLoader from "./whichtests_unittest.py";

/** pytest reads `[` and `::` in an argument as the start of a test's name, and has no escape for them. */
const UNNAMEABLE = /\[|::/;

const LARGEST_SCRIPT = 2 ** 16;

/** Node ids. A collector, and a file that pytest cannot be given by name, are rounded up to the nearest folder that it can. */
export function nodeIds(suite: Suite<PytestSettings>, files: FileRun[]): string[] {
  const ids = files.flatMap(({ file, selected }) => {
    const path = pathArgument(relativeTo(suite.root, file));
    const starts =
      nameOf(file) === "conftest.py" ? suite.settings.testpaths.filter((start) => isWithin(start, folderOf(file))) : [];
    if (starts.length > 0 && !starts.some((start) => /[*?[]|::/.test(start)))
      return starts.map((start) => pathArgument(relativeTo(suite.root, start) || "."));
    const flaw = nameOf(file) === "conftest.py" && !path.match(UNNAMEABLE) ? path.length : path.search(UNNAMEABLE);
    if (flaw >= 0) return path.slice(0, Math.max(0, path.lastIndexOf("/", flaw))) || ".";
    return selected?.map((name) => [path, ...name].join("::")) ?? path;
  });
  return unique(ids);
}

export function launchPytest(request: RunRequest<PytestSettings>): Launch[] {
  const { suite, extra } = request;
  const command = (request.files === null && suite.fullCommand) || suite.command;
  const program: Program = command
    ? { argv: command, kind: "pytest" }
    : withSettings(findProgram(suite, request.root), suite);
  const whole = (request.testFiles ?? []).map((file): FileRun => ({ file, selected: null, skipped: [] }));
  const files = request.files ?? whole;
  if (program.kind === "unittest") {
    const env = install({ ...request, files }, "whichtests_unittest", unittestLoader);
    return [{ argv: [...program.argv, ...extra, "whichtests_unittest"], env }];
  }
  // Only whichtests knows what `include` and `exclude` leave of a suite.
  const isCut = (suite.include ?? suite.exclude) && !suite.fullCommand && files.length > 0;
  const theirs = suite.settings.nested
    .map(({ root }) => root)
    .filter((root) => isCollected(suite, `${root}/conftest.py`) && !whole.some(({ file }) => isWithin(file, root)));
  if (request.files === null && !isCut) {
    const ignored = suite.fullCommand ? [] : theirs.map((root) => `--ignore=${relativeTo(suite.root, root)}`);
    return [{ argv: [...program.argv, ...ignored, ...extra] }];
  }
  const paths = files.map(({ file }) => pathArgument(relativeTo(suite.root, file)));
  if (command && replacesPythonPath(join(request.root, suite.root), command)) {
    const ids = nodeIds(
      suite,
      files.map((run) => ({ ...run, selected: null })),
    );
    return batches(ids).map((batch) => ({ argv: [...command, ...batch, ...extra] }));
  }
  // The plugin does the narrowing. The paths are for a command that hides it from pytest, as a container does.
  const mayTakeValue = /^--[^=]+$/.test(program.argv.at(-1)!);
  const fits =
    batches(paths).length === 1 && !paths.some((path) => UNNAMEABLE.test(path) || nameOf(path) === "conftest.py");
  // pytest takes the config that is nearest to its arguments.
  const isUnderOther = suite.settings.nested.some(({ root }) => files.some(({ file }) => isWithin(file, root)));
  const named = fits && !mayTakeValue && !isUnderOther ? paths : [];
  const starts = suite.include
    ? nodeIds(
        suite,
        files.map((run) => ({ ...run, selected: null })),
      )
    : [];
  const takesRest = request.takesRest && !suite.include && !suite.exclude;
  const others = takesRest ? [...whole.map(({ file }) => file), ...theirs] : [];
  const keepsThreshold =
    request.files === null || [...program.argv, ...extra].some((arg) => arg.startsWith("--cov-fail-under"));
  const env = install({ ...request, files }, "whichtests_pytest", pytestPlugin, {
    named,
    starts,
    others,
    keepsThreshold,
    theirs,
    modules: suite.settings.pythonFiles,
  });
  const plugins = [suite.env?.PYTEST_PLUGINS ?? process.env.PYTEST_PLUGINS, "whichtests_pytest"];
  return [
    { argv: [...program.argv, ...named, ...extra], env: { ...env, PYTEST_PLUGINS: plugins.filter(Boolean).join() } },
  ];
}

/** Such a command would be told to load the plugin, and not find it: `python -I`, or a script with `PYTHONPATH=src`. */
function replacesPythonPath(folder: string, command: string[]): boolean {
  const isScript = (file: string): boolean => {
    const stats = statSync(file, { throwIfNoEntry: false });
    return stats?.isFile() === true && stats.size < LARGEST_SCRIPT;
  };
  const scripts = command
    .slice(0, /^(ba|z)?sh$/.test(command[0]!) ? 2 : 1)
    .filter((word) => /^[\w./-]{1,200}$/.test(word))
    .map((word) => resolve(folder, word))
    .filter(isScript);
  return [command.join(" "), ...scripts.map(textOf)].some((text) =>
    /\bPYTHONPATH=(?!\S*PYTHONPATH)|\bpython[\d.]* -[IE]\b/.test(text),
  );
}

/** pytest ignores `load_tests`. In a project that has not chosen pytest, unittest runs such files as well. */
export function launchLoadTests(request: RunRequest<PytestSettings>): Launch[] {
  const { suite, root } = request;
  if (suite.settings.configured || suite.command || suite.fullCommand) return [];
  const files = (request.files?.map(({ file }) => file) ?? request.testFiles ?? [])
    .filter((file) => {
      const text = textOf(join(root, file)) ?? "";
      return /^def load_tests\(/m.test(text) && !/^(def test_|import pytest)/m.test(text);
    })
    .map((file): FileRun => ({ file, selected: null, skipped: [] }));
  const argv = files.length > 0 ? findProgram(suite, root).argv : [];
  if (argv.slice(-2).join(" ") !== "-m pytest") return [];
  const env = install({ ...request, files }, "whichtests_unittest", unittestLoader);
  return [{ argv: [...argv.slice(0, -1), "unittest", "whichtests_unittest"], env }];
}

/** Without a config, pytest must be told of the files that only unittest finds. With one, of any `conftest.py` above it. */
function withSettings({ argv, kind }: Program, { root, settings }: Suite<PytestSettings>): Program {
  const { configured, pythonFiles, conftestsFrom } = settings;
  if (conftestsFrom !== undefined && kind === "pytest")
    return { argv: [...argv, `--confcutdir=${relativeTo(root, conftestsFrom)}`], kind };
  const isUsual = configured || kind === "unittest" || pythonFiles.every((pattern) => PYTHON_FILES.includes(pattern));
  return { argv: isUsual ? argv : [...argv, `--override-ini=python_files=${pythonFiles.join(" ")}`], kind };
}

/** Writes a bundled module and its plan to the scratch folder, and returns the variables that let Python find both. */
function install(
  { suite, root, files, scratch }: RunRequest<PytestSettings>,
  module: string,
  source: string,
  details: object = {},
): Record<string, string> {
  const folder = mkdtempSync(join(scratch, "python-"));
  writeFileSync(join(folder, `${module}.py`), source);
  writeFileSync(join(folder, "plan.json"), JSON.stringify({ root, files, ...details }));
  const inherited = suite.env?.PYTHONPATH ?? process.env.PYTHONPATH;
  return { PYTHONPATH: inherited ? inherited + delimiter + folder : folder };
}
