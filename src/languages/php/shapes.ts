/** What is known of a text that may be a class's name. Unlike a value, a shape tells how its unknown parts came about. */
import { unique } from "../../base/collections";
import { HOLE, ROOT } from "../../graph/keys";
import { textsOf } from "../../linking/value";
import { type Code, textOf } from "./code";
import { originsOf } from "./origins";
import { type Scope, writesTo } from "./scope";
import { type TextOperation, textOperationOf } from "./text-operations";
import { evaluate } from "./values";

/** A hole is text as it is spelt elsewhere. These are some class's whole name, what is left of one, and any new text. */
export const NAME = "\u0003";
export const PIECE = "\u0004";
export const MADE = "\u0005";
export const UNKNOWN = HOLE + NAME + PIECE + MADE;

/** Past this, a part of a text stands for anything. */
const MOST_SHAPES = 64;
const FROM_CLASS = new RegExp(`[${NAME}${PIECE}\\\\]`);
const GIVES_CLASS = /^get_(called_|parent_)?class$|^get_debug_type$/;
/** `$class`, `$this->modelClass` or `$entity->getClassName()` */
const CALLED_CLASS = /(class(_?name)?|fq[cs]?n)$/i;
const GIVES_ITEMS =
  /^(array_(pop|shift|slice|merge|values|filter|reverse|unique|first|last)|end|reset|current|strval)$/;

export function isFromClass(shape: string): boolean {
  return FROM_CLASS.test(shape);
}

/** An array has the shapes of its items. If the result `isClass` for sure, then so was whatever it is cut from. */
export function shapesOf(root: Code, rootScope: Scope, isClass: boolean): string[] {
  const variables = new Map<Code, Map<string, string[]>>();
  const followed = new Set<Code>();

  const read = (code: Code | undefined, scope: Scope): string[] => {
    if (!code) return [""];
    const operation = textOperationOf(code);
    if (operation) return unique(apply(operation, (each) => read(each, scope), isClass));
    const { kind, name = "", on, parts = [] } = code;
    if (kind === "string") return [name];
    if (kind === "variable" && name) return readVariable(name, scope);
    if (
      kind === "choice" ||
      kind === "array" ||
      name.startsWith("cast ") ||
      (kind === "call" && GIVES_ITEMS.test(name))
    )
      return unique(parts.flatMap((part) => read(part, scope)));
    if (kind === "entry" || kind === "spread" || kind === "offset" || kind === "assign") return read(on, scope);
    if (name === "getNamespaceName") return [PIECE];
    if (kind === "call" && name === "dirname" && !isFolder(code, scope)) return [HOLE];
    const texts = textsOf(evaluate(code, scope));
    const shapes = texts.map((text) => (text === HOLE && givesClass(code, scope) ? NAME : text));
    if (!isClass || !texts.includes(HOLE) || followed.has(code)) return shapes;
    followed.add(code);
    return unique([...shapes, ...originsOf(code, scope).flatMap((source) => read(source.code, source.scope))]);
  };

  const readVariable = (name: string, scope: Scope): string[] => {
    const writes = writesTo(name, scope);
    const unknown = CALLED_CLASS.test(name) ? NAME : HOLE;
    const id = writes[0]?.code;
    if (!id) return [unknown];
    const known = variables.get(id)?.get(name);
    if (known) return known;
    const note = (shapes: string[]): string[] => {
      variables.set(id, (variables.get(id) ?? new Map()).set(name, shapes));
      return shapes;
    };
    note([unknown]);
    const [given, appended]: [string[], string[]] = [[], []];
    for (const { how, code, scope: where } of writes) {
      const shapes = how === "parameter" || how === "index" ? [HOLE] : read(code, where);
      (how === "appended" ? appended : given).push(...shapes.map((shape) => (shape === HOLE ? unknown : shape)));
      if (how === "unknown") given.push(unknown);
    }
    return note(unique([...given, ...appended.flatMap((end) => joined([unique(given), [MADE], [end]]))]));
  };

  return read(root, rootScope);
}

function isFolder(code: Code, scope: Scope): boolean {
  return textsOf(evaluate(code, scope)).every((text) => text.startsWith(ROOT));
}

function givesClass({ kind, name = "", on }: Code, scope: Scope): boolean {
  if (name === "__CLASS__" || (kind === "call" && GIVES_CLASS.test(name)) || CALLED_CLASS.test(name)) return true;
  if (name !== "getName" && name !== "name") return false;
  const receivers = on?.kind === "variable" && on.name ? writesTo(on.name, scope).map(({ code }) => code) : [on];
  return receivers.some((each) => /^Reflection/.test((each?.on ?? each?.key?.parts?.[0])?.name ?? ""));
}

function apply({ how, texts, other }: TextOperation, read: (code?: Code) => string[], isClass: boolean): string[] {
  const all = texts.map(read);
  const shapes = all.flat();
  const rest = isClass || shapes.some(isFromClass) ? PIECE : MADE;
  const around = (middles: string[]): string[] => middles.map((middle) => (middle ? rest + middle + rest : rest));
  switch (how) {
    case "keeps":
      return shapes;
    case "joins":
      return joined(all);
    case "appends":
      return texts[0]!.kind === "variable" && texts[0]!.name ? all[0]! : joined([all[0]!, [MADE], all[1]!]);
    case "formats":
      return read(other).flatMap((format) => formatted(format, all));
    case "glues":
      return texts[0]?.kind === "array" && texts[0].parts!.every(({ kind }) => kind === "entry")
        ? joined(texts[0].parts!.flatMap((part, place) => (place > 0 ? [read(other), read(part)] : [read(part)])))
        : [...shapes, ...around(read(other).map((glue) => glue || MADE))];
    case "cuts":
      // `explode('@', $action)` leaves names whole.
      return /^[^\w\\]+$/.test(textOf(other) ?? "") ? shapes.flatMap((shape) => shape.split(textOf(other)!)) : [rest];
    case "replaces":
      return [...shapes, ...around(other ? read(other) : [MADE])];
    case "rewrites":
      return [...shapes, ...around(read(other).map(withoutReferences))];
    case "shortens":
      return [MADE];
    case "respells":
      return [anyText(shapes)];
  }
}

function anyText(shapes: string[]): string {
  return shapes.some(isFromClass) ? PIECE + MADE : MADE;
}

function joined(parts: string[][]): string[] {
  return parts.reduce(
    (starts, ends) => {
      const isMany = starts.length * ends.length > MOST_SHAPES;
      const firsts = isMany && starts.length > ends.length ? [anyText(starts)] : starts;
      const lasts = isMany && firsts === starts ? [anyText(ends)] : ends;
      return unique(firsts.flatMap((first) => lasts.map((last) => first + last)));
    },
    [""],
  );
}

function formatted(format: string, values: string[][]): string[] {
  if (!format.includes("%")) return [format, anyText([format, ...values.flat()])];
  let next = 0;
  return joined(
    format.split(/(%[^a-z%]*[a-z%])/i).map((piece, place) => {
      if (place % 2 === 0 || piece === "%%") return [piece];
      const number = /^%(\d+)\$/.exec(piece)?.[1];
      return values[number ? Number(number) - 1 : next++] ?? [anyText(values.flat())];
    }),
  );
}

/** The replacement of a regular expression: `$1\\Handlers\\$2`. */
function withoutReferences(replacement: string): string {
  return replacement.replace(/\\\\|[$\\]\{?\d+\}?/g, (found) => (found === "\\\\" ? "\\" : MADE));
}
