/** Code that parses, but that PHP refuses to compile. It fails whatever loads the file, not only what calls it. */
import type { ParseProblem } from "../../../graph/model";
import { type ClassFacts, type Code, childrenOf, findAll, type PhpFacts, parametersOf, walk } from "../code";
import { lineOf, type Syntax } from "./parse";

const LOOP = /^(for|while|do|switch)\b/;
const JUMP = /^(break|continue)\b/;

export function refusalIn({ code, classes, globals }: PhpFacts): ParseProblem | undefined {
  const found = [...classes.flatMap(repeatedMembers), ...classes.flatMap(misfitCases), ...strayJumps(code)];
  for (const member of [...globals, ...classes.flatMap(({ members }) => members)]) {
    if (member.kind === "property" || member.kind === "constant") found.push(...misfitDefault(member.code, false));
    else found.push(...refusalsInFunctions(member.code));
  }
  return found[0] ?? refusalsInFunctions(code)[0];
}

/** Only `declare` may stand above `strict_types` or the first namespace. */
export function misplacedHeader({ children }: Syntax): ParseProblem | undefined {
  const statements: Syntax[] = children
    .flatMap((node: Syntax) => (node.kind === "namespace" ? [node, ...node.children] : node))
    .filter((node: Syntax) => node && node.kind !== "noop" && node.kind !== "inline");
  const start = statements.findIndex(({ kind }) => kind !== "declare");
  const isStrict = ({ kind, directives }: Syntax): boolean =>
    kind === "declare" && directives.some(({ key }: Syntax) => key.name === "strict_types");
  const namespace = statements.find(({ kind }) => kind === "namespace");
  const late = start < 0 ? undefined : statements.slice(start).find(isStrict);
  if (late) return { message: "strict_types is not declared first", line: lineOf(late) };
  const isLate = namespace !== undefined && namespace !== statements[start];
  return isLate ? { message: "the namespace is not declared first", line: lineOf(namespace) } : undefined;
}

function repeatedMembers({ kind, modifiers, members }: ClassFacts): ParseProblem[] {
  const given = kind === "enum" ? ["cases()", ...(backingOf(modifiers) ? ["from()", "tryfrom()"] : [])] : [];
  const idOf = ({ kind, name }: ClassFacts["members"][0]): string =>
    kind === "method" ? `${name.toLowerCase()}()` : kind === "property" ? `$${name}` : name;
  return [...repeatsIn(members, idOf), ...members.filter((member) => given.includes(idOf(member)))].map((member) => ({
    message: `${idOf(member)} is declared twice`,
    line: member.line,
  }));
}

function backingOf(modifiers: string[]): string | undefined {
  return modifiers.find((each) => /^(int|string)$/i.test(each))?.toLowerCase();
}

/** The cases of a backed enum have a value of its type, and those of any other have none. */
function misfitCases({ modifiers, members }: ClassFacts): ParseProblem[] {
  const backing = backingOf(modifiers);
  const fits = (value: Code | undefined): boolean =>
    value && backing ? (typesHolding(value)?.test(backing) ?? true) : !value && !backing;
  return members
    .filter(({ kind, code }) => kind === "case" && !fits(code.on))
    .map(({ name, line }) => ({ message: `the case ${name} does not fit its enum`, line }));
}

function refusalsInFunctions(root: Code): ParseProblem[] {
  return findAll(root, ({ kind }) => kind === "closure").flatMap((closure) => {
    const parameters = parametersOf(closure);
    return [
      ...repeatsIn(parameters, ({ name }) => name!).map(({ name, line }) => ({
        message: `the parameter $${name} is declared twice`,
        line,
      })),
      ...parameters.flatMap((parameter) => misfitDefault(parameter, !parameter.flags?.includes("promoted"))),
      ...misfitReturns(closure),
      ...(closure.on ? strayJumps(closure.on) : []),
    ];
  });
}

function repeatsIn<Item>(items: Item[], idOf: (item: Item) => string): Item[] {
  const seen = new Set<string>();
  return items.filter((item) => seen.size === seen.add(idOf(item)).size);
}

/** A plain parameter becomes nullable by a default of `null`. */
function misfitDefault({ key: type, on: value, name, line }: Code, allowsNull: boolean): ParseProblem[] {
  const fitting = type && value && typesHolding(value);
  if (!fitting || (allowsNull && value.name === "null" && value.kind === "keyword")) return [];
  if (type.name!.includes("mixed") || fitting.test(type.name!)) return [];
  return [{ message: `the value of ${name} does not fit its type`, line }];
}

function typesHolding({ kind, name }: Code): RegExp | undefined {
  if (kind === "keyword") return name === "null" ? /\?|null/ : /bool|true|false/;
  if (kind === "number") return name!.includes(".") ? /float/ : /int|float/;
  return kind === "string" ? /string/ : kind === "array" ? /array|iterable/ : undefined;
}

function misfitReturns({ key: type, on: body, name }: Code): ParseProblem[] {
  if (!type || !body || (name === "fn" && type.name === "never")) return [];
  const returns: Code[] = [];
  let isGenerator = false;
  walk(body, (code) => {
    if (code.kind === "return") returns.push(code);
    isGenerator ||= code.kind === "other" && code.name?.startsWith("yield") === true;
    return code.kind !== "closure";
  });
  const fits = ({ on }: Code): boolean => isGenerator || (type.name !== "never" && !on === (type.name === "void"));
  return returns.filter((each) => !fits(each)).map(({ line }) => ({ message: "a return does not fit its type", line }));
}

function strayJumps(code: Code): ParseProblem[] {
  const word = code.kind === "other" ? (code.name ?? "") : "";
  if (code.kind === "closure" || code.kind === "foreach" || LOOP.test(word)) return [];
  if (JUMP.test(word)) return [{ message: `${JUMP.exec(word)![0]} stands outside a loop`, line: code.line }];
  // Only these hold statements.
  return code.kind === "block" || code.kind === "other" ? childrenOf(code).flatMap(strayJumps) : [];
}
