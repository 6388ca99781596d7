import { join } from "node:path";
import { textOf } from "../../base/files";
import type { Suite } from "../../graph/plugins";
import type { PytestSettings } from "./settings";

export const TASK_FILES = ["tox.ini", "Makefile", "justfile"];
const COMMAND = /^[^#\n]*?\b(?:pytest|manage\.py test) (.*)$/gm;
/** The flags that decide which tests there are, or their settings. */
const DECIDING = /(?<=^|[ :"'])(python_files|--doctest-(modules|glob)|--settings|--ds|--import-mode|-c)(?=[ =}]|$)/g;
/** Runners that prepare tests in ways of their own. */
const OTHER_RUNNER =
  /^(?!.*(?:#|\b(?:echo|flake8|ruff|black|isort|pylint|mypy)\b)).*?\b(django(?:-admin(?:\.py)?)? test|run_?tests\.py|zope-testrunner|twisted\.trial|(?<=^\s*|= |bin\/)trial(?= ))\b/m;

/** The commands in task files are not followed, so `run` says where one of them would run other tests. */
export function caveatOf(
  { id, runner, root, command, settings }: Suite<PytestSettings>,
  repository: string,
): string | undefined {
  for (const name of command ? [] : TASK_FILES) {
    const text = textOf(join(repository, root, name)) ?? "";
    const flags = [...text.matchAll(COMMAND)].flatMap(([, args]) => args!.match(DECIDING) ?? []);
    const flag = flags.find((each) => each !== "--doctest-modules" || !settings.doctestModules);
    if (flag) return `${id} runs without ${flag}, which ${name} gives it. If the tests need that, set "command".`;
    const other = runner === "pytest" && !settings.configured ? OTHER_RUNNER.exec(text)?.[1] : undefined;
    if (other)
      return `${id} runs without "${other}", which ${name} starts. If the tests need that, add a [[suites]] entry.`;
  }
  return undefined;
}
