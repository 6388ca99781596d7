import { execFileSync } from "node:child_process";

/** Tests drive the built command, as users do. */
export default function build() {
  execFileSync(process.execPath, ["scripts/build.mjs"], { stdio: "inherit" });
}
