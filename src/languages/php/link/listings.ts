/** The calls that go through a folder. */
import { linkListing } from "../../../linking/listings";
import { type Code, findAll, shortName } from "../code";
import { isTestCode, type PhpFile, plainSite, type Site } from "../file";
import { PHP } from "../sources";
import { stringsOf } from "../values";

/** By the kind of call and its name: what is listed of its first argument. */
const LISTERS: [call: RegExp, ending: string][] = [
  [/^(call (scandir|opendir)|new (Directory|Filesystem)Iterator|static files)$/, "/*"],
  [/^(new RecursiveDirectoryIterator|static allFiles)$/, "/**"],
  [/^(call glob|new GlobIterator)$/, ""],
];
const READS = /^(file(_get_contents)?|fopen|getContents|openFile|getDocComment|php_strip_whitespace)$/;
const TIDIES = /\b(setUp|tearDown|(before|after)(Each|All))/;

/**
 *     new RecursiveDirectoryIterator(__DIR__.'/../src')
 *     Finder::create()->in('src')->name('*.php')
 */
export function linkListed(site: Site, code: Code): void {
  const { file, scope } = site;
  const ending = endingOf(code, site);
  if (ending === undefined) return;
  const isTest = isTestCode(file.path);
  const globs = stringsOf(code.parts![0], scope)
    .map((text) => text + ending)
    .filter((glob) => /(\*|\.php)$/.test(glob));
  linkListing(plainSite(site), {
    path: file.path,
    language: PHP,
    globs,
    searchesProject: isTest,
    readsText: isTest && hasCall(file, READS),
    strings: () => textsIn(file),
    makesScratch: () => hasCall(file, /^(sys_get_temp_dir|tempnam)$/) || TIDIES.test(site.symbol.id),
  });
}

/** Every string of a file, with holes for what is not known. */
export function textsIn({ symbols }: PhpFile): string[] {
  return [...symbols.values()].flatMap(({ pieces }) =>
    pieces.flatMap(({ code, scope }) =>
      findAll(code, ({ kind }) => kind === "string" || kind === "template").flatMap((each) => stringsOf(each, scope)),
    ),
  );
}

function endingOf({ kind, name, on, parts }: Code, { file }: Site): string | undefined {
  if (!parts?.length) return undefined;
  if (kind === "method") return name === "in" && usesFinder(file) ? "/**" : undefined;
  if (kind === "static" && shortName(on!.name ?? "") !== "File") return undefined;
  const call = `${kind} ${shortName((kind === "new" ? on!.name : name) ?? "")}`;
  return LISTERS.find(([pattern]) => pattern.test(call))?.[1];
}

function usesFinder(file: PhpFile): boolean {
  return hasCode(file, ({ kind, name = "" }) => kind === "class" && name.endsWith("\\Finder"));
}

function hasCall(file: PhpFile, names: RegExp): boolean {
  return hasCode(file, ({ kind, name = "" }) => (kind === "call" || kind === "method") && names.test(name));
}

function hasCode({ symbols }: PhpFile, fits: (code: Code) => boolean): boolean {
  return [...symbols.values()].some(({ pieces }) => pieces.some(({ code }) => findAll(code, fits).length > 0));
}
