// Builds the package when it is installed from a checkout or a git URL.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";

// During `npm install --global git+…`, as pre-commit runs it, npm leaves the checkout without its dependencies.
if (!existsSync("node_modules/esbuild")) {
  const flags = ["--global=false", "--location=project", "--prefix=.", "--include=dev", "--ignore-scripts"];
  execFileSync(process.execPath, [process.env.npm_execpath, "install", ...flags], { stdio: "inherit" });
}
execFileSync(process.execPath, ["scripts/build.mjs", "--types"], { stdio: "inherit" });
