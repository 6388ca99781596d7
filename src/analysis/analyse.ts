import { basename, join, resolve } from "node:path";
import { clock } from "../base/clock";
import { messageOf, UserError } from "../base/user-error";
import { loadConfig } from "../config/load";
import type { Config } from "../config/schema";
import { type Comparison, type ComparisonOptions, compare } from "../git/comparison";
import { listCommit } from "../git/listing";
import { openRepository, type Repository } from "../git/repository";
import { Snapshot } from "../git/snapshot";
import { readStatus } from "../git/status";
import { type BuildContext, buildIndex, extendIndex, openBase } from "../graph/build";
import { type Index, readIndex, writeIndex } from "../graph/cache/index-file";
import { CacheDamaged } from "../graph/cache/values";
import { Extractor } from "../graph/extractor";
import type { Graph } from "../graph/graph";
import type { Plugins, Suite } from "../graph/plugins";
import type { Project } from "../graph/project";
import { allRunners, suitesOf } from "../graph/suites";

export interface AnalysisOptions extends ComparisonOptions {
  /** Any folder of the repository. */
  cwd?: string | undefined;
  /** `false` neither reads nor writes the cache. */
  cache?: boolean | undefined;
  /** Settings that replace those of the config file. */
  config?: Partial<Config> | undefined;
  /** What the runners are going to be given after `--`. */
  runnerArguments?: string[] | undefined;
  onProgress?: BuildContext["onProgress"];
}

/** Both sides of a change and their graph: what every command asks its questions of. */
export interface Analysis {
  repository: Repository;
  config: Config;
  comparison: Comparison;
  before: Snapshot;
  after: Snapshot;
  /** The new side. */
  project: Project;
  suites: Suite[];
  /** The suites of the old side. */
  oldSuites(): Suite[];
  graph: Graph;
  /** Why the source could not be indexed. The graph then holds test files only. */
  failure: string | undefined;
  /** Nodes that account for a changed file as tests do, by reaching it: the entries of journeys. */
  users?: ReadonlySet<number>;
  runnerArguments: string[];
  /** When the analysis began, by `clock()`. */
  startedAt: number;
}

/** Where the cache and the recordings are kept. */
export function storeFolder(repository: Repository): string {
  const chosen = process.env.WHICHTESTS_CACHE_DIR;
  return chosen ? resolve(chosen) : join(repository.gitDir, "whichtests");
}

/**
 * Analyses a repository and hands the result to `question`. The cache is read lazily, so the analysis is only good
 * until `question` returns, and `question` is asked again if the cache turns out to be damaged: keep effects out of it.
 */
export async function analyse<Answer>(
  plugins: Plugins,
  options: AnalysisOptions,
  question: (analysis: Analysis) => Answer | Promise<Answer>,
): Promise<Answer> {
  const startedAt = clock();
  const cwd = resolve(options.cwd ?? ".");
  // Status is the slowest of git's answers, so it starts first. If it fails, opening the repository says why better.
  const status = options.head === undefined ? readStatus(cwd) : Promise.resolve([]);
  status.catch(() => {});
  const repository = await openRepository(cwd);
  const config = { ...loadConfig(repository.root), ...options.config };
  const comparing = compare(repository, { ...options, configuredBase: config.base }, status);
  comparing.catch(() => {});
  const folder = options.cache === false ? undefined : storeFolder(repository);
  const cached = folder === undefined ? undefined : await readIndex(folder);
  try {
    const common = {
      repository,
      config,
      comparison: await comparing,
      startedAt,
      runnerArguments: options.runnerArguments ?? [],
    };
    const attempt = async (index: Index | undefined): Promise<Answer> =>
      question(await indexOrGiveUp(common, { plugins, folder, index, onProgress: options.onProgress }));
    return await attempt(cached?.index).catch((error) => {
      if (error instanceof CacheDamaged) return attempt(undefined);
      throw error;
    });
  } finally {
    cached?.close();
  }
}

type Opened = Pick<Analysis, "repository" | "config" | "comparison" | "startedAt" | "runnerArguments">;

interface Indexing {
  plugins: Plugins;
  folder?: string | undefined;
  index?: Index | undefined;
  onProgress?: BuildContext["onProgress"];
}

/** A fault in a plugin must not cost the user the answer "run everything", which needs no language. */
async function indexOrGiveUp(opened: Opened, indexing: Indexing): Promise<Analysis> {
  try {
    return await indexBothSides(opened, indexing);
  } catch (error) {
    if (error instanceof UserError || error instanceof CacheDamaged || process.env.WHICHTESTS_DEBUG) throw error;
    const plugins = { languages: [], runners: allRunners(indexing.plugins) };
    return { ...(await indexBothSides(opened, { plugins })), failure: messageOf(error) };
  }
}

async function indexBothSides(
  opened: Opened,
  { plugins, folder, index: cached, onProgress }: Indexing,
): Promise<Analysis> {
  const { repository, config, comparison } = opened;
  const { commit, blobs } = comparison;
  const { suites, rules, "ignore-decorators": decorators } = config;
  const settings = { suites, rules, "ignore-decorators": decorators, folder: basename(repository.root) };
  const context = { plugins, settings, extractor: new Extractor(folder), onProgress };
  const isCurrent = cached !== undefined && cached.commit === commit && cached.settings === JSON.stringify(settings);
  const before = isCurrent
    ? new Snapshot(cached.listing, blobs, undefined, cached.linkTexts)
    : new Snapshot(await listCommit(repository.root, commit), blobs);
  const index = isCurrent ? cached : buildIndex(context, commit, before, cached);
  if (!isCurrent && folder !== undefined) writeIndex(folder, index);
  const after = before.edited(comparison.edits);
  const { graph, project } = extendIndex(context, index, before, after);
  context.extractor.saveEdits();
  let old: Suite[] | undefined;
  const oldSuites = (): Suite[] => (old ??= suitesOf(openBase(context, index, before)));
  return { ...opened, before, after, project, suites: suitesOf(project), oldSuites, graph, failure: undefined };
}
