import { unique } from "../base/collections";
import { folderOf, foldersFrom, isWithin } from "../base/paths";
import { escapeRegExp } from "../base/text";
import type { Project } from "../graph/project";
import { MARKERS } from "../languages/javascript/markers";
import { type Alias, prefixAlias } from "../languages/javascript/resolve/aliases";
import { certainTexts, entriesOf, pathIn, settingOf, textsIn } from "../languages/javascript/resolve/config-values";
import { configAt, firstIn } from "../languages/javascript/resolve/configs";
import { hasFlag, valuesOf } from "./javascript/flags";
import { excluding, globIn, NEVER_TESTS, SOURCE, targetGlobs } from "./javascript/groups";
import { modulesNamed } from "./javascript/modules";
import { javascriptRunner } from "./javascript/runner";
import { type Invocation, preloadsOf, type Reading } from "./javascript/tool";

const CONFIG_NAMES = ["deno.json", "deno.jsonc"];
const TEST_NAMES = [`**/{*_,*.,}test.${SOURCE}`, `**/__tests__/**/*.${SOURCE}`];

/** https://docs.deno.com/runtime/reference/cli/test/ Its filter cannot say "all but these", so it takes whole files. */
export const deno = javascriptRunner({
  id: "deno",
  program: ["deno", "test"],
  recognise: (words) => (words[0] === "deno" && words[1] === "test" ? [words.slice(0, 2), words.slice(2)] : undefined),
  tag: MARKERS.deno,
  flags: {
    takingValue: /^(-c|--(config|import-map|preload|require|junit-path|cert|lock|filter|conditions))$/,
    redirecting: /^(-c|--(config|doc))=/,
    dropped: /^--(watch.*|coverage.*|inspect.*)$/,
    naming: /^--filter$/,
  },
  read,
  needsFiles: true,
  arguments: ({ files, extra }) => [...extra, ...(files ?? [])],
});

function read(project: Project, invocation: Invocation): Reading {
  const { root, flags, targets } = invocation;
  const [file] = [
    ...valuesOf(flags, "-c", "--config").map((text) => pathIn(root, text)),
    ...foldersFrom(root).flatMap((folder) => firstIn(project, folder, CONFIG_NAMES) ?? []),
  ];
  const [config, home] = file === undefined ? [undefined, root] : [configAt(project, file), folderOf(file)];
  const maps = [
    ...(file === undefined ? [] : [file]),
    ...textsIn(settingOf(config, "importMap")).map((text) => pathIn(home, text)),
    ...valuesOf(flags, "--import-map").map((text) => pathIn(root, text)),
  ];
  const members = CONFIG_NAMES.flatMap((name) => project.named(name));
  const included = targetGlobs(project, home, textsIn(settingOf(config, "test", "include")), TEST_NAMES);
  const usual = [
    ...(included.length > 0 ? included : TEST_NAMES.map((glob) => globIn(root, glob))),
    ...(settingOf(config, "workspace") === undefined ? [] : includedByMembers(project, root)),
  ];
  const excluded = [settingOf(config, "exclude"), settingOf(config, "test", "exclude")].flatMap(certainTexts);
  const ignored = valuesOf(flags, "--ignore").flatMap((text) => text.split(","));
  // `!` takes a path out of the exclusions again.
  const certain = excluded.some((text) => text.startsWith("!")) ? [] : excluded;
  return {
    configs: maps,
    groups: [
      {
        include: [{ globs: targets.length > 0 ? targetGlobs(project, root, targets, TEST_NAMES) : usual }],
        exclude: { globs: [...NEVER_TESTS, ...excluding(home, certain), ...excluding(root, ignored)] },
        setup: modulesNamed(project, root, preloadsOf(invocation)),
      },
    ],
    aliases: [
      ...unique([...maps, ...members]).flatMap((map) => importMapAliases(project, map)),
      ...unique([...maps, ...members]).flatMap((path) => packageAliases(project, path)),
    ],
    checksTypes: !hasFlag(flags, "--no-check"),
  };
}

/** In a workspace, each member says for itself where its tests are. */
function includedByMembers(project: Project, root: string): string[] {
  const configs = CONFIG_NAMES.flatMap((name) => project.named(name)).filter(
    (path) => isWithin(path, root) && folderOf(path) !== root,
  );
  return configs.flatMap((path) =>
    targetGlobs(
      project,
      folderOf(path),
      textsIn(settingOf(configAt(project, path), "test", "include") ?? "."),
      TEST_NAMES,
    ),
  );
}

function importMapAliases(project: Project, path: string): Alias[] {
  const folder = folderOf(path);
  return entriesOf(settingOf(configAt(project, path), "imports")).flatMap(([name, target]) => {
    const targets = textsIn(target).filter((text) => text.startsWith("."));
    if (targets.length === 0) return [];
    return name.endsWith("/")
      ? prefixAlias(name, targets, folder)
      : { pattern: `^${escapeRegExp(name)}$`, targets, folder };
  });
}

/** A package is imported by its name, from itself and from the other members of its workspace. */
function packageAliases(project: Project, path: string): Alias[] {
  const config = configAt(project, path);
  const exports = settingOf(config, "exports");
  const entries = typeof exports === "string" ? [[".", exports] as const] : entriesOf(exports);
  return textsIn(settingOf(config, "name")).flatMap((name) =>
    entries.map(([subpath, target]) => ({
      pattern: `^(?:jsr:/?)?${escapeRegExp(name)}(?:@[^/]+)?${escapeRegExp(subpath.slice(1))}$`,
      targets: textsIn(target),
      folder: folderOf(path),
    })),
  );
}
