import { isDot, OTHERWISE, splitAt, type Token } from "./tokens";

/**
 * One thing that an expression may be or hold. A list and its items are not told apart, since all that matters is which
 * strings can end up in a dependency list.
 */
export type Term = { line: number } & (
  | { text: string }
  /** A variable, a property or a method's result, with the name before its dot and what went into its arguments. */
  | { name: string; owner?: string; given?: Term[] }
  /** Something computed, with the strings and names that went into it. */
  | { unread: Term[] }
);

/** The property that holds the module's own folder. */
export const OWN_FOLDER = "ModuleDirectory";
export const PLUGIN_FOLDER = "PluginDirectory";

/** `Names.Where(…).ToArray()` holds nothing that `Names` does not. */
const KEEPS_ITEMS =
  /^(To(Array|List|HashSet)|As(Enumerable|ReadOnly)|Distinct|Where|FindAll|Except|Intersect|Order\w*|Reverse|Skip|Take|First\w*|Last\w*)$/;
/** `Names.Concat(Others)` holds the items of both. */
const JOINS_ITEMS = /^(Concat|Union|Append|Prepend)$/;
const COLLECTION = /^(string|String|List|HashSet|SortedSet|Collection|Queue|System|Collections|Generic|[.<>?[])$/;

/** Everything that an expression may evaluate to, after any `terms` given. */
export function termsOf(expression: Token[], terms: Term[] = []): Term[] {
  let start = 0;
  for (let at = 0; at <= expression.length; at++) {
    const text = expression[at]?.text;
    if (text !== undefined && text !== "?" && text !== ":" && text !== "??" && text !== OTHERWISE) continue;
    // What stands before a question mark is a condition: `bServer ? "NetCore" : "Lighting"`.
    if (text !== "?" || expression[start]?.text === "new") {
      const operand = expression.slice(start, at);
      for (const term of (text !== "?" && readOperand(operand)) || [unread(operand)]) terms.push(term);
    }
    start = at + 1;
  }
  return terms;
}

export function unread(tokens: Token[], line = tokens[0]?.line ?? 1): Term {
  return { unread: partsOf(tokens), line };
}

/** The paths in some code that climb out of a folder, wherever they go: `File.ReadAllText("../Combat/Version.txt")`. */
export function climbingPaths(tokens: Token[]): { text: string; line: number }[] {
  return partsOf(tokens).flatMap((part) => ("text" in part && /(^|[\\/])\.\.[\\/]/.test(part.text) ? part : []));
}

/** The names and the strings in some code. Arguments are joined as a path: `Combine(ModuleDirectory, "..", "Combat")`. */
function partsOf(tokens: Token[], parts: Term[] = [], areArguments = false): Term[] {
  let path: { text: string; line: number } | undefined;
  for (const [index, { kind, text, line, items }] of tokens.entries()) {
    if (kind === "group") partsOf(items, parts, text === "(");
    else if (kind === "string" || kind === "template" || text === OWN_FOLDER || text === PLUGIN_FOLDER) {
      const segment = kind === "word" ? text : text.slice(1);
      if (path && areArguments) path.text += `/${segment}`;
      else {
        path = { text: segment, line };
        parts.push(path);
      }
    } else if (kind === "word" && !isDot(tokens[index + 1])) parts.push({ name: text, line });
  }
  return parts;
}

/** `{ "Core", Name }` and `["Core", ..Names]`. */
function itemsOf({ items }: Token): Term[] {
  const terms: Term[] = [];
  for (const item of splitAt(items, ",", OTHERWISE)) termsOf(item[0]!.text === ".." ? item.slice(1) : item, terms);
  return terms;
}

function readOperand(operand: Token[]): Term[] | undefined {
  const last = operand.at(-1);
  if (operand.at(-2)?.text === "switch") return armsOf(last!);
  const isCast = operand[0]?.text === "(" && /^(string|I?List|IEnumerable)$/.test(operand[0].items[0]?.text ?? "");
  const tokens = isCast && operand.length > 1 && operand[1]!.kind !== "mark" ? operand.slice(1) : operand;
  const primary = readPrimary(tokens);
  if (!primary) return undefined;
  const { terms } = primary;
  for (let at = primary.end; at < tokens.length; at++) {
    const [step, method, call] = tokens.slice(at, at + 3);
    if (step!.text === "[" || step!.text === "!") continue;
    if (!isDot(step) || call?.text !== "(") return undefined;
    if (JOINS_ITEMS.test(method!.text)) for (const term of itemsOf(call)) terms.push(term);
    else if (!KEEPS_ITEMS.test(method!.text)) return undefined;
    at += 2;
  }
  return terms;
}

/** `Target.Type switch { TargetType.Server => "NetCore", _ => "Lighting" }` */
function armsOf({ items }: Token): Term[] {
  return splitAt(items, ",").flatMap((arm) => termsOf(arm.slice(arm.findIndex(({ text }) => text === "=>") + 1)));
}

function readPrimary(tokens: Token[]): { terms: Term[]; end: number } | undefined {
  const [first, second] = tokens;
  if (!first) return undefined;
  const { kind, text, line } = first;
  if (kind === "string") return text.includes("\\u") ? undefined : { terms: [{ text: text.slice(1), line }], end: 1 };
  if (kind === "group") return { terms: itemsOf(first), end: 1 };
  if (kind !== "word") return undefined;
  if (text === "new") return readCreation(tokens);
  if (text === "null" || text === "throw") return { terms: [], end: text === "null" ? 1 : tokens.length };
  const named = text === "nameof" ? second?.items.at(-1) : undefined;
  return named ? { terms: [{ text: named.text, line }], end: 2 } : readName(tokens);
}

/** `new[] { … }`, `new string[2] { … }`, `new List<string>(Names) { … }` and `new() { … }`. */
function readCreation(tokens: Token[]): { terms: Term[]; end: number } | undefined {
  let end = 1;
  while (COLLECTION.test(tokens[end]?.text ?? "")) end++;
  let terms: Term[] = [];
  for (const bracket of ["(", "{"]) {
    if (tokens[end]?.text !== bracket) continue;
    const part = tokens[end++]!;
    if (!/^(\d|StringComparer$)/.test(part.items[0]?.text ?? "")) terms = terms.concat(itemsOf(part));
  }
  return tokens[end]?.kind === "word" ? undefined : { terms, end };
}

/** `Names`, `Shared.Names`, `Shared.NamesFor(Target)` and `Array.Empty<string>()`. */
function readName(tokens: Token[]): { terms: Term[]; end: number } {
  const continues = (token: Token | undefined): boolean =>
    token?.kind === "word" && !KEEPS_ITEMS.test(token.text) && !JOINS_ITEMS.test(token.text);
  let at = 0;
  while (isDot(tokens[at + 1]) && continues(tokens[at + 2])) at += 2;
  const { text: name, line } = tokens[at]!;
  const owner = tokens[at - 2]?.text;
  if (name === "Empty" && owner !== undefined) return { terms: [], end: at + (tokens[at + 1]?.text === "<" ? 5 : 1) };
  const given = tokens[at + 1]?.text === "(" ? partsOf([tokens[at + 1]!]) : undefined;
  const [only, other] = given ?? [];
  if (/^Get(DirectoryName|Parent)$/.test(name) && !other && only && "text" in only && only.text === OWN_FOLDER)
    return { terms: [{ text: `${OWN_FOLDER}/..`, line }], end: tokens.length };
  const term = { name, line, ...(owner !== undefined && { owner }), ...(given && { given }) };
  return { terms: [term], end: at + (given ? 2 : 1) };
}
