import { folderOf } from "../../../base/paths";
import { exportsKey, HOLE, importKey, loadKey, wordKey } from "../../../graph/keys";
import { HEARSAY, type Timing } from "../../../graph/model";
import { defineQuery } from "../../../graph/project";
import { filesEndingIn, linkData, qualifiedInData } from "../../../linking/data";
import { computedAccessKey, isMadeName, SOME_MADE_NAME } from "../../../linking/members";
import { holdsNames, isDottedName, linkString } from "../../../linking/strings";
import { type Chain, parentOf, type Uses } from "../facts";
import type { PythonFile } from "../file";
import { attributeKey } from "../keys";
import { findModule } from "../resolve/modules";
import { PYTHON } from "../sources";
import { linkDocument } from "./embedded";
import { linkResolution, type Place } from "./references";

export function linkText(place: Place, text: string): void {
  const { file, from, line } = place;
  // Django's `list.html#row` is a part of that template.
  linkString({ project: file.project, out: file.out, from, line }, text.replace(/(?<=^[\w/-]+\.html)#[\w-]+$/, ""));
  if (isDottedName(text)) {
    if (!linkDottedName(place, text, "stored")) {
      linkAttributePath(place, text);
      linkDottedWithin(place, text);
    }
  }
  // A logging config names an object in this way.
  else if (text.startsWith("ext://")) linkDottedName(place, text.slice("ext://".length), "stored");
  else if (/^\.+\w+([.:]\w+)+$/.test(text)) linkRelativeName(place, text, "stored");
  else linkDottedWithin(place, text);
  if (isMadeName(text)) file.out.edge(from, SOME_MADE_NAME, "builds", line);
  linkDocument(place, text);
  const data = linkData(file, PYTHON, text, line, (hub) => {
    for (const name of ownNamesInData(file.project, text)) linkNameInData({ file, from: hub, line }, name);
  });
  if (data) file.out.edge(from, data, "reads", line, HEARSAY);
}

/** A name that starts the text, or follows a scheme, an option or a comma. One in a path or a URL is a file's or a host's. */
const DOTTED_WITHIN =
  /(?<=^|[ =,"']|^(?!https?:)\w+:(?:\/\/)?)[A-Za-z_]\w*(?:(?:\.\w+)+(?::[\w.]+)?|:\w+(?=\())(?![\w./@-])/g;

/**
 * Any text may look like this, so it counts only if all of the name is found.
 *
 *     "--plugin=shop.tax"
 *     "call:shop.tax:rate"
 */
function linkDottedWithin(place: Place, text: string): void {
  if (!/[ =,:#(]/.test(text) || (text.includes(" ") && !holdsNames(text))) return;
  for (const name of text.match(DOTTED_WITHIN) ?? []) {
    const chain = name === text ? undefined : chainOfDottedName(place.file, name);
    if (place.file.resolve(chain ?? "").some(({ target }) => target.kind !== "missing" && target.kind !== "external"))
      linkDottedName(place, name, "stored");
  }
}

/** `os.environ["FLASK_APP"] = "shop"`: beside the name of such a variable, a plain word may be a module. */
export function linkModuleVariable(place: Place, { strings = [] }: Uses): void {
  for (const [text] of strings) if (/^[a-z_]\w*$/.test(text)) linkDottedName(place, text, "escapes");
}

/** Most dotted names in data, such as those of hosts, start with no module's name. */
const ownNamesInData = defineQuery("python names in data", (project, pattern: string): string[] => {
  const names = qualifiedInData(project, pattern);
  if (names.length === 0) return names;
  const starts = new Set(filesEndingIn(project, ".py").flatMap((path) => path.slice(0, -3).split("/")));
  return names.filter((name) => starts.has(name.split(/[.:]/)[0]!));
});

/** What a config sets up as a module loads, such as a logging handler, stays at work. A module's name may be a logger's. */
export function linkNameInData(place: Place, name: string): void {
  linkDottedName(place, name, chainOfDottedName(place.file, name)?.endsWith(":") ? "stored" : "escapes");
}

/** `"customer.name"` spells both members for a look-up by a computed name, such as `attrgetter(key)`. */
function linkAttributePath({ file: { out }, from, line }: Place, text: string): void {
  // Through a hub, since most such strings are no mention of a member at all.
  const hub = `${PYTHON} attributes ${text}`;
  out.edge(from, hub, "holds", line, { gate: computedAccessKey(PYTHON), confidence: 0.3 });
  for (const name of text.split(/[.:]/)) out.edge(hub, attributeKey(name), "names", line);
}

/**
 * A dotted name in a string is an import for whoever gets it. Returns whether it names anything in the repository.
 *
 *     mock.patch("shop.mail.send_receipt")
 *     BACKEND = "shop.storage:Disk"
 */
export function linkDottedName(place: Place, text: string, timing: Timing): boolean {
  const { file, from, line } = place;
  const chain = chainOfDottedName(file, text);
  if (chain === undefined) return false;
  const names = text.split(/[.:]/);
  const resolutions = file.resolve(chain);
  // `shop.json` is a file and `orders.id` a column, more likely than a name that such a module lacks.
  if (
    names.length === 2 &&
    /^[a-z]{2,4}$/.test(names[1]!) &&
    resolutions.every(({ target }) => target.kind === "missing" || target.kind === "external")
  )
    return false;
  for (const { target } of file.resolve(chain.replace(/:.*/, ":"))) {
    if (target.kind === "module" && target.file)
      file.out.edge(from, importKey(target.file), "names", line, { timing, confidence: 0.9 });
  }
  for (const resolution of resolutions) linkResolution(place, resolution, "pass", timing);
  return true;
}

/** `".views:cart"`, from the file's own package. What that does not have is more likely an ending, such as `.tar.gz`. */
export function linkRelativeName(place: Place, text: string, timing: Timing): void {
  const { file, from, line } = place;
  const [, module = "", names = ""] = /^(\.+\w+)[.:]?(.*)/.exec(text) ?? [];
  for (const resolution of file.resolve(`${module}:${names.replace(":", ".")}`)) {
    const { target } = resolution;
    if (target.kind === "missing" || target.kind === "external" || !target.file) continue;
    file.out.edge(from, importKey(target.file), "names", line, { timing, confidence: 0.9 });
    linkResolution(place, resolution, "pass", timing);
  }
}

/** Splits a dotted name after the longest module of the repository that it starts with. */
export function chainOfDottedName(file: PythonFile, text: string): Chain | undefined {
  const names = text.split(/[.:]/);
  const isOurs = (name: string): boolean =>
    findModule(file.project, folderOf(file.path), name).some(({ kind }) => kind === "module");
  let length = 0;
  while (length < names.length && isOurs(names.slice(0, length + 1).join("."))) length++;
  return length === 0 ? undefined : `${names.slice(0, length).join(".")}:${names.slice(length).join(".")}`;
}

/** A name that may be overwritten can import any module beside its own, for a test that spells that module's name. */
export function linkSpeltSiblings({ file, from, line }: Place, name: string): void {
  const { project, out } = file;
  const parent = parentOf(name);
  for (const module of parent === "" ? [] : findModule(project, folderOf(file.path), parent)) {
    if (module.kind !== "module" || module.folder === undefined) continue;
    for (const path of project.under(module.folder)) {
      const sibling = /^\/(\w+)(\/__init__)?\.py$/.exec(path.slice(module.folder.length))?.[1];
      if (sibling) out.edge(from, exportsKey(path), "may import", line, { gate: wordKey(sibling), confidence: 0.3 });
    }
  }
}

/** An import by a computed name may load any module under its fixed part. Returns whether it has one in the repository. */
export function linkComputedImport({ file, from, line }: Place, pattern: string): boolean {
  const { project, out } = file;
  const [prefix = "", ...rest] = pattern.split(HOLE);
  const dot = prefix.lastIndexOf(".");
  const packages =
    dot < 0
      ? []
      : findModule(
          project,
          folderOf(file.path),
          prefix.slice(0, /^\.+$/.test(prefix.slice(0, dot + 1)) ? dot + 1 : dot),
        );
  const start = prefix.slice(dot + 1);
  const end = `${rest.at(-1)!.replaceAll(".", "/")}.py`;
  const candidates = packages.flatMap((module) => {
    if (module.kind !== "module" || module.folder === undefined) return [];
    const { folder } = module;
    return project
      .under(folder)
      .filter((path) => path.endsWith(".py") && (start === "" || path.startsWith(`${folder}/${start}`)));
  });
  // With no fixed start, a fixed end still says much: f"{app}.signals".
  const ending =
    prefix === "" && end.length > 4 && end.startsWith("/") ? project.named(end.slice(end.lastIndexOf("/") + 1)) : [];
  for (const path of [...candidates, ...ending.filter((each) => `/${each}`.endsWith(end))]) {
    out.guess(from, loadKey(path), "computed_import", line, { timing: "loads" });
    out.guess(from, exportsKey(path), "computed_import", line);
  }
  return dot >= 0;
}
