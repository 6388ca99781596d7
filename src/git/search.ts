import { unique } from "../base/collections";
import { extensionOf } from "../base/paths";
import { splitFields, tryGit } from "./command";
import type { Comparison } from "./comparison";

/** Formats that are text, whatever git takes a file of theirs for. */
const TEXT_EXTENSIONS = new Set(
  `cfg conf config csv graphql htm html ini j2 jinja json json5 jsonl list lst manifest md properties resx rst sql svg
   tmpl toml tpl tsv twig txt xml xsd xsl xslt yaml yml`
    .split(/\s+/)
    .map((extension) => `.${extension}`),
);

/** The files on the new side that git reads as text and that contain any of the strings. */
export function filesContaining(root: string, comparison: Comparison, strings: string[]): Promise<string[]> {
  return grep(root, comparison, strings, []);
}

/**
 * Those of the paths that hold text in which `filesContaining` finds nothing, because git takes them for binary: they are
 * in UTF-16, or have the attribute `binary` or `-diff`. Empty files are among them.
 */
export async function unsearchableTexts(root: string, comparison: Comparison, paths: string[]): Promise<string[]> {
  const texts = paths.filter((path) => TEXT_EXTENSIONS.has(extensionOf(path).toLowerCase()));
  if (texts.length === 0) return [];
  const patterns = unique(texts.map(extensionOf)).map((extension) => `*${extension}`);
  const searchable = new Set(await grep(root, comparison, [""], patterns));
  return texts.filter((path) => !searchable.has(path));
}

async function grep(
  root: string,
  { head, staged }: Comparison,
  strings: string[],
  within: string[],
): Promise<string[]> {
  const side = head ?? (staged ? "--cached" : "--untracked");
  const options = ["-l", "-z", "-I", "-F", "--no-color", "--no-recurse-submodules"];
  // Git drops an empty line of its input, so the empty string, which every line contains, goes as an argument.
  const wanted = strings.includes("") ? ["-e", ""] : ["-f", "-"];
  const input = strings.includes("") ? undefined : `${strings.join("\n")}\n`;
  const result = await tryGit(root, ["grep", ...options, ...wanted, side, "--", ...within], input);
  if (result.status > 1) throw new Error(`git grep failed: ${result.stderr.trim()}`);
  return splitFields(result.stdout).map((path) => (head ? path.slice(head.length + 1) : path));
}
