import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { COMMAND, type Repo, scratchFolder } from "./repo";

/** One of those in `src/graph/fingerprint.ts`. */
const MULTIPLIER = 0x9e3779b1;

/**
 * A copy of `dist/` that stands for another release: it has another build's name, and other fingerprints for the same
 * code, so that its cache would give wrong answers here. `repo` must have a cache, which tells this build's name.
 */
export function otherRelease(repo: Repo) {
  const folder = scratchFolder();
  cpSync(dirname(COMMAND), folder, { recursive: true });
  symlinkSync(resolve("node_modules"), join(folder, "node_modules"), "junction");
  const build = /"build":"(\w+)"/.exec(readFileSync(repo.path(".git/whichtests/index.bin"), "latin1"))[1];
  const other = "0".repeat(build.length);
  for (const name of readdirSync(folder).filter((each) => each.endsWith(".cjs"))) {
    const code = readFileSync(join(folder, name), "utf8");
    writeFileSync(
      join(folder, name.replace(build, other)),
      code.replaceAll(build, other).replaceAll(`${MULTIPLIER}`, `${MULTIPLIER + 2}`),
    );
  }
  return folder;
}
