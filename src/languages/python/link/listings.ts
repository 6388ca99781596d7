/** The calls that go through a folder. */
import { derived } from "../../../base/collections";
import { folderOf } from "../../../base/paths";
import { pathKey, ROOT } from "../../../graph/keys";
import { HEARSAY } from "../../../graph/model";
import { type Expr, isTagged } from "../../../linking/expression";
import { linkListing } from "../../../linking/listings";
import { isKind, rooted, textsOf } from "../../../linking/value";
import { chainOf, type PythonSymbol, receiverOf, tailOf } from "../facts";
import type { PythonFile } from "../file";
import { importsAny, isTestCode } from "../sites";
import { PYTHON } from "../sources";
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
const READS = /^(open|read_text|read_bytes|getsource(lines)?)$/;

/**
 *     for name in os.listdir("shop/rules"):
 *     for path in package.rglob("*.py"):
 */
export function linkListed(place: CallPlace, name: string, external: string | undefined): void {
  const { file, from, line, symbol } = place;
  const globs = globsListed(place, name, external).filter((glob) => /(\*|\.pyi?)$/.test(glob));
  if (globs.length === 0) return;
  // `Path(__file__).parent.iterdir()` names its folder, and so the data there, by no string.
  const own = rooted(folderOf(file.path));
  if (name === "iterdir" && own !== ROOT && globs.includes(`${own}/*`))
    file.out.edge(from, pathKey(own), "lists", line, HEARSAY);
  const isTest = isTestCode(file);
  linkListing(
    { project: file.project, out: file.out, from, line },
    {
      path: file.path,
      language: PYTHON,
      globs,
      searchesProject: isTest,
      readsText: isTest && readsFiles(file),
      strings: () => stringsOf(file),
      makesScratch: () => importsAny(file, /^tempfile$/) || preparesTests(symbol),
    },
  );
}

function globsListed({ file, symbol, call }: CallPlace, name: string, external: string | undefined): string[] {
  const folders = (expr: Expr | undefined): string[] => {
    const written = JSON.stringify(expr ?? ".");
    if (/te?mp/i.test(written.replace(/template/gi, ""))) return [];
    const value = expr === undefined || /\bgetcwd"/.test(written) ? "." : file.evaluate(expr, symbol);
    return (isKind(value, "list") ? value.items : [value]).flatMap((each) => textsOf(each));
  };
  const ending = FUNCTIONS.get(external ?? "");
  if (ending !== undefined) return folders(call.args[0]).map((folder) => folder + ending);
  if (name !== "iterdir" && name !== "glob" && name !== "rglob") return [];
  const chain = chainOf(call.callee);
  const receiver: Expr = isTagged(call.callee, "member") ? call.callee[1] : ["name", receiverOf(chain ?? "")];
  const patterns = name === "iterdir" ? ["*"] : textsOf(file.evaluate(call.args[0], symbol));
  return folders(receiver).flatMap((folder) =>
    patterns.map((each) => `${folder}/${name === "rglob" ? "**/" : ""}${each}`),
  );
}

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
