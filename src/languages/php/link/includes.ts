import { folderOf, joinPath } from "../../../base/paths";
import { belowRoot, exportsKey, HOLE, loadKey, ROOT, runKey, wordKey } from "../../../graph/keys";
import { HEARSAY } from "../../../graph/model";
import { defineQuery } from "../../../graph/project";
import { joinPaths, textsOf } from "../../../linking/value";
import { type Code, walk } from "../code";
import { holePattern, phpFiles } from "../declared";
import { guess, isTestCode, link, type PhpFile, type Site } from "../file";
import { EVERY_CASE_FILE, EVERY_INCLUDE } from "../keys";
import type { Scope } from "../scope";
import { isPhp } from "../sources";
import { evaluate } from "../values";
import { textsIn } from "./listings";
import { linkText, linkUnparsed } from "./strings";

const filesMatching = defineQuery("php files matching", (project, text: string): string[] => {
  const pattern = holePattern(text);
  return phpFiles(project).filter((path) => pattern.test(`${ROOT}/${path}`));
});

/** The text of a file that is included although its name is not that of PHP: `create_orders.php.stub`. */
const codeInData = defineQuery("php included data", (project, text: string): string => {
  if (!text.startsWith(ROOT) || isPhp(text)) return "";
  if (!text.includes(HOLE)) return project.text(belowRoot(text)) ?? "";
  const pattern = holePattern(text);
  const paths = /\.\w+$/.test(text) ? project.under("").filter((path) => pattern.test(`${ROOT}/${path}`)) : [];
  return paths.map((path) => project.text(path)).join("\n");
});

/** The PHP files that a path may be. Absent when too little of it is known. */
export function filesAt(text: string, { project, path }: Pick<Scope, "project" | "path">): string[] | undefined {
  const tidy = joinPaths([text.replaceAll("\\", "/")]) as string;
  if (!/\w/.test(tidy.replace(/\.php$/, ""))) return undefined;
  if (tidy.includes(HOLE))
    return filesMatching(project, tidy.startsWith(ROOT) ? tidy : HOLE + tidy.replace(/^(\.\.?\/)+/, ""));
  const exact = tidy.startsWith(ROOT) ? belowRoot(tidy) : joinPath(folderOf(path), tidy);
  if (project.exists(exact)) return isPhp(exact) ? [exact] : [];
  // Some systems take any letter case. A relative path is also tried from the working folder and the include path.
  return filesMatching(project, tidy.startsWith(ROOT) ? tidy : `${HOLE}/${tidy.replace(/^(\.\.?\/)+/, "")}`);
}

/** Keeps a path that is loaded as code from also naming the file as text, which a comment would change. */
export function mutePath({ file }: Pick<Site, "file">, path: Code): void {
  if (path.kind === "string") file.muted.add(path);
  else if (/^(template|call)$/.test(path.kind)) {
    let isPlain = true;
    walk(path, ({ kind, name = "" }) => {
      isPlain &&=
        kind === "call"
          ? /^(dirname|realpath|sprintf|(base|app|config|database|resource)_path)$/.test(name)
          : /^(string|number|template|variable)$/.test(kind) || name === "__DIR__";
    });
    if (isPlain) file.muted.add(path);
  }
}

/** `require __DIR__.'/../bootstrap/app.php'` */
export function linkInclude(site: Site, target: Code): void {
  mutePath(site, target);
  for (const text of textsOf(evaluate(target, site.scope))) {
    const paths = filesAt(text, site.scope);
    const unknown = isTestCode(site.file.path) ? [EVERY_INCLUDE, EVERY_CASE_FILE] : [EVERY_INCLUDE];
    if (!paths) for (const hub of unknown) guess(site, hub, "computed_include");
    else if (!text.endsWith(".php")) {
      linkText(site, text);
      linkUnparsed(site, codeInData(site.file.project, joinPaths([text]) as string));
    }
    for (const path of paths ?? []) {
      link(site, loadKey(path), "includes", text.includes(HOLE) ? { confidence: 0.5 } : undefined);
      link(site, exportsKey(path), "includes");
    }
  }
}

/**
 * A test that starts a command which is partly unknown may run any script that a pattern in its file fits.
 *
 *     foreach (glob(__DIR__.'/../examples/*.php') as $example) yield [$example];
 */
export function linkScriptsMatching(site: Site): void {
  const patterns = textsIn(site.file)
    .map((text) => text.replace(/^.* /, "").replaceAll("*", HOLE))
    .filter((text) => text.includes(HOLE) && isPhp(text));
  for (const path of patterns.flatMap((text) => filesAt(text, site.scope) ?? []))
    link(site, runKey(path), "may run", HEARSAY);
}

/**
 * A framework may include a plain script by the end of its path.
 *
 *     get_template_part('parts/card');
 */
export function linkAsPart({ path, out, top }: PhpFile): void {
  const parts = path.replace(/\.\w+$/, "").split("/");
  // A front controller leads to the whole application, and its name is a word for many other things.
  const last = parts.at(-1) === "index" ? parts.length - 1 : parts.length;
  for (let first = 0; first < last; first++)
    out.edge(wordKey(parts.slice(first).join("/")), top.key, "may include", 1, HEARSAY);
}
