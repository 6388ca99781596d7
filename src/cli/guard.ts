import { guardAnswer } from "../integrations/guard/guard";
import { readToolCall, type ToolCall } from "../integrations/guard/tool-call";
import type { Command } from "./command";
import { print } from "./output";

export const guard: Command = {
  name: "guard",
  summary: "Stop a coding agent from running a whole suite needlessly",
  details:
    'It reads a Claude Code PreToolUse call. If that would run a whole suite when fewer tests would do, it denies it and gives the command to use. FULL_SUITE_REASON="why" before a command lets it pass.',
  usage: "< HOOK_INPUT",
  flags: {},
  examples: [
    ["whichtests hooks install guard", "Have Claude Code ask the guard before each shell command"],
    [`echo '{"tool_input":{"command":"pytest"}}' | whichtests guard`, "See what it would answer"],
  ],
  async run(args) {
    const call = readToolCall(args.cwd);
    if (call) await answer(call);
    return 0;
  },
};

/** A guard that fails must not stand in the agent's way, so it says nothing. */
export async function answer(call: ToolCall): Promise<void> {
  print(await guardAnswer(call).catch(() => ""));
}
