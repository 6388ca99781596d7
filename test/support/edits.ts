import { spawnSync } from "node:child_process";
import { existsSync, symlinkSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { cleanEnv, holds, Repo } from "./repo";

const TIMEOUT = 600_000;

/**
 * Tests that the `fatal` edits select the bystander, a test that has nothing to do with them, and that the `harmless` ones
 * do not. With a `command`, or a function that says if it `fails`, also that just those make it fail. An edit is
 * `[file, appended]` or `[file, from, to]`, or a list of them.
 */
export function testEdits(
  name,
  { files, bystander, harmless, fatal, command = undefined, fails = command && failsWith(command) },
) {
  const editsFor = (counts) => {
    const repo = Repo.with({ ...files, ".gitignore": "node_modules\n" });
    symlinkSync(resolve("node_modules"), repo.path("node_modules"), "junction");
    return [...harmless, ...fatal].filter((edit) => {
      repo.git("checkout", "-q", ".");
      repo.git("clean", "-fdq");
      for (const [file, from, to] of Array.isArray(edit[0]) ? edit : [edit]) {
        if (to !== undefined) repo.edit(file, from, to);
        else repo.write({ [file]: `${existsSync(repo.path(file)) ? repo.read(file) : ""}${from}\n` });
      }
      return counts(repo);
    });
  };

  test(`${name}: just the fatal edits select the bystander`, { timeout: TIMEOUT }, () => {
    const covers = (id) => id.startsWith("run_all:") || holds(id, bystander);
    expect(editsFor((repo) => repo.selected("--base", "main").some(covers))).toEqual(fatal);
  });

  if (!fails) return;
  test(`${name}: just those edits fail the bystander`, { timeout: TIMEOUT }, (context) => {
    expect(editsFor((repo) => fails(repo, context))).toEqual(fatal);
  });
}

function failsWith(command) {
  return (repo, context) => {
    const [program, ...args] = command(context);
    return spawnSync(program, args, { cwd: repo.root, env: cleanEnv() }).status !== 0;
  };
}
