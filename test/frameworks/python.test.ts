import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { cleanEnv } from "../support/repo";
import { applyChange, layBase, loadScenario, scenarioNames } from "../support/scenario";
import { python } from "../support/tools";

/** How each runner is started, and the tests that its output says passed, as a scenario names them. */
const RUNNERS = {
  pytest: {
    args: ["-m", "pytest", "-rp", "-p", "no:cacheprovider"],
    passed: (output) => [...output.matchAll(/^PASSED ([^\s[]+)/gm)].map(([, id]) => id),
  },
  django: {
    args: ["manage.py", "test", "-v", "2"],
    passed: (output) =>
      [...output.matchAll(/^(\w+) \(([\w.]+?)\.([A-Z]\w*)[\w.]*\) \.\.\. (?:(?!^test_).)*?\bok$/gms)].map(
        ([, name, module, group]) => `${module.replaceAll(".", "/")}.py::${group}::${name}`,
      ),
  },
};

const rootOf = (scenario) => scenario.parent ?? scenario;
const names = scenarioNames().filter((name) => {
  const root = rootOf(loadScenario(name));
  return root.one("needs") && root.one("runner") in RUNNERS;
});

test.for(names)("%s: the real framework fails the selected tests and passes the skipped ones", (name, context) => {
  const scenario = loadScenario(name);
  const program = python(context, ["pytest", ...rootOf(scenario).one("needs").split(" ")]);
  const runner = RUNNERS[rootOf(scenario).one("runner")];
  const repo = layBase(scenario);
  const run = () => {
    const { status, stdout, stderr } = spawnSync(program, runner.args, { cwd: repo.root, env: cleanEnv() });
    return { status, output: `${stdout}${stderr}`, passed: runner.passed(`${stdout}${stderr}`) };
  };
  if (!scenario.parent) {
    const { status, output, passed } = run();
    expect(status, output).toBe(0);
    const family = names.map(loadScenario).filter((each) => each.one("extends") === name);
    expect(passed).toEqual(expect.arrayContaining([scenario, ...family].flatMap((each) => each.all("select"))));
  }
  applyChange(scenario, repo);
  const { status, output, passed } = run();
  expect(
    scenario.all("select").filter((id) => passed.includes(id)),
    output,
  ).toEqual([]);
  expect(
    scenario.all("skip").filter((id) => (id === "*" ? status !== 0 : !passed.includes(id))),
    output,
  ).toEqual([]);
});
