import { join } from "node:path";
import * as v from "valibot";
import { replaceFile, textOf } from "../../base/files";
import { syntaxFault } from "../../base/syntax-fault";
import { messageOf, UserError } from "../../base/user-error";
import { installationFor, ownCommand } from "../own-command";
import { quoteWord } from "../quote";

export const SETTINGS_FILE = ".claude/settings.json";
const TIMEOUT_SECONDS = 30;
/** However it is started, and whoever wrote the line. */
const OURS = /^[^;&|]*\bwhichtests(\.cjs)?['"]? guard$/;

const groupSchema = v.looseObject({ hooks: v.optional(v.array(v.looseObject({ command: v.optional(v.string()) }))) });
const settingsSchema = v.looseObject({
  hooks: v.optional(v.looseObject({ PreToolUse: v.optional(v.array(groupSchema)) })),
});
type Settings = v.InferOutput<typeof settingsSchema>;
type Group = v.InferOutput<typeof groupSchema>;

/** Adds the guard to the project's Claude Code settings, unless it is there. Returns whether it was added. */
export function installGuard(root: string): boolean {
  const { settings, save } = openSettings(root);
  const groups = settings.hooks?.PreToolUse ?? [];
  if (groups.some(hasGuard)) return false;
  // Starting `npx` before every command would cost many times what the guard does.
  const program =
    installationFor(root) === "project"
      ? 'node "$CLAUDE_PROJECT_DIR/node_modules/whichtests/dist/whichtests.cjs"'
      : ownCommand(root).map(quoteWord).join(" ");
  const hook = { type: "command", command: `${program} guard`, timeout: TIMEOUT_SECONDS };
  settings.hooks = { ...settings.hooks, PreToolUse: [...groups, { matcher: "Bash|PowerShell", hooks: [hook] }] };
  save();
  return true;
}

/** Returns whether the guard was there. */
export function uninstallGuard(root: string): boolean {
  const { settings, save } = openSettings(root);
  const { hooks } = settings;
  if (!hooks?.PreToolUse?.some(hasGuard)) return false;
  hooks.PreToolUse = hooks.PreToolUse.flatMap((group): Group[] => {
    if (!hasGuard(group)) return [group];
    const others = group.hooks!.filter(({ command = "" }) => !OURS.test(command));
    return others.length > 0 ? [{ ...group, hooks: others }] : [];
  });
  if (hooks.PreToolUse.length === 0) delete hooks.PreToolUse;
  if (Object.keys(hooks).length === 0) delete settings.hooks;
  save();
  return true;
}

function hasGuard({ hooks = [] }: Group): boolean {
  return hooks.some(({ command = "" }) => OURS.test(command));
}

/** `save` keeps the order of the keys and the indentation. */
function openSettings(root: string): { settings: Settings; save(): void } {
  const file = join(root, SETTINGS_FILE);
  const refusal = (problem: string): UserError =>
    new UserError(`${SETTINGS_FILE} ${problem}, and was left alone. Correct it and try again.`);
  let text = "";
  let settings: unknown;
  try {
    text = textOf(file);
    settings = JSON.parse(text.trim() || "{}");
  } catch (error) {
    throw refusal(`cannot be read as JSON (${text ? syntaxFault(SETTINGS_FILE, text, error) : messageOf(error)})`);
  }
  if (Array.isArray(settings) || !v.is(settingsSchema, settings) || Array.isArray(settings.hooks))
    throw refusal('is not an object whose "hooks" has a list of groups under "PreToolUse"');
  const save = (): void => {
    try {
      replaceFile(file, `${JSON.stringify(settings, null, /^[ \t]+/m.exec(text)?.[0] ?? 2)}\n`);
    } catch (error) {
      throw new UserError(`cannot write ${SETTINGS_FILE} (${messageOf(error)}). Make it a writable file.`);
    }
  };
  return { settings, save };
}
