/** The repository's files that a config or a command line names. */
import { isFurniture } from "../../base/furniture";
import { joinPath } from "../../base/paths";
import { ROOT } from "../../graph/keys";
import type { Project } from "../../graph/project";
import { pathIn } from "../../languages/javascript/resolve/config-values";
import { moduleFiles } from "../../languages/javascript/resolve/files";
import { resolveUnaliased } from "../../languages/javascript/resolve/resolve";
import { hasSourceExtension } from "../../languages/javascript/sources";
import { type Command, commandsAt } from "./scripts";
import type { Step } from "./steps";

const INTERPRETER = /^(node|tsx|ts-node(-esm)?|bun|deno|zx|jiti|esno|vite-node|babel-node)$/;

/** The repository files that a config in a folder names as modules, by path or by package. */
export function modulesNamed(project: Project, folder: string, texts: string[]): string[] {
  return texts.flatMap((text) => {
    const files = moduleFiles(project, pathIn(folder, text));
    return files.length > 0 || text.startsWith(ROOT) ? files : resolveUnaliased(project, folder, text);
  });
}

/** A step's own command, or those of the script that it calls. */
export function commandsOfStep(project: Project, step: Step): Pick<Command, "words" | "folder">[] {
  return step.script === undefined
    ? [step]
    : commandsAt(project, step.folder).filter(({ script }) => script === step.script);
}

/**
 * The file that a command runs as a program, apart from those that it only hands over.
 *
 *     node scripts/build.mjs src/index.ts
 */
export function programOf(project: Project, { words, folder }: Pick<Command, "words" | "folder">): string[] {
  const [first = "", ...rest] = words;
  if (rest[0] === "build" || rest[0] === "test") return [];
  const isPath = (word: string): boolean => !word.startsWith("-") && (word.includes("/") || hasSourceExtension(word));
  const candidates = INTERPRETER.test(first) ? rest.filter(isPath) : [first].filter(isPath);
  const programs = candidates
    .filter((word) => project.under(joinPath(folder, word)).length === 0)
    .map((word) => moduleFiles(project, joinPath(folder, word)));
  return programs.find((files) => files.length > 0) ?? [];
}

/**
 * The data that a command is given.
 *
 *     dotenv -e settings/test.env -- jest
 *     openapi-typescript --input=api.yaml
 */
export function inputsOf(project: Project, { words, folder }: Pick<Command, "words" | "folder">): string[] {
  return words
    .map((word) => joinPath(folder, word.replace(/^--?[\w.-]+=/, "")))
    .filter((path) => project.exists(path) && !hasSourceExtension(path) && !isFurniture(path));
}
