import { existsSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

/** A file of one of our dependencies, for the bundled copy of that file. Node's own look-up in `exports` takes 3 ms. */
export function installedFile(specifier: string): string {
  const { resolve } = createRequire(__filename);
  const found = (resolve.paths(specifier) ?? []).map((folder) => join(folder, specifier)).find(existsSync);
  return found ? realpathSync.native(found) : resolve(specifier);
}
