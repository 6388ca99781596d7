import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Repo, scratchFolder } from "./repo";
import { python } from "./tools";

/** A repository whose suite runs on the tests' Python. `config` is more TOML for the same suite. */
export function pytestRepo(context, files, { modules = ["pytest"], config = "" } = {}) {
  const command = JSON.stringify([python(context, modules), "-m", "pytest", "-p", "no:cacheprovider"]);
  const repo = Repo.with({
    "whichtests.toml": `[[suites]]\nrunner = "pytest"\ncommand = ${command}\n${config}`,
    ...files,
  });
  // The installed plugins take as long to load as a small suite takes to run.
  if (modules.length === 1) repo.env.PYTEST_DISABLE_PLUGIN_AUTOLOAD = "1";
  return repo;
}

/** Runs `whichtests run`, and adds the tests that pytest reported on, in order, with those that failed. */
export function runPytest(repo, flags = [], extra = []) {
  const report = join(scratchFolder(), "report.xml");
  const result = repo.whichtests(["run", ...flags, "--", `--junitxml=${report}`, ...extra]);
  const xml = result.stderr.includes("Nothing to run") ? "" : readFileSync(report, "utf8");
  const cases = [...xml.matchAll(/<testcase classname="[^"]*" name="([^"]*)"[^>]*>(<failure|<error)?/g)];
  const namesOf = (matches) => matches.map(([, name]) => name);
  return { ...result, ran: namesOf(cases), failed: namesOf(cases.filter(([, , fault]) => fault)) };
}
