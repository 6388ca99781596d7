import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";

/** The texts that a recorded process saves of what it compiled. */
function savedTexts(program) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "whichtests-test-")));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const preload = join(root, "preload.cjs");
  copyFileSync(new URL("../../src/recording/javascript/preload.embedded.cjs", import.meta.url), preload);
  writeFileSync(join(root, "plan.json"), JSON.stringify({ root, runner: "vitest", tracing: true, services: [] }));
  execFileSync(process.execPath, ["--require", preload, "-e", program], { cwd: root });
  return readdirSync(root)
    .filter((name) => name.startsWith("source-"))
    .map((name) => readFileSync(join(root, name), "utf8"))
    .filter((text) => text.startsWith("globalThis."))
    .sort();
}

test("two equally long parts of one file each keep their own text", () => {
  const program = `for (const part of ["a", "b"])
    vm.runInThisContext("globalThis." + part + " = () => 1", { filename: url.pathToFileURL("Card.vue") + "?" + part })`;
  expect(savedTexts(program)).toEqual(["globalThis.a = () => 1", "globalThis.b = () => 1"]);
});

test("text that was compiled in a way that is not watched is saved too", () => {
  const program = `vm.runInNewContext("globalThis.a = () => 1", (globalThis.kept = {}), { filename: path.resolve("a.ts") })`;
  expect(savedTexts(program)).toEqual(["globalThis.a = () => 1"]);
});
