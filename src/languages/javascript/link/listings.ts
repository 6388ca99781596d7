/** The calls that go through a folder. */
import { ROOT } from "../../../graph/keys";
import { suitesOwning } from "../../../graph/suites";
import { linkListing } from "../../../linking/listings";
import { entryOf, isKind, textsOf } from "../../../linking/value";
import type { Call } from "../facts";
import { JAVASCRIPT } from "../sources";
import type { JavaScriptFile } from "./file";

const FILE_SYSTEM = String.raw`((graceful-)?fs(/promises|-extra)?(\.promises)?|Deno)`;
const LISTS = new RegExp(String.raw`^${FILE_SYSTEM}\.(read|open)[dD]ir(Sync)?$`);
const WALKS = /^(klaw(-sync)?|readdirp|recursive-readdir|walk-sync)(\.\w+)?$/;
const GLOBS = new RegExp(
  String.raw`^(${FILE_SYSTEM}\.glob(Sync)?|(glob|fast-glob|globby|tinyglobby)(\.(glob\w*|a?sync))*)$`,
);
const READS = new RegExp(String.raw`^${FILE_SYSTEM}\.read(Text)?File`);
const SCRATCH = /mkdtemp|tmpdir|makeTempDir|^(tmp|tempy)\b/;

/**
 *     for (const name of fs.readdirSync("src/commands")) …
 *     globSync("*.ts", { cwd: source })
 */
export function linkListed(file: JavaScriptFile, call: Call, callee: string): void {
  const { path, facts } = file;
  const globs = globsListed(file, call, callee);
  if (globs.length === 0) return;
  const readsText = isTestCode(file) && file.calls.some((each) => READS.test(file.externalOf(each.callee) ?? ""));
  const strings = (): string[] =>
    facts.units.flatMap((unit) => unit.strings ?? []).flatMap(([, , expr]) => textsOf(file.evaluate(expr)));
  const makesScratch = (): boolean => file.calls.some((each) => SCRATCH.test(file.externalOf(each.callee) ?? ""));
  file.atCall(call, (site) =>
    linkListing(site, { path, language: JAVASCRIPT, globs, readsText, strings, makesScratch }),
  );
}

export function listsFolders(file: JavaScriptFile): boolean {
  return file.calls.some(({ callee }) => LISTS.test(file.externalOf(callee) ?? ""));
}

export function isTestCode({ project, path }: JavaScriptFile): boolean {
  return suitesOwning(project, path).length > 0 || /(^|\/)_*tests?_*\//.test(path);
}

function globsListed(file: JavaScriptFile, { args }: Call, callee: string): string[] {
  if (!LISTS.test(callee) && !WALKS.test(callee) && !GLOBS.test(callee)) return [];
  const [first = null, options] = args.map((each) => file.evaluate(each));
  if (!GLOBS.test(callee)) {
    const isDeep = WALKS.test(callee) || entryOf(options, "recursive") !== undefined;
    return textsOf(first).map((folder) => `${folder}/${isDeep ? "**" : "*"}`);
  }
  const globs = (isKind(first, "list") ? first.items : [first]).flatMap((each) => textsOf(each));
  const ofSource = globs.filter((glob) => !glob.startsWith("!") && /([jt]sx?\}?|vue|svelte|\*)$/.test(glob));
  return textsOf(entryOf(options, "cwd") ?? ".").flatMap((start) =>
    ofSource.map((glob) => (glob.startsWith(ROOT) ? glob : `${start}/${glob}`)),
  );
}
