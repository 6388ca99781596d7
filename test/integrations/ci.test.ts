import { spawnSync } from "node:child_process";
import { chmodSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { load } from "js-yaml";
import { expect, test } from "vitest";
import { pytestConfig } from "../support/pytest";
import { COMMAND, cleanEnv, Repo, scratchFolder } from "../support/repo";
import { shop } from "../support/shop";
import { need } from "../support/tools";

const ROOT = resolve(import.meta.dirname, "../..");
const textOf = (file) => readFileSync(join(ROOT, file), "utf8");
const recipe = (name) => load(textOf(`docs/recipes/${name}.yml`));
const action = load(textOf("action.yml"));

/** A CI machine: a clone of a branch that changes `size`, with whichtests on the PATH. */
function machine(context, variables = {}) {
  const origin = shop(pytestConfig(context));
  origin.git("switch", "-q", "-c", "topic");
  origin
    .edit("shop/cart.py", "len(items)", "len(list(items))")
    .edit("shop/price.py", "gross - 1", "-1 + gross")
    .commit();
  const clone = new Repo();
  clone.git("clone", "-q", origin.root, ".");
  clone.git("switch", "-q", "--detach");
  const tools = new Repo();
  symlinkSync(COMMAND, tools.path("whichtests"));
  const files = { GITHUB_OUTPUT: tools.path("output"), GITHUB_STEP_SUMMARY: tools.path("summary") };
  const path = { PATH: tools.root + delimiter + process.env.PATH, PYTEST_ADDOPTS: "-rp" };
  const run = (script, env = {}) => {
    const options = {
      cwd: clone.root,
      env: cleanEnv({ ...clone.env, CI: "true", ...files, ...path, ...variables, ...env }),
    };
    const { status, stdout } = spawnSync("bash", ["-eo", "pipefail", "-c", script], { ...options, encoding: "utf8" });
    return { status, passed: [...stdout.matchAll(/^PASSED .*::(.+)$/gm)].map(([, name]) => name).sort() };
  };
  return { clone, tools, run };
}

const scriptsOf = (job) =>
  job.steps.filter(({ run, name }) => run && name !== "Install the project").map(({ run }) => run);
const SELECTED = ["test_net", "test_size", "test_total"];

test("actionlint accepts the recipes, with this action in them, and the action's own steps", (context) => {
  need(context, "actionlint", ["actionlint", "-version"]);
  const recipes = readdirSync(join(ROOT, "docs/recipes")).filter((name) => name.startsWith("github"));
  const workflows = recipes.map((name) => [
    name,
    textOf(`docs/recipes/${name}`).replaceAll("OWNER/whichtests@REF", "./"),
  ]);
  // actionlint does not look into a composite action's steps, so they are given to it as a workflow.
  const inputs = Object.fromEntries(Object.keys(action.inputs).map((name) => [name, { type: "string" }]));
  const job = { "runs-on": "ubuntu-latest", steps: action.runs.steps };
  workflows.push(["steps.yml", JSON.stringify({ on: { workflow_call: { inputs } }, jobs: { job } }, null, 1)]);
  const repo = Repo.with({
    "action.yml": textOf("action.yml"),
    ...Object.fromEntries(workflows.map(([name, text]) => [`.github/workflows/${name}`, text])),
  });
  expect(spawnSync("actionlint", { cwd: repo.root, encoding: "utf8" })).toMatchObject({ stdout: "", status: 0 });
});

test("the action plans a pull request's shards, and the recipe runs them", (context) => {
  const { tools, run } = machine(context, { GITHUB_BASE_REF: "main" });
  expect(run(action.runs.steps.at(-1).run, { BASE: "", SHARDS: "2" }).status).toBe(0);
  expect(tools.read("summary")).toContain("### whichtests: 3 of 5 tests");
  const [, decision, matrix] = /^decision=(.*)\nmatrix=(.*)\n$/.exec(tools.read("output"));
  expect(decision).toBe("some");
  const [script] = scriptsOf(recipe("github-shards").jobs.shard);
  const shards = JSON.parse(matrix).include.map(({ suite, shard }) => run(script, { SUITE: suite, SHARD: shard }));
  expect(shards.map(({ status }) => status)).toEqual([0, 0]);
  expect(shards.flatMap(({ passed }) => passed).sort()).toEqual(SELECTED);
});

test("the required check passes for an empty matrix, and fails for a failed plan or shard", () => {
  const [script] = scriptsOf(recipe("github-shards").jobs.tests);
  const passes = (line) => {
    const [PLAN, DECISION, SHARDS] = line.split(" ");
    return spawnSync("bash", ["-c", script], { env: cleanEnv({ PLAN, DECISION, SHARDS }) }).status === 0;
  };
  const cases = ["success none skipped", "success some success", "success all failure", "failure  skipped"];
  expect(cases.map(passes)).toEqual([true, true, false, false]);
});

test("the main branch records everything, and a merge queue runs its selection", (context) => {
  const store = scratchFolder();
  const { clone, tools, run } = machine(context, { WHICHTESTS_CACHE_DIR: store });
  const [selecting, recording] = scriptsOf(recipe("github").jobs.test);
  clone.git("switch", "-q", "--detach", "origin/main");
  expect(run(recording).passed).toHaveLength(5);
  expect(readdirSync(join(store, "recordings"))).toHaveLength(1);
  clone.git("switch", "-q", "--detach", "origin/topic");
  tools.write({ "event.json": JSON.stringify({ merge_group: { base_sha: clone.git("rev-parse", "origin/main") } }) });
  expect(run(selecting, { GITHUB_EVENT_PATH: tools.path("event.json") })).toEqual({ status: 0, passed: SELECTED });
});

test("the last green commit is the base, and without one everything runs", (context) => {
  const { clone, tools, run } = machine(context);
  chmodSync(tools.write({ gh: '#!/bin/sh\necho "$GREEN"\n' }).path("gh"), 0o755);
  const [script] = scriptsOf(recipe("github-last-green").jobs.test);
  expect(run(script, { GREEN: clone.git("rev-parse", "origin/main") }).passed).toEqual(SELECTED);
  expect(run(script, { GREEN: "" }).passed).toHaveLength(5);
  expect(run(script, { GREEN: "f".repeat(40) }).passed).toHaveLength(5);
});

test("GitLab's parallel jobs add up to the selection, with the store inside the project", (context) => {
  const { clone, run } = machine(context);
  const { default: defaults, variables, plan, test: job } = recipe("gitlab");
  const env = {
    CI_MERGE_REQUEST_DIFF_BASE_SHA: clone.git("rev-parse", "origin/main"),
    CI_NODE_TOTAL: String(job.parallel),
    WHICHTESTS_CACHE_DIR: variables.WHICHTESTS_CACHE_DIR.replace("$CI_PROJECT_DIR", clone.root),
  };
  const scriptOf = ({ script }) => [...defaults.before_script.slice(1), ...script].join("\n");
  expect(run(scriptOf(plan), env).status).toBe(0);
  const shards = ["1", "2", "3", "4"].map((index) => run(scriptOf(job), { ...env, CI_NODE_INDEX: index }));
  expect(shards.map(({ status }) => status)).toEqual([0, 0, 0, 0]);
  expect(shards.flatMap(({ passed }) => passed).sort()).toEqual(SELECTED);
});
