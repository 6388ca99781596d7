import { openRepository, type Repository } from "../git/repository";
import { installHook, uninstallHook } from "../integrations/git-hooks";
import { installGuard, SETTINGS_FILE, uninstallGuard } from "../integrations/guard/settings";
import { installationFor } from "../integrations/own-command";
import { printable } from "../report/style";
import type { Command } from "./command";
import { adviseBeforePush, runBeforeCommit, runBeforePush } from "./hook-runs";
import { print, warn } from "./output";

const HOOKS = ["pre-push", "pre-commit", "guard"];

export const hooks: Command = {
  name: "hooks",
  summary: "Install or remove a git hook, or the coding-agent guard",
  details: "Without a name, it takes pre-push. Another tool's hook is never changed.",
  usage: `install|uninstall|run [${HOOKS.join("|")}] [FLAGS]`,
  // Git gives a pre-push hook the remote's name and URL.
  operands: 4,
  flags: { run: { help: "For pre-push: run the tests, and stop the push on a failure" } },
  examples: [
    ["whichtests hooks install pre-push", "Print tests and journeys on every push; it never stops one"],
    ["whichtests hooks install pre-commit", "Run the tests for what is staged, and stop the commit on a failure"],
    ["whichtests hooks install guard", "Keep Claude Code from running whole suites needlessly"],
    ['whichtests hooks run pre-push --run "$@"', "Call it from husky, or from a hook of your own"],
    ["git config whichtests.enabled false", "Switch the git hooks off in this repository"],
  ],
  async run(args) {
    const [action, name = "pre-push", surplus] = args.operands;
    if (action !== "install" && action !== "uninstall" && action !== "run")
      throw args.misuse("say install, uninstall or run");
    if (!HOOKS.includes(name)) throw args.misuse(`there is no hook "${name}", only ${HOOKS.join(", ")}`);
    if (args.has("run") && name !== "pre-push") throw args.misuse("--run is for the pre-push hook");
    if (action === "run" && name === "pre-push") return args.has("run") ? runBeforePush(args) : adviseBeforePush(args);
    if (surplus !== undefined) throw args.misuse(`unexpected argument "${surplus}"`);
    if (action === "run" && name === "guard") throw args.misuse("the guard is run as `whichtests guard`");
    if (action === "run") return runBeforeCommit(args);
    const repository = await openRepository(args.cwd);
    const said = await (action === "install"
      ? install(repository, name, args.has("run"))
      : uninstall(repository, name));
    print(`${printable(said)}\n`);
    return 0;
  },
};

async function install(repository: Repository, name: string, runs: boolean): Promise<string> {
  if (name !== "guard") {
    const args = ["hooks", "run", name, ...(runs ? ["--run"] : [])];
    return `Installed ${await installHook(repository, { name, args, blocks: runs || name === "pre-commit" })}`;
  }
  if (!installGuard(repository.root)) return `The guard is already in ${SETTINGS_FILE}`;
  if (installationFor(repository.root) === "elsewhere")
    warn("whichtests is neither in the project nor on the PATH, so the setting holds a path of this machine.");
  return `Added the guard to ${SETTINGS_FILE}`;
}

async function uninstall(repository: Repository, name: string): Promise<string> {
  if (name === "guard")
    return `${uninstallGuard(repository.root) ? "Removed the guard from" : "There is no guard in"} ${SETTINGS_FILE}`;
  const { file, owner } = await uninstallHook(repository, name);
  const said = {
    us: `Removed ${file}`,
    nobody: `There is no ${file}`,
    other: `${file} is another tool's, and was left alone`,
  };
  return said[owner];
}
