import { isatty } from "node:tty";
import { messageOf } from "../base/user-error";
import { openRepository } from "../git/repository";
import { installHook, uninstallHook } from "../integrations/git-hooks";
import { adviseOnPush, isEnabled } from "../integrations/pre-push";
import { PLUGINS } from "../plugins";
import { printable, styleFor } from "../report/style";
import { readInput } from "./asking";
import type { Arguments, Command } from "./command";
import { note, print } from "./output";

const HOOKS = ["pre-push"];

export const hooks: Command = {
  name: "hooks",
  summary: "Install or remove the git hook that prints what a push can break",
  usage: `install | uninstall | run [${HOOKS.join(" | ")}]`,
  // Git gives a pre-push hook the remote's name and URL.
  operands: 4,
  flags: {},
  examples: [
    ["whichtests hooks install pre-push", "Print tests and journeys on every push; it never stops one"],
    ["git config whichtests.enabled false", "Silence it in this repository"],
    ['whichtests hooks run pre-push "$@" || true', "Call it from a hook of your own, with git's input"],
    ["whichtests hooks uninstall pre-push", "Remove it"],
  ],
  async run(args) {
    const [action, name = "pre-push", surplus] = args.operands;
    if (action !== "install" && action !== "uninstall" && action !== "run")
      throw args.misuse("say install, uninstall or run");
    if (!HOOKS.includes(name)) throw args.misuse(`there is no hook "${name}", only ${HOOKS.join(", ")}`);
    if (action === "run") return runPrePush(args);
    if (surplus !== undefined) throw args.misuse(`unexpected argument "${surplus}"`);
    const repository = await openRepository(args.cwd);
    if (action === "install") {
      const file = await installHook(repository, { name, args: ["hooks", "run", name], blocks: false });
      print(`Installed ${printable(file)}\n`);
      return 0;
    }
    const { file, owner } = await uninstallHook(repository, name);
    const said = {
      us: `Removed ${file}`,
      nobody: `There is no ${file}`,
      other: `${file} is another tool's, and was left alone`,
    };
    print(`${printable(said[owner])}\n`);
    return 0;
  },
};

/** Advice that can stop a push gets uninstalled, so nothing here fails. */
async function runPrePush(args: Arguments): Promise<number> {
  try {
    const input = isatty(0) ? "" : readInput(args, "-");
    const repository = await openRepository(args.cwd);
    if (!(await isEnabled(repository))) return 0;
    const remote = args.operands[2] ?? "origin";
    await adviseOnPush({ repository, remote, input, plugins: PLUGINS, style: styleFor(process.stdout), print });
  } catch (error) {
    note(`whichtests: no advice: ${printable(messageOf(error))}`);
  }
  return 0;
}
