import { parse } from "smol-toml";
import { objectIn } from "../../base/objects";
import { nameOf } from "../../base/paths";
import { compareText } from "../../base/text";
import { defineQuery, type Project } from "../../graph/project";
import { REQUIREMENTS } from "../../languages/python/resolve/required";
import { usesTooling } from "../tooling";
import { CONFIG_NAMES, type Table } from "./config-file";
import { parseIni } from "./ini";
import { flatLockEssence, uvLockEssence } from "./locks";
import {
  isTool,
  type Listing,
  listingOf,
  namesToolPlugin,
  PYTHON_TOOLING,
  packageOf,
  TOOL_CONFIG,
  type ToolTest,
} from "./tools";

const MANIFEST =
  /^(setup\.py|Pipfile(\.lock)?|(uv|poetry|pdm|pixi)\.lock|pylock(\..+)?\.toml|(uv|pixi)\.toml|\.python-version|environment.*\.ya?ml)$/;

/** The configs count wherever they are too, since a new one changes which suites there are. */
export function isManifest(path: string): boolean {
  const name = nameOf(path);
  return MANIFEST.test(name) || CONFIG_NAMES.includes(name) || REQUIREMENTS.test(path) || TOOL_CONFIG.test(name);
}

const toolsAreUsed = defineQuery("python tools are used", (project): boolean => {
  const manifests = project.under("").filter(isManifest);
  project.prefetch(manifests);
  return manifests.some((path) => namesToolPlugin(project.text(path) ?? "")) || usesTooling(project, PYTHON_TOOLING);
});

/** pre-commit installs its hooks apart from the project, so its config matters only to code that starts it. */
const hooksAreRun = defineQuery("pre-commit is used", (project): boolean =>
  usesTooling(project, { ...PYTHON_TOOLING, isTool: (name) => /^(pre[-_]commit|prek)\b/.test(name) }),
);

/** Some libraries read the stubs beside a module, as `lazy_loader` does to learn what to import, and so may any program. */
const stubsAreRead = defineQuery("python stubs are read", (project): boolean =>
  usesTooling(project, {
    ...PYTHON_TOOLING,
    signs:
      /pyi\b|\b(attach_stub|stubtest|jedi|griffe|astroid|typeshed\w*|pytype|pyre|pyanalyze|pycroscope|mypyc|subprocess|os\.(system|popen))\b/,
  }),
);

/** Python itself never reads a stub. */
export function isIdleStub(project: Project, _suite: unknown, path: string): boolean {
  return path.endsWith(".pyi") && !stubsAreRead(project) && !toolsAreUsed(project);
}

/** A tool is only a tool while no code of the project uses one. */
export function essence(path: string, text: string, project: Project): string {
  const isRead = nameOf(path).startsWith(".pre-commit") ? hooksAreRun : toolsAreUsed;
  if (TOOL_CONFIG.test(nameOf(path))) return isRead(project) ? `settings ${text}` : "";
  return essenceWithout((name, listing) => isTool(name, listing) && !toolsAreUsed(project), path, text);
}

/** What is left of a manifest without comments, layout, and whatever serves only idle tools. */
export function essenceWithout(isIdle: ToolTest, path: string, text: string): string {
  const name = nameOf(path);
  if (REQUIREMENTS.test(path)) return requirementsEssence(text, listingOf(path), isIdle).join("\n");
  if (/^\.?pytest\.(ini|toml)$/.test(name)) {
    // Even an empty one hides the other configs.
    return `pytest ${canonical(name.endsWith(".ini") ? iniEssence(text, isIdle) : parse(text))}`;
  }
  if (/\.(ini|cfg)$/.test(name)) return canonical(iniEssence(text, isIdle));
  if (name === "pyproject.toml") return canonical(pyprojectEssence(text, isIdle));
  if (name === "uv.lock") return canonical(uvLockEssence(parse(text), isIdle));
  if (/^(poetry\.lock|pdm\.lock|pylock\..*)$/.test(name)) return canonical(flatLockEssence(parse(text), isIdle));
  if (name === "Pipfile") return canonical(pipenvEssence(parse(text), isIdle));
  if (name === "Pipfile.lock") return canonical(pipenvEssence({ ...JSON.parse(text), _meta: undefined }, isIdle));
  return name.endsWith(".toml") ? canonical(parse(text)) : text;
}

/** JSON with sorted keys, in which an empty table or list is the same as none. */
function canonical(value: unknown): string {
  if (typeof value !== "object" || value === null || value instanceof Date) return JSON.stringify(value) ?? "";
  if (Array.isArray(value)) return value.length === 0 ? "" : `[${value.map(canonical).join()}]`;
  const entries = Object.entries(value)
    .map(([key, item]) => [key, canonical(item)] as const)
    .filter(([, item]) => item !== "")
    .sort(([one], [other]) => compareText(one, other));
  return entries.length === 0 ? "" : `{${entries.map(([key, item]) => `${JSON.stringify(key)}:${item}`).join()}}`;
}

function requirementsEssence(text: string, listing: Listing, isIdle: ToolTest): string[] {
  return text
    .replace(/(^|\s)#.*$/gm, "")
    .replaceAll("\\\n", " ")
    .split("\n")
    .filter((line) => line.trim() !== "" && !isIdle(packageOf(line), listing))
    .map((line) => line.replace(/--hash[= ]\S+|\s/g, ""))
    .sort(compareText);
}

/** `[tool.ruff]` is a linter's own, unless `--ruff` makes tests of its findings. */
function isToolSection(section: string, text: string, isIdle: ToolTest): boolean {
  const name = /^(?:tool:)?(mypy|pylint|[\w-]*)/.exec(section)![1]!;
  if (["whichtests", "gerenuk", "pep8", "build_sphinx"].includes(name)) return true;
  return isIdle(name, "dev") && !new RegExp(`--${name}\\b`).test(text);
}

/** tox's `docs`, and `lint-{ruff,spelling}` if it has commands of its own that start no tests. */
function isChore(environment: string, commands: string | undefined): boolean {
  const [whole, variants] = /^(?:docs?|lint|style|format|typing)(-(?:\w+|\{[\w, -]+\}))*$/.exec(environment) ?? [];
  if (whole === undefined || variants === undefined) return whole !== undefined;
  return commands !== undefined && !/pytest|py\.test|unittest|\btest\b|runtests|\{\[/.test(commands);
}

function iniEssence(text: string, isIdle: ToolTest): Table {
  const kept = [...parseIni(text)].filter(([section, options]) => {
    const environment = /^testenv:(.*)/.exec(section)?.[1];
    return environment
      ? !isChore(environment, options.get("commands")) && !isIdle(environment, "dev")
      : !isToolSection(section, text, isIdle);
  });
  const linesOf = (section: string, name: string, value: string): string[] => {
    if (section === "options.extras_require") return requirementsEssence(value, listingOf(name), isIdle);
    return name === "addopts" && !/["']/.test(value) ? value.split(/\s+/) : value.split("\n");
  };
  return Object.fromEntries(
    kept.map(([section, options]) => [
      section,
      [section, Object.fromEntries([...options].map(([name, value]) => [name, linesOf(section, name, value)]))],
    ]),
  );
}

function pyprojectEssence(text: string, isIdle: ToolTest): Table {
  const document: Table = parse(text);
  const tool = objectIn(document.tool);
  const poetry = objectIn(tool.poetry);
  const groupings = [
    document["dependency-groups"],
    objectIn(document.project)["optional-dependencies"],
    objectIn(tool.pdm)["dev-dependencies"],
  ];
  for (const groups of groupings.map(objectIn)) {
    for (const group of Object.keys(groups)) dropTools(groups, group, listingOf(group), isIdle);
  }
  for (const [group, table] of Object.entries(objectIn(poetry.group))) {
    dropTools(objectIn(table), "dependencies", listingOf(group), isIdle);
  }
  for (const table of [poetry, objectIn(tool.uv)]) dropTools(table, "dev-dependencies", "dev", isIdle);
  for (const name of Object.keys(tool)) if (isToolSection(name, text, isIdle)) delete tool[name];
  // An empty table still makes this file pytest's config.
  return { ...document, configuresPytest: objectIn(tool.pytest).ini_options && true };
}

function pipenvEssence(document: Table, isIdle: ToolTest): Table {
  for (const key of ["dev-packages", "develop"]) dropTools(document, key, "dev", isIdle);
  return document;
}

/** Takes the tools out of a list of requirements, or out of a table of them by name. */
function dropTools(holder: Table, key: string, listing: Listing, isIdle: ToolTest): void {
  const listed = holder[key];
  holder[key] = Array.isArray(listed)
    ? listed.filter((item) => typeof item !== "string" || !isIdle(packageOf(item), listing))
    : Object.fromEntries(Object.entries(objectIn(listed)).filter(([name]) => !isIdle(name, listing)));
}
