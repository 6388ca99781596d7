/** Strings are references: to classes, to functions, to files, and to whatever a framework files under a name. */

import { ANY_CHANGE, HOLE, pathKey, ROOT, runKey, wordKey } from "../../../graph/keys";
import { CONVENTION, HEARSAY } from "../../../graph/model";
import { defineQuery } from "../../../graph/project";
import { linkData, qualifiedInData } from "../../../linking/data";
import { classValueKey } from "../../../linking/members";
import { BROWSER } from "../../../linking/routes";
import { holdsNames, isPathLike, linkNamesWithin, linkString, sourcesNamed } from "../../../linking/strings";
import { joinPaths, textsOf } from "../../../linking/value";
import { type Code, walk } from "../code";
import { classesMatching, declarationsOf } from "../declared";
import { guess, link, plainSite, type Site } from "../file";
import { classKey, methodKey, propertyKey } from "../keys";
import { PHP } from "../sources";
import { evaluate } from "../values";
import { linkCallableText } from "./calls";
import { linkAllMembers, linkClassValue, linkMethodRun } from "./targets";

/** As Symfony's settings spell it. */
const PROJECT_FOLDER = "%kernel.project_dir%/";
const LONGEST_NAME = 120;
/** `App\Jobs\Export`, with holes, a method, or a final backslash. */
const CLASS_NAME = new RegExp(`([A-Za-z_${HOLE}][\\w${HOLE}]*(?:\\\\+[\\w${HOLE}]*)+)(?:(?:@|::?)(\\w+))?`, "g");
const WHOLE_WORD = new RegExp(`(?<![A-Za-z_${HOLE}])[A-Za-z_]\\w*(?![\\w${HOLE}])`, "g");
/** A program, or a piece that a template compiler writes. A message such as "Use Cart::total() instead" is neither. */
const CODE = /<\?php|(->|::|\bnew )\w+(\(|\(.*;\s*|;)$/;

export function linkText(site: Site, text: string): void {
  if (CODE.test(text)) linkUnparsed(site, text);
  if (text.includes("\\")) linkClassNames(site, text);
  if (text.includes("::") || text.includes("@")) linkCallableText(site, text);
  // `/posts?include=author&sort=newest` may name a relation and a scope.
  for (const word of /\?[\w[\]]+=\S*/.exec(text)?.[0].match(/[A-Za-z_]\w*/g) ?? []) link(site, wordKey(word), "holds");
  // Columns may follow a relation in any form: `author:id,name as label`.
  for (const word of /^[a-z][\w.]*(?=: ?[\w*])/.exec(text)?.[0].split(".") ?? []) link(site, wordKey(word), "holds");
  if (text.startsWith(PROJECT_FOLDER)) link(site, pathKey(text.slice(PROJECT_FOLDER.length)), "may name", HEARSAY);
  if (holdsNames(text)) linkNamesWithin(plainSite(site), text);
  if (text.length > LONGEST_NAME && !text.startsWith(ROOT)) return;
  if (!text.includes(HOLE) && /^\S+$/.test(text)) link(site, wordKey(text.replace(/^\\(?=\w)/, "")), "holds");
  // `'author.books:id,title'` and `'books as total'` hold names too.
  if (/^[\w.:*-]+(, ?[\w.:*-]*)*( as \w+)?$/i.test(text.replaceAll(HOLE, "0")))
    for (const word of text.match(WHOLE_WORD) ?? []) link(site, wordKey(word), "holds");
  if (text !== ROOT && !text.includes("\\") && isPathLike(text)) linkPath(site, text);
}

/**
 * A template may read a script that it names, but only a browser runs it.
 *
 *     <script src="{{ asset('js/editor.js') }}"></script>
 */
function linkPath(site: Site, text: string): void {
  if (!site.file.path.endsWith(".blade.php") || !/\.m?js$/.test(text)) {
    linkString(plainSite(site), text);
    linkDataFile(site, text);
    return;
  }
  link(site, pathKey(text), "names", CONVENTION);
  for (const path of sourcesNamed(site.file.project, text))
    link(site, runKey(path), "loads", { ...CONVENTION, gate: BROWSER });
}

function linkDataFile(site: Site, text: string): void {
  const { file, line } = site;
  const data = linkData(file, PHP, text, line, (hub) => {
    for (const written of classNamesInData(file.project, text)) {
      const [name, method] = written.split(/::|@/);
      for (const ref of declarationsOf(file.project, "class", name!)) {
        file.edge(hub, classValueKey(classKey(ref)), "names", line, CONVENTION);
        if (method) file.edge(hub, methodKey(method.toLowerCase()), "names", line, CONVENTION);
      }
    }
  });
  if (data) link(site, data, "reads", HEARSAY);
}

const classNamesInData = defineQuery("php names in data", (project, pattern: string): string[] =>
  qualifiedInData(project, pattern)
    .filter((name) => name.includes("\\"))
    .map((name) => name.replace(/\\+/g, "\\").replace(/^\\/, "")),
);

/** A template, or a call that builds a path. Its literal parts mean nothing alone. */
export function linkComputedText(site: Site, code: Code): void {
  if (evaluatedAlready.has(code)) return;
  const value = evaluate(code, site.scope);
  if (value === null) return;
  walk(code, (each) => {
    evaluatedAlready.add(each);
    return each.kind === "template" || (each.kind === "call" && /^(dirname|realpath|\w+_path)$/.test(each.name ?? ""));
  });
  for (const text of textsOf(value)) linkText(site, text.startsWith(ROOT) ? (joinPaths([text]) as string) : text);
}

const evaluatedAlready = new WeakSet<Code>();

/**
 * A whole name is that class. A name with a hole, or a namespace, is every class that it may become.
 *
 *     app("App\\Jobs\\ShipBy{$carrier}")
 *     $panel->discoverPages(for: 'App\Filament\Pages')
 */
function linkClassNames(site: Site, text: string): void {
  const { project } = site.file;
  for (const [, written, method] of text.matchAll(CLASS_NAME)) {
    const name = written!.replace(/\\+/g, "\\");
    if (!/[A-Z]\w/.test(name)) continue;
    const isWhole = !name.includes(HOLE) && declarationsOf(project, "class", name).length > 0;
    if (isWhole) {
      linkClassValue(site, name, "names");
      if (method) linkMethodRun(site, name, method);
    } else if (
      name.includes(HOLE) ||
      (text.replace(/^\\/, "") === written && !site.file.lookupNamespaces?.test(name))
    ) {
      const pattern = name.includes(HOLE) ? name : `${name.replace(/\\$/, "")}\\${HOLE}`;
      const found = classesMatching(project, pattern);
      for (const ref of found) guess(site, classValueKey(classKey(ref)), "computed_class");
      if (found.length === 0 && !name.includes(HOLE)) linkClassValue(site, name, "names");
    }
  }
}

/** Text that is PHP but was not parsed depends on everything that its words may name. */
export function linkUnparsed(site: Site, text: string): void {
  const { project } = site.file;
  for (const word of new Set(text.match(/[A-Za-z_]\w*/g))) {
    link(site, methodKey(word), "may call", CONVENTION);
    link(site, propertyKey(word), "may read", CONVENTION);
    link(site, wordKey(word), "holds");
    for (const ref of /^[A-Z]/.test(word) ? declarationsOf(project, "short", word) : []) {
      link(site, classValueKey(classKey(ref)), "may use", CONVENTION);
      linkAllMembers(site, ref);
    }
  }
  for (const [, , quoted] of text.matchAll(/(['"])([^\s'"]+)\1/g)) {
    link(site, wordKey(quoted!), "holds");
    if (isPathLike(quoted!)) link(site, pathKey(quoted!), "names", CONVENTION);
  }
  // A test that cannot be read may request any route or render any view.
  if (/\bextends\s+\S*Test/.test(text)) guess(site, ANY_CHANGE, "unread_test");
}
