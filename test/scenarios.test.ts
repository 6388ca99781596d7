import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { holds, idsOf } from "./support/repo";
import { applyChange, layBase, loadScenario, scenarioNames } from "./support/scenario";

test.for(scenarioNames())("%s", (name) => {
  const scenario = loadScenario(name);
  const repo = layBase(scenario);
  // This also leaves a cache behind, which the change then makes stale.
  expect(repo.selected("--base", "main"), "before the change").toEqual([]);

  applyChange(scenario, repo);
  const args = ["--base", "main", ...(scenario.one("args")?.split(" ") ?? [])];
  const report = repo.select(...args);
  expect({ ...repo.select(...args, "--no-cache"), stats: null }, "without the cache").toEqual({
    ...report,
    stats: null,
  });

  const ids = idsOf(report);
  const whole = report.suites.filter(({ verdict }) => verdict === "run_all").map(({ root }) => root);
  const runs = (id) =>
    ids.some((each) => holds(each, id)) || whole.some((root) => root === "." || id.startsWith(`${root}/`));
  expect(
    scenario.all("select").filter((id) => !runs(id)),
    "missed",
  ).toEqual([]);
  expect(
    report.tests.filter(({ file }) => !existsSync(repo.path(file))),
    "not on disk",
  ).toEqual([]);

  const verdict = scenario.one("verdict") ?? "selected";
  if (verdict !== "either") expect(report.verdict, JSON.stringify(report.reasons)).toBe(verdict);
  if (report.verdict === "run_all") {
    expect(report.reasons.map(({ code }) => code)).toEqual(expect.arrayContaining(scenario.all("reason")));
    return;
  }
  const skips = scenario.all("skip");
  const needless = report.tests.filter((_, index) =>
    skips.some((skip) => skip === "*" || holds(ids[index], skip) || holds(skip, ids[index])),
  );
  expect(needless, "selected needlessly").toEqual([]);
  const modules = scenario.one("modules");
  if (modules !== undefined) expect(report.modules).toEqual(modules.match(/[^,\s]+/g) ?? []);
});
