/** PHP's side of the constant evaluator. */
import { HOLE } from "../../graph/keys";
import { defineQuery } from "../../graph/project";
import { type Dialect, Evaluator, type Keywords } from "../../linking/evaluate";
import type { Expr } from "../../linking/expression";
import { combineTexts, either, isKind, joinPaths, optionsOf, textsOf, type Value } from "../../linking/value";
import { classesWithMethod, classFactsOf, lineageOf, slotOf } from "./classes";
import { type Code, isThis, type MemberFacts, parametersOf, walk } from "./code";
import { phpFacts } from "./declared";
import { ANY_RECEIVER, expressionOf, GIVEN, PARAMETER, PLACE } from "./expressions";
import { isTestCode } from "./file";
import type { ClassRef } from "./keys";
import { givenValue, type Scope, writtenArgumentOf } from "./scope";

/** How many of the repository's functions and constants one value may go through. */
const FUEL = 60;
const MOST_NAMESAKES = 12;

export interface Evaluation {
  /** The values of the enclosing function's parameters. */
  parameter?: (name: string) => Value;
  /** Whether `$page->url()` is taken for any of the repository's methods of that name, although a library may have one too. */
  byName?: boolean;
}

export function evaluate(code: Code | undefined, scope: Scope, evaluation: Evaluation = {}): Value {
  if (!code) return null;
  if (code.kind === "string") return code.name!;
  const { project } = scope;
  let fuel = FUEL;
  const run = (place: string, args: Value[], keywords: Keywords): Value => {
    const [path, name, slot] = place.split(PLACE) as [string, string, string];
    const definition = --fuel > 0 ? definitionOf(project, path, name, slot) : undefined;
    if (!definition) return null;
    const local = (wanted: string): Value | undefined => {
      const place = definition.parameters.findIndex(([parameter]) => PARAMETER + parameter === wanted);
      if (place < 0) return undefined;
      if (place < args.length) return args[place];
      const given = keywords.find(([keyword]) => PARAMETER + keyword === wanted);
      return given ? given[1] : evaluator.evaluate(definition.parameters[place]![1], { file: path });
    };
    return evaluator.evaluate(definition.result, { file: path, local });
  };
  const dialect: Dialect = {
    lookup: (_file, name) => (name === "" || name.startsWith(PARAMETER) ? null : { kind: "external", name }),
    call(callee, args, keywords) {
      if (!isKind(callee, "external")) return undefined;
      const { name } = callee;
      if (name.includes(PLACE)) return run(name, args, keywords);
      const known = scope.library?.(name, [...args, ...keywords.map(([, value]) => value)]);
      if (known !== undefined || !name.startsWith(ANY_RECEIVER)) return known ?? builtIn(name, args);
      const slot = name.slice(ANY_RECEIVER.length);
      const owners = evaluation.byName ? classesWithMethod(project, slot) : [];
      if (owners.length > MOST_NAMESAKES) return null;
      return either(owners.map((owner) => run([owner.path, owner.name, slot].join(PLACE), args, keywords)));
    },
  };
  const evaluator = new Evaluator(dialect);
  const local = (name: string): Value | undefined => {
    if (name.startsWith(GIVEN)) return givenValue(name.slice(1), scope) ?? null;
    return name.startsWith(PARAMETER) ? evaluation.parameter?.(name.slice(1)) : undefined;
  };
  return evaluator.evaluate(expressionOf(code, scope), { file: scope.path, local });
}

/** The strings that code may stand for, those inside arrays included. Whatever is not known is a hole. */
export function stringsOf(code: Code | undefined, scope: Scope): string[] {
  return code ? flatTexts(evaluate(code, scope)) : [];
}

/** The one string that code stands for. Several, as from a loop or a condition, are a hole. */
export function soleString(code: Code | undefined, scope: Scope): string | undefined {
  const texts = stringsOf(code, scope);
  return texts.length > 1 ? HOLE : texts[0];
}

function flatTexts(value: Value): string[] {
  return optionsOf(value).flatMap((option) => {
    if (typeof option === "boolean") return [];
    if (!isKind(option, "list") && !isKind(option, "object")) return textsOf(option);
    const items = option.kind === "list" ? option.items : option.entries.map(([, item]) => item);
    return [...items.flatMap(flatTexts), ...(option.open ? [HOLE] : [])];
  });
}

interface Definition {
  parameters: [name: string, fallback: Expr][];
  result: Expr;
}

/** What a function returns, or what a constant or a property holds. The empty slot is a function or a global constant. */
const definitionOf = defineQuery(
  "php definition",
  (project, path: string, name: string, slot: string): Definition | undefined => {
    const self = slot === "" ? undefined : { path, name };
    const members = self ? classFactsOf(project, self).members : phpFacts(project, path)!.globals;
    const [member, twin] = members.filter((each) => (self ? slotOf(each) === slot : each.name === name));
    if (!member || twin) return undefined;
    const { code } = member;
    const scope: Scope = { project, path, self, body: code };
    if (code.kind === "closure") {
      const results: Expr[] = [];
      walk(code, (each) => {
        if (each.kind === "return") results.push(each.on ? expressionOf(each.on, scope) : null);
        return each === code || (each.kind !== "closure" && each.kind !== "anonymous");
      });
      const parameters = parametersOf(code).map(({ name, on }): [string, Expr] => [
        name!,
        on ? expressionOf(on, scope) : null,
      ]);
      return { parameters, result: ["either", results] };
    }
    const results = code.on ? [expressionOf(code.on, scope)] : [];
    if (self && member.kind === "property") results.push(...assignedTo(member, self, scope));
    return { parameters: [], result: ["either", results] };
  },
);

/** What a property may be given besides its default: by its class, by its ancestors, and by anyone if it is public. */
function assignedTo({ name, modifiers }: MemberFacts, self: ClassRef, scope: Scope): Expr[] {
  const { project } = scope;
  const isPublic = !modifiers.some((modifier) => /^(private|protected|readonly)/.test(modifier));
  const results: Expr[] = isPublic && !isTestCode(self.path) ? [null] : [];
  const ancestors = lineageOf(project, self).ancestors.filter((each): each is ClassRef => each.path !== undefined);
  for (const owner of [self, ...ancestors]) {
    for (const { code: body } of classFactsOf(project, owner).members) {
      walk(body, (code) => {
        const target = code.kind === "assign" ? code.key : writtenArgumentOf(code);
        if (!target || !isProperty(target, name)) return;
        const isPlain = owner === self && code.name === "=" && target.kind === "property";
        results.push(isPlain ? expressionOf(code.on!, { ...scope, body }) : null);
      });
    }
  }
  return results;
}

/** A receiver other than `$this` may be a clone of it. */
function isProperty(target: Code, name: string): boolean {
  if (target.kind === "offset") return isProperty(target.on!, name);
  return target.kind === "property" && (target.name === undefined ? isThis(target.on) : target.name === name);
}

function builtIn(name: string, [first = null, ...rest]: Value[]): Value | undefined {
  const mapped = (change: (text: string) => string): Value => combineTexts([first], ([text]) => change(text!));
  switch (name) {
    case "dirname":
      return joinPaths([first, "../".repeat(typeof rest[0] === "number" ? rest[0] : 1)]);
    case "realpath":
      return joinPaths([first]);
    case "strtolower":
      return mapped((text) => text.toLowerCase());
    case "ucfirst":
      return mapped((text) => text.charAt(0).toUpperCase() + text.slice(1));
    case "trim":
    case "ltrim":
    case "rtrim": {
      const characters = rest.length === 0 ? " \n\t" : rest[0];
      return typeof characters === "string" ? mapped((text) => trimmed(text, characters, name)) : null;
    }
    case "sprintf":
      return combineTexts([first, ...rest], ([format, ...texts]) =>
        format!.replace(/%[^a-z%]*[a-z%]/gi, (field) => {
          if (field === "%%") return "%";
          const text = texts.shift() ?? HOLE;
          return /^%[sd]$/.test(field) && !format!.includes("$") ? text : HOLE;
        }),
      );
    case "implode":
    case "join":
      return isKind(rest[0], "list")
        ? combineTexts([first, ...rest[0].items], ([glue, ...texts]) => texts.join(glue))
        : null;
    case "array_keys":
      return isKind(first, "object") && !first.open ? { kind: "list", items: first.entries.map(([key]) => key) } : null;
    default:
      return undefined;
  }
}

function trimmed(text: string, characters: string, how: string): string {
  let start = 0;
  let end = text.length;
  while (how !== "rtrim" && start < end && characters.includes(text[start]!)) start++;
  while (how !== "ltrim" && start < end && characters.includes(text[end - 1]!)) end--;
  return text.slice(start, end);
}
