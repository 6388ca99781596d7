/**
 * A node is named by a key, so a file can link to a node without knowing whether anything declares it. A key that no
 * file declares is a hub: a meeting point for edges, left out of why-chains. These keys are shared by all plugins.
 */

/** A symbol of a file. */
export function symbolKey(path: string, qualifiedName: string): string {
  return `${path}:${qualifiedName}`;
}

/** What runs when a module is loaded. */
export function loadKey(path: string): string {
  return `${path}:`;
}

/** Importing a module, for a walk that starts there: it enters the load node while loading, as an import does. */
export function importKey(path: string): string {
  return `${path}#import`;
}

/** Leads to everything that a module offers, for when the module escapes as a value. */
export function exportsKey(path: string): string {
  return `${path}#exports`;
}

/** Running a file as a program. */
export function runKey(path: string): string {
  return `${path}#run`;
}

/** A file's bytes: changed whenever the file is, comments included. */
export function fileKey(path: string): string {
  return `${path}#file`;
}

/** The files below a folder, but for those of a nearer such folder. A module that links to it claims them, unread. */
export function folderKey(folder: string): string {
  return `${folder}/#folder`;
}

/** Leads to every test of a test file. */
export function testsKey(path: string): string {
  return `${path}#tests`;
}

/** Every test of a suite reaches this, so whatever it leads to is reached by the whole suite. */
export function suiteKey(id: string): string {
  return `suite ${id}`;
}

/** An installed command, such as a console script or a `bin` entry. */
export function commandKey(name: string): string {
  return `command ${name}`;
}

/** `python -m NAME`, where another language or a shell script starts it. */
export function moduleCommandKey(name: string): string {
  return `command -m ${name}`;
}

/** Leads to every script that no rule claims. */
export const ANY_SCRIPT = "any script";

/** Leads to every module, for an import that cannot be read at all. Being reached this way does not account for a file. */
export const ANY_SOURCE = "any source";

/** Changed whenever anything is, for a test that cannot be read at all. */
export const ANY_CHANGE = "any change";

/** A one-word string. As a gate, it means "the test reaches code that holds this string". */
export function wordKey(word: string): string {
  return `'${word}`;
}

export const PATH_PREFIX = "path ";

/** A string that may name files. It is matched against the changed files when selecting. */
export function pathKey(pattern: string): string {
  return PATH_PREFIX + pattern;
}

/** In an evaluated string, a part that is not known. */
export const HOLE = "\u0001";

/** At the start of an evaluated string, the repository's root folder. */
export const ROOT = "\u0002";

/** The path from the repository's root that a text which starts with `ROOT` stands for. */
export function belowRoot(text: string): string {
  return text.slice(`${ROOT}/`.length);
}
