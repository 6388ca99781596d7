// Builds the package when it is installed from a checkout or a git URL.
import { execFileSync } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";

// In a global install from a git URL, npm links the package to its temporary clone, deletes that, and reports success.
// The first variable marks the preparing of such a clone.
const { _PACOTE_NO_PREPARE_: isTemporary, npm_config_global_prefix: prefix = "" } = process.env;
const installed = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules/whichtests");
if (isTemporary && existsSync(installed) && realpathSync(installed) === realpathSync(".")) {
  console.error("whichtests: npm would leave a broken link here. Add --install-links to install it globally from git.");
  process.exit(1);
}

// During `npm install --global --install-links git+…`, as pre-commit runs it, the checkout comes without its dependencies.
if (!existsSync("node_modules/esbuild")) {
  const flags = ["--global=false", "--location=project", "--prefix=.", "--include=dev", "--ignore-scripts"];
  execFileSync(process.execPath, [process.env.npm_execpath, "install", ...flags], { stdio: "inherit" });
}
execFileSync(process.execPath, ["scripts/build.mjs", "--types"], { stdio: "inherit" });
