import { join } from "node:path";
import { parse as parseToml } from "smol-toml";
import * as v from "valibot";
import { textOf } from "../../base/files";
import { syntaxFault } from "../../base/syntax-fault";
import { escapeRegExp } from "../../base/text";
import { messageOf, UserError } from "../../base/user-error";
import { limit } from "../../config/schema";

export const SCOPES = ["branch", "last-commit"] as const;

const texts = v.optional(v.array(v.string("a string"), "a list of strings"), []);

/** The keys that bear on a selection. Others are left alone. */
const schema = v.object(
  {
    "max-depth": limit,
    "max-symbols": limit,
    "budget-ms": limit,
    "ignore-decorators": texts,
    "ignore-paths": texts,
    scope: v.optional(v.picklist(SCOPES, SCOPES.join(" or "))),
  },
  "a table",
);

export type Settings = v.InferOutput<typeof schema> & { isIgnored(path: string): boolean };

/** Reads `[tool.gerenuk]` from the `pyproject.toml` in a folder. */
export function readSettings(root: string): Settings {
  const result = v.safeParse(schema, tableIn(join(root, "pyproject.toml")) ?? {});
  if (!result.success) {
    const [issue] = result.issues;
    const key = ["tool.gerenuk", v.getDotPath(issue)].filter(Boolean).join(".");
    throw new UserError(`pyproject.toml: "${key}" must be ${issue.message}, not ${issue.received}.`);
  }
  const patterns = result.output["ignore-paths"].map(compileGlob);
  return { ...result.output, isIgnored: (path) => !isPython(path) && patterns.some((each) => each.test(path)) };
}

export function isPython(path: string): boolean {
  return path.endsWith(".py");
}

function tableIn(file: string): unknown {
  let text = "";
  try {
    text = textOf(file);
    return text.includes("gerenuk") ? (parseToml(text).tool as { gerenuk?: unknown } | undefined)?.gerenuk : undefined;
  } catch (error) {
    const cause = text ? syntaxFault("pyproject.toml", text, error) : messageOf(error);
    throw new UserError(`cannot read pyproject.toml (${cause}). Correct the file.`);
  }
}

const WILDCARDS: Record<string, string> = { "**/": "(.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]" };

/** These globs are a smaller language than the config's: `(`, `!` and `+` stand for themselves. */
function compileGlob(glob: string): RegExp {
  if (glob === "" || /[[\]{}\\]/.test(glob)) {
    throw new UserError(`pyproject.toml: the ignore-paths pattern "${glob}" is not supported. Use only *, ? and **.`);
  }
  return new RegExp(`^${glob.replace(/\*\*\/?|./gs, (piece) => WILDCARDS[piece] ?? escapeRegExp(piece))}$`, "s");
}
