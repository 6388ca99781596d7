import { unique } from "../base/collections";
import { belowRoot, HOLE, ROOT } from "../graph/keys";
import type { Expr } from "./expression";

/**
 * What the constant evaluator gives. `null` is unknown. A string may hold `HOLE` for an unknown part, and start with
 * `ROOT` when it is a path in the repository. Plain JSON data, so that queries can return it.
 */
export type Value =
  | string
  | number
  | boolean
  | null
  /** An `open` list or object has further entries that are not known. */
  | { kind: "list"; items: Value[]; open?: boolean }
  | { kind: "object"; entries: [key: string, value: Value][]; open?: boolean }
  | { kind: "either"; options: Value[] }
  | { kind: "regex"; source: string; flags: string }
  /** Something from outside the repository, by its full name: `os.path.join`. */
  | { kind: "external"; name: string }
  /** A declaration in the repository that is not a constant; the empty name is the module itself. */
  | { kind: "symbol"; file: string; name: string }
  /** A function that the evaluator can call. Its free names are those of `file`. */
  | { kind: "function"; file: string; parameters: string[]; result: Expr };

export type ValueOf<Kind> = Extract<Value, { kind: Kind }>;

/** More alternatives than this are as good as unknown. */
const MOST_OPTIONS = 32;

export function isKind<Kind extends Extract<Value, object>["kind"]>(
  value: Value | undefined,
  kind: Kind,
): value is ValueOf<Kind> {
  return typeof value === "object" && value !== null && value.kind === kind;
}

export function optionsOf(value: Value): Value[] {
  return isKind(value, "either") ? value.options : [value];
}

export function either(values: Value[]): Value {
  if (values.length === 1 && !isKind(values[0]!, "either")) return values[0] ?? null;
  const options = unique(values.flatMap(optionsOf));
  if (options.length > MOST_OPTIONS) return null;
  return options.length > 1 ? { kind: "either", options } : (options[0] ?? null);
}

/** The strings that a value may stand for. Whatever is not a string or a number is one hole. */
export function textsOf(value: Value): string[] {
  return optionsOf(value).map((option) =>
    typeof option === "string" ? option : typeof option === "number" ? String(option) : HOLE,
  );
}

/** Combines every choice of one string from each value. */
export function combineTexts(values: Value[], combine: (texts: string[]) => string): Value {
  let choices: string[][] = [[]];
  for (const value of values) {
    const texts = textsOf(value);
    const kept = choices.length * texts.length > MOST_OPTIONS ? [HOLE] : texts;
    choices = choices.flatMap((choice) => kept.map((text) => [...choice, text]));
  }
  return either(choices.map(combine));
}

export function concatenate(values: Value[]): Value {
  return combineTexts(values, (texts) => texts.join("").replaceAll(HOLE + HOLE, HOLE));
}

/** A repository path as a value. */
export function rooted(path: string): string {
  return path === "" ? ROOT : `${ROOT}/${path}`;
}

/** The repository path that a string stands for, if it is fully known. */
export function knownPath(value: Value | undefined): string | undefined {
  return typeof value === "string" && value.startsWith(ROOT) && !value.includes(HOLE) ? belowRoot(value) : undefined;
}

/** Joins path segments and resolves `..`. A segment that starts at the root replaces what came before. */
export function joinPaths(values: Value[]): Value {
  return combineTexts(values, (texts) => {
    const start = texts.findLastIndex((text) => text.startsWith(ROOT));
    const segments: string[] = [];
    for (const segment of texts.slice(Math.max(0, start)).join("/").split("/")) {
      const last = segments.at(-1);
      if (segment === "" || segment === ".") continue;
      if (segment !== ".." || last === undefined || last === ".." || last === HOLE) segments.push(segment);
      else if (last === ROOT) segments[0] = HOLE;
      else segments.pop();
    }
    // The slash keeps a single word recognisable as a path.
    return segments.length === 1 && segments[0] !== ROOT && segments[0] !== HOLE
      ? `./${segments[0]}`
      : segments.join("/");
  });
}

export function parentPath(value: Value): Value {
  return joinPaths([value, ".."]);
}

export function entryOf(value: Value | undefined, key: string): Value | undefined {
  return isKind(value, "object") ? value.entries.findLast(([name]) => name === key)?.[1] : undefined;
}
