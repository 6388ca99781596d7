import { resolve } from "node:path";
import { openRepository, type Repository } from "../../git/repository";
import { loadRegistry, type Registry } from "../../journeys/registry";
import type { Arguments } from "../command";

/** Paths in flags stay relative to where the command runs, as they do in testgraph. */
export function repoFolder(args: Arguments): string {
  return resolve(args.cwd, args.text("repo") ?? "");
}

export function repositoryOf(args: Arguments): Promise<Repository> {
  return openRepository(repoFolder(args));
}

export function registryOf(args: Arguments, repository: Repository): Registry {
  return loadRegistry(repository, pathOf(args, "registry"));
}

export function pathOf(args: Arguments, flag: string): string | undefined {
  const given = args.text(flag);
  return given === undefined ? undefined : resolve(args.cwd, given);
}

export function wantsJson(args: Arguments): boolean {
  return args.choice("format", ["text", "json"]) === "json" || args.has("json");
}
