import { addTo, groupBy } from "../../base/collections";
import { type JsonObject, objectIn } from "../../base/objects";
import { nameOf } from "../../base/paths";
import { isTooling } from "../../languages/javascript/markers";
import { parseObject, stringsIn } from "../../languages/javascript/resolve/json";
import { DEPENDENCY_FIELDS } from "../../languages/javascript/resolve/packages";
import { parseYaml } from "../../languages/javascript/resolve/yaml";

/** One record of a lock file. One without a name is not an installed package, and always counts. */
interface Locked {
  name: string;
  needs: string[];
  content: unknown;
}

const READERS: Record<string, (text: string) => Locked[]> = {
  "package-lock.json": npmLock,
  "npm-shrinkwrap.json": npmLock,
  "pnpm-lock.yaml": pnpmLock,
  "yarn.lock": yarnLock,
  "bun.lock": bunLock,
};

/**
 * A lock file without the versions of the repository's own packages and, given the dependencies that its manifests
 * declare, without the packages that only tooling needs.
 */
export function lockEssence(fileName: string, text: string, direct: string[] | undefined): string {
  const records = READERS[fileName]!(text);
  if (!direct) return JSON.stringify(records.map(({ content }) => content));
  const byName = groupBy(records, ({ name }) => name);
  const reachedFrom = (starts: string[]): Set<string> => {
    const names = new Set(starts);
    for (const name of names) for (const { needs } of byName.get(name) ?? []) for (const each of needs) names.add(each);
    return names;
  };
  const forTooling = reachedFrom([...byName.keys()].filter(isTooling));
  const others = [...byName.keys()].filter((name) => !forTooling.has(name));
  const needed = reachedFrom([...others, ...direct.filter((name) => !isTooling(name))]);
  return JSON.stringify(records.filter(({ name }) => needed.has(name)).map(({ content }) => content));
}

/** Gives the packages of a lock file that need a package, directly or not. */
export function dependentsIn(path: string, text: string): (name: string) => string[] {
  const users = new Map<string, string[]>();
  for (const { name, needs } of readable(path, text)) for (const each of name ? needs : []) addTo(users, each, name);
  return (name) => {
    const all = new Set([name]);
    for (const each of all) for (const user of users.get(each) ?? []) all.add(user);
    return [...all].slice(1);
  };
}

/** Nothing can be installed from a lock file that does not parse. */
function readable(path: string, text: string): Locked[] {
  try {
    return READERS[nameOf(path)]!(text);
  } catch {
    return [];
  }
}

/** The name in `@scope/name@1.2.3`. */
function nameIn(id: string): string {
  return /^[/"]?(@?[^@]+)@/.exec(id)?.[1] ?? "";
}

/** A dependency may be another package under a new name: `"old": "npm:other@1"`. */
function needsOf(record: JsonObject): string[] {
  return DEPENDENCY_FIELDS.flatMap((field) => Object.entries(objectIn(record[field]))).flatMap(([name, range]) => [
    name,
    ...stringsIn(objectIn(range).version ?? range).map((text) => nameIn(text.replace(/^npm:/, ""))),
  ]);
}

export function withoutTooling(dependencies: unknown): JsonObject {
  const kept = Object.entries(objectIn(dependencies)).filter(([name]) => !isTooling(name));
  return Object.fromEntries(kept.sort(([one], [other]) => (one < other ? -1 : 1)));
}

/** The record of one of the repository's own packages. */
function ownRecord(key: string, record: JsonObject): Locked {
  const dependencies = Object.fromEntries(DEPENDENCY_FIELDS.map((field) => [field, withoutTooling(record[field])]));
  return { name: "", needs: needsOf(dependencies), content: [key, dependencies] };
}

function recordsIn(section: unknown): [string, JsonObject][] {
  return Object.entries(objectIn(section)).map(([key, record]) => [key, objectIn(record)]);
}

function unread(text: string): Locked[] {
  return [{ name: "", needs: [], content: text }];
}

function npmLock(text: string): Locked[] {
  const packages = parseObject(text)?.packages;
  if (!packages) return unread(text);
  return recordsIn(packages).map(([key, record]) => {
    if (!key.includes("node_modules/")) return ownRecord(key, record);
    // These say who needs the package, which a new linter can change.
    const { dev, devOptional, optional, peer, ...content } = record;
    return { name: key.split("node_modules/").at(-1)!, needs: needsOf(record), content: [key, content] };
  });
}

function pnpmLock(text: string): Locked[] {
  return parseYaml(text, "text").flatMap((document) => {
    const { importers, packages, snapshots, catalogs, ...rest } = objectIn(document);
    if (!importers) return unread(text);
    return [
      { name: "", needs: [], content: rest },
      ...recordsIn(importers).map(([key, record]) => ownRecord(key, record)),
      ...[packages, snapshots]
        .flatMap(recordsIn)
        .map(([key, record]) => ({ name: nameIn(key), needs: needsOf(record), content: [key, record] })),
    ];
  });
}

/** Yarn 1 has a format of its own, but in both formats a record is a paragraph that starts with the ranges it serves. */
function yarnLock(text: string): Locked[] {
  return text.split(/\n{2,}/).map((paragraph) => {
    const [ranges = "", ...lines] = paragraph.trim().split("\n");
    const needOf = (line: string): string | undefined => /^ {4}"?(@?[^\s":]+)/.exec(line)?.[1];
    if (!ranges.includes("@workspace:")) {
      return { name: nameIn(ranges), needs: lines.flatMap((line) => needOf(line) ?? []), content: paragraph.trim() };
    }
    const kept = lines.filter((line) => !isTooling(needOf(line) ?? ""));
    return { name: "", needs: kept.flatMap((line) => needOf(line) ?? []), content: kept };
  });
}

function bunLock(text: string): Locked[] {
  const { workspaces, packages, ...rest } = parseObject(text) ?? {};
  if (!packages) return unread(text);
  return [
    { name: "", needs: [], content: rest },
    ...recordsIn(workspaces).map(([key, record]) => ownRecord(key, record)),
    ...Object.entries(objectIn(packages)).map(([key, record]) => ({
      name: nameIn(stringsIn(record)[0] ?? ""),
      needs: [record].flat().flatMap((part) => needsOf(objectIn(part))),
      content: [key, record],
    })),
  ];
}
