import { parse as parseToml } from "smol-toml";
import { objectIn } from "../../base/objects";
import { nameOf } from "../../base/paths";
import { commandKey, exportsKey, loadKey, moduleCommandKey, symbolKey } from "../../graph/keys";
import { CONVENTION, type Fragment, HEARSAY } from "../../graph/model";
import { defineQuery, type Project } from "../../graph/project";
import { allMembersKey } from "../../linking/members";
import { attributeKey, ENTRY_POINTS, libraryUseKey, valueKey } from "./keys";
import { resolve } from "./resolve/names";
import { MANIFESTS } from "./resolve/renamed";

/** What a manifest tells installers about: `disk-summary = "diskreport.cli:entry"`. */
export interface EntryPoint {
  manifest: string;
  /** `console_scripts`, `pytest11`, or empty where the manifest is code and the group cannot be told. */
  group: string;
  name: string;
  /** As a chain: `diskreport.cli:entry`. */
  target: string;
}

const declaredIn = defineQuery("python entry points in", (project, manifest: string): EntryPoint[] => {
  const text = project.text(manifest) ?? "";
  const rows = nameOf(manifest) === "pyproject.toml" ? fromToml(text) : fromLines(text);
  return rows.flatMap(([group, name, value]) => {
    const target = /^\s*([\w.]+)(?:\s*:\s*([\w.]+))?/.exec(value);
    return target ? [{ manifest, group, name, target: `${target[1]}:${target[2] ?? ""}` }] : [];
  });
});

export const entryPointsOf = defineQuery("python entry points", (project) =>
  MANIFESTS.flatMap((name) => project.named(name)).flatMap((path) => declaredIn(project, path)),
);

type Table = Record<string, unknown>;

function fromToml(text: string): [group: string, name: string, value: string][] {
  let root: Table;
  try {
    root = parseToml(text);
  } catch {
    // The pytest suite reports a broken manifest.
    return [];
  }
  const project = objectIn(root.project);
  const poetry = objectIn(objectIn(root.tool).poetry);
  const groups: [string, unknown][] = [
    ...[project.scripts, project["gui-scripts"], poetry.scripts].map((scripts): [string, unknown] => [
      "console_scripts",
      scripts,
    ]),
    ...Object.entries(objectIn(project["entry-points"])),
    ...Object.entries(objectIn(poetry.plugins)),
  ];
  return groups.flatMap(([group, entries]) =>
    Object.entries(objectIn(entries)).map(([name, value]): [string, string, string] => [
      group,
      name,
      String(objectIn(value).reference ?? value),
    ]),
  );
}

/** In `setup.cfg` and `setup.py` alike, a group's name is followed by `name = module:attribute` lines. */
function fromLines(text: string): [group: string, name: string, value: string][] {
  const start = text.search(/entry[_-]points/);
  let group = "";
  const pattern =
    /(?:^|["'])\s*([\w.-]+)[ \t]*=[ \t]*([a-zA-Z_][\w.]*(?::[\w.]+)?)(?=\s*(?:["'[]|$))|([\w.]+)(?:["']\s*:|[ \t]*=[ \t]*$|\]$)/gm;
  return [...(start < 0 ? "" : text.slice(start)).matchAll(pattern)].flatMap(
    ([, name, value, heading]): [string, string, string][] => {
      group = heading ?? group;
      return name && value ? [[group, name, value]] : [];
    },
  );
}

/** The library or program that asks for a group: `flake8` for `flake8.extension`. */
export function hostOf({ group }: EntryPoint): string | undefined {
  return /^((console|gui)_scripts|pytest11|)$/.test(group) ? undefined : group.split(/[._]/)[0];
}

/** A command runs its target. Any other entry point is loaded by whoever asks for entry points, or uses its host. */
export function linkEntryPoints(project: Project, out: Fragment): void {
  for (const entry of entryPointsOf(project)) {
    const { manifest, group, name, target } = entry;
    const isCommand = /^(console|gui)_scripts$/.test(group);
    const from = isCommand ? commandKey(name) : `${ENTRY_POINTS} ${group}`;
    const host = hostOf(entry);
    const hosts =
      host === undefined
        ? []
        : [libraryUseKey(host), ...(isOurs(project, manifest, host) ? [] : [commandKey(host), moduleCommandKey(host)])];
    if (!isCommand) out.edge(ENTRY_POINTS, from, "loads", 1);
    for (const asker of hosts) out.edge(asker, from, "may load", 1, HEARSAY);
    const module = target.slice(0, target.indexOf(":") + 1);
    for (const { target: found } of [...resolve(project, manifest, module), ...resolve(project, manifest, target)]) {
      if (found.kind === "external" || found.kind === "missing" || !found.file) continue;
      const key =
        found.kind !== "module" ? valueKey(found) : target === module ? exportsKey(found.file) : loadKey(found.file);
      out.edge(from, key, "starts", 1, { confidence: 0.9, timing: key === loadKey(found.file) ? "loads" : "runs" });
      if (found.kind === "class")
        out.edge(from, allMembersKey(symbolKey(found.file, found.name)), "calls", 1, CONVENTION);
    }
  }
  for (const asker of [libraryUseKey("stevedore"), attributeKey("load_setuptools_entrypoints")])
    out.edge(asker, ENTRY_POINTS, "may load", 1, HEARSAY);
}

function isOurs(project: Project, manifest: string, name: string): boolean {
  return resolve(project, manifest, `${name}:`).some(({ target }) => target.kind === "module");
}
