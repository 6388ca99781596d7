import { fingerprintOf } from "../../../graph/fingerprint";
import { HOLE } from "../../../graph/keys";
import type { Expr } from "../../../linking/expression";
import { isPathLike, isWord } from "../../../linking/strings";
import { ANY_MEMBER, type Call, type Chain, type Facts, JSX, type Mention, MODULE } from "../facts";

const LOADER =
  /\b(?:from|import|require|(?:require|import|requireActual|[mM]ock)\s*\()\s*(?:\/\*[^*]*\*\/\s*)?\\?(["'`])([^"'`\n\\]+)\\?\1(\s*\+)?/g;

/** The specifiers in text that is not parsed, with their offsets. A computed part is a hole. */
export function specifiersIn(text: string): [specifier: string, offset: number][] {
  return Array.from(text.matchAll(LOADER), (match) => [
    match[2]!.replace(/\$\{[^}]*\}/g, HOLE) + (match[3] ? HOLE : ""),
    match.index,
  ]);
}

/** A file that cannot be parsed is one node, which depends on everything that its text imports or names. */
export function opaqueFacts(text: string, lineOf: (offset: number) => number): Facts {
  const specifiers = specifiersIn(text);
  const loads = specifiers.map(([specifier, offset]): Mention<Expr> => ["run", lineOf(offset), specifier]);
  const references = specifiers
    .filter(([specifier]) => !specifier.includes(HOLE))
    .map(([specifier, offset]): Mention<Chain> => ["run", lineOf(offset), [specifier]]);
  references.push(["run", 1, [null, JSX]]);
  if (/\b(require|import)\s*\(\s*[\w$]/.test(text)) loads.push(["run", 1, null]);
  const imported = new Set(specifiers.map(([specifier]) => specifier));
  const strings = Array.from(text.matchAll(/(["'`])([^"'`\n]+)\1/g))
    .filter(([, , string]) => !imported.has(string!) && (isWord(string!) || isPathLike(string!)))
    .map((match): Mention<Expr> => ["run", lineOf(match.index), match[2]!.replace(/\$\{[^}]*\}/g, HOLE)]);
  const calls = specifiers
    .filter(([specifier]) => /^(node:)?child_process$|^execa$/.test(specifier))
    .map(([, offset]): Call => {
      const callee: Expr = ["member", ["name", `${MODULE}node:child_process`], "spawn"];
      return { unit: 0, line: lineOf(offset), callee, args: [null], result: "run" };
    });
  const members: Mention<string>[] = [["run", 1, ANY_MEMBER]];
  const print = fingerprintOf(text);
  return {
    units: [
      {
        kind: "load",
        name: "",
        parent: -1,
        line: 1,
        endLine: lineOf(text.length),
        print,
        references,
        members,
        strings,
        loads,
      },
    ],
    calls,
    imports: [],
    bindings: [],
    values: [],
    locals: [],
    exports: [],
    stars: [],
    typeExports: [],
    format: "opaque",
  };
}
