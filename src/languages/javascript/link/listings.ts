/** Code that goes through a folder of source files depends on which there are, and a test that reads them on their text. */
import { unique } from "../../../base/collections";
import { extensionOf, folderOf, joinPath } from "../../../base/paths";
import { fingerprintOf } from "../../../graph/fingerprint";
import { belowRoot, HOLE, pathKey, ROOT } from "../../../graph/keys";
import { HEARSAY } from "../../../graph/model";
import { defineQuery } from "../../../graph/project";
import { suitesOwning } from "../../../graph/suites";
import { entryOf, isKind, textsOf, type Value } from "../../../linking/value";
import type { Call } from "../facts";
import type { JavaScriptFile } from "./file";
import { packageRoot, sourcesUnder } from "./patterns";

const FILE_SYSTEM = String.raw`((graceful-)?fs(/promises|-extra)?(\.promises)?|Deno)`;
const LISTS = new RegExp(
  String.raw`^(${FILE_SYSTEM}\.(read|open)[dD]ir(Sync)?|(klaw(-sync)?|readdirp|recursive-readdir|walk-sync)(\.\w+)?)$`,
);
const GLOBS = new RegExp(
  String.raw`^(${FILE_SYSTEM}\.glob(Sync)?|(glob|fast-glob|globby|tinyglobby)(\.(glob\w*|a?sync))*)$`,
);
const READS = new RegExp(String.raw`^${FILE_SYSTEM}\.read(Text)?File`);
const SEARCHES = /\bgit (ls-files|grep)\b|^(grep|rg)\b/;

const listingOf = defineQuery("js listing", (project, folder: string) => {
  const paths = sourcesUnder(project, folder);
  return paths.length === 0 ? undefined : fingerprintOf(paths.join("\n"));
});

const extensionsUnder = defineQuery("js extensions", (project, folder: string): string[] =>
  unique(sourcesUnder(project, folder).map(extensionOf)).sort(),
);

/**
 *     for (const name of fs.readdirSync("src/commands")) …
 *     globSync("*.ts", { cwd: source })
 */
export function linkListing(file: JavaScriptFile, call: Call, callee: string): void {
  const { project, path, out } = file;
  const isSearch = callee.startsWith("child_process.") && isTest(file) && searches(file, call);
  const places = isSearch ? ["."] : placesListed(file, call, callee);
  if (places.length === 0) return;
  const readsText =
    isSearch || (isTest(file) && file.calls.some((each) => READS.test(file.externalOf(each.callee) ?? "")));
  for (const folder of unique(places.flatMap((place) => foldersMeant(file, place)))) {
    const print = listingOf(project, folder);
    if (print === undefined) continue;
    const key = `${path}#listing ${folder}`;
    out.declare(key, {
      kind: "variable",
      id: `${folder || "."}/:(its files)`,
      line: call.line,
      print,
      minor: true,
      quiet: true,
    });
    const texts = readsText ? extensionsUnder(project, folder) : [];
    file.atCall(call, ({ from, line }) => {
      out.edge(from, key, "lists", line, HEARSAY);
      for (const extension of texts)
        out.edge(from, pathKey(`${ROOT}/${joinPath(folder, HOLE + extension)}`), "may read", line, HEARSAY);
    });
  }
}

function isTest({ project, path }: JavaScriptFile): boolean {
  return suitesOwning(project, path).length > 0 || /(^|\/)_*tests?_*\//.test(path);
}

function searches(file: JavaScriptFile, { args }: Call): boolean {
  const [program = null, rest] = args.map((each) => file.evaluate(each));
  const first = isKind(rest, "list") ? (rest.items[0] ?? null) : "";
  return textsOf(program).some((start) => textsOf(first).some((word) => SEARCHES.test(`${start} ${word}`)));
}

function placesListed(file: JavaScriptFile, { args }: Call, callee: string): string[] {
  if (LISTS.test(callee)) return textsOf(file.evaluate(args[0] ?? null));
  if (!GLOBS.test(callee)) return [];
  const [patterns = null, options] = args.map((each) => file.evaluate(each));
  const globs = (isKind(patterns, "list") ? patterns.items : [patterns]).flatMap((each: Value) => textsOf(each));
  const ofSource = globs.filter((glob) => !glob.startsWith("!") && /([jt]sx?|vue|svelte|\*|\})$/.test(glob));
  return textsOf(entryOf(options, "cwd") ?? ".").flatMap((start) =>
    ofSource.map((glob) => `${glob.startsWith(ROOT) ? "" : `${start}/`}${glob.replace(/[*?[{].*/, HOLE)}`),
  );
}

/** The fixed folders of a path. Where it has none, as in a function that walks a tree, any that the file names. */
function foldersMeant(file: JavaScriptFile, place: string): string[] {
  const known = folderAt(file, place);
  const isVague = known === undefined || (place.endsWith(HOLE) && known === folderOf(file.path));
  if (!isVague) return [known];
  const named = file.facts.units
    .flatMap(({ strings = [] }) => strings)
    .flatMap(([, , expr]) => textsOf(file.evaluate(expr)))
    .filter((text) => !text.includes(HOLE, 1) && (text.startsWith(ROOT) || /^(\W\/)?\w[\w/-]*$/.test(text)));
  return [...(known === undefined ? [] : [known]), ...named.flatMap((text) => folderAt(file, text) ?? [])];
}

/** A relative path, or one with an unknown start, is taken from the package's folder. */
function folderAt({ project, path }: JavaScriptFile, place: string): string | undefined {
  const text = place.replace(new RegExp(`^${HOLE}/`), "");
  if (text.startsWith(HOLE) || text.startsWith("/")) return undefined;
  const fixed = text.includes(HOLE) ? text.slice(0, text.lastIndexOf("/", text.indexOf(HOLE)) + 1) : text;
  const folder = fixed.startsWith(ROOT) ? joinPath(belowRoot(fixed)) : joinPath(packageRoot(project, path), fixed);
  return folder.startsWith("..") ? undefined : folder;
}
