import { isFurniture } from "../../base/furniture";
import { type JsonObject, objectIn } from "../../base/objects";
import { folderOf, nameOf } from "../../base/paths";
import { filesTagged } from "../../graph/facts";
import type { Suite } from "../../graph/plugins";
import type { Project } from "../../graph/project";
import { isTooling, MARKERS } from "../../languages/javascript/markers";
import { parseObject, stringEntriesIn } from "../../languages/javascript/resolve/json";
import { LOCK_NAMES, packageAt, workspaceMembers } from "../../languages/javascript/resolve/packages";
import { hasSourceExtension } from "../../languages/javascript/sources";
import { lockEssence, withoutTooling } from "./locks";
import type { JavaScriptSettings } from "./settings";
import { splitCommands } from "./shell-lines";
import { TOOL_CONFIG, toolingIsUsed } from "./tooling";

export const MANIFEST_NAMES = [
  ...LOCK_NAMES,
  ...["package.json", "pnpm-workspace.yaml", "bun.lockb", "deno.lock", "deno.json", "deno.jsonc", "bunfig.toml"],
  ...[".npmrc", ".yarnrc", ".yarnrc.yml", ".pnpmfile.cjs", ".nvmrc", ".node-version"],
];

/** A docs site's own manifests serve a suite only if the suite lists them among its configs. */
export function isManifest(path: string): boolean {
  return (MANIFEST_NAMES.includes(nameOf(path)) && !isFurniture(path)) || TOOL_CONFIG.test(nameOf(path));
}

/** The fields of a `package.json` that are for people, registries and tooling. */
const INERT_FIELD =
  /^(version|description|keywords|author|contributors|maintainers|license|homepage|repository|bugs|funding|private|publishConfig|whichtests|release|renovate|\$schema)$/;
const INERT_SCRIPT = /^(pre|post)?(lint|format|fmt|prettier|docs?|release|publish|prepublishOnly|version|changelog)\b/;
/** Compiler options that decide which programs are accepted, and not what they do. */
const CHECKING_OPTION =
  /^(strict[A-Z]\w+|no(Unused|Implicit(?!UseStrict)|Unchecked|Fallthrough|PropertyAccess)\w*|allowUn\w+|exactOptionalPropertyTypes|useUnknownInCatchVariables|skipLibCheck|forceConsistentCasingInFileNames|lib|types|typeRoots|pretty)$/;

/** The part of a manifest, lock file or tsconfig that can affect a suite's tests. */
export function essence(path: string, text: string, project: Project, suite: Suite<JavaScriptSettings>): string {
  const name = nameOf(path);
  // Tooling is only tooling while no code of the project runs it.
  const isToolingInert = (): boolean => !toolingIsUsed(project);
  if (TOOL_CONFIG.test(name) && !suite.configs.includes(path)) return isToolingInert() ? "" : `settings ${text}`;
  if (LOCK_NAMES.includes(name)) {
    const folders = [folderOf(path), ...workspaceMembers(project, folderOf(path))];
    const direct = folders.flatMap((folder) => packageAt(project, folder)?.dependencies ?? []);
    return lockEssence(name, text, isToolingInert() ? direct : undefined);
  }
  const json = name.endsWith(".json") ? parseObject(text) : undefined;
  if (!json) return text;
  if (name === "package.json")
    return JSON.stringify(packageEssence(json, isToolingInert(), textsOfReaders(project, suite)));
  const { checksTypes, typecheck } = suite.settings;
  if (!/^[jt]sconfig/.test(name) || checksTypes || typecheck.length > 0) return JSON.stringify(json);
  return JSON.stringify({
    ...json,
    compilerOptions: without(json.compilerOptions, (key) => CHECKING_OPTION.test(key)),
  });
}

/** The code that may hand a field of the manifest to the tests: `define: { VERSION: manifest.version }`. */
function textsOfReaders(project: Project, { configs }: Suite<JavaScriptSettings>): string[] {
  const texts = configs.filter(hasSourceExtension).map((path) => project.text(path) ?? "");
  const isRead = texts.some((text) => /\bpackage(\.json)?["'`]/.test(text));
  return [
    ...(isRead ? texts : []),
    ...filesTagged(project, MARKERS.readsManifest).flatMap(
      (path) => project.text(path)?.match(/npm_package_\w+/g) ?? "version description",
    ),
  ];
}

function packageEssence(manifest: JsonObject, isToolingInert: boolean, readers: string[]): JsonObject {
  const kept = without(
    manifest,
    (field) =>
      (INERT_FIELD.test(field) && !readers.some((text) => text.includes(field))) ||
      (isToolingInert && isTooling(field.replace(/^eslint(Config|Ignore)$/, "eslint"))),
  );
  const isInert = (name: string, line: string): boolean =>
    isToolingInert && (INERT_SCRIPT.test(name) || splitCommands(line).every(([program]) => isTooling(program!)));
  const scripts = stringEntriesIn(manifest.scripts).filter(([name, line]) => !isInert(name, line));
  const { scripts: _, devDependencies, ...rest } = kept;
  return { ...rest, scripts, devDependencies: isToolingInert ? withoutTooling(devDependencies) : devDependencies };
}

function without(object: unknown, isLeftOut: (key: string) => boolean): JsonObject {
  return Object.fromEntries(Object.entries(objectIn(object)).filter(([key]) => !isLeftOut(key)));
}
