import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync, existsSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { cleanEnv, scratchFolder } from "../support/repo";
import { journeyShop, REGISTRY, raiseTax } from "./shop";

function published(files = {}) {
  const repo = journeyShop(files);
  const remote = scratchFolder();
  repo.git("init", "-q", "--bare", remote);
  repo.git("remote", "add", "origin", remote);
  expect(repo.whichtests(["hooks", "install", "pre-push"]).status).toBe(0);
  return { repo, first: push(repo, ["main"]) };
}

/** Pushes, which must go through, and returns what was printed. */
function push(repo, args, env = {}) {
  const options = { cwd: repo.root, env: cleanEnv({ ...repo.env, ...env }) };
  const { status, stdout, stderr } = spawnSync("git", ["push", "-q", "origin", ...args], options);
  expect(status, String(stderr)).toBe(0);
  return `${stdout}${stderr}`;
}

/** An environment in which whichtests' git does this when it reads files. */
function gitThat(action) {
  const folder = scratchFolder();
  const real = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
  writeFileSync(join(folder, "git"), `#!/bin/sh\ncase "$*" in *cat-file*) ${action};; esac\nexec "${real}" "$@"\n`);
  chmodSync(join(folder, "git"), 0o755);
  // Git puts GIT_EXEC_PATH first on a hook's PATH.
  const helpers = execFileSync("git", ["--exec-path"], { encoding: "utf8" }).trim();
  return { GIT_EXEC_PATH: folder, PATH: [process.env.PATH, helpers].join(delimiter) };
}

test("a push prints its tests and ranked journeys, and logs the answer", () => {
  const { repo, first } = published({
    "test_tax.py": "from shop.prices import tax\n\ndef test_tax():\n    assert tax(5)\n",
  });
  expect(first).toContain("RECALL DEGRADED");
  raiseTax(repo).commit().edit("shop/flows.py", "-10", "-9");
  const output = push(repo, ["main"]);
  expect(output).toMatch(/test_tax.py\n2 journeys to test, ranked:\n.*J2 {2}check out.*\n.*J1 {2}browse/);
  expect(output, "uncommitted work").not.toContain("refund");
  expect(repo.json(["journeys", "summary"]).summary.selections).toBe(2);
});

test("a new branch counts from its merge base, and a forced push counts what it undoes", () => {
  const { repo } = published();
  repo.git("switch", "-q", "-c", "tax");
  raiseTax(repo).commit().commit();
  expect(push(repo, ["tax"])).toContain("2 journeys");
  expect(push(repo, ["+main:tax"])).toContain("2 journeys");
  expect(push(repo, [":tax"])).toBe("");
});

test("the push goes through a crash, a hang and a broken registry", () => {
  const { repo } = published();
  // Git is asked only for the files that the working tree does not hold as they were committed.
  raiseTax(repo)
    .commit()
    .write({ "shop/prices.py": `${repo.read("shop/prices.py")}\n` });
  expect(push(repo, ["main"], gitThat("kill -9 $PPID"))).toContain("the analysis crashed");
  repo.git("config", "whichtests.timeout", "1");
  repo.edit("shop/flows.py", "-10", "-9").commit().edit("shop/flows.py", "-9", "-8");
  expect(push(repo, ["main"], gitThat("sleep 600"))).toContain("took over 1 s");
  repo.git("config", "--unset", "whichtests.timeout");
  expect(push(repo.write({ [REGISTRY]: "{" }).commit(), ["main"])).toContain("Correct the file's JSON");
  expect(repo.git("rev-parse", "origin/main")).toBe(repo.git("rev-parse", "HEAD"));
});

test("it can be silenced", () => {
  const { repo } = published();
  repo.git("config", "whichtests.enabled", "false");
  expect(push(raiseTax(repo).commit(), ["main"])).toBe("");
});

test("installing follows core.hooksPath, and leaves another tool's hook alone", () => {
  const repo = journeyShop();
  const hooks = (action) => repo.whichtests(["hooks", action, "pre-push"], { cwd: "shop" });
  repo.git("config", "core.hooksPath", "our hooks");
  expect([hooks("install").status, hooks("install").status]).toEqual([0, 0]);
  expect(repo.read("our hooks/pre-push")).toContain("hooks run pre-push");
  hooks("uninstall");
  expect(existsSync(repo.path("our hooks/pre-push"))).toBe(false);

  const theirs = '#!/bin/sh\nwhichtests hooks run pre-push "$@" || true\nmake lint\n';
  repo.write({ "our hooks/pre-push": theirs });
  expect(hooks("install")).toMatchObject({ status: 2, stderr: expect.stringContaining("another tool") });
  hooks("uninstall");
  expect(repo.read("our hooks/pre-push")).toBe(theirs);
});
