import { derived } from "../base/collections";
import { extensionOf, nameOf } from "../base/paths";
import { decodeText } from "../base/text";
import { HOLE, wordKey } from "../graph/keys";
import type { Fragment } from "../graph/model";
import { fitOf, pathPattern } from "../graph/path-pattern";
import { defineQuery, type Project } from "../graph/project";
import { anyMemberKey, computedAccessKey } from "./members";
import { isDottedName, isWord } from "./strings";

const DATA = /\.(json[5cl]?|ndjson|ya?ml|toml|ini|cfg|conf)$/;
/** What these name is read by other means, and most code only wants the version from them. */
const MANIFEST = /(^|\/)((package|composer)(-lock)?\.json|[jt]sconfig[^/]*\.json|pyproject\.toml|setup\.cfg|tox\.ini)$/;
/** What stands around a key or a value in any of these formats. */
const BETWEEN = /["'[\]{}(),=;#\r\n]|:\s|:\/\/|\.?\$\{|^[ \t]*-\s|&[\w-]+\s|!!python\/[\w/]+:/m;
const NAMESPACED = /^\\*\w+(\\+\w+)+((::|@)\w+)?$/;

const MOST_FILES = 500;
const MOST_BYTES = 2 ** 20;
const MOST_WORDS = 5000;

/** The file that is being linked. */
interface Reader {
  project: Project;
  out: Fragment;
}

/** Names such as `shop.logs.Handler` or `App\Jobs\Export`, and the hub that is to lead to what they mean in the reader's language. */
export interface QualifiedNames {
  hub: string;
  names: string[];
}

const hubsLinked = derived((_: Reader) => new Set<string>());

/**
 * Code that names a data file holds the words in it as it does its own strings, so they may name members. Returns the
 * hub that stands for them, with the qualified names if this reader has not had them yet.
 *
 *     for case in json.load(open("cases.json")):
 *         getattr(calculator, case["method"])()
 */
export function linkData(reader: Reader, space: string, pattern: string, line: number): QualifiedNames | undefined {
  if (!DATA.test(pattern) || MANIFEST.test(pattern)) return undefined;
  const { project, out } = reader;
  const held = namesInData(project, pattern);
  if (!held) return undefined;
  const hub = `${space} data ${pattern}`;
  if (hubsLinked(reader).has(hub)) return { hub, names: [] };
  hubsLinked(reader).add(hub);
  for (const word of held.words ?? []) out.edge(hub, wordKey(word), "holds", line, { timing: "escapes" });
  if (!held.words) out.guess(hub, anyMemberKey(space), "large_data", line, { gate: computedAccessKey(space) });
  return { hub, names: held.qualified };
}

/** `words` is absent if there are too many to list. */
const namesInData = defineQuery(
  "names in data",
  (project, pattern: string): { words?: string[]; qualified: string[] } | undefined => {
    const paths = filesNamed(project, pattern);
    if (paths.length === 0) return undefined;
    if (paths.length > MOST_FILES) return { qualified: [] };
    project.prefetch(paths);
    const contents = paths.map((path) => project.bytes(path) ?? Buffer.alloc(0));
    const small = contents.filter(({ length }) => length <= MOST_BYTES);
    const values = [...new Set(small.flatMap((bytes) => scalarsIn(decodeText(bytes))))].sort();
    const words = values.filter(isWord);
    const isListed = small.length === contents.length && words.length <= MOST_WORDS;
    return {
      ...(isListed && { words }),
      qualified: values.filter((value) => isDottedName(value) || NAMESPACED.test(value)),
    };
  },
);

/** The keys and values of a data file, among scraps of its prose and syntax. */
export function scalarsIn(text: string): string[] {
  return [...new Set(text.split(BETWEEN).map((scalar) => scalar.trim()))];
}

function filesNamed(project: Project, written: string): string[] {
  const pattern = pathPattern(written);
  const name = nameOf(pattern.text);
  const candidates = name.includes(HOLE) ? filesEndingIn(project, extensionOf(name)) : project.named(name);
  return candidates.filter((path) => !MANIFEST.test(path) && (fitOf(pattern, path) ?? "loose") !== "loose");
}

export const filesEndingIn = defineQuery("files ending in", (project, ending: string): string[] =>
  project.under("").filter((path) => path.endsWith(ending)),
);
