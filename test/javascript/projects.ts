import { existsSync, rmSync, symlinkSync } from "node:fs";
import { resolve } from "node:path";
import { Repo } from "../support/repo";

/** The packages that the tests' projects have installed: this project's own, unless a folder with more is given. */
export const MODULES = process.env.WHICHTESTS_TEST_MODULES ?? resolve(import.meta.dirname, "../../node_modules");

export const json = (value) => JSON.stringify(value, null, 2);

/** A repository that has this project's own packages installed. */
export function installedRepo(files) {
  return install(Repo.with({ ".gitignore": "node_modules\n*.log\ntest-results\n", ...files }));
}

export function install(repo) {
  symlinkSync(MODULES, repo.path("node_modules"), "junction");
  return repo;
}

/** Runs the selection, and gives what the tests wrote to `ran.log`, sorted. */
export function ran(repo, ...args) {
  rmSync(repo.path("ran.log"), { force: true });
  const { status, stdout, stderr } = repo.whichtests(["run", ...args], { env: { RAN: repo.path("ran.log") } });
  const tests = existsSync(repo.path("ran.log")) ? repo.read("ran.log").trim().split("\n").sort() : [];
  return { status, tests, output: stdout + stderr };
}

/** The test files of each suite. */
export function testFiles(repo) {
  const files = repo.git("ls-files", "-z").split("\0").filter(Boolean);
  const { suites, tests } = repo.select("--files", ...files);
  const filesOf = (id) => [...new Set(tests.filter(({ suite }) => suite === id).map(({ file }) => file))];
  return Object.fromEntries(suites.map(({ id }) => [id, filesOf(id)]));
}
