import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Repo, scratchFolder } from "./repo";
import { python } from "./tools";

/** Starts pytest on the tests' Python, which must have these modules. It leaves no files behind. */
export function pytestCommand(context, modules = ["pytest"]) {
  return [python(context, modules), "-B", "-m", "pytest", "-p", "no:cacheprovider"];
}

/** The config for a suite with that command. `config` is more TOML for the same suite. */
export function pytestConfig(context, { modules = ["pytest"], config = "" } = {}) {
  const command = JSON.stringify(pytestCommand(context, modules));
  return { "whichtests.toml": `[[suites]]\nrunner = "pytest"\ncommand = ${command}\n${config}` };
}

export function pytestRepo(context, files, { modules = ["pytest"], config = "" } = {}) {
  const repo = Repo.with({ ...pytestConfig(context, { modules, config }), ...files });
  // The installed plugins take as long to load as a small suite takes to run.
  if (modules.length === 1) repo.env.PYTEST_DISABLE_PLUGIN_AUTOLOAD = "1";
  return repo;
}

/** Runs `whichtests run`, and adds the tests that pytest reported on, in order, with those that failed. */
export function runPytest(repo, flags = []) {
  const report = join(scratchFolder(), "report.xml");
  const result = repo.whichtests(["run", ...flags, "--", `--junitxml=${report}`]);
  const xml = result.stderr.includes("Nothing to run") ? "" : readFileSync(report, "utf8");
  const cases = [...xml.matchAll(/<testcase classname="[^"]*" name="([^"]*)"[^>]*>(<failure|<error)?/g)];
  const namesOf = (matches) => matches.map(([, name]) => name);
  return { ...result, ran: namesOf(cases), failed: namesOf(cases.filter(([, , fault]) => fault)) };
}
