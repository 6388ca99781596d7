import { derived } from "../../../base/collections";
import { defineQuery, type Project } from "../../../graph/project";
import { type Chain, tailOf } from "../facts";
import { resolveAliased } from "./names";
import { outlineOf } from "./outline";

export interface ClassName {
  file: string;
  name: string;
}

export interface ClassMember {
  name: string;
  /** `unset` is a field that is `None` or `False`. */
  kind: "method" | "class" | "field" | "unset";
  /** The index in `order` of the class that defines it. */
  owner: number;
  /** Whether a class earlier in the order defines the name too, so that only `super()` gets here. */
  shadowed?: boolean;
  /** Whether its class may not have it, so that the next definition may be the one in force. */
  unsure?: boolean;
  decorators?: Chain[];
}

export interface ClassInfo {
  /** The method resolution order, as far as it is in the repository, the class itself first. */
  order: ClassName[];
  /** The full names of the bases from outside. One that cannot be told is the empty string. */
  externals: string[];
  members: ClassMember[];
  metaclasses: ClassName[];
}

export const classInfo = defineQuery("python class", (project, file: string, name: string): ClassInfo => {
  const externals = new Set<string>();
  const known = new Map<string, ClassName[]>();
  const uncertain = new Set<ClassName>();
  const linearise = (own: ClassName): ClassName[] => {
    const key = `${own.file}:${own.name}`;
    const done = known.get(key);
    if (done) return done;
    // `class Model(Model)` names itself beside the import that it means.
    known.set(key, []);
    const lines = (outlineOf(project, own.file).symbols.get(own.name)?.bases ?? []).flatMap((chain) => {
      const options = classesNamed(project, own.file, chain, externals)
        .map(linearise)
        .filter((line) => line.length > 0);
      if (options.length > 1) for (const each of options.flat()) uncertain.add(each);
      return options;
    });
    const order = [own, ...merge([...lines, lines.map((line) => line[0]!)])];
    known.set(key, order);
    return order;
  };
  const order = linearise({ file, name });
  const metaclasses = order.flatMap((each) => {
    const chain = outlineOf(project, each.file).symbols.get(each.name)?.metaclass;
    return chain === undefined ? [] : classesNamed(project, each.file, chain, externals);
  });
  return { order, externals: [...externals], members: membersOf(project, order, uncertain), metaclasses };
});

function classesNamed(project: Project, file: string, chain: Chain, externals: Set<string>): ClassName[] {
  const resolutions = resolveAliased(project, file, chain);
  if (resolutions.length === 0) externals.add("");
  return resolutions.flatMap(({ target, rest }): ClassName[] => {
    const name = "name" in target ? [target.name, ...rest].join(".") : "";
    if (target.kind === "class" && outlineOf(project, target.file).symbols.get(name)?.kind === "class")
      return [{ file: target.file, name }];
    externals.add(target.kind === "external" ? target.name : "");
    return [];
  });
}

/** C3. Where Python would refuse the order, the first head is taken. */
function merge(lines: ClassName[][]): ClassName[] {
  const merged: ClassName[] = [];
  for (let rest = lines.filter((line) => line.length > 0); rest.length > 0; ) {
    const current = rest;
    const heads = current.map((line) => line[0]!);
    const head = heads.find((each) => current.every((line) => line.indexOf(each) <= 0)) ?? heads[0]!;
    merged.push(head);
    rest = current.map((line) => line.filter((each) => each !== head)).filter((line) => line.length > 0);
  }
  return merged;
}

/** A base's name may stand for one of several classes, as after `try: import`. Those are `uncertain`, and shadow nothing. */
function membersOf(project: Project, order: ClassName[], uncertain: Set<ClassName>): ClassMember[] {
  const seen = new Set<string>();
  return order.flatMap(({ file, name }, owner) => {
    const outline = outlineOf(project, file);
    const defined = (outline.members.get(name) ?? []).map(
      ({ name: qualified, kind, decorators }): ClassMember => ({
        name: tailOf(qualified),
        kind: kind === "class" ? kind : "method",
        owner,
        ...(decorators && { decorators }),
      }),
    );
    const fields = (outline.symbols.get(name)?.fields ?? []).map(
      ([field, isSet]): ClassMember => ({ name: field, kind: isSet ? "field" : "unset", owner }),
    );
    const members = [...defined, ...fields];
    const unsure = outline.symbols.get(name)?.unsure;
    for (const member of members) {
      if (seen.has(member.name)) member.shadowed = true;
      if (uncertain.has(order[owner]!) || unsure?.includes(member.name)) member.unsure = true;
    }
    for (const member of members) if (!member.unsure && !isPrivate(member.name)) seen.add(member.name);
    return members;
  });
}

/** Whether reading the member runs it: `@property`, `@classproperty`. */
export function isProperty({ decorators }: { decorators?: Chain[] | undefined }): boolean {
  return decorators?.some((chain) => /property$/i.test(chain)) ?? false;
}

/** Python stores `__round` as `_Cart__round`, so each class has its own. */
export function isPrivate(name: string): boolean {
  return name.startsWith("__") && !name.endsWith("__");
}

const byName = derived(
  (info: ClassInfo) =>
    new Map(
      info.members
        .filter(({ shadowed }) => !shadowed)
        .toReversed()
        .map((member) => [member.name, member]),
    ),
);

/** What an attribute of the class is, and the file and qualified name of its definition. */
export function memberOf(info: ClassInfo, name: string): (ClassMember & { file: string; symbol: string }) | undefined {
  const member = byName(info).get(name);
  return member && { ...member, ...definitionOf(info, member) };
}

export function definitionOf({ order }: ClassInfo, { owner, name }: ClassMember): { file: string; symbol: string } {
  return { file: order[owner]!.file, symbol: `${order[owner]!.name}.${name}` };
}

/** Django's `TextChoices` and its kin are enums too. */
export function isEnum({ externals }: ClassInfo): boolean {
  return externals.some((base) => /^enum\.|Choices$/.test(base));
}
