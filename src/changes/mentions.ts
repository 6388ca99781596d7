import type { Analysis } from "../analysis/analyse";
import { groupBy, unique } from "../base/collections";
import { isFurniture } from "../base/furniture";
import { extensionOf, folderOf, nameOf, stemOf } from "../base/paths";
import { decodeText, escapeRegExp } from "../base/text";
import { filesContaining, unsearchableTexts } from "../git/search";
import { languageOf } from "../graph/facts";
import { claimOn } from "./claims";

/** How many characters in front of a name are read as its folders. */
const LONGEST_LEAD = 200;
const NO_PATH = /[\s"'`()<>{}=,:;*$]/;
/** The start of a path, up to its last step that names no folder: `/`, `./`, `../`, `@/` or `~/`. */
const UNPLACED = /^(.*\/)?(\.{0,2}|[@~])\//;
const LOCK_FILE = /\.lock$|-lock\.(json|yaml)$/;
const HIDDEN_SETTINGS = /(^|\/)\.([^/]+|.+\.(json|ya?ml|toml|xml))$/;
/** What comes before the bare name in `include footer`, `{{> footer}}`, `%import .terms.NUMBER` or `\input{intro}`. */
const INCLUDE = String.raw`(\b(include|import|extend|require|input|load|use|source|partial|render|layout)\w*|\{[#~]?>)[^\n]{0,40}?`;

export interface Mentions {
  /** The data files that spell the file's name, directly or through one another. */
  holders: string[];
  /** Those that only seem to include it. They add tests, and do not account for it. */
  includers: string[];
}

interface DataFile {
  holder: string;
  text: string;
}

/** Gives the data files that may contain any of some strings, with their texts. */
type DataSearch = (strings: string[]) => Promise<DataFile[]>;

/**
 * For each of the changed files that is data, or is source and gone, the data files that mention it. Data is not indexed,
 * so git searches it.
 */
export async function mentionedBy(analysis: Analysis, paths: string[]): Promise<Map<string, Mentions>> {
  const data = paths.filter((path) => !languageOf(analysis.project, path));
  const gone = paths.filter((path) => languageOf(analysis.project, path) && !analysis.after.entry(path));
  if (data.length + gone.length === 0) return new Map();
  const search = await dataSearch(analysis);
  return new Map([...(await holdersOfData(search, data)), ...(await holdersOfSource(analysis, search, gone))]);
}

async function dataSearch({ repository, comparison, project, after, graph }: Analysis): Promise<DataSearch> {
  const unsearchable = await unsearchableTexts(repository.root, comparison, after.paths());
  return async (strings) => {
    if (strings.length === 0) return [];
    const wanted = unique(strings).filter((each) => each !== "" && !each.includes("\n"));
    const found = wanted.length > 0 ? await filesContaining(repository.root, comparison, wanted) : [];
    const holders = unique([...found, ...unsearchable]).filter(
      (path) => !languageOf(project, path) && claimOn(graph, path) === undefined,
    );
    after.prefetch(holders);
    return holders.map((holder) => ({ holder, text: decodeText(after.read(holder) ?? Buffer.alloc(0)) }));
  };
}

/** Many files are called `index.js`, so the folders in front of the name must fit, and a bare one must be unambiguous. */
async function holdersOfSource(
  { before, after }: Analysis,
  search: DataSearch,
  paths: string[],
): Promise<[string, Mentions][]> {
  const files = await search(paths.map(nameOf));
  return [...groupBy(paths, nameOf)].flatMap(([name, namesakes]) => {
    const mentions = files.map(({ holder, text }) => ({ holder, leads: unique(foldersBefore(name, text)) }));
    const isAmbiguous = after.named(name).some((other) => before.entry(other));
    return namesakes.map((path): [string, Mentions] => {
      const holding = mentions.filter(({ holder, leads }) =>
        leads.some((lead) =>
          lead === ""
            ? !isAmbiguous || folderOf(holder) === folderOf(path)
            : path.endsWith(lead + name) || `/${lead}${name}`.endsWith(`/${path}`),
        ),
      );
      return [path, { holders: holding.map(({ holder }) => holder), includers: [] }];
    });
  });
}

/** Wherever a text has a file's whole name, what stands in front of it: `pay/` in `"../pay/card.js"`. */
function foldersBefore(name: string, text: string): string[] {
  const found: string[] = [];
  for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + 1)) {
    const lead = text.slice(Math.max(0, at - LONGEST_LEAD), at).replace(/\\+\/?/g, "/");
    const folders = lead.split(NO_PATH).at(-1)!;
    if (/(^|\/)$/.test(folders) && !/\w/.test(text.charAt(at + name.length))) found.push(folders.replace(UNPLACED, ""));
  }
  return found;
}

/** Directly or through one another: a template that includes it, a manifest that lists it. */
async function holdersOfData(search: DataSearch, paths: string[]): Promise<[string, Mentions][]> {
  const direct = new Map<string, Mentions>();
  const all = (path: string): string[] => [...direct.get(path)!.holders, ...direct.get(path)!.includers];
  for (let round = paths; round.length > 0; ) {
    const files = await search(round.flatMap(shortNamesOf));
    for (const path of round) direct.set(path, mentionsAmong(files, path));
    round = unique(round.flatMap(all)).filter((path) => !direct.has(path) && !isLastLink(path));
  }
  const closureOf = (path: string, next: (member: string) => string[]): string[] => {
    const closure = new Set([path]);
    for (const member of closure)
      if (member === path || !isLastLink(member)) for (const holder of next(member)) closure.add(holder);
    return [...closure].slice(1);
  };
  return paths.map((path) => {
    const holders = closureOf(path, (member) => direct.get(member)!.holders);
    const sure = new Set(holders);
    return [path, { holders, includers: closureOf(path, all).filter((each) => !sure.has(each)) }];
  });
}

function mentionsAmong(files: DataFile[], path: string): Mentions {
  const names = `(${shortNamesOf(path).map(escapeRegExp).join("|")})`;
  const [quoted, included] = [new RegExp(`["'/]${names}["']`), new RegExp(`${INCLUDE}(?<![\\w-])${names}(?![\\w-])`)];
  const mentions: Mentions = { holders: [], includers: [] };
  for (const { holder, text } of files) {
    const isAlike = extensionOf(holder) === extensionOf(path);
    if (spells(text, path) || (isAlike && quoted.test(text))) mentions.holders.push(holder);
    else if (isAlike && !isFurniture(path) && included.test(text)) mentions.includers.push(holder);
  }
  return mentions;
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
