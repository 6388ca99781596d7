/** Edges to classes and their members, for the language and for frameworks. */
import { CONVENTION } from "../../../graph/model";
import { allMembersKey, classValueKey, instanceKey } from "../../../linking/members";
import { findMember } from "../classes";
import { declarationsOf, findClass, nearest } from "../declared";
import { link, type PhpFile, type Site } from "../file";
import { builtKey, type ClassRef, classKey, ITSELF, kindKey, methodKey, overridesKey, selfKey } from "../keys";

/** The classes that a name may mean. One that nothing declares may be an alias of any class with that short name. */
export function classesNamed({ project, path }: PhpFile, name: string): ClassRef[] {
  const found = nearest(project, declarationsOf(project, "class", name), path);
  if (found.length > 0) return found;
  if (name.startsWith("Facades\\")) return declarationsOf(project, "class", name.slice("Facades\\".length));
  return name.includes("\\") ? [] : nearest(project, declarationsOf(project, "short", name), path);
}

/** The class escapes as a value, so anyone may make an object of it. */
export function linkClassValue(site: Site, name: string, kind = "uses"): void {
  const { self } = site.scope;
  if (name === "self" || name === "static") {
    if (self) link(site, name === "self" ? classValueKey(classKey(self)) : overridesKey(self, ITSELF), kind);
    // In a trait, `self` is the class that uses it.
    if (self && name === "self") link(site, overridesKey(self, "self"), kind);
    return;
  }
  const found = classesNamed(site.file, name);
  if (found.length === 0) link(site, kindKey(name), kind);
  for (const ref of found) link(site, classValueKey(classKey(ref)), kind);
}

/** Any member of the class may be used: by reflection, or by a computed name. */
export function linkAllMembers(site: Site, ref: ClassRef): void {
  link(site, allMembersKey(classKey(ref)), "may use", { confidence: 0.5 });
}

/** Links a member as the class has it, and as its subtypes do unless `isExact`. Says whether the class has it. */
export function linkMember(site: Site, ref: ClassRef, slot: string, kind: string, isExact: boolean): boolean {
  const member = findMember(site.file.project, ref, slot);
  if (member) link(site, member.key, kind);
  if (member?.kind === "method") link(site, methodKey(slot), kind, { timing: "never" });
  if (member?.kind === "case") {
    link(site, builtKey(ref), kind);
    link(site, instanceKey(classKey(ref)), kind);
  }
  if (!isExact && !member?.modifiers.includes("final")) link(site, overridesKey(ref, slot), kind);
  return member !== undefined;
}

/** What runs when a framework makes an object of a class to call one method, and keeps the object to itself. */
export function methodRun(file: PhpFile, className: string, method: string): string[] {
  const ref = findClass(file.project, file.path, className);
  if (!ref) return [kindKey(className)];
  const member = findMember(file.project, ref, method.toLowerCase());
  if (!member) return [builtKey(ref)];
  file.edge(selfKey(ref), methodKey(method), "calls", 1, { timing: "never" });
  // The container may have been told to make a subtype.
  return [builtKey(ref), member.key, overridesKey(ref, method.toLowerCase())];
}

/** `[Mailer::class, 'send']` or `'App\Mailer@send'` */
export function linkMethodRun(site: Site, className: string, method: string): void {
  for (const key of methodRun(site.file, className, method)) link(site, key, "calls", CONVENTION);
}
