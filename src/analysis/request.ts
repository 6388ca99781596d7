import { realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { joinPath } from "../base/paths";
import { UserError } from "../base/user-error";
import type { GivenChanges } from "../changes/changes";
import { openRepository, type Repository, resolveCommit } from "../git/repository";
import type { Plugins } from "../graph/plugins";
import { type ChangeReport, givenBy } from "../report/change-report";
import type { Selection, Shard } from "../selection/model";
import { type SelectOptions, selectTests } from "../selection/select";
import { takeShard } from "../selection/shards";
import { requireSuites } from "../selection/suites";
import { type Analysis, type AnalysisOptions, analyse } from "./analyse";

export interface Request extends AnalysisOptions, Omit<SelectOptions, "given"> {
  /** Files or folders to take as wholly changed, as the user wrote them. */
  files?: string[] | undefined;
  replay?: ChangeReport | undefined;
  shard?: Shard | undefined;
  /** Answer in a repository without tests too. */
  suitesOptional?: boolean | undefined;
}

/** Selects tests and hands the selection to `question`, under the terms of `analyse`. */
export async function ask<Answer>(
  plugins: Plugins,
  request: Request,
  question: (selection: Selection) => Answer | Promise<Answer>,
): Promise<Answer> {
  const { files, replay } = request;
  const base = replay ? await replayBase(request, replay) : files ? (request.head ?? "HEAD") : request.base;
  return analyse(plugins, { ...request, base }, async (analysis) => {
    if (!request.suitesOptional) requireSuites(analysis);
    const given = replay ? givenBy(replay) : files && givenFiles(analysis, files);
    if (replay) analysis.comparison.base.name = replay.base ?? analysis.comparison.base.name;
    const selection = await selectTests(analysis, { ...request, given });
    return question(request.shard ? takeShard(selection, request.shard) : selection);
  });
}

/** The report's own merge base knows the symbols that were deleted, if this clone has it. */
export async function replayBase(
  { cwd }: AnalysisOptions,
  { merge_base }: Pick<ChangeReport, "merge_base">,
): Promise<string> {
  return (merge_base && (await resolveCommit(await openRepository(resolve(cwd ?? ".")), merge_base))) || "HEAD";
}

function givenFiles({ repository, before, after }: Analysis, files: string[]): GivenChanges {
  const pathsOf = (given: string): string[] => {
    const own = repositoryPath(repository, given);
    if (own.startsWith("../"))
      throw new UserError(`${given} is outside the repository. Give a path inside ${repository.root}.`);
    // Paths from git and from other tools are often relative to the root, wherever they are run.
    for (const path of [own, joinPath(given)]) {
      if (after.entry(path) || before.entry(path)) return [path];
      if (after.under(path).length > 0) return after.under(path);
    }
    // `--files "$(git diff --name-only)"` gives a whole list, which might pass for the name of a document.
    const items = given.split(given.includes("\n") ? /[\r\n]+/ : /[\s,]+/).filter(Boolean);
    const listed = items.length > 1 ? items.flatMap(pathsOf) : [];
    return listed.some((path) => after.entry(path) || before.entry(path)) ? listed : [own];
  };
  return { files: files.flatMap(pathsOf) };
}

/** A path as the user wrote it, absolute or relative to the folder they are in, as a repository path. */
export function repositoryPath({ root, prefix }: Repository, given: string): string {
  const path = isAbsolute(given) ? relative(root, withRealFolder(given)) : join(prefix, given);
  return joinPath(path.replaceAll("\\", "/"));
}

function withRealFolder(file: string): string {
  try {
    return join(realpathSync(dirname(file)), basename(file));
  } catch {
    return file;
  }
}
