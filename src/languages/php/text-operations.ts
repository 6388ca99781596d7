/** How an expression makes one text from others: by an operator, by one of PHP's functions, or by a class such as `Str`. */
import { type Code, textOf } from "./code";

export interface TextOperation {
  // biome-ignore format: one list
  how:
    | "keeps" | "joins" | "appends" | "formats" | "glues" | "cuts" | "replaces" | "rewrites" | "shortens" | "respells";
  texts: Code[];
  /** The format, the glue, the place of a cut, or the replacement. */
  other?: Code | undefined;
}

type Row = [name: RegExp, how: TextOperation["how"], text: number, other?: number];

/** Functions that cut, build or respell text. */
const MAKES_TEXT =
  /^((mb_)?str(to|_|tr|tok|rev|r?i?str|rchr)\w*|(mb_)?substr\w*|[ul]c(first|words)|(ex|im)plode|join|[lr]?trim|v?sprintf|preg_\w+|\w*basename)$/i;
const WRAPS_TEXT = /(^str|\\String\\[ubs])$/;
/** These give no text. */
const ASKS =
  /^(str_|substr_|preg_)?(contains|(starts|ends)_?with|doesnt|is([A-Z]|$)|length|count|compare|position|test)/i;

/** Methods that only a text is likely to have. */
const OF_TEXT = /^(replace(First|Last|Start|End|Matches)?|studly|(before|after)Last|chop(Start|End))$/;

/** With the places of their arguments. Any other respells its text in an unknown way. */
const FUNCTIONS: Row[] = [
  [/^([lr]?trim|(mb_)?strto(lower|upper))$/, "keeps", 0],
  [/^str_i?replace$/, "replaces", 2, 1],
  [/^preg_(replace|filter)$/, "rewrites", 2, 1],
  [/^preg_replace_callback$/, "replaces", 2],
  [/^(substr_replace|strtr)$/, "replaces", 0, -1],
  [/^(mb_)?substr$/, "cuts", 0],
  [/^(mb_)?str(tok|i?str)$/, "cuts", 0, 1],
  [/^explode$/, "cuts", 1, 0],
  [/^preg_(split|match\w*)$/, "cuts", 1],
  [/^(implode|join)$/, "glues", 1, 0],
  [/^(\w*basename|strrchr)$/, "shortens", 0],
];

/** As methods of a text. A static one takes the text first, unless it replaces. */
const METHODS: Row[] = [
  [/^(of|value|toString|__toString|[lr]?trim|lower|upper)$/, "keeps", 0],
  [/^(append|finish)$/, "joins", 0],
  [/^replaceMatches$/, "rewrites", 0, 2],
  [/^replace(First|Last|Start|End|Array)?$/, "replaces", 0, 2],
  [/^swap$/, "replaces", 0, 1],
  [/^(before|after)(Last)?$|^explode$/, "cuts", 0, 1],
  [/^(substr|between\w*|chop\w+|remove|take|match)$/, "cuts", 0],
  [/^(\w*[bB]asename|snake|kebab|slug|headline|limit|random|uuid|ulid)$/, "shortens", 0],
];

export function textOperationOf(code: Code): TextOperation | undefined {
  return knownOperationOf(code) ?? likelyReplacementOf(code);
}

/** Whatever is called as in `swap($command::class, 'Command', 'Handler')`. */
function likelyReplacementOf({ kind, line, parts = [] }: Code): TextOperation | undefined {
  if (parts.length < 3 || (kind !== "call" && kind !== "method" && kind !== "static")) return undefined;
  const texts = parts.filter(({ name, on }) => (name === "class" ? !on?.name?.includes("\\") : name === "get_class"));
  const words = parts.filter((part) => /^([A-Z\\][\w\\]*)?$/.test(textOf(part) ?? " "));
  return texts.length > 0 && words.length > 1
    ? { how: "replaces", texts, other: { kind: "array", line, parts: words } }
    : undefined;
}

function knownOperationOf(code: Code): TextOperation | undefined {
  const { kind, name = "", on, key, parts = [] } = code;
  if (kind === "template") return { how: "joins", texts: parts };
  if (kind === "call" && WRAPS_TEXT.test(name)) return { how: "keeps", texts: parts };
  if (kind === "assign") return name === ".=" ? { how: "appends", texts: [key!, on!] } : undefined;
  if (kind === "call")
    return MAKES_TEXT.test(name) && !ASKS.test(name) ? ofFunction(name.toLowerCase(), parts) : undefined;
  if ((kind !== "static" && kind !== "method") || ASKS.test(name)) return undefined;
  const all = kind === "method" ? [on!, ...parts] : parts;
  if (/^(implode|join)$/.test(name) && all.length > 1 && textOf(all.at(-1)) === "\\")
    return { how: "glues", texts: [all[0]!], other: all.at(-1) };
  if (!isOnText(code) && !(kind === "method" && OF_TEXT.test(name))) return undefined;
  // Nette's take the text first in any case.
  if (kind === "static" && on!.name!.endsWith("Strings"))
    return ofMethod(name === "replace" ? "replaceMatches" : name, parts);
  if (kind === "method") return ofMethod(name, all);
  const place = name === "remove" || name === "swap" ? 1 : name.startsWith("replace") ? 2 : 0;
  return ofMethod(name, [...parts.slice(place, place + 1), ...parts.filter((_, each) => each !== place)]);
}

/** `Str::of($name)->studly()` or `str($name)->studly()` */
function isOnText(code: Code): boolean {
  let first = code;
  while (first.kind === "method") first = first.on!;
  if (first.kind === "call") return WRAPS_TEXT.test(first.name ?? "");
  return first.kind === "static" && /(\bStr|\\Strings|Inflector)$/.test(first.on!.name ?? "");
}

function ofFunction(name: string, parts: Code[]): TextOperation {
  if (/^v?sprintf$/.test(name)) return { how: "formats", texts: parts.slice(1), other: parts[0] };
  // `rtrim($class, 'Test')`
  if (name.endsWith("trim") && /\w/.test(textOf(parts[1]) ?? "")) return { how: "cuts", texts: parts.slice(0, 1) };
  if (name === "substr_replace") return byTable(FUNCTIONS, name, parts.slice(0, 2));
  return byTable(FUNCTIONS, name, parts);
}

function ofMethod(name: string, parts: Code[]): TextOperation {
  if (name === "prepend" || name === "start") return { how: "joins", texts: [...parts.slice(1), ...parts.slice(0, 1)] };
  if (name === "afterLast" && textOf(parts[1]) === "\\") return { how: "shortens", texts: parts };
  return byTable(METHODS, name, parts);
}

function byTable(rows: Row[], name: string, parts: Code[]): TextOperation {
  const [, how, text = 0, other] = rows.find(([pattern]) => pattern.test(name)) ?? [];
  const isPlain = parts.every(({ kind, label }) => kind !== "spread" && !label);
  if (!how || !isPlain || !parts[text]) return { how: "respells", texts: parts };
  return {
    how,
    texts: how === "joins" ? parts : [parts[text]],
    other: other === undefined ? undefined : parts.at(other),
  };
}
