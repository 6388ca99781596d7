import { HOLE, wordKey } from "../graph/keys";
import type { Fragment } from "../graph/model";
import { declareOrder, orderKey } from "./order";

/**
 * Members are matched by name, and gated on their class. Each language passes its id as `space`, to keep its names apart.
 *
 *     x.total()   ──>  .total  ──[ an instance of Basket ]──>  Basket.total
 */

/** Any member with this name. */
export function memberKey(space: string, name: string): string {
  return `${space}.${name}`;
}

/** Every member of every class that the test reaches, for code that may read any: a template, a serialiser. */
export function anyMemberKey(space: string): string {
  return `${space}.*`;
}

/** Some access by a computed name. Once a test reaches this, the words that it reaches count as member names. */
export function computedAccessKey(space: string): string {
  return `${space}.?`;
}

/** A computed access whose result is called, and code that cuts or builds text that could be a name. */
export const COMPUTED_CALL = "?()";
export const MADE_NAME = "?+";
/** Where every language's `MADE_NAME` leads. A framework makes names too, as it cuts a URL into parameters. */
export const SOME_MADE_NAME = "made name";

/**
 * A name may be made far from where it is called, so for a test that reaches both, no string need spell the method.
 *
 *     const [verb, ...rest] = line.split(" ");
 *     const call = (target, name, args) => target[name](...args);
 */
export function linkMadeNames(out: Fragment, space: string): void {
  const options = { gate: SOME_MADE_NAME, confidence: 0.3 } as const;
  // What a module's load looks up or names may be kept, and meet its other half in the test.
  for (const key of [computedAccessKey(space), memberKey(space, COMPUTED_CALL), memberKey(space, MADE_NAME)]) {
    out.edge(key, `${key} later`, "is kept as", 0, { timing: "escapes" });
    out.edge(`${key} later`, key, "is", 0);
  }
  out.edge(memberKey(space, MADE_NAME), SOME_MADE_NAME, "is", 0);
  out.edge(memberKey(space, COMPUTED_CALL), anyMemberKey(space), "may call", 0, options);
}

/** Whether a text with unknown parts could be a method's name: `on_` and a hole. */
export function isMadeName(text: string): boolean {
  return text.includes(HOLE) && text !== HOLE && /^\w*$/.test(text.replaceAll(HOLE, ""));
}

/** The class as a value, from which an instance may be made. References lead here, not to the declared class symbol. */
export function classValueKey(classKey: string): string {
  return `${classKey}#value`;
}

/** The gate of the class's members. */
export function instanceKey(classKey: string): string {
  return `${classKey}#instance`;
}

/** Every member of the class, inherited ones included. */
export function allMembersKey(classKey: string): string {
  return `${classKey}#members`;
}

/** The names of methods that take an object in order to call it later. */
export const REGISTERING =
  /^(use|apply|mount|attach|install|subscribe|schedule|(register|add|set|use)(_[a-z]|[A-Z])\w*|register)$/;

/** Mentioned if a class of the repository has a registering method of this name. */
function ownMethodKey(space: string, name: string): string {
  return `${space} own ${name}`;
}

/**
 * A library calls the methods of what it is handed by names of its own. `through` is the registering method of an object
 * of unknown origin, which is taken for a library's if no class of the repository has it.
 */
export function linkHandedClass(
  { out, from, line }: { out: Fragment; from: string; line: number },
  classKey: string,
  through?: { space: string; name: string },
): void {
  out.edge(from, allMembersKey(classKey), "hands on", line, {
    timing: "escapes",
    confidence: 0.5,
    ...(through && { unless: ownMethodKey(through.space, through.name) }),
  });
}

export interface Member {
  name: string;
  key: string;
  /**
   * `always`: something outside the source calls it (a constructor, a protocol, a base class from a library).
   * `unmentioned`: it comes with the class if no source mentions its name. `never`: it is accounted for otherwise.
   */
  implicit: "always" | "unmentioned" | "never";
  /** Code that may read any member, such as a template, does not run the other tests of a test's class. */
  isTest?: boolean;
}

export interface ClassLink {
  space: string;
  /** The key of the declared class symbol, which stands for its shape: bases, decorators and fields. */
  key: string;
  /** The id that users see. */
  id: string;
  line: number;
  /** What an instance of exactly this class has: its own members, and the inherited ones that it does not override. */
  members: Member[];
  /** The names of the methods that it defines itself, as they stand. */
  order: string[];
  /** The keys of its ancestors in the repository. */
  ancestors: string[];
  /** The load node of its module, which stands in as the gate if no source refers to the class. Absent for test classes. */
  load?: string | undefined;
}

export function linkClass(out: Fragment, { space, key, id, line, members, order, ancestors, load }: ClassLink): void {
  const value = classValueKey(key);
  const instance = instanceKey(key);
  const all = allMembersKey(key);
  // A method that runs at load may call what the class keeps in its fields.
  out.edge(value, key, "is", line, { timing: "opens" });
  out.edge(value, instance, "is", line);
  // An object that is made as a module loads may be kept anywhere, until a test calls it.
  out.edge(value, instance, "is kept as", line, { timing: "escapes" });
  // A callback that is handed over as a module loads may be called later, with an object that the test has made.
  out.edge(value, instance, "may be given as", line, { timing: "loads" });
  if (load !== undefined) out.edge(load, instance, "defines", line, { unless: value, timing: "escapes" });
  out.edge(anyMemberKey(space), all, "may read", line, { gate: instance });
  declareOrder(out, key, id, line, order);
  for (const owner of [key, ...ancestors]) out.edge(all, orderKey(owner), "has", line);
  for (const ancestor of ancestors) {
    out.edge(key, ancestor, "inherits", line);
    out.edge(value, classValueKey(ancestor), "inherits", line, { timing: "never" });
    out.edge(allMembersKey(ancestor), all, "may read", line, { gate: instance });
  }
  for (const { name, key: member, implicit, isTest } of members) {
    const hub = memberKey(space, name);
    out.edge(hub, member, "reaches", line, { gate: instance, confidence: 0.5 });
    if (!isTest) out.edge(all, member, "has", line);
    if (REGISTERING.test(name)) out.edge(all, ownMethodKey(space, name), "has", line, { timing: "never" });
    if (implicit === "always") out.edge(value, member, "comes with", line, { confidence: 0.9 });
    else {
      if (implicit === "unmentioned") out.edge(value, member, "comes with", line, { unless: hub, confidence: 0.9 });
      out.edge(wordKey(name), hub, "names", line, { gate: computedAccessKey(space), confidence: 0.3 });
    }
  }
}
