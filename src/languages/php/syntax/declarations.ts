import { type ClassFacts, type Code, type Docblock, GUARDED, type MemberFacts, type PhpFacts } from "../code";
import { type Conversion, convertAttributes, convertFunction, convertProperty, convertStatements } from "./convert";
import { readDocblocks, tagsOf } from "./docblocks";
import type { Names } from "./names";
import { endLineOf, identifier, lineOf, type Syntax } from "./parse";

const DOCUMENTED_TYPE = /(?<=@(?:var|param)\s+)(?:[^\s*]|(?<=[,:]) )+/g;

interface Reading extends Conversion {
  /** Reads the docblocks of a declaration. */
  document(comments: Syntax[]): Docblock | undefined;
}

/** Splits a file's tree into its declarations and the code that is left. */
export function readProgram(program: Syntax, names: Names): PhpFacts {
  const classes: ClassFacts[] = [];
  const globals: MemberFacts[] = [];
  const docblocks: Syntax[] = (program.comments ?? []).filter((comment: Syntax) => comment.value.startsWith("/**"));
  const declaring = new Set<number>();
  const conversion: Reading = {
    names,
    extended: [],
    document(comments) {
      for (const { offset } of comments) declaring.add(offset);
      return readDocblocks(comments, names);
    },
    declare(node, isGuarded) {
      if (node.kind !== "function" && node.kind !== "constantstatement")
        classes.push(readClass(node, docblocks, conversion));
      else if (node.kind === "function" && !node.name) throw new SyntaxError("a function has no name");
      else {
        for (const member of readMembers(node, [], conversion)) {
          const modifiers = isGuarded ? [GUARDED] : member.modifiers;
          const docblock = conversion.document(docblocksBefore(node));
          globals.push({ ...member, modifiers, docblock, name: conversion.names.declared(member.name) });
        }
      }
    },
  };
  const code: Code = { kind: "block", line: 1, parts: convertStatements(program.children, conversion) };
  const docblock = readDocblocks(
    docblocks.filter(({ offset }) => !declaring.has(offset)),
    names,
  );
  return { code, classes, globals, docblock, extended: conversion.extended };
}

function readClass(node: Syntax, docblocks: Syntax[], conversion: Reading): ClassFacts {
  const { names } = conversion;
  const resolve = (list: Syntax[] | null | undefined): string[] =>
    (list ?? []).map((name) => names.ofClass(name as never));
  names.noteClass(identifier(node.name), lineOf(node));
  const own = docblocksBefore(node);
  const facts: ClassFacts = {
    kind: node.kind as ClassFacts["kind"],
    name: names.declared(identifier(node.name)),
    line: lineOf(node),
    endLine: endLineOf(node),
    modifiers: [...modifiersOf(node), ...(node.valueType ? [node.valueType.name] : [])],
    tags: tagsOf(own),
    docblock: conversion.document(own),
    attributes: convertAttributes(node, conversion),
    parent: node.kind === "class" && node.extends ? names.ofClass(node.extends) : undefined,
    interfaces: resolve(node.kind === "interface" ? node.extends : node.implements),
    traits: [],
    aliases: [],
    excluded: [],
    members: [],
  };
  // By offset, because the parser hangs a docblock on whichever node comes next, an attribute or a modifier included.
  let start: number = node.name.loc?.end.offset ?? node.loc.start.offset;
  for (const member of node.body as Syntax[]) {
    // A constructor's parameters may be properties, with docblocks of their own.
    const end: number = ((isConstructor(member) && member.body?.loc) || member.name?.loc || member.loc).start.offset;
    const comments = docblocks.filter(({ offset }) => offset >= start && offset < end);
    start = Math.max(end, member.loc.end.offset, member.body?.loc?.end.offset ?? 0);
    if (member.kind !== "traituse") facts.members.push(...readMembers(member, comments, conversion));
    facts.traits.push(...resolve(member.traits));
    for (const rule of member.adaptations ?? []) {
      const method = identifier(rule.method);
      for (const trait of resolve(rule.instead)) facts.excluded.push({ trait, method });
      if (rule.visibility) facts.modifiers.push(`${method} as ${rule.visibility}`);
      if (rule.as)
        facts.aliases.push({ trait: resolve(rule.trait && [rule.trait])[0], method, alias: identifier(rule.as) });
    }
  }
  return facts;
}

function readMembers(node: Syntax, docblocks: Syntax[], conversion: Reading): MemberFacts[] {
  const tags = tagsOf(docblocks);
  const typed = node.properties || isConstructor(node) ? docblocks : [];
  const documented = typed.flatMap(({ value }) => value.match(DOCUMENTED_TYPE) ?? []).join(" ");
  const member = (kind: MemberFacts["kind"], each: Syntax, code: Code): MemberFacts => ({
    kind,
    name: identifier(each.name),
    line: lineOf(each.name.loc ? each.name : each),
    endLine: endLineOf(each),
    modifiers: modifiersOf(node),
    tags,
    docblock: conversion.document(docblocks),
    ...(documented && { documented }),
    attributes: convertAttributes(node, conversion),
    code,
  });
  if (node.kind === "method" || node.kind === "function")
    return [member(node.kind, node, convertFunction(node, conversion))];
  if (node.kind === "enumcase") return [member("case", node, convertProperty(node, conversion))];
  return (node.properties ?? node.constants ?? []).map((each: Syntax) =>
    member(
      node.properties ? "property" : "constant",
      each,
      convertProperty({ type: node.type, nullable: node.nullable, ...each }, conversion),
    ),
  );
}

function isConstructor({ kind, name }: Syntax): boolean {
  return kind === "method" && identifier(name) === "__construct";
}

function modifiersOf(node: Syntax): string[] {
  const modifiers = [
    node.visibility !== "public" && node.visibility,
    node.visibilitySet && `${node.visibilitySet}(set)`,
    node.isStatic && "static",
    (node.isAbstract || (node.kind === "method" && !node.body)) && "abstract",
    (node.isFinal || node.final) && "final",
    node.isReadonly && "readonly",
  ];
  return modifiers.filter(Boolean);
}

function docblocksBefore(node: Syntax): Syntax[] {
  return [node, ...(node.attrGroups ?? [])]
    .flatMap((each: Syntax) => each.leadingComments ?? [])
    .filter((comment: Syntax) => comment.value.startsWith("/**"));
}
