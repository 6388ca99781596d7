import type { Comment } from "oxc-parser";
import { extensionOf, nameOf } from "../../../base/paths";
import { decodeText } from "../../../base/text";
import type { Extraction } from "../../../graph/plugins";
import { type Facts, JSX, JSX_FACTORIES, READS_TYPES } from "../facts";
import { markersIn } from "../markers";
import { COMPONENT_EXTENSIONS, isUnparsed } from "../sources";
import { readMarkup, splitComponent } from "./components";
import { finish } from "./finish";
import { readProgram } from "./modules";
import { opaqueFacts } from "./opaque";
import { lineFinder, parse, syntaxOf } from "./parse";
import { Walker } from "./walker";

const FLOW = /@(no)?flow\b|^\s*(import|export) type(of)? [\w{]/m;
/** Comments that a compiler or a test runner obeys. A docblock's options may run over several lines. */
const DIRECTIVE = /@(jsx\w*|(vitest|jest)-environment|module-tag)\b/;
const TYPE_DIRECTIVE = /@ts-(ignore|expect-error|nocheck)|^\/\s*<reference\b.*/;

export function extract(path: string, bytes: Buffer): Extraction<Facts> {
  const text = decodeText(bytes);
  const extraction = extractText(path, text);
  const tags = [...(extraction.tags ?? []), ...markersIn(text)];
  return tags.length > 0 ? { ...extraction, tags } : extraction;
}

function extractText(path: string, text: string): Extraction<Facts> {
  const lineOf = lineFinder(text);
  const script = text.startsWith("#!");
  if (isUnparsed(path)) return { facts: opaqueFacts(text, lineOf), script };
  const component = COMPONENT_EXTENSIONS.includes(extensionOf(path)) ? splitComponent(path, text) : undefined;
  const syntax =
    component?.syntax ??
    (/^#!.*\b(tsx|ts-node|deno|bun)\b/.test(text) && extensionOf(path) === "" ? "ts" : syntaxOf(path));
  const code = component?.script ?? text;
  // The scripts of a component are read as one, though each has its own scope.
  const parsed = parse(code, syntax, lineOf, component === undefined);
  if ("problem" in parsed) {
    const isFlow = syntax === "jsx" && FLOW.test(text);
    return { facts: opaqueFacts(text, lineOf), script, ...(!isFlow && { problem: parsed.problem }) };
  }
  try {
    const walker = new Walker(text.length, pureCalls(code, parsed.comments));
    readProgram(walker, parsed.program, lineOf);
    readComments(walker, parsed.comments, code);
    if (component) readMarkup(walker, component.markup, text.length);
    const facts = finish(walker, {
      lineOf,
      isTypeScript: syntax !== "jsx",
      isConfig: /config|workspace|preset|^\..*rc\b|^(vite|vitest|jest|playwright)\b/.test(nameOf(path)),
      usesAllImports: component !== undefined,
    });
    const readsTypes =
      /\b(expectTypeOf|assertType|define(Props|Emits|Model))\b/.test(code) && facts.types !== undefined;
    return {
      facts,
      script: script || facts.units.some(({ main }) => main),
      ...(readsTypes && { tags: [READS_TYPES] }),
    };
  } catch (error) {
    // Generated code can nest deeper than the stack allows.
    if (error instanceof RangeError) return { facts: opaqueFacts(text, lineOf), script };
    throw error;
  }
}

function pureCalls(code: string, comments: Comment[]): Set<number> {
  const offsets = new Set<number>();
  for (const { value, end } of comments) {
    if (/^\s*[@#]__PURE__\s*$/.test(value)) offsets.add(end + code.slice(end, end + 200).search(/\S/));
  }
  return offsets;
}

function readComments(walker: Walker, comments: Comment[], code: string): void {
  const factories = [...JSX_FACTORIES];
  for (const { value, start, end } of comments) {
    const directive = TYPE_DIRECTIVE.exec(value)?.[0];
    // What follows says which line it is for, without counting lines.
    if (directive)
      walker.annotations.text(
        directive +
          code
            .slice(end, end + 200)
            .trimStart()
            .split("\n")[0],
      );
    if (!DIRECTIVE.test(value)) continue;
    walker.token(
      value
        .slice(value.search(DIRECTIVE))
        .replace(/[\s*]+/g, " ")
        .trim(),
    );
    // Jest reads only a docblock that starts the file.
    if (value.includes("@jest-") && (code.search(/\S/) < start || code[start + 1] === "/")) walker.token("late");
    for (const [, name] of value.matchAll(/@jsx(?:Frag)?\s+([\w$]+)/g)) factories.push(name!);
    const environment = /-environment\s+(\.\S+)/.exec(value)?.[1];
    // Jest looks for it from the project's root.
    const fromRoot = /@jest-environment\s+(?:\.|<rootDir>)\/(\S+?)(\.[cm]?[jt]s)?(\s|$)/.exec(value);
    for (const extension of fromRoot ? (fromRoot[2] ? [fromRoot[2]] : [".js", ".ts"]) : [])
      walker.note(walker.strings, fromRoot![1] + extension, "run", end);
    const runtime = /@jsxImportSource\s+([^\s*]+)/.exec(value)?.[1];
    // Any other name is that of a package, with or without the runner's prefix.
    const [, runner, name] =
      /@(\w+)-environment\s+(?!(?:node|jsdom|happy-dom|edge-runtime)(?!\S))([@\w][\w/.-]*)/.exec(value) ?? [];
    for (const specifier of [
      environment,
      name,
      name && `${runner}-environment-${name}`,
      runtime && `${runtime}/jsx-runtime`,
    ]) {
      if (specifier === undefined) continue;
      walker.note(walker.loads, specifier, "run", end);
      walker.refer([specifier], "run", end);
    }
  }
  const declared = factories.filter((name) => walker.top.own(name));
  for (const noted of walker.chains.filter(({ what }) => what[1] === JSX)) {
    for (const name of declared) walker.chains.push({ ...noted, what: [null, name], scope: walker.top, atLoad: false });
  }
}
