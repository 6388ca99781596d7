/** What other files may know of a class. None of it holds a body or a line, so editing a body relinks no other file. */
import { addTo, derived } from "../../base/collections";
import type { Fingerprint } from "../../graph/fingerprint";
import { symbolKey } from "../../graph/keys";
import { defineQuery, type Project } from "../../graph/project";
import { type ClassFacts, type Code, findAll, type MemberFacts, parametersOf } from "./code";
import { findClass, holePattern, phpFacts, phpFiles } from "./declared";
import type { ClassRef } from "./keys";
import { headerOf, printOf } from "./print";

export interface Member extends Pick<MemberFacts, "kind" | "name" | "modifiers" | "tags"> {
  /** What an override replaces: `total` (in lower case), `$rate` or `::LIMIT`. */
  slot: string;
  key: string;
  /** The class or trait that declares it. */
  owner: ClassRef;
  attributes: string[];
  header: Fingerprint;
  /** Covers its parameters but for their names and values, and then its own type. Each is 0 if there is none. */
  signature: [parameters: Fingerprint, type: Fingerprint];
  /** The one class that it holds or returns; `self` or `static` too. */
  type?: string | undefined;
  /** The class of each parameter, or of each alternative in a union. */
  takes?: string[][] | undefined;
  needsArguments?: boolean | undefined;
  callsParent?: boolean | undefined;
}

export interface Lineage extends ClassRef, Pick<ClassFacts, "kind" | "modifiers" | "parent"> {
  /** Parents, interfaces and traits at any depth. Those of libraries have no path. */
  ancestors: { name: string; path?: string | undefined }[];
}

export function slotOf({ kind, name }: Pick<MemberFacts, "kind" | "name">): string {
  return kind === "method" ? name.toLowerCase() : kind === "property" ? `$${name}` : `::${name}`;
}

export function memberId(owner: string, { kind, name }: Pick<MemberFacts, "kind" | "name">): string {
  return `${owner}::${kind === "property" ? "$" : ""}${name}`;
}

/** The class of a type such as `?Cart`, if it has just one. */
export function soleClass(type: Code | undefined): string | undefined {
  return type?.parts?.length === 1 && !/object|mixed|callable|iterable|string/.test(type.name!)
    ? type.parts[0]!.name
    : undefined;
}

/** A class that is declared twice, under conditions, has the members of both. */
export function classFactsOf(project: Project, { path, name }: ClassRef): ClassFacts {
  const [first, ...others] = phpFacts(project, path)!.classes.filter((each) => each.name === name);
  return { ...first!, members: [first!, ...others].flatMap(({ members }) => members) };
}

const headOf = defineQuery("php class head", (project, path: string, name: string) => {
  const { kind, modifiers, parent, interfaces, traits, aliases, excluded } = classFactsOf(project, { path, name });
  return { kind, modifiers, parent, interfaces, traits, aliases, excluded };
});

const ownMembers = defineQuery("php own members", (project, path: string, name: string): Member[] =>
  classFactsOf(project, { path, name }).members.flatMap((facts) => {
    const { kind, modifiers, tags, code } = facts;
    const member: Member = {
      kind,
      name: facts.name,
      modifiers,
      tags,
      slot: slotOf(facts),
      key: symbolKey(path, memberId(name, facts)),
      owner: { path, name },
      attributes: facts.attributes.map(({ on }) => on!.name!),
      header: headerOf(facts),
      signature: signatureOf(code),
      type: soleClass(code.key),
    };
    if (kind !== "method") return [member];
    const parameters = parametersOf(code);
    const takes = parameters.map(({ key }) => key?.parts?.map((type) => type.name!) ?? []);
    const callsParent = findAll(code, (each) => each.on?.name === "parent" && each.name === facts.name).length > 0;
    const promoted = parameters
      .filter(({ flags }) => flags?.includes("promoted"))
      .map(
        (each): Member => ({
          ...member,
          kind: "property",
          name: each.name!,
          slot: `$${each.name}`,
          type: soleClass(each.key),
        }),
      );
    const needsArguments = parameters.some(({ on, flags }) => !on && !flags?.includes("..."));
    return [{ ...member, takes, needsArguments, callsParent }, ...promoted];
  }),
);

function signatureOf(code: Code): Member["signature"] {
  const parameters = code.kind === "closure" ? parametersOf(code) : [];
  const unnamed = parameters.map((each) => ({ ...each, name: each.on ? "optional" : "", on: undefined }));
  return [unnamed.length === 0 ? 0 : printOf(unnamed), code.key ? printOf([code.key]) : 0];
}

const lineage = defineQuery("php lineage", (project, path: string, name: string): Lineage => {
  const all: Lineage["ancestors"] = [{ name, path }];
  for (const each of all) {
    if (each.path === undefined) continue;
    const { parent, interfaces, traits } = headOf(project, each.path, each.name);
    for (const base of [...traits, ...(parent ? [parent] : []), ...interfaces]) {
      const found = findClass(project, each.path, base) ?? { name: base };
      if (!all.some((known) => known.name === found.name)) all.push(found);
    }
  }
  const { kind, modifiers, parent } = headOf(project, path, name);
  return { name, path, kind, modifiers, parent, ancestors: all.slice(1) };
});

export function lineageOf(project: Project, { path, name }: ClassRef): Lineage {
  return lineage(project, path, name);
}

export function descendsFrom({ ancestors }: Lineage, pattern: RegExp): boolean {
  return ancestors.some(({ name }) => pattern.test(name));
}

const members = defineQuery("php members", (project, path: string, name: string): Member[] => {
  const collect = (ref: ClassRef | undefined, below: string[]): Member[] => {
    if (!ref || below.includes(ref.name)) return [];
    const { parent, interfaces, traits, aliases, excluded } = headOf(project, ref.path, ref.name);
    const from = (base: string): Member[] => collect(findClass(project, ref.path, base), [...below, ref.name]);
    const used = traits.flatMap((trait) =>
      from(trait).flatMap((member) => {
        const isMeant = (rule: { trait?: string | undefined; method: string }): boolean =>
          rule.method.toLowerCase() === member.slot && (rule.trait ?? trait) === trait;
        const renamed = aliases
          .filter(isMeant)
          .map(({ alias }) => ({ ...member, name: alias, slot: alias.toLowerCase() }));
        return excluded.some(isMeant) ? renamed : [member, ...renamed];
      }),
    );
    const inherited = [...(parent ? [parent] : []), ...interfaces].flatMap(from);
    const bySlot = new Map<string, Member>();
    for (const member of [...ownMembers(project, ref.path, ref.name), ...used, ...inherited]) {
      const known = bySlot.get(member.slot);
      if (!known || (isAbstract(known) && !isAbstract(member))) bySlot.set(member.slot, member);
    }
    return [...bySlot.values()];
  };
  return collect({ path, name }, []);
});

export function isAbstract({ modifiers }: { modifiers: string[] }): boolean {
  return modifiers.includes("abstract");
}

/** What an object of exactly this class has: its own members, then those of its traits, then the inherited ones. */
export function membersOf(project: Project, { path, name }: ClassRef): Member[] {
  return members(project, path, name);
}

export type MemberRef = Pick<Member, "key" | "owner" | "type" | "modifiers" | "kind">;

const member = defineQuery("php member", (project, path: string, name: string, slot: string): MemberRef | undefined => {
  const found = members(project, path, name).find((each) => each.slot === slot);
  return (
    found && { key: found.key, owner: found.owner, type: found.type, modifiers: found.modifiers, kind: found.kind }
  );
});

export function findMember(project: Project, { path, name }: ClassRef, slot: string): MemberRef | undefined {
  return member(project, path, name, slot);
}

const methodsIn = defineQuery("php methods in", (project, path: string) =>
  (phpFacts(project, path)?.classes ?? []).map(({ name, members }) => ({
    name,
    methods: members.filter((each) => each.kind === "method" && !isAbstract(each)).map(slotOf),
  })),
);

const allMethods = defineQuery("php methods", (project) =>
  phpFiles(project).map((path) => [path, methodsIn(project, path)] as const),
);

const byMethod = derived((files: ReturnType<typeof allMethods>) => {
  const index = new Map<string, ClassRef[]>();
  for (const [path, classes] of files) {
    for (const { name, methods } of classes) for (const method of methods) addTo(index, method, { path, name });
  }
  return index;
});

export const classesWithMethod = defineQuery(
  "php classes with",
  (project, slot: string): ClassRef[] => byMethod(allMethods(project)).get(slot) ?? [],
);

export const methodsMatching = defineQuery("php methods matching", (project, text: string): string[] => {
  const pattern = holePattern(text);
  return [...byMethod(allMethods(project)).keys()].filter((name) => pattern.test(name));
});
