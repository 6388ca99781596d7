import { unique } from "../../../base/collections";
import { nameOf } from "../../../base/paths";
import { decodeText } from "../../../base/text";
import { fingerprintOf } from "../../../graph/fingerprint";
import type { Extraction } from "../../../graph/plugins";
import { SourceError } from "../../../graph/source-error";
import { dottedName, type Expr } from "../../../linking/expression";
import type { PythonFacts, PythonSymbol, Step, Uses } from "../facts";
import { decodePython } from "../syntax/decode";
import { parsePython } from "../syntax/parser";
import { warns } from "../syntax/scope";
import { readBody } from "./bodies";
import { Collector } from "./collector";
import { Definitions } from "./definitions";
import { MAIN, ModuleReader } from "./module";
import { Scope } from "./scope";

const DOCTEST_TAG = "python:doctest";
/** On files that import `doctest`. */
export const RUNS_DOCTESTS_TAG = "python:runs-doctests";
/** On files that look a member up by a name with a fixed part: `getattr(self, "on_" + event)`. */
export const AFFIX_TAG = "python:affix";
/** On files that put one router's routes under another, which they can do without importing the framework. */
export const MOUNTS_TAG = "python:mounts";
const MOUNTING_NAMES = ["include_router", "register_blueprint", "mount"];
/** On files that may declare routes, which they too can do without importing the framework. */
export const ROUTES_TAG = "python:routes";
const ROUTE_DECORATOR = /\.(route|get|post|put|patch|delete)$/;
/** On settings that name Django's first URL conf. */
export const URLCONF_TAG = "python:urlconf";
/** On files that may give an HTTP client a URL to put in front of its requests. */
export const BASE_URL_TAG = "python:base-url";
const SCRIPT_FOLDER = /(^|\/)(bin|scripts?|tools|examples?|benchmarks?|demos?)\//;
const SCRIPT_NAME = /^(__main__|setup|manage|noxfile|fabfile|tasks|dodo)\.py$/;

/** The tag of the files that import a package. Only frameworks' packages get one. */
export function importTag(name: string): string {
  return `python:${name}`;
}
const TAGGED_PACKAGES = new Set(
  "django rest_framework fastapi starlette flask click typer celery alembic hydra hydra_zen".split(" "),
);

export function extractPython(path: string, bytes: Buffer): Extraction<PythonFacts> {
  try {
    const source = decodePython(bytes);
    const facts = new ModuleReader().read(parsePython(source));
    if (warns) facts.warns = true;
    const isScript =
      source.startsWith("#!") ||
      !path.endsWith(".py") ||
      SCRIPT_FOLDER.test(path) ||
      (SCRIPT_NAME.test(nameOf(path)) && (nameOf(path) !== "tasks.py" || path === "tasks.py")) ||
      facts.symbols.some(({ name }) => name === MAIN);
    return { facts, tags: tagsOf(facts, source), script: isScript };
  } catch (error) {
    if (!(error instanceof SourceError)) throw error;
    const text = decodeText(bytes);
    const module: PythonSymbol = { name: "", kind: "module", line: 1, print: fingerprintOf(text), ...scan(text) };
    const facts = { symbols: [module], bindings: [], stars: [], opaque: true };
    return {
      facts,
      tags: text.includes(">>>") ? [DOCTEST_TAG] : [],
      problem: { message: error.message, line: error.line },
    };
  }
}

/** What a piece of code outside any module uses: a doctest, or a string for `exec` or `python -c`. */
export function usesOfCode(code: string): PythonSymbol[] {
  const definitions = new Definitions();
  const symbol = definitions.symbol("<code>", "function", 1, 0);
  try {
    const margin = /^[ \t]*(?=\S)/m.exec(code)?.[0] ?? "";
    const { body } = parsePython(`\n${code}\n`.replaceAll(`\n${margin}`, "\n"));
    const scope = new Scope("function", symbol);
    scope.gather(body);
    // Unlike a function's, its names start out as those of the module that it runs in.
    for (const [name, local] of scope.locals) if (local.chains[0]!.startsWith("$")) local.chains.push(name);
    readBody(body, scope, undefined, definitions.define);
  } catch (error) {
    if (!(error instanceof SourceError)) throw error;
    Object.assign(symbol, scan(code));
  }
  return [...definitions.symbols.values()];
}

/** Code that does not parse may use whatever its text imports or names. */
function scan(text: string): Uses {
  const uses: Uses = {};
  const out = new Collector(uses);
  for (const [, module, names] of text.matchAll(/\bfrom[ \t]+([\w.]+)[ \t]+import[ \t]+(\([^()]{0,5000}\)|.*)/g)) {
    const imported = names!.match(/\w+|\*/g) ?? [];
    out.imports([module!, imported, 1]);
    for (const name of imported) out.ref(`${module}:${name === "*" ? "" : name}`, "pass", 1);
  }
  for (const [, names] of text.matchAll(/(?:^|;)[ \t]*import[ \t]+(.+)/gm)) {
    for (const module of names!.match(/[\w.]+/g) ?? []) {
      out.imports([module, [], 1]);
      out.ref(`${module}:`, "pass", 1);
    }
  }
  for (const word of new Set(text.match(/[\p{L}_][\p{L}\p{N}_]*/gu))) {
    out.ref(word, "pass", 1);
    out.member(word, 1);
  }
  for (const [, quoted] of text.matchAll(/["']([^"'\s]{1,260})["']/g)) out.string(quoted!, 1);
  return uses;
}

function tagsOf({ symbols, bindings }: PythonFacts, source: string): string[] {
  const packages = symbols.flatMap(({ imports }) => imports ?? []).map(([module]) => module.split(".")[0]!);
  const tags = unique(packages.filter((name) => TAGGED_PACKAGES.has(name))).map(importTag);
  if (symbols.some(({ doctest }) => doctest)) tags.push(DOCTEST_TAG);
  if (packages.includes("doctest")) tags.push(RUNS_DOCTESTS_TAG);
  const isComputed = (name: Expr | undefined): boolean => Array.isArray(name);
  const looksUp = symbols.some(({ calls }) =>
    calls?.some(({ callee, args }) => dottedName(callee) === "getattr" && isComputed(args[1])),
  );
  if (looksUp) tags.push(AFFIX_TAG);
  const names = bindings.map(([name]) => name);
  const mounts = (uses: Uses): boolean =>
    [...(uses.refs ?? []), ...(uses.members ?? [])].some(([name]) =>
      MOUNTING_NAMES.includes(name.slice(name.lastIndexOf(".") + 1)),
    );
  const mayMount = MOUNTING_NAMES.some((name) => source.includes(name));
  if (names.includes("urlpatterns") || (mayMount && symbols.some((each) => mounts(each) || each.steps?.some(mounts))))
    tags.push(MOUNTS_TAG);
  const isRoute = ({ role, callee = "" }: Step): boolean => role === "decorator" && ROUTE_DECORATOR.test(callee);
  if (symbols.some(({ steps }) => steps?.some(isRoute)) || source.includes("add_url_rule")) tags.push(ROUTES_TAG);
  if (names.includes("ROOT_URLCONF")) tags.push(URLCONF_TAG);
  if (source.includes("base_url") && source.includes("Client(")) tags.push(BASE_URL_TAG);
  return tags;
}
