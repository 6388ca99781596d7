// Copies a small shop into a new repository, edits one function, and shows what whichtests selects.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const root = join(dirname(fileURLToPath(import.meta.url)), "..");
const command = join(root, "dist/whichtests.cjs");
if (!existsSync(command)) await import("./build.mjs");

const shop = mkdtempSync(join(tmpdir(), "whichtests-demo-"));
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("GIT_")));
const run = (program, args) => execFileSync(program, args, { cwd: shop, env, stdio: "inherit" });
const settings = ["user.name=demo", "user.email=demo@example.invalid", "commit.gpgsign=false", "core.hooksPath=none"];
const git = (...args) => run("git", ["--no-pager", ...settings.flatMap((setting) => ["-c", setting]), ...args]);
const whichtests = (...args) => {
  console.log(`\n$ whichtests ${args.join(" ")}`);
  run(process.execPath, [command, ...args]);
};

try {
  cpSync(join(root, "test/fixtures/shop"), shop, { recursive: true });
  git("init", "-q", "-b", "main");
  git("add", "-A");
  git("commit", "-q", "-m", "A small shop");
  const price = join(shop, "shop/price.py");
  writeFileSync(price, readFileSync(price, "utf8").replace("cents * quantity", "cents * max(quantity, 1)"));

  console.log("$ git diff");
  git("diff", "--unified=1");
  whichtests("--base", "main");
  whichtests("why", "test_total", "--base", "main");
} finally {
  rmSync(shop, { recursive: true, force: true });
}
