/** The calls that go through a folder. */
import { derived } from "../../../base/collections";
import { folderOf, isWithin, nameOf } from "../../../base/paths";
import { fileKey, HOLE, loadKey, pathKey, wordKey } from "../../../graph/keys";
import { HEARSAY } from "../../../graph/model";
import { defineQuery } from "../../../graph/project";
import { type Expr, isTagged } from "../../../linking/expression";
import { type Listing, linkListing } from "../../../linking/listings";
import { isKind, knownPath, rooted, textsOf } from "../../../linking/value";
import { chainOf, type PythonSymbol, receiverOf, tailOf } from "../facts";
import type { PythonFile } from "../file";
import { PACKAGE_FOLDER } from "../resolve/constants";
import { childrenOf, importsAny, isTestCode, localOf } from "../sites";
import { isInit, PYTHON } from "../sources";
import type { CallPlace } from "./calls";

/** By a library's function: what is listed of its first argument. */
const FUNCTIONS = new Map([
  ["os.listdir", "/*"],
  ["os.scandir", "/*"],
  ["os.walk", "/**"],
  ["pkgutil.iter_modules", "/*"],
  ["pkgutil.walk_packages", "/**"],
  ["glob.glob", ""],
  ["glob.iglob", ""],
]);
/** These are given a package, and list the folder that the call evaluates to. */
const LISTS_PACKAGE = /^(importlib[._]resources\.contents|pkg_resources\.resource_listdir)$/;
const READS = /^(open|read_text|read_bytes|getsource(lines)?)$/;

/** What a call lists: a folder, and the endings that make globs of it. */
interface Listed {
  folder: Expr | undefined;
  endings: string[];
}

/**
 *     for name in os.listdir("shop/rules"):
 *     for path in package.rglob("*.py"):
 */
export function linkListed(place: CallPlace, name: string, external: string | undefined): void {
  const listed = listedBy(place, name, external);
  if (!listed) return;
  const { file, from, line } = place;
  const { project, out } = file;
  const { endings } = listed;
  const linkSources = (source: string, paths: string[]): void => {
    const globs = paths.flatMap((path) => endings.map((end) => path + end)).filter((glob) => /(\*|\.pyi?)$/.test(glob));
    if (globs.length > 0) linkListing({ project, out, from: source, line }, listingOf(place, globs));
  };
  const folders = foldersOf(place, listed.folder);
  linkSources(from, folders);
  // pkgutil sees no data, and what it finds in an unknown package counts as a computed import.
  if (external?.startsWith("pkgutil.")) return;
  // `os.listdir(rules.__path__[0])` names its folder, and so the data there, by no string.
  const seesData = endings.some((end) => /^(\/\*\*?)+$/.test(end));
  if (seesData) for (const path of folders.filter(knownPath)) out.edge(from, pathKey(path), "lists", line, HEARSAY);
  if (!folders.includes(HOLE) || !isOfPackage(place, listed.folder)) return;
  for (const [hub, folder] of linkAnyPackage(place)) {
    linkSources(hub, [rooted(folder)]);
    if (seesData) for (const path of dataOf(project, folder)) out.edge(hub, fileKey(path), "lists", line, HEARSAY);
  }
}

function listedBy({ file, symbol, call }: CallPlace, name: string, external = ""): Listed | undefined {
  const { callee, args, keywords = [] } = call;
  const ending = FUNCTIONS.get(external);
  if (ending !== undefined) return { folder: args[0], endings: [ending] };
  if (LISTS_PACKAGE.test(external)) return { folder: ["call", callee, args, keywords], endings: ["/*"] };
  if (name !== "iterdir" && name !== "glob" && name !== "rglob") return undefined;
  const patterns = name === "iterdir" ? ["*"] : textsOf(file.evaluate(args[0], symbol));
  return {
    folder: isTagged(callee, "member") ? callee[1] : ["name", receiverOf(chainOf(callee) ?? "")],
    endings: patterns.map((each) => `/${name === "rglob" ? "**/" : ""}${each}`),
  };
}

function foldersOf({ file, symbol }: CallPlace, expr: Expr | undefined): string[] {
  const written = JSON.stringify(expr ?? ".");
  if (/te?mp/i.test(written.replace(/template/gi, ""))) return [];
  const value = expr === undefined || /\bgetcwd"/.test(written) ? "." : file.evaluate(expr, symbol);
  return (isKind(value, "list") ? value.items : [value]).flatMap((each) => textsOf(each));
}

function listingOf({ file, symbol }: CallPlace, globs: string[]): Listing {
  const isTest = isTestCode(file);
  return {
    path: file.path,
    language: PYTHON,
    globs,
    searchesProject: isTest,
    readsText: isTest && readsFiles(file),
    strings: () => stringsOf(file),
    makesScratch: () => importsAny(file, /^tempfile$/) || preparesTests(symbol),
  };
}

/**
 * Whether a folder is got from a package.
 *
 *     files(package)
 *     package.__path__[0]
 */
function isOfPackage(place: CallPlace, expr: Expr | undefined, seen: Set<string> = new Set()): boolean {
  if (!Array.isArray(expr)) return false;
  const { file, symbol } = place;
  if (expr[0] === "member" && expr[2] === "__path__") return true;
  if (expr[0] === "call" && PACKAGE_FOLDER.test(file.external({ expr: expr[1] }) ?? "")) return true;
  if (expr[0] !== "name") return childrenOf(expr).some((child) => isOfPackage(place, child, seen));
  if (seen.has(expr[1])) return false;
  seen.add(expr[1]);
  return localOf(file, symbol, expr[1])?.values.some((value) => isOfPackage(place, value, seen)) ?? false;
}

/** A package that is not known may be any that the test loads or spells. Returns a hub for each, with its folder. */
function linkAnyPackage({ file, from, line }: CallPlace): [hub: string, folder: string][] {
  return file.project.named("__init__.py").map((path) => {
    const folder = folderOf(path);
    const hub = `${file.path}#package ${folder}`;
    for (const gate of [loadKey(path), wordKey(nameOf(folder))])
      file.out.edge(from, hub, "may list", line, { gate, confidence: 0.3 });
    return [hub, folder];
  });
}

/** The files of a package that are no source, without those of its subpackages. */
const dataOf = defineQuery("python package data", (project, folder: string): string[] => {
  const paths = project.under(folder);
  const inner = paths.filter((path) => isInit(path) && folderOf(path) !== folder).map(folderOf);
  return paths.filter((path) => !path.endsWith(".py") && !inner.some((each) => isWithin(path, each)));
});

function preparesTests({ name, parameters = [], steps = [] }: PythonSymbol): boolean {
  return (
    /^(set_?up|tear_?down)/i.test(tailOf(name)) ||
    parameters.some((each) => /^tmp(_path|dir)/.test(each)) ||
    steps.some(({ role, callee = "" }) => role === "decorator" && callee.endsWith("fixture"))
  );
}

const readsFiles = derived(({ facts }: PythonFile): boolean =>
  facts.symbols.some(({ refs = [], members = [] }) =>
    [...refs, ...members].some(([chain]) => READS.test(tailOf(chain))),
  ),
);

const stringsOf = derived((file: PythonFile): string[] =>
  file.facts.symbols.flatMap((symbol) =>
    [symbol, ...(symbol.steps ?? [])].flatMap(({ strings = [], texts = [] }) => [
      ...strings.map(([text]) => text),
      ...texts.flatMap(([expr]) => textsOf(file.evaluate(expr, symbol))),
    ]),
  ),
);
