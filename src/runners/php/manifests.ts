import { nameOf } from "../../base/paths";
import { judgingFlags } from "./script";

/** Linters, formatters and documentation tools, which no test loads. */
const TOOL =
  /^(laravel\/pint|(phpstan|larastan|psalm|rector|phpcsstandards|slevomat)\/.*|nunomaduro\/larastan|vimeo\/psalm|friendsofphp\/php-cs-fixer|squizlabs\/php_codesniffer|phpmd\/phpmd|carthage-software\/mago|roave\/security-advisories)$/;
const ABOUT = [
  "name",
  "description",
  "version",
  "keywords",
  "homepage",
  "license",
  "authors",
  "support",
  "funding",
  "suggest",
  "scripts-descriptions",
];

export function isManifest(path: string): boolean {
  return ["composer.json", "composer.lock"].includes(nameOf(path));
}

/** The part of `composer.json`, `composer.lock` or `phpunit.xml` that can affect a test. */
export function essence(path: string, text: string): string {
  if (!isManifest(path))
    return text
      .replace(/<!--[\s\S]*?-->/g, "")
      .replace(/>\s+</g, "><")
      .trim();
  const json = JSON.parse(text);
  if (path.endsWith(".lock")) {
    const development = json["packages-dev"]?.filter(({ name }: { name: string }) => !isTool(name));
    return JSON.stringify([json.packages, development, json.aliases]);
  }
  const { "require-dev": development = {}, scripts = {}, ...rest } = json;
  for (const key of ABOUT) delete rest[key];
  // Only Composer's own events run during an install, unless they call other scripts.
  const events = Object.entries(scripts).filter(([name]) => /^(pre|post)-/.test(name));
  const run = /"@(?!php)/.test(JSON.stringify(events)) ? scripts : events;
  return JSON.stringify([
    rest,
    Object.entries(development).filter(([name]) => !isTool(name)),
    run,
    judgingFlags(scripts),
  ]);
}

/** The parser of docblocks is a library that PHPUnit's own dependencies use. */
function isTool(name: string): boolean {
  return TOOL.test(name) && name !== "phpstan/phpdoc-parser";
}
