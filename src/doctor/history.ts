import type { Analysis } from "../analysis/analyse";
import { groupBy, unique } from "../base/collections";
import { compareText, decodeText } from "../base/text";
import { findChanges } from "../changes/changes";
import type { ReasonCode } from "../changes/reason";
import { git, gitBytes, splitFields } from "../git/command";
import { runnerNamed } from "../graph/suites";

/** Which files would have forced full runs in recent commits. */
export interface History {
  commits: number;
  full_runs: number;
  /** Those of the most commits come first. */
  causes: { file: string; code: ReasonCode; commits: number }[];
}

interface Edit {
  commit: string;
  path: string;
  /** The ids of the old and the new content; all zeros where there is none. */
  blobs: string[];
}

const COMMITS = 100;

/** Judges the files that still exist by today's graph and config, which takes one index where a replay takes many. */
export async function recentFullRuns(analysis: Analysis): Promise<History> {
  const { commits, edits } = await recentEdits(analysis);
  const paths = unique(edits.map(({ path }) => path)).filter((path) => analysis.after.entry(path));
  const { files } = await findChanges(analysis, { files: paths });
  const byPath = groupBy(edits, ({ path }) => path);
  const forcing = files.flatMap(({ path, reasons }) => {
    const code = reasons[0]?.code;
    if (code === undefined || code === "parse_error") return [];
    const suites = reasons.map(({ suite }) => suite);
    const forced = byPath.get(path)!.filter((edit) => code !== "config_changed" || matters(analysis, suites, edit));
    return forced.length > 0 ? { file: path, code, forced } : [];
  });
  return {
    commits,
    full_runs: unique(forcing.flatMap(({ forced }) => forced.map(({ commit }) => commit))).length,
    causes: forcing
      .map(({ file, code, forced }) => ({ file, code, commits: forced.length }))
      .sort((one, other) => other.commits - one.commits || compareText(one.file, other.file)),
  };
}

/** A merge counts as one commit, as its pull request was one run. */
async function recentEdits({ repository }: Analysis): Promise<{ commits: number; edits: Edit[] }> {
  if (!repository.head) return { commits: 0, edits: [] };
  const which = [`-${COMMITS}`, "--first-parent", "--min-parents=1", "-m"];
  const shape = ["--raw", "-z", "--no-abbrev", "--no-renames", "--no-show-signature", "--format=%H"];
  const fields = splitFields(await git(repository.root, ["log", ...which, ...shape, "HEAD", "--"]));
  const commits: string[] = [];
  const edits: Edit[] = [];
  for (let at = 0; at < fields.length; at++) {
    const field = fields[at]!.trim();
    if (!field.startsWith(":")) commits.push(field);
    else edits.push({ commit: commits.at(-1)!, path: fields[++at]!, blobs: field.split(" ").slice(2, 4) });
  }
  return { commits: commits.length, edits };
}

/** Whether an edit to a config or manifest touched more than, say, a linter's section. */
function matters({ repository, project, suites }: Analysis, ids: (string | undefined)[], edit: Edit): boolean {
  try {
    const texts = edit.blobs.map((blob) => decodeText(gitBytes(repository.root, ["cat-file", "blob", blob], "")));
    return suites.some((suite) => {
      if (!ids.includes(suite.id)) return false;
      const { essence } = runnerNamed(project, suite.runner);
      const [old, current] = texts.map((text) => essence?.(edit.path, text, project, suite) ?? text);
      return old !== current;
    });
  } catch {
    return true;
  }
}
