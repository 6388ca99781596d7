/** An anonymous class is part of the symbol around it, and so is whatever ties its ancestors together. */
import { CONVENTION } from "../../../graph/model";
import { type Lineage, lineageOf, membersOf } from "../classes";
import type { Code } from "../code";
import { findClass } from "../declared";
import { link, type Site } from "../file";
import { implicitnessOf } from "./implicit";

/**
 * Links the inherited members that no call leads to: those that the class overrides or renames, that stand in for
 * another ancestor's, or that a library calls.
 *
 *     new class implements Priced { use HasPrice; }
 */
export function linkAnonymous(site: Site, { on, parts = [] }: Code): void {
  const { file } = site;
  const { project, path } = file;
  const uses = parts.flatMap((part) => (part.kind === "other" && part.name === "use" ? part.parts! : []));
  const names = [...(on ? [on] : []), ...parts, ...uses].flatMap(({ kind, name }) => (kind === "class" ? [name!] : []));
  const bases = names.flatMap((name) => findClass(project, path, name) ?? []);
  if (bases.length === 0) return;
  const libraries = names.filter((name) => !findClass(project, path, name)).map((name) => ({ name }));
  const ancestors = [...libraries, ...bases, ...bases.flatMap((base) => lineageOf(project, base).ancestors)];
  const own = parts.flatMap(({ kind, name }) => (kind === "closure" ? [name?.toLowerCase()] : []));
  const isAdapted = uses.some(({ kind }) => kind !== "class");
  const members = bases.flatMap((base) => membersOf(project, base));
  for (const base of bases) {
    // Rules look a class up by its name, so this one borrows that of each base in turn.
    const lineage: Lineage = { ...base, kind: "class", modifiers: [], parent: on?.name, ancestors };
    for (const member of membersOf(project, base)) {
      const { slot, key, owner } = member;
      const isTied =
        own.includes(slot) ||
        members.some((other) => other.slot === slot && other.key !== key) ||
        (isAdapted && lineageOf(project, owner).kind === "trait") ||
        (names.length > 1 && implicitnessOf(file, member, lineage) === "always");
      if (isTied && !file.unnamed.has(key)) link(site, key, "inherits", CONVENTION);
    }
  }
}
