import type { Fingerprint } from "../../graph/fingerprint";

/**
 * PHP as facts keep it: one shape for every node, with names resolved against `namespace` and `use`. Whole bodies are
 * kept because Laravel and Pest register closures, which become symbols of their own only when a framework reads them.
 *
 * | Kind                         | `name`                   | `on`          | `key`           | `parts`                    |
 * | ---------------------------- | ------------------------ | ------------- | --------------- | -------------------------- |
 * | string, number, keyword      | the value                |               |                 | a string's inline Blade    |
 * | template                     |                          |               |                 | what is concatenated       |
 * | variable                     | without `$`              |               | a computed name |                            |
 * | class, constant              | the full name            |               |                 |                            |
 * | call                         | the function             | a callable    |                 | arguments                  |
 * | method, static               | the method               | the receiver  | a computed name | arguments                  |
 * | property, staticProperty,    | the member               | the receiver  | a computed name |                            |
 * | classConstant                |                          |               |                 |                            |
 * | new, attribute               |                          | the class     |                 | arguments                  |
 * | anonymous (a class)          |                          | its parent    |                 | other ancestors, members   |
 * | array                        |                          |               |                 | entries and spreads        |
 * | entry, offset                |                          | value, array  | the key         |                            |
 * | closure (any function)       | `fn` for an arrow        | the body      | the return type | parameters and captures    |
 * | parameter, capture           | the variable             | the default   | the type        | attributes                 |
 * | type                         | as written, less classes |               |                 | the classes                |
 * | assign                       | the operator             | the value     | the target      |                            |
 * | foreach                      |                          | the source    | the key         | the value and the body     |
 * | choice (`?:`, `??`, `match`) |                          |               | the conditions  | the results                |
 * | return, include, spread      |                          | the operand   |                 |                            |
 * | block, other                 | what it is               |               |                 | statements, operands       |
 * | unparsed                     | the text                 |               |                 |                            |
 */
export interface Code {
  // biome-ignore format: as in the table
  kind:
    | "string" | "number" | "keyword" | "template" | "variable" | "class" | "constant" | "call" | "method" | "static"
    | "property" | "staticProperty" | "classConstant" | "new" | "attribute" | "anonymous" | "array" | "entry" | "offset"
    | "closure" | "parameter" | "capture" | "type" | "assign" | "foreach" | "choice" | "return" | "include" | "spread"
    | "block" | "other" | "unparsed";
  line: number;
  endLine?: number | undefined;
  name?: string | undefined;
  on?: Code | undefined;
  key?: Code | undefined;
  parts?: Code[] | undefined;
  /** The name of a named argument. */
  label?: string | undefined;
  /** For a function or a constant: the namespace that is tried before the global one. */
  space?: string | undefined;
  /** `&` for a reference, `...` for a variadic, and modifiers such as `static`. */
  flags?: string | undefined;
}

/** As a modifier: the function is declared only if no other has its name. */
export const GUARDED = "guarded";

/** Class names are resolved, and may end in `::` and a member. */
export interface Docblock {
  print: Fingerprint;
  /** The classes that its tags may name. */
  types: string[];
  /** Its tags in the style of `@Route("/cart")`: their classes, and the classes and members that they may name. */
  annotations?: { print: Fingerprint; marks: string[]; names: string[]; members: string[] };
}

export interface MemberFacts {
  kind: "method" | "function" | "property" | "constant" | "case";
  /** A function's or a global constant's name includes its namespace. */
  name: string;
  line: number;
  endLine: number;
  modifiers: string[];
  /** The docblock's tags that a program may read, such as `@dataProvider sizes`. */
  tags: string[];
  /** The types that docblocks give to a property, or to a constructor's parameters. */
  documented?: string | undefined;
  docblock?: Docblock | undefined;
  attributes: Code[];
  /** A closure for a method or a function. For the rest, a parameter: the type, the value, and hooks as its parts. */
  code: Code;
}

export interface ClassFacts extends Omit<MemberFacts, "kind" | "code"> {
  kind: "class" | "interface" | "trait" | "enum";
  parent?: string | undefined;
  interfaces: string[];
  traits: string[];
  /** `use A { go as run; }`, with the trait where one is named. */
  aliases: { trait?: string | undefined; method: string; alias: string }[];
  /** `use A, B { A::go insteadof B; }` excludes `go` of `B`. */
  excluded: { trait: string; method: string }[];
  members: MemberFacts[];
}

export interface PhpFacts {
  /** The top level, without its declarations. */
  code: Code;
  classes: ClassFacts[];
  /** Functions and constants. */
  globals: MemberFacts[];
  /** The docblocks within its code, such as those of closures and anonymous classes. */
  docblock?: Docblock | undefined;
  /** The parents of its anonymous classes. */
  extended?: string[] | undefined;
}

export function childrenOf({ on, key, parts }: Code): Code[] {
  const children = on ? [on] : [];
  if (key) children.push(key);
  return parts ? children.concat(parts) : children;
}

/** Visits a node and all below it, except below a node for which `visit` gives false. */
export function walk(code: Code, visit: (code: Code) => unknown): void {
  if (visit(code) === false) return;
  if (code.on) walk(code.on, visit);
  if (code.key) walk(code.key, visit);
  if (code.parts) for (const part of code.parts) walk(part, visit);
}

export function findAll(root: Code, matches: (code: Code) => boolean): Code[] {
  const found: Code[] = [];
  walk(root, (code) => void (matches(code) && found.push(code)));
  return found;
}

/** An argument by its name, or else by its place. `...$rest`, and the `...` of `config(...)`, stand for all that follow. */
export function argumentOf(call: Code, place: number, ...labels: string[]): Code | undefined {
  const positional = call.parts?.find((part, index) => index === place || (index < place && isOpenEnded(part)));
  return (
    call.parts?.find(({ label }) => label && labels.includes(label)) ?? (positional?.label ? undefined : positional)
  );
}

function isOpenEnded({ kind, name }: Code): boolean {
  return kind === "spread" || (kind === "other" && name === "variadicplaceholder");
}

/** `Route::get(…)->name(…)` is two calls, in that order. The first one's `on` is what the chain starts from. */
export function chainOf(code: Code): Code[] {
  const calls: Code[] = [];
  let call = code;
  for (; call.kind === "method"; call = call.on!) calls.unshift(call);
  return call.kind === "static" || call.kind === "call" ? [call, ...calls] : calls;
}

export function parametersOf(closure: Code): Code[] {
  return closure.parts?.filter(({ kind }) => kind === "parameter") ?? [];
}

/** The statements of a closure's body. An arrow function has one. */
export function statementsOf(closure: Code): Code[] {
  return closure.name === "fn" ? [closure.on!.on!] : (closure.on?.parts ?? []);
}

export function textOf(code: Code | undefined): string | undefined {
  return code?.kind === "string" ? code.name : undefined;
}

/** The class of `Cart::class`. */
export function classNamedBy(code: Code | undefined): string | undefined {
  return code?.kind === "classConstant" && code.name === "class" && code.on!.kind === "class"
    ? code.on!.name
    : undefined;
}

export function isThis(code: Code | undefined): boolean {
  return code?.kind === "variable" && code.name === "this";
}

/** `App\Models\User` is `User`. */
export function shortName(name: string): string {
  return name.slice(name.lastIndexOf("\\") + 1);
}

/** The names that stand for a class by where they are written. */
export function isRelativeClass(name: string): boolean {
  return name === "self" || name === "static" || name === "parent";
}
