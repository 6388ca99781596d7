/** What a name may mean that is no dependency and fits no alias: a resolver or a `NODE_PATH` that was not read may know it. */
import { isBuiltin } from "node:module";
import { folderOf, foldersFrom, joinPath, nameOf } from "../../../base/paths";
import { escapeRegExp } from "../../../base/text";
import { defineQuery } from "../../../graph/project";
import { suitesOwning } from "../../../graph/suites";
import { COMPONENT_EXTENSIONS, SCRIPT_EXTENSIONS } from "../sources";
import { LOCK_NAMES, packagesAround, splitSpecifier } from "./packages";

/** Libraries whose ways are followed. They look for no modules but in those ways, and are libraries even if undeclared. */
export const UNDERSTOOD =
  /^(react.*|preact|vue.*|svelte|solid-js|next|express|fastify|hono|koa|zod|lodash.*|pinia|redux|vite|vitest|jest|mocha|chai|@(angular|jest|nestjs|playwright|reduxjs|storybook|testing-library|types|vitest|vue))$/;

/**
 * The modules that have its last part for a name.
 *
 *     import { rate } from "Money/tax"   may mean   src/billing/tax.js
 */
export const namesakesOf = defineQuery(
  "javascript namesakes",
  (project, folder: string, specifier: string): string[] => {
    const [name] = splitSpecifier(specifier);
    if (/^\.|^[a-z]+:/.test(specifier) || isBuiltin(name) || UNDERSTOOD.test(name.split("/")[0]!)) return [];
    if (packagesAround(project, folder).some(({ dependencies }) => dependencies.includes(name))) return [];
    const stem = /[^/:]*$/.exec(specifier.replace(/\.[cm]?[jt]sx?$/, "").replace(/\/index$/, ""))![0];
    const found = [...SCRIPT_EXTENSIONS, ...COMPONENT_EXTENSIONS]
      .flatMap((extension) => [
        ...project.named(stem + extension),
        ...project.named(`index${extension}`).filter((path) => nameOf(folderOf(path)) === stem),
      ])
      .filter((path) => suitesOwning(project, path).length === 0);
    if (found.length === 0) return [];
    const locks = foldersFrom(folder).flatMap((each) => LOCK_NAMES.map((lock) => joinPath(each, lock)));
    return locks.some((lock) => project.exists(lock) && isLocked(project, lock, name)) ? [] : found;
  },
);

/** npm lists a package by its folder, and the others with its version. */
const isLocked = defineQuery("javascript is locked", (project, lock: string, name: string): boolean => {
  const word = escapeRegExp(name);
  return (
    name !== "" && new RegExp(`node_modules/${word}"|[\\n "'/]${word}@(npm:)?[\\d^~*>]`).test(project.text(lock) ?? "")
  );
});
