import type { Analysis } from "../analysis/analyse";
import { unique } from "../base/collections";
import { isFurniture } from "../base/furniture";
import { extensionOf, folderOf, nameOf, stemOf } from "../base/paths";
import { decodeText, escapeRegExp } from "../base/text";
import { filesContaining, unsearchableTexts } from "../git/search";
import { languageOf } from "../graph/facts";
import { claimOn } from "./claims";

const LOCK_FILE = /\.lock$|-lock\.(json|yaml)$/;
const HIDDEN_SETTINGS = /(^|\/)\.([^/]+|.+\.(json|ya?ml|toml|xml))$/;

/**
 * For each file, the data files that mention it, directly or through one another: a template that includes it, a
 * manifest that lists it. Data is not indexed, so git searches it when a data file has changed.
 */
export async function mentionedBy(analysis: Analysis, paths: string[]): Promise<Map<string, string[]>> {
  const { repository, comparison, project, after, graph } = analysis;
  if (paths.length === 0) return new Map();
  const unsearchable = await unsearchableTexts(repository.root, comparison, after.paths());
  const direct = new Map<string, string[]>();
  for (let round = paths; round.length > 0; ) {
    const stems = round.flatMap(shortNamesOf).filter((stem) => stem !== "" && !stem.includes("\n"));
    const found = stems.length > 0 ? await filesContaining(repository.root, comparison, stems) : [];
    const holders = unique([...found, ...unsearchable]).filter(
      (path) => !languageOf(project, path) && claimOn(graph, path) === undefined,
    );
    after.prefetch(holders);
    const texts = holders.map((path) => decodeText(after.read(path) ?? Buffer.alloc(0)));
    for (const path of round) {
      const byStem = new RegExp(`["'/](${shortNamesOf(path).map(escapeRegExp).join("|")})["']`);
      const mentions = (holder: string, index: number): boolean =>
        spells(texts[index]!, path) || (extensionOf(holder) === extensionOf(path) && byStem.test(texts[index]!));
      direct.set(path, holders.filter(mentions));
    }
    round = unique(round.flatMap((path) => direct.get(path)!)).filter((path) => !direct.has(path) && !isLastLink(path));
  }
  return new Map(
    paths.map((path) => {
      const closure = new Set([path]);
      for (const member of closure)
        if (member === path || !isLastLink(member)) for (const holder of direct.get(member)!) closure.add(holder);
      return [path, [...closure].slice(1)];
    }),
  );
}

/** A link to the changelog on some site does not read the repository's. */
function spells(text: string, path: string): boolean {
  const name = nameOf(path);
  if (!text.includes(name)) return false;
  return !isFurniture(path) || text.replace(/\bhttps:\/\/[\w./~%#@-]+/g, "").includes(name);
}

/** What a file of the same format may call it. Sass finds `_colors.scss` and `colors/_index.scss` by `colors`. */
function shortNamesOf(path: string): string[] {
  const stem = stemOf(path);
  if (!/\.(s[ac]ss|styl)$/.test(path)) return [stem];
  const plain = stem.replace(/^_/, "");
  return unique([stem, plain, plain === "index" ? nameOf(folderOf(path)) || plain : plain]);
}

/** A lock file, or the hidden settings of git, an editor or CI. Each names much, and no data includes one. */
function isLastLink(path: string): boolean {
  return LOCK_FILE.test(path) || (HIDDEN_SETTINGS.test(path) && isFurniture(path));
}
