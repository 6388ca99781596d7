import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { load } from "js-yaml";
import { describe, expect, test } from "vitest";
import { pytestConfig } from "../support/pytest";
import { COMMAND, cleanEnv, Repo, scratchFolder } from "../support/repo";
import { changedShop, shop } from "../support/shop";
import { need } from "../support/tools";

const ROOT = resolve(import.meta.dirname, "../..");

function start(repo, [program, ...args], input = "") {
  const options = { cwd: repo.root, env: cleanEnv({ ...repo.env, PYTEST_ADDOPTS: "-rp" }), input };
  const { status, stdout, stderr } = spawnSync(program, args, { ...options, encoding: "utf8" });
  const output = stdout + stderr;
  return { status, output, passed: [...output.matchAll(/^PASSED .*::(.+)$/gm)].map(([, name]) => name).sort() };
}

const git = (repo, ...args) => start(repo, ["git", ...args]);
const breakSize = (repo) => repo.edit("shop/cart.py", "len(items)", "len(items) + 1");
const rewriteNet = (repo) => repo.edit("shop/price.py", "gross - 1", "-1 + gross");

function withRemote(repo) {
  const remote = new Repo();
  remote.git("init", "-q", "--bare");
  repo.git("remote", "add", "origin", remote.root);
  repo.git("push", "-q", "origin", "main");
  return repo;
}

describe("pre-commit", () => {
  test("runs the tests for what is being committed, and stops the commit on a failure", (context) => {
    const repo = shop(pytestConfig(context));
    repo.whichtests(["hooks", "install", "pre-commit"]);
    expect(git(rewriteNet(repo), "commit", "-am", "net")).toMatchObject({
      status: 0,
      passed: ["test_net", "test_total"],
    });
    const stopped = git(breakSize(repo), "commit", "-am", "size");
    expect(stopped).toMatchObject({ status: 1, passed: [], output: expect.stringContaining("git commit --no-verify") });
    expect(repo.git("log", "-1", "--format=%s")).toBe("net");

    repo.git("config", "whichtests.enabled", "false");
    expect(git(repo, "commit", "-am", "size").status).toBe(0);
    repo.whichtests(["hooks", "uninstall", "pre-commit"]);
    expect(existsSync(repo.path(".git/hooks/pre-commit"))).toBe(false);
  });

  test("leaves unstaged edits out of the selection, and says that the tests see them", (context) => {
    const repo = shop(pytestConfig(context));
    repo.whichtests(["hooks", "install", "pre-commit"]);
    rewriteNet(repo).git("add", "-A");
    const { status, output } = git(breakSize(repo), "commit", "-m", "net");
    expect({ status, output }).toEqual({ status: 0, output: expect.stringContaining("unstaged edits") });
  });
});

describe("pre-push --run", () => {
  test("runs the tests for the pushed commits, and stops the push on a failure", (context) => {
    const repo = withRemote(shop(pytestConfig(context)));
    repo.whichtests(["hooks", "install", "pre-push", "--run"]);
    rewriteNet(repo).commit().commit();
    expect(git(repo, "push", "origin", "main")).toMatchObject({ status: 0, passed: ["test_net", "test_total"] });
    breakSize(repo).commit();
    expect(git(repo, "push", "origin", "HEAD:refs/heads/new")).toMatchObject({ status: 1, passed: [] });
    expect(repo.git("ls-remote", "origin", "new")).toBe("");
  });

  test("says so when it cannot test a branch that is not checked out", (context) => {
    const repo = withRemote(shop(pytestConfig(context)));
    repo.whichtests(["hooks", "install", "pre-push", "--run"]);
    repo.git("switch", "-q", "-c", "other");
    breakSize(repo).commit().git("switch", "-q", "main");
    expect(git(repo, "push", "origin", "other").output).toContain("other is pushed untested");
  });

  test("takes the current branch where a hook manager passes on nothing", (context) => {
    const repo = withRemote(shop(pytestConfig(context)));
    rewriteNet(repo).commit();
    expect(start(repo, ["node", COMMAND, "hooks", "run", "pre-push", "--run"]).passed).toEqual([
      "test_net",
      "test_total",
    ]);
  });
});

test("the pre-commit framework runs both hooks of the manifest", (context) => {
  need(context, "pre-commit", ["pre-commit", "--version"]);
  const manifest = join(ROOT, ".pre-commit-hooks.yaml");
  // The framework would otherwise download Node.js and build the package.
  const hooks = load(readFileSync(manifest, "utf8")).map((hook) => ({ ...hook, language: "system", verbose: true }));
  const config = { ".pre-commit-config.yaml": JSON.stringify({ repos: [{ repo: "local", hooks }] }) };
  const repo = withRemote(shop({ ...pytestConfig(context), ...config }));
  const tools = scratchFolder();
  symlinkSync(COMMAND, join(tools, "whichtests"));
  Object.assign(repo.env, { PRE_COMMIT_HOME: tools, PATH: tools + delimiter + process.env.PATH });
  expect(start(repo, ["pre-commit", "validate-manifest", manifest]).status).toBe(0);
  start(repo, ["pre-commit", "install", "-t", "pre-commit", "-t", "pre-push"]);

  expect(git(rewriteNet(repo), "commit", "-am", "net")).toMatchObject({
    status: 0,
    passed: ["test_net", "test_total"],
  });
  expect(git(repo, "push", "origin", "main")).toMatchObject({ status: 0, passed: ["test_net", "test_total"] });
  expect(git(breakSize(repo), "commit", "-am", "size").status).toBe(1);
  git(repo, "commit", "--no-verify", "-am", "size");
  expect(git(repo, "push", "origin", "main")).toMatchObject({ status: 1, passed: [] });
});

describe("hooks install guard", () => {
  const FILE = ".claude/settings.json";

  test("keeps what is there, adds the guard once, and takes only that out again", () => {
    const other = { matcher: "Bash", hooks: [{ type: "command", command: "lint-command" }] };
    const settings = { permissions: { allow: ["Bash(ls)"] }, hooks: { PreToolUse: [other], Stop: [] }, model: "x" };
    const text = `${JSON.stringify(settings, null, "\t")}\n`;
    const repo = Repo.with({ [FILE]: `\ufeff${text.replaceAll("\n", "\r\n")}` });
    repo.whichtests(["hooks", "install", "guard"]);
    expect(repo.whichtests(["hooks", "install", "guard"]).stdout).toContain("already");
    const ours = {
      matcher: "Bash|PowerShell",
      hooks: [{ type: "command", command: expect.stringMatching(/ guard$/) }],
    };
    expect(JSON.parse(repo.read(FILE))).toMatchObject({ ...settings, hooks: { PreToolUse: [other, ours], Stop: [] } });
    repo.whichtests(["hooks", "uninstall", "guard"]);
    expect(repo.read(FILE)).toBe(text);
  });

  test.each(["in the project", "elsewhere"])("writes a command that works, with whichtests %s", (place) => {
    const repo = changedShop({ ".gitignore": "node_modules\n" });
    if (place === "in the project") {
      mkdirSync(repo.path("node_modules/.bin"), { recursive: true });
      symlinkSync(ROOT, repo.path("node_modules/whichtests"));
      symlinkSync(COMMAND, repo.path("node_modules/.bin/whichtests"));
    }
    repo.whichtests(["hooks", "install", "guard"], { cwd: "tests" });
    const { command } = JSON.parse(repo.read(FILE)).hooks.PreToolUse[0].hooks[0];
    expect(command.includes("$CLAUDE_PROJECT_DIR")).toBe(place === "in the project");
    Object.assign(repo.env, { CLAUDE_PROJECT_DIR: repo.root });
    expect(start(repo, ["sh", "-c", command], '{"tool_input": {"command": "pytest"}}').output).toContain('"deny"');
    expect(repo.whichtests(["hooks", "uninstall", "guard"]).stdout).toContain("Removed");
  });

  test.each(["{ broken", "[]", '{"hooks": {"PreToolUse": {}}}'])("leaves %s alone", (text) => {
    const repo = Repo.with({ [FILE]: text });
    expect(repo.whichtests(["hooks", "install", "guard"])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(FILE),
    });
    expect(repo.read(FILE)).toBe(text);
  });
});
