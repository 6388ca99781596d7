import { expect, test } from "vitest";
import { comparable, runPhpTests, sharedVendor } from "../support/php";
import { holds } from "../support/repo";
import { applyChange, layBase, loadScenario, scenarioNames } from "../support/scenario";

const names = scenarioNames().filter((name) => {
  const scenario = loadScenario(name);
  return /^(phpunit|pest)$/.test(scenario.one("runner")) && !scenario.one("needs");
});

test.for(names)("%s: the tests that the real runner fails are selected", (name, context) => {
  const vendor = sharedVendor(context);
  const scenario = loadScenario(name);
  const repo = layBase(scenario);
  const before = runPhpTests(repo, vendor);
  expect(before.status, before.output).toBe(0);

  applyChange(scenario, repo);
  const selected = repo.selected("--base", "main");
  const isSelected = (id) => selected.some((each) => each.startsWith("run_all:") || holds(comparable(each), id));
  const missedBy = ({ passed }) => before.passed.filter((id) => !passed.includes(id) && !isSelected(id));
  let after = runPhpTests(repo, vendor);
  // A fatal error, or a transaction that a failure leaves open, takes later tests with it.
  if (missedBy(after).length > 0) after = runPhpTests(repo, vendor, ["--process-isolation"]);
  expect(missedBy(after), after.output).toEqual([]);
  if (scenario.all("select").length > 0) expect(after.status, "the change breaks nothing").not.toBe(0);
});
