import { symbolKey } from "../../graph/keys";
import { memberKey } from "../../linking/members";
import { PHP } from "./sources";

/**
 * A class is reached in steps, each of which includes the one before:
 *
 * | Key             | Means                                 | Brings                                            |
 * | --------------- | ------------------------------------- | ------------------------------------------------- |
 * | `classKey`      | it is loaded                          | its ancestors, attributes and abstract methods    |
 * | `selfKey`       | code runs with it as `static`         | its overrides, for calls that name an ancestor    |
 * | `builtKey`      | an object is made for one known call  | its constructor, properties and implicit methods  |
 * | `classValueKey` | the class or an object may go anywhere | its methods, for calls that are matched by name  |
 */

export interface ClassRef {
  name: string;
  path: string;
}

export function classKey({ path, name }: ClassRef): string {
  return symbolKey(path, name);
}

export function selfKey(ref: ClassRef): string {
  return `${classKey(ref)}#self`;
}

export function builtKey(ref: ClassRef): string {
  return `${classKey(ref)}#built`;
}

/** In place of a member: the object itself, when `$this` is handed over or `new static` makes another. */
export const ITSELF = "$this";

/** Leads to what the subtypes of a class have in a slot, each under its own gate. */
export function overridesKey(ref: ClassRef, slot: string): string {
  return `${classKey(ref)}#overrides ${slot}`;
}

/** Leads to what a trait's `parent::` or `self::` may mean in a slot that the class of `static` has filled anew. */
export function shadowedKey(trait: ClassRef, slot: string): string {
  return `${classKey(trait)}#shadowed ${slot}`;
}

/** Some object of this type is made, or, for a library's class, the type is named. */
export function kindKey(name: string): string {
  return `php kind ${name.toLowerCase()}`;
}

/** Any method with this name. */
export function methodKey(name: string): string {
  return memberKey(PHP, name.toLowerCase());
}

/** Leads to a method by its name, for code that asks after it. Unlike a call, that is no sign of who runs it. */
export function probeKey(name: string): string {
  return `php probe ${name.toLowerCase()}`;
}

/** A static call that a library's class answers. */
export function libraryCallKey(name: string): string {
  return `php static ${name.toLowerCase()}`;
}

/** A property with this name is read. */
export function propertyKey(name: string): string {
  return `php->${name}`;
}

/** Lead to all the cases, or all the constants, of each class that the test has as a value. */
export const ANY_CASES = "php any cases";
export const ANY_CONSTANTS = "php any constants";

/** Leads to the ancestors of each class that the test has, and to the members of theirs that it overrides. */
export const ANY_ANCESTOR = "php any ancestor";

/** Leads to the classes in the types of the properties and results that the test reaches. */
export const ANY_DECLARED_TYPE = "php any declared type";

/** Lead to the annotations, or the whole docblocks, of the classes and functions that the test reaches. */
export const ANY_ANNOTATION = "php any annotation";
export const ANY_DOCBLOCK = "php any docblock";

/** Leads to every class as a value, apart from the tests themselves. */
export const ANY_CLASS_VALUE = "php any class value";

/** Leads to every class that is not a test's. */
export const EVERY_CLASS = "php every class";

/** Leads to every file with code at its top level that no convention accounts for. */
export const EVERY_INCLUDE = "php every include";

/** Leads to the plain scripts among the tests, for a test that includes a path which cannot be read. */
export const EVERY_CASE_FILE = "php every case file";
