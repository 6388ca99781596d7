import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse as parseToml } from "smol-toml";
import * as v from "valibot";
import { joinPath } from "../base/paths";
import { keyPath, schemaFault } from "../base/schema-fault";
import { syntaxFault } from "../base/syntax-fault";
import { decodeText, nearest } from "../base/text";
import { messageOf, UserError } from "../base/user-error";
import { type Config, configSchema, ruleSchema, suiteSchema } from "./schema";

interface Place {
  file: string;
  /** Whether the text can hold our settings. A manifest that does not is never parsed here, so it may be broken. */
  marker: RegExp;
  read(text: string): unknown;
}

const PLACES: Place[] = [
  { file: "whichtests.toml", marker: /^/, read: parseToml },
  {
    file: "pyproject.toml",
    marker: /^\s*(\[+\s*)?("?tool"?\s*\.\s*)?"?whichtests"?\s*[\].=]/m,
    read: (text) => (parseToml(text).tool as { whichtests?: unknown } | undefined)?.whichtests,
  },
  { file: "package.json", marker: /"whichtests"\s*:\s*\{/, read: (text) => JSON.parse(text).whichtests },
];

/** Reads the settings from the first place that has them, through a function that gives a root file's text. */
export function readConfig(textOf: (file: string) => string | undefined): { config: Config; file?: string } {
  for (const { file, marker, read } of PLACES) {
    const text = textOf(file);
    if (text === undefined || !marker.test(text)) continue;
    let settings: unknown;
    try {
      settings = read(text);
    } catch (error) {
      throw new UserError(`${syntaxFault(file, text, error)}. Correct the file's syntax.`);
    }
    if (settings !== undefined) return { config: validate(settings, file), file };
  }
  return { config: v.parse(configSchema, {}) };
}

export function loadConfig(root: string): Config {
  return readConfig((file) => {
    try {
      return decodeText(readFileSync(join(root, file)));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
      throw new UserError(`cannot read ${file} (${messageOf(error)}). Make it a readable file.`);
    }
  }).config;
}

function validate(settings: unknown, file: string): Config {
  const result = v.safeParse(configSchema, settings);
  if (!result.success) {
    // A misspelt key also shows as a missing one, and the spelling is the better hint.
    const issue = result.issues.find((each) => each.expected === "never") ?? result.issues[0];
    throw new UserError(`${file}: ${describe(issue)}`);
  }
  const config = result.output;
  config.rules.forEach((rule, index) => {
    if (rule.tests.length + rule.suites.length === 0) {
      throw new UserError(`${file}: rule ${index + 1} selects nothing. Give it "tests" or "suites", or use "ignore".`);
    }
  });
  for (const suite of config.suites) suite.root = joinPath(suite.root.replaceAll("\\", "/"));
  return config;
}

function describe(issue: v.BaseIssue<unknown>): string {
  const keys = (issue.path ?? []).map((step) => step.key);
  const name = `"${keyPath(keys)}"`;
  if (issue.expected === "never") {
    const schema = keys.length === 1 ? configSchema : keys[0] === "rules" ? ruleSchema : suiteSchema;
    const known = Object.keys(schema.entries);
    const meant = nearest(String(keys.at(-1)), known);
    return `unknown key ${name}. ${meant ? `Did you mean "${meant}"?` : `The keys are ${known.join(", ")}.`}`;
  }
  return schemaFault(keys.length > 0 ? name : "the settings", issue);
}
