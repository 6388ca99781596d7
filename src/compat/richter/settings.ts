import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { textOf } from "../../base/files";
import { foldersFrom } from "../../base/paths";
import type { Repository } from "../../git/repository";

/** `'default_base' => 'origin/develop'`, or `env('BASE', 'origin/develop')` as the value. */
const DEFAULT_BASE =
  /^[^#/*\n]*["']default_base["']\s*=>\s*(?:env\(\s*["'](\w+)["']\s*,\s*)?["']([^"'$\s]+)["']\s*[,)\]]/m;

/** The base that the nearest `config/richter.php` names, or that of the only application just below. The file is read, not run. */
export function defaultBase({ root, prefix }: Repository, env: NodeJS.ProcessEnv): string | undefined {
  const configsIn = (folders: string[]): string[] =>
    folders.map((each) => join(root, each, "config/richter.php")).filter(existsSync);
  const below = configsIn(readdirSync(join(root, prefix)).map((name) => join(prefix, name)));
  const file = configsIn(foldersFrom(prefix))[0] ?? (below.length === 1 ? below[0] : undefined);
  const [, variable, base] = (file && DEFAULT_BASE.exec(textOf(file))) || [];
  return (variable && env[variable]) || base;
}
