import { loadKey } from "../../graph/keys";
import { defineQuery, type Project } from "../../graph/project";
import type { PythonFile } from "../../languages/python/file";
import { valueKey } from "../../languages/python/keys";
import { constantOf } from "../../languages/python/resolve/constants";
import { namesOf, resolve } from "../../languages/python/resolve/names";
import { isInit } from "../../languages/python/sources";
import { namesIn } from "./requests";

export const HOOK = /^pytest_(?!plugins$)/;
export const MODULE_HOOK =
  /^(pytest_generate_tests|pytestmark|__test__|load_tests|(setup|teardown)(_module|_function)?|(setUp|tearDown)Module)$/;

export function hooksIn(project: Project, path: string, pattern: RegExp): string[] {
  return namesMatching(project, path, pattern.source)
    .flatMap((name) => resolve(project, path, name))
    .flatMap(({ target }) => (target.kind === "function" || target.kind === "variable" ? valueKey(target) : []));
}

export function hasHook(project: Project, path: string, name: string): boolean {
  return namesMatching(project, path, HOOK.source).includes(name);
}

/** Every test file asks this of the packages above it, and a library's barrel has thousands of names. */
const namesMatching = defineQuery("python names matching", (project, path: string, source: string): string[] => {
  const pattern = new RegExp(source);
  return namesOf(project, path).filter((name) => pattern.test(name));
});

/**
 * Makes a module's load differ when it starts or stops bringing in a hook or a plugin, whose own code is unchanged.
 *
 *     from support.hooks import pytest_runtest_setup
 *     pytest_plugins = ["pytester"]
 */
export function linkBorrowedHooks(file: PythonFile, holdsTests: boolean): void {
  const { project, path, out } = file;
  const mention = (what: string): void =>
    out.edge(loadKey(path), `pytest uses ${what}`, "uses", 1, { timing: "never" });
  const isSetUp = holdsTests || isInit(path);
  for (const name of namesOf(project, path)) {
    if (name === "pytest_plugins") namesIn(constantOf(project, path, name)).forEach(mention);
    else if (HOOK.test(name) || (isSetUp && MODULE_HOOK.test(name))) {
      for (const { target } of file.resolve(name))
        if ((target.kind === "function" || target.kind === "variable") && target.file !== path)
          mention(valueKey(target));
    }
  }
}
