/** What keeps a class from being loaded or made, whichever of its members a test uses. */
import { groupBy, unique } from "../../../base/collections";
import { defineQuery, type Project } from "../../../graph/project";
import { classFactsOf, findMember, isAbstract, membersOf, slotOf } from "../classes";
import { type ClassFacts, type Code, findAll } from "../code";
import { findClass } from "../declared";
import type { ClassRef } from "../keys";

export const faultsOf = defineQuery("php class faults", (project, path: string, name: string): string[] => {
  const facts = classFactsOf(project, { path, name });
  return [
    ...(repeatsValue(facts) ? ["a repeated value"] : []),
    ...collisions(project, path, facts),
    ...lostAdaptations(project, path, facts),
    ...unknownConstants(project, facts, { path, name }),
  ];
});

/** `use Sends { send as protected; }` needs a trait that has the method. */
function lostAdaptations(
  project: Project,
  path: string,
  { traits, aliases, excluded, modifiers }: ClassFacts,
): string[] {
  const adapted = [
    ...[...aliases, ...excluded].map(({ method }) => method),
    ...modifiers.flatMap((modifier) => /^(\w+) as /.exec(modifier)?.[1] ?? []),
  ];
  const found = adapted.length > 0 ? traits.flatMap((trait) => findClass(project, path, trait) ?? []) : [];
  return adapted.filter((method) => !found.some((trait) => findMember(project, trait, method.toLowerCase())));
}

/** The methods that two of a class's traits have, where the class does not choose. */
function collisions(project: Project, path: string, { traits, members, excluded }: ClassFacts): string[] {
  if (traits.length < 2) return [];
  const settled = [...members.map(slotOf), ...excluded.map(({ method }) => method.toLowerCase())];
  const methods = traits
    .flatMap((trait) => findClass(project, path, trait) ?? [])
    .flatMap((trait) => membersOf(project, trait))
    .filter((member) => member.kind === "method" && !isAbstract(member) && !settled.includes(member.slot));
  return [...groupBy(methods, ({ slot }) => slot)]
    .flatMap(([slot, rivals]) => (rivals.some(({ key }) => key !== rivals[0]!.key) ? slot : []))
    .sort();
}

/** Two cases with one value make the whole enum unusable. */
function repeatsValue({ members }: ClassFacts): boolean {
  const values = members.flatMap(({ kind, code: { on } }) =>
    kind === "case" && (on?.kind === "string" || on?.kind === "number") ? [on.name] : [],
  );
  return new Set(values).size < values.length;
}

/** PHP works out all of a class's constants and defaults when it first makes an object, so one that is gone fails that. */
function unknownConstants(project: Project, { members }: ClassFacts, self: ClassRef): string[] {
  const isOwn = ({ name }: ClassRef): boolean => name === self.name;
  const isUnknown = ({ kind, on, name }: Code): boolean => {
    if (kind !== "classConstant" || on!.kind !== "class" || name === "class" || on!.name === "parent") return false;
    const owner = on!.name === "self" ? self : findClass(project, self.path, on!.name!);
    const found = owner && findMember(project, owner, `::${name}`);
    return !found || (found.modifiers.includes("private") && !isOwn(found.owner));
  };
  const values = members.flatMap(({ kind, code }) => (kind !== "method" && code.on) || []);
  return unique(
    values.flatMap((value) => findAll(value, isUnknown)).map(({ on, name }) => `${on!.name}::${name}`),
  ).sort();
}
