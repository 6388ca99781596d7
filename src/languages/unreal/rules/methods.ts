import { unique } from "../../../base/collections";
import { type Term, termsOf, unread } from "./terms";
import { isDot, splitAt, type Token } from "./tokens";

/** A value that a variable takes. What a method or a property returns is a value of its name. */
interface Assignment {
  name: string;
  terms: Term[];
}

export interface Call {
  name: string;
  line: number;
  /** What stands before the dot. */
  receiver?: Term[];
  args: { name?: string; terms: Term[] }[];
}

/** A method's statements, without their order and their conditions. */
export interface Method {
  name: string;
  parameters: string[];
  /** Whether its first parameter is `this`. */
  isExtension: boolean;
  assignments: Assignment[];
  calls: Call[];
  /** The names that it uses without calling them. */
  mentions: string[];
}

/** The name of the method that stands for a class's fields, properties and static constructor. */
export const FIELDS = "";

const KEYWORD = /^(if|else|for|foreach|while|switch|using|lock|catch|return|new|in|is|case|when|throw|typeof|nameof)$/;
const ENDS_EXPRESSION = new Set([";", ",", "=", "return", "in"]);
const LONGEST_CHAIN = 64;

/** Reads the body of a class. Local functions come out as methods too. */
export function methodsOf(className: string, body: Token[]): Method[] {
  const methods: Method[] = [];
  const begin = (name: string, parameters: Token[][] = []): Method => {
    const method: Method = {
      name,
      parameters: parameters.flatMap((tokens) => splitAt(tokens, "=")[0]?.at(-1)?.text ?? []),
      isExtension: parameters[0]?.[0]?.text === "this",
      assignments: [],
      calls: [],
      mentions: [],
    };
    methods.push(method);
    return method;
  };

  const scan = (tokens: Token[], method: Method, result: string): void => {
    for (let at = 0; at < tokens.length; at++) {
      const token = tokens[at]!;
      const end = declarationEnd(tokens, at, className);
      if (end !== undefined) {
        const isStaticConstructor = token.text === className && tokens[at - 1]?.text === "static";
        const declared = isStaticConstructor ? method : begin(token.text, splitAt(tokens[at + 1]!.items, ","));
        scan(tokens.slice(at + 1, end), declared, token.text);
        at = end - 1;
      } else if (token.kind === "group") {
        const isProperty = token.text === "{" && token.items.some(({ text }) => text === "get");
        scan(token.items, method, isProperty ? (tokens[at - 1]?.text ?? result) : result);
      } else readToken(tokens, at, method, result);
    }
  };
  scan(body, begin(FIELDS), FIELDS);
  for (const method of methods) method.mentions = unique(method.mentions);
  return methods;
}

/** Where the method ends whose name stands at `at`: `void Add(string Name) { … }`, `Game(…) : base(…) { … }`. */
function declarationEnd(tokens: Token[], at: number, className: string): number | undefined {
  const { kind, text } = tokens[at]!;
  if (kind !== "word" || tokens[at + 1]?.text !== "(" || KEYWORD.test(text)) return undefined;
  if (!isType(tokens[at - 1]) && (text !== className || tokens[at - 1]?.text === "new")) return undefined;
  const next = tokens[at + 2]?.text;
  if (next !== "{" && next !== "=>" && (next !== ":" || text !== className)) return undefined;
  const closer = next === "=>" ? ";" : "{";
  let end = at + 2;
  while (end < tokens.length && end < at + LONGEST_CHAIN && tokens[end]!.text !== closer) end++;
  return tokens[end]?.text === closer && !tokens.slice(at + 3, end).some(({ text }) => text === "=>")
    ? end + 1
    : undefined;
}

function isType(token: Token | undefined): boolean {
  return token !== undefined && (token.kind === "word" ? !KEYWORD.test(token.text) : /^[>[]$/.test(token.text));
}

function readToken(tokens: Token[], at: number, method: Method, result: string): void {
  const token = tokens[at]!;
  const before = tokens[at - 1];
  const assign = (target: Token | string | undefined, terms: Term[]): void => {
    const names = typeof target === "string" ? [target] : wordsIn(target);
    for (const name of names) method.assignments.push({ name, terms });
  };
  const unknown = (): Term[] => [unread([], token.line)];
  switch (token.text) {
    case "=":
    case "??=":
    case "in":
      if (before?.text === "[") {
        const args = [{ terms: valueAfter(tokens, at) }];
        method.calls.push({ name: "Add", line: token.line, receiver: receiverBefore(tokens, at - 1), args });
      } else if (before?.text === "(") assign(before, unknown());
      // `string[] Names { get; } = { … }`
      else assign(before?.text === "{" ? tokens[at - 2] : before, valueAfter(tokens, at));
      return;
    case "+=":
      assign(before?.text === "[" ? tokens[at - 2] : before, unknown());
      return;
    case "return":
      assign(result, valueAfter(tokens, at));
      return;
    case "=>":
      if (before?.text === "get" || (at === 1 && before!.text === "(")) assign(result, valueAfter(tokens, at));
      if (before?.kind === "word" && isType(tokens[at - 2])) assign(before, valueAfter(tokens, at));
      else if (at > 1 && before?.text !== "get") assign(before, unknown());
      return;
    case "is":
    case "case":
    case "out":
    case "ref":
      for (const bound of tokens.slice(at + 1, at + 3)) assign(bound, unknown());
      return;
  }
  if (token.kind !== "word") return;
  if (tokens[at + 1]?.text !== "(") {
    method.mentions.push(token.text);
    // `Names.ForEach(PrivateDependencyModuleNames.Add)` adds what the statement around it supplies.
    if (token.text.startsWith("Add") && isDot(before)) {
      const receiver = receiverBefore(tokens, at - 1);
      method.calls.push({ name: token.text, line: token.line, receiver, args: [{ terms: unknown() }] });
    }
  } else if (!KEYWORD.test(token.text)) readCall(tokens, at, method);
}

function readCall(tokens: Token[], at: number, method: Method): void {
  const { text: name, line } = tokens[at]!;
  const receiver = isDot(tokens[at - 1]) ? receiverBefore(tokens, at - 1) : undefined;
  const args = splitAt(tokens[at + 1]!.items, ",").map((arg) => {
    // `Names.ForEach(Name => …)` gives its parameter the items. Any other lambda's parameter is unknown.
    if (arg[1]?.text === "=>") {
      const terms = receiver && /^(ForEach|Where|Any|All|Select|FindAll)$/.test(name) ? receiver : [unread([], line)];
      for (const parameter of wordsIn(arg[0])) method.assignments.push({ name: parameter, terms });
    }
    return arg[1]?.text === ":" ? { name: arg[0]!.text, terms: termsOf(arg.slice(2)) } : { terms: termsOf(arg) };
  });
  method.calls.push({ name, line, ...(receiver && { receiver }), args });
}

function wordsIn(token: Token | undefined): string[] {
  return token?.kind === "word" ? [token.text] : (token?.items ?? []).flatMap(wordsIn);
}

function valueAfter(tokens: Token[], at: number): Term[] {
  let end = at + 1;
  while (end < tokens.length && end <= at + LONGEST_CHAIN && !ENDS_EXPRESSION.has(tokens[end]!.text)) end++;
  const expression = tokens.slice(at + 1, end);
  return expression.length === 0 || end > at + LONGEST_CHAIN ? [unread([], tokens[at]!.line)] : termsOf(expression);
}

/** The expression that ends before `end`: `Rules.Names`, `(bPublic ? One : Other)`, `new List<string> { … }`. */
function receiverBefore(tokens: Token[], end: number): Term[] {
  let start = end - 1;
  for (; start > 0 && start > end - LONGEST_CHAIN; start--) {
    const [left, right] = [tokens[start - 1]!, tokens[start]!];
    const isApplied = (right.text === "(" || right.text === "[") && left.kind === "word" && !KEYWORD.test(left.text);
    if (!isApplied && !isDot(left) && !isDot(right) && right.text !== "!") break;
  }
  return termsOf(tokens.slice(Math.max(0, start), end));
}
