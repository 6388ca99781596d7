/** Config and translation files, in which each key is a symbol: https://laravel.com/docs/configuration */

import { joinPath, relativeTo } from "../../base/paths";
import { exportsKey, fileKey, HOLE, pathKey, wordKey } from "../../graph/keys";
import { CONVENTION, type Fragment, HEARSAY } from "../../graph/model";
import type { Project } from "../../graph/project";
import { argumentOf, type Code, classNamedBy, findAll, shortName, textOf } from "../../languages/php/code";
import { manifestIn } from "../../languages/php/composer";
import { guess, isTestCode, link, type PhpFile, type Site } from "../../languages/php/file";
import { classKey, methodKey } from "../../languages/php/keys";
import { classesNamed } from "../../languages/php/link/targets";
import type { Scope } from "../../languages/php/scope";
import { stringsOf } from "../../languages/php/values";
import { classValueKey } from "../../linking/members";
import { type App, appAt, appRoots, type Convention } from "./app";
import { reviewNames } from "./argument-doubts";
import { isInert } from "./library";
import { facadeOf, isCall } from "./names";
import { isService, isSurelyService } from "./services";

type Space = "config" | "translation";

const READ_BY_LARAVEL = {
  config:
    /^(app|auth|broadcasting|cache|concurrency|cors|database|filesystems|hashing|logging|mail|queue|services|session|view)$/,
  translation: /^(validation|passwords|pagination|auth)$/,
};

const READS_CONFIG = /^(get|getMany|has|all|string|integer|float|boolean|array|collection)$/;
const READS_TRANSLATION = /^(get|has\w*|choice|string|array)$/;

/** A key with all below it. A dotted key is the word itself, so that it counts wherever the string is written. */
function branchKey(space: Space, key: string): string {
  return key.includes(".") ? wordKey(key) : `laravel ${space} ${key}`;
}

/** A key whose value is not spelled out any further, for a read of something below it. */
function leafKey(space: Space, key: string): string {
  return `laravel ${space} below ${key}`;
}

export const keyedFiles: Convention = (file, app) => {
  const place = relativeTo(app.root, file.path);
  const config = /(?:^|\/)config\/(.+)\.php$/i.exec(place);
  const translation = /(?:^|\/)lang\/(?:vendor\/[^/]+\/)?([^/]+)\/(.+)\.php$/i.exec(place);
  if (file.classes.length === 0 && !isTestCode(place) && !place.endsWith(".blade.php")) {
    if (translation)
      declareTranslations(file, app, translation[2]!, translation[1] === "en", place.includes("lang/vendor/"));
    else if (config) declareConfig(file, app, config[1]!.replaceAll("/", "."));
  }
  file.visitors.push((code, site) => {
    const space = spaceReadBy(code, site.scope);
    if (!space) return;
    const key = keyReadBy(code);
    if (code.name === "all" || (code.name === "@lang" && !key)) linkRead(site, space, HOLE);
    else if (key && (key.kind !== "array" || /^get(Many)?$/.test(code.name ?? "")))
      for (const each of key.kind === "array" ? key.parts!.map((entry) => entry.key ?? entry) : [key])
        for (const text of stringsOf(each, site.scope)) linkRead(site, space, text);
  });
};

function keyReadBy(code: Code): Code | undefined {
  if (code.kind === "offset") return code.key;
  if (code.name === "load" || digsInto(code)) return argumentOf(code, 1, "group", "key");
  return argumentOf(code.name === "translate" ? code.on! : code, 0, "key", "keys");
}

/** `data_get(config(), 'shop')` */
function digsInto(code: Code): boolean {
  return (code.name === "data_get" || facadeOf(code) === "Arr") && code.parts!.length > 1;
}

function spaceReadBy(code: Code, scope: Scope): Space | undefined {
  const { kind, name = "", on } = code;
  if (kind === "offset") return isSurelyService("Config", on!, scope) ? "config" : undefined;
  if (kind === "attribute") return on!.name === "Illuminate\\Container\\Attributes\\Config" ? "config" : undefined;
  if (!isCall(code)) return undefined;
  if (digsInto(code)) return isSurelyService("Config", code.parts![0]!, scope) ? "config" : undefined;
  if (kind === "method" && name === "load") return isService("Loader", on, scope) ? "translation" : undefined;
  if (kind === "call")
    return name === "config"
      ? "config"
      : /^(__|trans|trans_choice|@lang|@choice)$/.test(name)
        ? "translation"
        : undefined;
  if (name === "giveConfig" || (READS_CONFIG.test(name) && isService("Config", on, scope))) return "config";
  if (READS_TRANSLATION.test(name) && isService("Lang", on, scope)) return "translation";
  return name === "translate" && on!.kind === "call" ? "translation" : undefined;
}

function linkRead(site: Site, space: Space, text: string): void {
  const segments = text.replace(/^[\w-]+::/, "").split(".");
  const unknown = segments.findIndex((segment) => segment.includes(HOLE));
  const known = unknown < 0 ? segments : segments.slice(0, unknown);
  if (known.length === 0) guess(site, branchKey(space, ""), `computed_${space}_key`);
  else if (!/\s/.test(known[0]!)) link(site, branchKey(space, known.join(".")), "reads", CONVENTION);
  for (let length = 1; length < known.length; length++)
    link(site, leafKey(space, known.slice(0, length).join(".")), "reads", CONVENTION);
}

function declareConfig(file: PhpFile, app: App, group: string): void {
  // `config/permission.php` is read by spatie/laravel-permission.
  const words = (manifestIn(file.project, app.root)?.packages ?? []).flatMap((name) => [
    ...name.split(/[/-]/),
    name.split("/")[1],
  ]);
  const joined = group.replace(/[-_]/g, "");
  const isPackages = words.some(
    (word) => word === group || (group.length > 3 && word?.replaceAll("-", "").startsWith(joined)),
  );
  file.edge(app.boot, file.top.key, "loads", 1, CONVENTION);
  declareKeys(file, app, "config", group, READ_BY_LARAVEL.config.test(group) || isPackages, true);
}

/** Only English goes key by key: forty languages would make most of the graph, and tests seldom run in the others. */
function declareTranslations(file: PhpFile, app: App, group: string, byKey: boolean, isPackages: boolean): void {
  const isRead = READ_BY_LARAVEL.translation.test(group) || isPackages;
  if (byKey) {
    declareKeys(file, app, "translation", group, isRead, false);
    return;
  }
  file.isAccountedFor = true;
  const triggers = [branchKey("translation", ""), branchKey("translation", group), leafKey("translation", group)];
  for (const from of isRead ? [...triggers, app.boot] : triggers) file.edge(from, file.top.key, "is in", 1, CONVENTION);
  for (const each of findAll(file.facts.code, ({ kind }) => kind === "string")) file.muted.add(each);
}

/** A key that no source reads is there for a library to read, so it comes with the application. */
function declareKeys(
  file: PhpFile,
  app: App,
  space: Space,
  group: string,
  isReadByLibrary: boolean,
  runsAtStart: boolean,
): void {
  const { scope } = file.top.pieces[0]!;
  const declare = (code: Code, value: Code | undefined, key: string, unread: string): string => {
    const entries =
      value?.kind === "array" && value.parts!.every((entry) => textOf(entry.key) !== undefined) ? value.parts! : [];
    const symbol = file.take({ code, scope }, key, { kind: "variable" });
    const { line } = symbol;
    symbol.extra = entries.map((entry) => textOf(entry.key)).join("\n");
    file.edge(branchKey(space, key), symbol.key, "is", line);
    const below = entries.length === 0 ? symbol.key : `${symbol.key}#unread`;
    file.edge(unread, below, "may read", line, { ...CONVENTION, unless: branchKey(space, key) });
    if (entries.length === 0) {
      file.edge(leafKey(space, key), symbol.key, "is", line);
      if (runsAtStart && runsCode(code)) file.edge(app.boot, symbol.key, "runs", line, CONVENTION);
      if (runsAtStart) reviewNames({ file, from: app.boot, scope }, code);
      if (space === "translation") file.edge(symbol.key, leafKey(space, group), "is translated in", line);
    }
    for (const entry of entries)
      file.edge(symbol.key, declare(entry, entry.on, `${key}.${textOf(entry.key)}`, below), "holds", entry.line);
    if (code.kind === "entry") file.muted.add(code.key!);
    if (key === "view.paths") detachViewFolder(file, app, value?.parts ?? [], scope);
    // An alias is loaded when it is used, as a class of that short name or as a key of the container.
    for (const alias of key === "app.aliases" ? findAll(code, ({ kind }) => kind === "entry") : []) {
      const name = classNamedBy(alias.on);
      if (name === undefined || shortName(name) !== textOf(alias.key)) continue;
      file.muted.add(alias);
      for (const ref of classesNamed(file, name))
        file.edge(wordKey(shortName(name)), classValueKey(classKey(ref)), "is", alias.line, CONVENTION);
    }
    return symbol.key;
  };
  const result = file.facts.code.parts!.find(({ kind }) => kind === "return");
  const whole = result ? declare(result, result.on, group, app.boot) : file.top.key;
  file.isAccountedFor = true;
  const readers = [
    branchKey(space, ""),
    // `config/shop/tax.php` is part of `config('shop')`.
    ...group.split(".").map((_, last, segments) => branchKey(space, segments.slice(0, last + 1).join("."))),
    exportsKey(file.path),
    ...(isReadByLibrary ? [app.boot] : []),
  ];
  for (const from of result ? readers : [...readers, leafKey(space, group)])
    file.edge(from, whole, "reads", 1, CONVENTION);
}

/** Laravel finds a view there by its name, so only code that asks for the setting gets at the whole folder. */
function detachViewFolder(file: PhpFile, app: App, entries: Code[], scope: Scope): void {
  for (const entry of entries) {
    const [folder = "", ...others] = stringsOf(entry.on, scope);
    if (others.length > 0 || !folder.endsWith("/resources/views")) continue;
    file.muted.add(entry);
    const settings = [branchKey("config", "view"), branchKey("config", "view.paths"), leafKey("config", "view.paths")];
    for (const from of [...settings, methodKey("getPaths"), methodKey("viewPath")])
      file.edge(from, pathKey(folder), "names", entry.line, HEARSAY);
    // A style sheet or plain HTML has no name that is followed.
    for (const path of file.project.under(joinPath(app.root, "resources/views")))
      if (!path.endsWith(".php")) file.edge(app.boot, fileKey(path), "may render", entry.line, CONVENTION);
  }
}

function runsCode(code: Code): boolean {
  return (
    findAll(code, ({ kind, name = "" }) => /^(call|method|static|new|include)$/.test(kind) && !isInert(name)).length > 0
  );
}

/** Laravel looks every string up in these, its own messages too. */
export function linkJsonTranslations(project: Project, out: Fragment): void {
  for (const root of appRoots(project)) {
    const paths = ["lang", "resources/lang"].flatMap((folder) => project.under(joinPath(root, folder)));
    for (const path of paths.filter((each) => each.endsWith(".json")))
      out.edge(appAt(root).boot, fileKey(path), "may read", 1, CONVENTION);
    const [file] = project.under(joinPath(root, "resources/lang"));
    if (file === undefined || project.under(joinPath(root, "lang")).length === 0) continue;
    // Laravel reads `lang` only if there is no `resources/lang`.
    const id = joinPath(root, "resources/lang");
    out.declare(`${id}#hides lang`, { kind: "variable", id, file, line: 1, print: 0, quiet: true });
    out.edge(appAt(root).boot, `${id}#hides lang`, "takes translations from", 1, CONVENTION);
  }
}
