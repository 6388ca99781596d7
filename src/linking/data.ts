import { derived, unique } from "../base/collections";
import { extensionOf, nameOf } from "../base/paths";
import { decodeText } from "../base/text";
import { LARGEST_SOURCE } from "../graph/facts";
import { ANY_CHANGE, HOLE, wordKey } from "../graph/keys";
import type { Fragment } from "../graph/model";
import { fitOf, pathPattern } from "../graph/path-pattern";
import { defineQuery, type Project } from "../graph/project";
import { anyMemberKey, computedAccessKey } from "./members";
import { isDottedName, isWord } from "./strings";

const DATA = /\.(json[5cl]?|ndjson|ya?ml|neon|toml|ini|cfg|conf|xml)$/;
/** What these name is read by other means, and most code only wants the version from them. */
const MANIFEST =
  /(^|\/)((package|composer)(-lock)?\.json|[jt]sconfig[^/]*\.json|pyproject\.toml|setup\.cfg|tox\.ini|phpunit\.xml)$/;
/** What stands around a key or a value in any of these formats. */
const BETWEEN = /["'[\]{}()<>,=;#\r\n]|:\s|:\/\/|\.?\$\{|^[ \t]*-\s|&[\w-]+\s|!!python\/[\w/]+:/m;
const NAMESPACED = /^\\*\w+(\\+\w+)+((::|@)\w+)?$/;

const MOST_FILES = 500;
const MOST_BYTES = 2 ** 20;
const MOST_WORDS = 5000;

/** The file that is being linked. */
interface Reader {
  project: Project;
  out: Fragment;
}

const hubsLinked = derived((_: Reader) => new Set<string>());

/**
 * Code that names a data file holds the words in it as it does its own strings, so they may name members. Returns the
 * hub that stands for them. `linkMore` adds what else they mean in the reader's language, once for each reader.
 *
 *     for case in json.load(open("cases.json")):
 *         getattr(calculator, case["method"])()
 */
export function linkData(
  reader: Reader,
  space: string,
  pattern: string,
  line: number,
  linkMore?: (hub: string) => void,
): string | undefined {
  if (!DATA.test(pattern) || MANIFEST.test(pattern)) return undefined;
  const { project, out } = reader;
  const words = wordsInData(project, pattern);
  if (words === undefined) return undefined;
  const hub = `${space} data ${pattern}`;
  if (hubsLinked(reader).has(hub)) return hub;
  hubsLinked(reader).add(hub);
  if (words === "too many") out.guess(hub, anyMemberKey(space), "large_data", line, { gate: computedAccessKey(space) });
  else for (const word of words) out.edge(hub, wordKey(word), "holds", line, { timing: "escapes" });
  if (!linkMore) return hub;
  if (isUnread(project, pattern)) out.guess(hub, ANY_CHANGE, "large_data", line);
  linkMore(hub);
  return hub;
}

const wordsInData = defineQuery("words in data", (project, pattern: string): string[] | "too many" | undefined => {
  const paths = filesNamed(project, pattern);
  if (paths.length === 0) return undefined;
  if (paths.length > MOST_FILES) return "too many";
  const contents = contentsOf(project, paths);
  if (contents.some((bytes) => !bytes || bytes.length > MOST_BYTES)) return "too many";
  const words = unique(contents.flatMap((bytes) => scalarsIn(decodeText(bytes!)).filter(isWord)));
  return words.length > MOST_WORDS ? "too many" : words.sort();
});

/** Names such as `shop.logs.Handler` or `App\Jobs\Export`. There may be very many, so keep the telling ones in a query. */
export const qualifiedInData = defineQuery("qualified names in data", (project, pattern: string): string[] => {
  const isQualified = (value: string): boolean => isDottedName(value) || NAMESPACED.test(value);
  const contents = contentsOf(project, filesNamed(project, pattern)).filter(isReadable);
  return unique(contents.flatMap((bytes) => scalarsIn(decodeText(bytes)).filter(isQualified))).sort();
});

const isUnread = defineQuery(
  "unread data",
  (project, pattern: string): boolean => !contentsOf(project, filesNamed(project, pattern)).every(isReadable),
);

function isReadable(bytes: Buffer | undefined): bytes is Buffer {
  return bytes !== undefined && bytes.length <= LARGEST_SOURCE;
}

function contentsOf(project: Project, paths: string[]): (Buffer | undefined)[] {
  project.prefetch(paths);
  return paths.map((path) => project.bytes(path));
}

/** The keys and values of a data file, among scraps of its prose and syntax. */
export function scalarsIn(text: string): string[] {
  return unique(text.split(BETWEEN).map((scalar) => scalar.trim()));
}

export function filesNamed(project: Project, written: string): string[] {
  const pattern = pathPattern(written);
  const name = nameOf(pattern.text);
  const candidates = name.includes(HOLE) ? filesEndingIn(project, extensionOf(name)) : project.named(name);
  return candidates.filter((path) => !MANIFEST.test(path) && (fitOf(pattern, path) ?? "loose") !== "loose");
}

export const filesEndingIn = defineQuery("files ending in", (project, ending: string): string[] =>
  project.under("").filter((path) => path.endsWith(ending)),
);
