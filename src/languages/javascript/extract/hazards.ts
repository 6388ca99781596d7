import { isBrowserGlobal, isCommonJsGlobal, isTestGlobal } from "../globals";
import type { NotedChain, Walker } from "./walker";

const RUNNER = /^(vitest|@jest\/globals|(node|bun):test|@playwright\/test)$/;

/**
 * Whether a name that the file does not declare may be missing where it loads, though some runtimes have it.
 *
 *     export const WIDTH = window.innerWidth;
 *     import { test } from "vitest"; beforeEach(reset);
 */
export function mayBeMissing(walker: Walker, { what: [, name = ""], atLoad }: NotedChain): boolean {
  if (!atLoad || walker.typeChecked.has(name)) return false;
  if (isTestGlobal(name)) return walker.imports.some(({ specifier }) => RUNNER.test(specifier));
  return isBrowserGlobal(name) || (walker.isModule && isCommonJsGlobal(name));
}

/**
 * Notes a read at the top level whose failing turns on how it is written.
 *
 *     const size = config.pool?.size;
 *     const count = process.env.HOSTS.length;
 */
export function noteDeepRead(walker: Walker, root: string, names: string[], optional: number): void {
  const isPastVariable = root === "process" && names[0] === "env" && names.length > 2;
  if (walker.atLoad && (optional !== 0 || isPastVariable)) walker.hazards.add(`${root} ${names} ${optional}`);
}
