import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { onTestFinished } from "vitest";

export const COMMAND = resolve(import.meta.dirname, "../../dist/whichtests.cjs");

/** The machine's environment without what would steer git or whichtests, such as a hook's or a CI job's variables. */
export function cleanEnv(extra = {}) {
  const steering =
    /^(GIT_|GITHUB_|GITLAB_|WHICHTESTS_|VITEST|CI$|CI_|TF_BUILD$|TEAMCITY_|CODEBUILD_|JENKINS_|FORCE_COLOR$|NODE_EXTRA_CA_CERTS$|VIRTUAL_ENV$)/;
  const kept = Object.entries(process.env).filter(([name]) => !steering.test(name));
  return {
    ...Object.fromEntries(kept),
    GIT_CONFIG_GLOBAL: process.platform === "win32" ? "NUL" : "/dev/null",
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_AUTHOR_NAME: "test",
    GIT_AUTHOR_EMAIL: "test@example.invalid",
    GIT_COMMITTER_NAME: "test",
    GIT_COMMITTER_EMAIL: "test@example.invalid",
    PYTHONDONTWRITEBYTECODE: "1",
    WHICHTESTS_DEBUG: "1",
    ...extra,
  };
}

/** A folder that is removed when the test ends. */
export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "whichtests-test-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A real git repository. */
export class Repo {
  /** Added to the environment of every command. */
  env = { WHICHTESTS_STATE_DIR: scratchFolder() };

  constructor(readonly root = scratchFolder()) {}

  /** A repository with these files committed on main. */
  static with(files) {
    const repo = new Repo();
    repo.git("init", "-q", "-b", "main");
    return repo.write(files).commit();
  }

  path(file) {
    return join(this.root, file);
  }

  git(...args) {
    return execFileSync("git", args, {
      cwd: this.root,
      env: cleanEnv(this.env),
      encoding: "utf8",
      stdio: "pipe",
    }).trim();
  }

  /** Writes text or bytes by path; `null` deletes. */
  write(files) {
    for (const [file, content] of Object.entries(files)) {
      rmSync(this.path(file), { force: true });
      if (content === null) continue;
      mkdirSync(dirname(this.path(file)), { recursive: true });
      writeFileSync(this.path(file), content);
    }
    return this;
  }

  read(file) {
    return readFileSync(this.path(file), "utf8");
  }

  edit(file, from, to) {
    const text = this.read(file);
    if (!text.includes(from)) throw new Error(`${file} does not contain ${from}`);
    return this.write({ [file]: text.replace(from, () => to) });
  }

  commit(message = "change") {
    this.git("add", "-A");
    this.git("commit", "-q", "--allow-empty", "-m", message);
    return this;
  }

  /** Runs the built command. */
  whichtests(args = [], { cwd = "", env = {}, input = "" } = {}) {
    const options = { cwd: this.path(cwd), env: cleanEnv({ ...this.env, ...env }), input, maxBuffer: 2 ** 28 };
    const { status, stdout, stderr } = spawnSync(process.execPath, [COMMAND, ...args], {
      ...options,
      encoding: "utf8",
    });
    return { status, stdout, stderr };
  }

  /** Runs a command that prints JSON and must succeed. */
  json(args, options = {}) {
    const { status, stdout, stderr } = this.whichtests([...args, "--format", "json"], options);
    if (status !== 0) throw new Error(`whichtests ${args.join(" ")} exited with ${status}: ${stderr}`);
    return JSON.parse(stdout);
  }

  select(...args) {
    return this.json(["select", ...args]);
  }

  /** The selection as `file::Group::test`, or the reasons' codes after `run_all:`. */
  selected(...args) {
    const report = this.select(...args);
    return report.verdict === "run_all"
      ? [...new Set(report.reasons.map(({ code }) => `run_all:${code}`))]
      : idsOf(report);
  }
}

export function idsOf(report) {
  return report.tests.map(({ file, name }) => [file, ...(name ?? [])].join("::"));
}

/** Whether one id is the other, or that of a file or a group around it. */
export function holds(outer, inner) {
  return `${inner}::`.startsWith(`${outer}::`);
}
