import { fingerprintOf } from "../../../graph/fingerprint";
import { loadKey, wordKey } from "../../../graph/keys";
import { CONVENTION, HEARSAY } from "../../../graph/model";
import { allMembersKey, classValueKey, computedAccessKey, instanceKey, linkClass } from "../../../linking/members";
import { isAbstract, lineageOf, type Member, membersOf } from "../classes";
import { findClass } from "../declared";
import { isTestCode, type PhpClass, type PhpFile } from "../file";
import {
  ANY_ANCESTOR,
  ANY_CLASS_VALUE,
  builtKey,
  type ClassRef,
  classKey,
  EVERY_CLASS,
  ITSELF,
  kindKey,
  methodKey,
  overridesKey,
  selfKey,
  shadowedKey,
} from "../keys";
import { PHP } from "../sources";
import { faultsOf } from "./class-faults";
import { hasUnknownAncestor, implicitnessOf, isRequired, mayClashWithLibrary } from "./implicit";
import { linkLists } from "./lists";

/** Declares a class's symbol, and links the steps by which it is reached (see `keys.ts`). */
export function linkPhpClass(file: PhpFile, { facts, lineage }: PhpClass): void {
  const { project, path, out } = file;
  const { name, line } = facts;
  const key = classKey(lineage);
  const [self, built, value] = [selfKey(lineage), builtKey(lineage), classValueKey(key)];
  const members = membersOf(project, lineage);
  const ancestors = lineage.ancestors.filter((each): each is ClassRef => each.path !== undefined);
  const inherited = ancestors.map((ancestor) => new Map(membersOf(project, ancestor).map((each) => [each.slot, each])));
  declareClass(file, { facts, lineage }, members, inherited);
  linkLists(file, { facts, lineage }, members);
  linkSignatures(file, { facts, lineage }, members);
  linkNarrowedTypes(file, { facts, lineage }, members, inherited);
  linkShadowed(file, { facts, lineage }, ancestors, shadowedBy(members, inherited));

  out.edge(self, key, "is", line);
  out.edge(built, self, "is", line);
  out.edge(value, built, "is", line);
  out.edge(overridesKey(lineage, ITSELF), value, "is", line, { gate: self });
  for (const type of [lineage, ...lineage.ancestors]) out.edge(built, kindKey(type.name), "is", line);
  if (!isTestCode(path)) for (const to of [value, allMembersKey(key)]) out.edge(EVERY_CLASS, to, "may be", line);
  if (!name.endsWith("Test") || !isTestCode(path)) out.edge(ANY_CLASS_VALUE, value, "may be", line);
  if (!name.includes("\\")) out.edge(wordKey(name), value, "names", line, CONVENTION);
  if (file.facts.code.parts!.some(({ kind }) => kind === "unparsed")) out.edge(built, loadKey(path), "is in", line);

  const linked = members.flatMap((member) => {
    if (file.unnamed.has(member.key)) return [];
    const implicit = implicitnessOf(file, member, lineage);
    if (implicit === "always") file.edge(built, member.key, "comes with", line, CONVENTION);
    if (member.kind === "case") out.edge(value, member.key, "has", line);
    if (member.kind === "property" && !member.modifiers.includes("static")) return [];
    if (member.kind === "method" && member.name !== member.slot) {
      out.edge(wordKey(member.name), methodKey(member.slot), "names", line, {
        gate: computedAccessKey(PHP),
        confidence: 0.3,
      });
    }
    return [
      {
        name: member.slot.toLowerCase(),
        key: member.key,
        implicit: implicit === "always" ? "never" : implicit,
      } as const,
    ];
  });
  const order = isTestCode(path) ? [] : facts.members.flatMap((each) => (each.kind === "method" ? each.name : []));
  linkClass(out, { space: PHP, key, id: facts.name, line, members: linked, order, ancestors: ancestors.map(classKey) });
  out.edge(allMembersKey(key), instanceKey(key), "is", line);

  ancestors.forEach((ancestor, place) => {
    out.edge(ANY_ANCESTOR, classValueKey(classKey(ancestor)), "may be", line, { gate: self, confidence: 0.5 });
    out.edge(overridesKey(ancestor, ITSELF), value, "is", line, { gate: self });
    if (facts.traits.includes(ancestor.name))
      out.edge(overridesKey(ancestor, "self"), value, "is", line, { gate: self });
    for (const member of members) {
      if (inherited[place]!.get(member.slot)?.key === member.key || file.unnamed.has(member.key)) continue;
      if (member.kind === "property" && !member.modifiers.includes("static")) continue;
      out.edge(overridesKey(ancestor, member.slot), member.key, "reaches", line, { gate: self, confidence: 0.9 });
    }
  });
}

/** The members of ancestors whose slots the class fills with others. */
function shadowedBy(members: Member[], inherited: Map<string, Member>[]): Member[] {
  return members.flatMap((member) => replacedBy(member, inherited));
}

function replacedBy({ slot, key }: Member, inherited: Map<string, Member>[]): Member[] {
  return inherited.flatMap((slots) => slots.get(slot) ?? []).filter((each) => each.key !== key);
}

/**
 * What is shadowed still counts. An object keeps its parent's private property, a trait's property must agree with the
 * class's, and a trait cannot tell which class its `parent::boot()` means.
 */
function linkShadowed(
  file: PhpFile,
  { facts: { line }, lineage }: Omit<PhpClass, "symbols">,
  ancestors: ClassRef[],
  shadowed: Member[],
): void {
  if (shadowed.length === 0) return;
  const traits = ancestors.filter((each) => lineageOf(file.project, each).kind === "trait");
  for (const member of shadowed) {
    const { kind, slot, key, modifiers, owner } = member;
    if (kind === "property" && (modifiers.includes("private") || traits.some(({ name }) => name === owner.name)))
      file.edge(builtKey(lineage), key, "comes with", line, CONVENTION);
    file.edge(ANY_ANCESTOR, key, "may use", line, { gate: selfKey(lineage), confidence: 0.5 });
    if (isAbstract(member)) continue;
    for (const trait of traits)
      file.edge(shadowedKey(trait, slot), key, "reaches", line, { ...CONVENTION, gate: selfKey(lineage) });
  }
}

/** The class's own symbol covers all that can keep it from loading, such as an override that no longer fits. */
function declareClass(
  file: PhpFile,
  { facts, lineage }: Omit<PhpClass, "symbols">,
  members: Member[],
  inherited: Map<string, Member>[],
): void {
  const { members: _, docblock: __, attributes, line, endLine, ...head } = facts;
  const contracts = members.flatMap((member) => {
    const replaced = replacedBy(member, inherited);
    const binds =
      isAbstract(member) ||
      replaced.some(bindsOverride) ||
      mayClashWithLibrary(file, member, lineage) ||
      isRequired(member, lineage);
    return binds ? [`${member.slot} ${[member, ...replaced].map(({ header }) => header)}`] : [];
  });
  const scope = { ...file.top.pieces[0]!.scope, self: lineage };
  const pieces = attributes.map((code) => ({ code, scope }));
  const extra = JSON.stringify([head, contracts.sort(), faultsOf(file.project, file.path, facts.name)]);
  file.add({ key: classKey(lineage), id: facts.name, kind: "class", line, endLine, pieces, extra });
}

/** An unknown library's ancestor may ask for any method, and a class that does not fit it fails for static uses too. */
function linkSignatures(file: PhpFile, { facts, lineage }: Omit<PhpClass, "symbols">, members: Member[]): void {
  if (isTestCode(file.path) || !hasUnknownAncestor(file, lineage)) return;
  const key = `${classKey(lineage)}#signatures`;
  const headers = members.flatMap(({ kind, slot, header }) => (kind === "method" ? `${slot} ${header}` : []));
  const print = fingerprintOf(...headers.sort());
  file.out.declare(key, { kind: "variable", id: facts.name, line: facts.line, print, minor: true, quiet: true });
  file.edge(selfKey(lineage), key, "is loaded with", facts.line, HEARSAY);
}

/** An override may return a narrower type or take a wider one, so the class loads only while one descends from the other. */
function linkNarrowedTypes(
  file: PhpFile,
  { facts, lineage }: Omit<PhpClass, "symbols">,
  members: Member[],
  inherited: Map<string, Member>[],
): void {
  for (const member of members) {
    const replaced = replacedBy(member, inherited).filter(bindsOverride);
    const returned = replaced.some(({ type }) => type && type !== member.type) ? [member.type ?? ""] : [];
    const taken = replaced.flatMap(({ takes = [] }) =>
      takes.flatMap((types, place) => types.filter((type) => !member.takes?.[place]?.includes(type))),
    );
    for (const name of [...returned, ...taken]) {
      const narrower = findClass(file.project, file.path, name);
      if (narrower) file.edge(classKey(lineage), classKey(narrower), "relies on", facts.line, HEARSAY);
    }
  }
}

/** A constructor may be replaced by any other, unless it is final or abstract. */
function bindsOverride(member: Member): boolean {
  return member.slot !== "__construct" || isAbstract(member) || member.modifiers.includes("final");
}
