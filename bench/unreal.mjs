// Times whichtests on a generated Unreal tree of 2,500 modules and 100,000 files, against `git status` and `find`.
// Usage: npm run build && node bench/unreal.mjs [FOLDER]. A folder that is given is kept, and used again next time.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const MODULES = 2500;
const FILES_IN_MODULE = 40;
const ROUNDS = 5;
const command = fileURLToPath(new URL("../dist/whichtests.cjs", import.meta.url));
const root = process.argv[2] ?? mkdtempSync(join(tmpdir(), "whichtests-bench-"));
const { NODE_EXTRA_CA_CERTS, CI, ...env } = process.env;

const run = (program, ...args) => execFileSync(program, args, { cwd: root, env, maxBuffer: 2 ** 28, encoding: "utf8" });
const whichtests = (...args) => run(process.execPath, command, ...args);
const nameOf = (number) => (number % 10 === 9 ? `Part${number}Tests` : `Part${number}`);
const folderOf = (number) => `Engine/Plugins/Plugin${Math.floor(number / 5)}/Source/${nameOf(number)}`;

function write(path, text) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), text);
}

/** Each module depends on the first one, on its neighbour and on six earlier ones. One in ten is a test module. */
function rulesOf(number) {
  const earlier = [2, 3, 5, 7, 11, 13].map((step) => Math.floor(number / step));
  const list = (numbers) => numbers.map((each) => `\t\t\t"${nameOf(each - (each % 10 === 9))}",\n`).join("");
  return `// The rules of one module.
using UnrealBuildTool;

public class ${nameOf(number)} : ModuleRules
{
\tpublic ${nameOf(number)}(ReadOnlyTargetRules Target) : base(Target)
\t{
\t\tPCHUsage = PCHUsageMode.UseExplicitOrSharedPCHs;
\t\tPublicDependencyModuleNames.AddRange(new string[] {\n${list([0, number - (number % 5 > 0)])}\t\t});
\t\tPrivateDependencyModuleNames.AddRange(new string[] {\n${list(earlier)}\t\t});
\t\tif (Target.bBuildEditor)
\t\t{
\t\t\tPrivateDependencyModuleNames.Add("UnrealEd");
\t\t}
\t}
}
`;
}

function generate() {
  write("Game.uproject", "{}\n");
  for (let number = 0; number < MODULES; number++) {
    write(`${folderOf(number)}/${nameOf(number)}.Build.cs`, rulesOf(number));
    for (let file = 1; file < FILES_IN_MODULE; file++) {
      const path =
        file <= 2 ? `Tests/Case${file}.cpp` : file <= 20 ? `Public/File${file}.h` : `Private/File${file}.cpp`;
      write(`${folderOf(number)}/${path}`, `int32 Value${file} = 1;\n`);
    }
  }
  run("git", "init", "-q", "-b", "main");
  run("git", "add", "-A");
  run(
    "git",
    "-c",
    "user.name=bench",
    "-c",
    "user.email=bench@example.invalid",
    "-c",
    "gc.auto=0",
    "commit",
    "-qm",
    "Tree",
  );
}

/** The CPU time of all finished child processes, in ticks of 10 ms. Only Linux tells it. */
function childrenCpu() {
  if (process.platform !== "linux") return Number.NaN;
  const [user, system] = readFileSync("/proc/self/stat", "utf8").split(") ")[1].split(" ").slice(13);
  return (Number(user) + Number(system)) * 10;
}

function timeOf(action) {
  const [wall, cpu] = [performance.now(), childrenCpu()];
  action();
  return { wall: performance.now() - wall, cpu: childrenCpu() - cpu };
}

/** The two take turns, so that a busy machine slows both. */
function compare(label, action, yardstickName, yardstick) {
  const rounds = Array.from({ length: ROUNDS }, () => [timeOf(action), timeOf(yardstick)]);
  const ratios = ["wall", "cpu"].map((clock) => {
    const median = (side) => rounds.map((round) => round[side][clock]).sort((one, other) => one - other)[ROUNDS >> 1];
    return `${clock} ${(median(0) / median(1)).toFixed(1)}x (${median(0).toFixed(0)} / ${median(1).toFixed(0)} ms)`;
  });
  console.log(`${label}, against ${yardstickName}: ${ratios.join(", ")}`);
}

function selectAfter(label, path, text) {
  write(path, text);
  const [{ selected }] = JSON.parse(whichtests("--format", "json")).suites;
  const select = () => whichtests("--format", "json");
  compare(`${label} (${selected} tests)`, select, "git status", () => run("git", "status", "--porcelain"));
  run("git", "checkout", "-q", ".");
  run("git", "clean", "-qf");
}

try {
  if (!existsSync(join(root, ".git"))) generate();
  const source = `${folderOf(300)}/Private/File21.cpp`;
  selectAfter("an edited source", source, "int32 Value21 = 2;\n");
  selectAfter("an added source", `${folderOf(300)}/Private/New.cpp`, "int32 New;\n");
  selectAfter("an edited rules file", `${folderOf(300)}/Part300.Build.cs`, rulesOf(300).replace("UnrealEd", "Slate"));
  selectAfter("an edit that all depend on", `${folderOf(0)}/Private/File21.cpp`, "int32 Value21 = 2;\n");
  const find = () => run("find", ".", "-name", ".git", "-prune", "-o", "-name", "*.Build.cs", "-print");
  compare(
    "find-for-changes",
    () => whichtests("find-for-changes", "--project-root", ".", "--files", source),
    "find",
    find,
  );
} finally {
  if (!process.argv[2]) rmSync(root, { recursive: true, force: true });
}
