import { existsSync } from "node:fs";
import { createServer } from "node:net";
import { delimiter, join, relative } from "node:path";
import { expect, test } from "vitest";
import { holds } from "../support/repo";
import { applyChange, layBase, loadScenario, scenarioNames } from "../support/scenario";
import { need } from "../support/tools";
import { install, MODULES } from "./projects";

const jestResults = (output, root) =>
  JSON.parse(output).testResults.flatMap(({ name, assertionResults }) =>
    assertionResults.map(({ ancestorTitles, title, status }) => [
      [relative(root, name), ...ancestorTitles, title].join("::"),
      status,
    ]),
  );

/** For each runner: the flag for a report, and the tests in one, each with `passed`, `failed` or another status. */
const REPORTS = {
  jest: ["--json", jestResults],
  vitest: ["--reporter=json", jestResults],
  "node-test": [
    "--test-reporter=tap",
    (output, _root, file) =>
      [...output.matchAll(/^(not )?ok \d+ - (.*)/gm)].map(([, not, title]) => [
        `${file}::${title}`,
        not ? "failed" : "passed",
      ]),
  ],
  playwright: [
    "--reporter=json",
    (output) =>
      JSON.parse(output).suites.flatMap(({ specs }) =>
        specs.map(({ file, title, ok }) => [`e2e/${file}::${title}`, ok ? "passed" : "failed"]),
      ),
  ],
};

function isRunnable(name) {
  const scenario = loadScenario(name);
  return name.startsWith("frameworks/") && scenario.one("runner") in REPORTS;
}

/** Next.js is too large to install for every run, so its scenarios run when WHICHTESTS_TEST_MODULES has it. */
function lacksNext(scenario) {
  const { dependencies = {} } = JSON.parse(scenario.files.find(({ path }) => path === "package.json").text);
  return "next" in dependencies && !existsSync(join(MODULES, "next"));
}

function freePort() {
  return new Promise((resolve) => {
    const server = createServer().listen(0, "127.0.0.1", () => {
      const { port } = server.address();
      server.close(() => resolve(String(port)));
    });
  });
}

test.for(scenarioNames().filter(isRunnable))(
  "%s holds with the real framework",
  { timeout: 600_000 },
  async (name, context) => {
    const scenario = loadScenario(name);
    if (lacksNext(scenario)) context.skip("needs Next.js (set WHICHTESTS_TEST_MODULES)");
    const runner = scenario.one("runner");
    if (runner === "playwright") need(context, "Chromium", ["chromium", "--version"]);
    const repo = layBase(scenario);
    install(repo.write({ ".git/info/exclude": "node_modules\ntest-results\n.next\n" }));
    const browsers = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
    const env = { PORT: await freePort(), CHROMIUM: browsers.find(existsSync), NEXT_TELEMETRY_DISABLED: "1" };
    const [flag, read] = REPORTS[runner];
    const results = () => {
      const { stdout, stderr } = repo.whichtests(["run", "--all", "--", flag], { env });
      const found = read(stdout, repo.root, scenario.one("select").split("::")[0]);
      expect(found, stdout + stderr).not.toEqual([]);
      return found;
    };
    expect(
      results().filter(([, status]) => status !== "passed"),
      "before the change",
    ).toEqual([]);

    applyChange(scenario, repo);
    const after = results();
    const statusesOf = (id) => [...new Set(after.filter(([each]) => holds(id, each)).map(([, status]) => status))];
    for (const id of scenario.all("select")) expect(statusesOf(id), id).toEqual(["failed"]);
    for (const id of scenario.all("skip")) expect(statusesOf(id), id).toEqual(["passed"]);
  },
);
