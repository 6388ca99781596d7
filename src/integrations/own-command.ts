import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

export type Installation = "project" | "path" | "elsewhere";

export function installationFor(root: string): Installation {
  if (existsSync(join(root, "node_modules", ".bin", "whichtests"))) return "project";
  // `npx` and package scripts put folders on the PATH that a later shell will not have.
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => !folder.includes("node_modules"));
  return folders.some((folder) => existsSync(join(folder, "whichtests"))) ? "path" : "elsewhere";
}

/** The words that start whichtests from a shell in a repository. */
export function ownCommand(root: string): string[] {
  const commands = { project: ["npx", "whichtests"], path: ["whichtests"], elsewhere: ["node", process.argv[1]!] };
  return commands[installationFor(root)];
}
