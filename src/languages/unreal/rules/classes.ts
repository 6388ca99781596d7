import { groupBy } from "../../../base/collections";
import { type Fingerprint, Hasher } from "../../../graph/fingerprint";
import type { ParseProblem } from "../../../graph/model";
import { SourceError } from "../../../graph/source-error";
import { type Method, methodsOf } from "./methods";
import { climbingPaths } from "./terms";
import { type Token, tokenize } from "./tokens";

export interface RulesClass {
  name: string;
  line: number;
  bases: string[];
  /** Abstract or static, so that it cannot be a module's rules. */
  isShared: boolean;
  /** The classes that its file opens with `using static`. */
  opens: string[];
  methods: Method[];
  climbingPaths: { text: string; line: number }[];
  print: Fingerprint;
}

/** What a C# file of the build says. */
export interface RulesFile {
  classes: RulesClass[];
  problem?: ParseProblem;
}

/** A call is matched with every method of its name, which would take too long beyond this. */
const MOST_NAMESAKES = 100;
const MODIFIER = /^(public|internal|private|protected|sealed|partial|abstract|static)$/;

/** A file without a class is read as the body of one, called `fallbackName`. */
export function readRules(source: string, fallbackName: string): RulesFile {
  let tokens: Token[];
  try {
    tokens = tokenize(source);
  } catch (error) {
    if (error instanceof SourceError) return { classes: [], problem: { message: error.message, line: error.line } };
    throw error;
  }
  const outside: Token[] = [];
  const found = findClasses(tokens, outside);
  const opens = outside.flatMap(({ text }, at) => {
    if (text !== "static" || outside[at - 1]?.text !== "using") return [];
    while (outside[at + 2]?.text === ".") at += 2;
    return outside[at + 1]?.text ?? [];
  });
  const prelude = hash(outside, new Hasher()).finish();
  const declarations = found.length > 0 ? found : [{ name: fallbackName, line: 1, header: [], body: tokens }];
  const classes = declarations.map(({ name, line, header, body }) => {
    const print = hash(body, hash(header, new Hasher().fingerprint(prelude))).finish();
    // `class Game(ReadOnlyTargetRules Target) : Shared(Target, "Combat")` passes arguments in its header.
    const calls = header.some(({ text }) => text === "(") ? header.slice(header.findIndex(isColon)) : [];
    return {
      name,
      line,
      bases: basesIn(header),
      isShared: header.some(({ text }) => text === "abstract" || text === "static"),
      opens,
      methods: methodsOf(name, withoutDirectives([...calls, ...body])),
      climbingPaths: source.includes("..") ? climbingPaths(body) : [],
      print,
    };
  });
  const names = classes.flatMap(({ methods }) => methods.map(({ name }) => name));
  // Each class has one nameless method, so this bounds the number of classes too.
  if (
    names.length > MOST_NAMESAKES &&
    [...groupBy(names, String).values()].some(({ length }) => length > MOST_NAMESAKES)
  ) {
    return { classes: [], problem: { message: `over ${MOST_NAMESAKES} classes, or methods of one name`, line: 1 } };
  }
  return { classes };
}

interface Declared {
  name: string;
  line: number;
  header: Token[];
  body: Token[];
}

/** Finds the classes, in namespaces too, and leaves every other token in `outside`. */
function findClasses(tokens: Token[], outside: Token[]): Declared[] {
  const classes: Declared[] = [];
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at]!;
    const name = tokens[at + 1];
    if (token.text === "class" && name?.kind === "word") {
      const header: Token[] = [];
      while (MODIFIER.test(outside.at(-1)?.text ?? "")) header.push(outside.pop()!);
      for (at++; at < tokens.length && tokens[at]!.text !== "{" && tokens[at]!.text !== ";"; at++) {
        header.push(tokens[at]!);
      }
      classes.push({ name: name.text, line: name.line, header, body: tokens[at]?.items ?? [] });
    } else if (token.text === "{") for (const nested of findClasses(token.items, outside)) classes.push(nested);
    else outside.push(token);
  }
  return classes;
}

function isColon({ text }: Token): boolean {
  return text === ":";
}

/** The last word of the first name after each colon: C# lists the base class before any interface. */
function basesIn(header: Token[]): string[] {
  return header.flatMap((token, at) => {
    if (!isColon(token)) return [];
    while (header[at + 1]?.kind === "directive") at++;
    while (header[at + 2]?.text === "." || header[at + 2]?.text === "::") at += 2;
    return header[at + 1]?.text ?? [];
  });
}

function withoutDirectives(tokens: Token[]): Token[] {
  const kept = tokens.filter(({ kind }) => kind !== "directive");
  for (const token of kept) if (token.kind === "group") token.items = withoutDirectives(token.items);
  return kept;
}

function hash(tokens: Token[], hasher: Hasher): Hasher {
  for (const { text, items, kind } of tokens) {
    hasher.text(text);
    if (kind === "template") hasher.integer(-1);
    if (kind === "group") hash(items, hasher.integer(items.length));
  }
  return hasher;
}
