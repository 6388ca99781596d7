import { parse } from "smol-toml";
import { nameOf } from "../../base/paths";
import { compareText } from "../../base/text";
import { CONFIG_NAMES, type Table, tableOf } from "./config-file";
import { parseIni } from "./ini";
import { flatLockEssence, uvLockEssence } from "./locks";
import { isTool, type Listing, listingOf, packageOf } from "./tools";

const MANIFEST =
  /^(setup\.py|Pipfile(\.lock)?|(uv|poetry|pdm|pixi)\.lock|pylock(\..+)?\.toml|(uv|pixi)\.toml|\.python-version|environment.*\.ya?ml)$/;
const REQUIREMENTS = /(^|\/)([^/]*(requirements|constraints)[^/]*|requirements\/.+)\.(txt|in|pip)$/;

/** The configs count wherever they are too, since a new one changes which suites there are. */
export function isManifest(path: string): boolean {
  return MANIFEST.test(nameOf(path)) || CONFIG_NAMES.includes(nameOf(path)) || REQUIREMENTS.test(path);
}

/** What is left of a manifest without comments, layout, and whatever serves only linters, formatters and the docs. */
export function essence(path: string, text: string): string {
  const name = nameOf(path);
  if (REQUIREMENTS.test(path)) return requirementsEssence(text, listingOf(path)).join("\n");
  if (/^\.?pytest\.(ini|toml)$/.test(name)) {
    // Even an empty one hides the other configs.
    return `pytest ${canonical(name.endsWith(".ini") ? iniEssence(text) : parse(text))}`;
  }
  if (/\.(ini|cfg)$/.test(name)) return canonical(iniEssence(text));
  if (name === "pyproject.toml") return canonical(pyprojectEssence(text));
  if (name === "uv.lock") return canonical(uvLockEssence(parse(text)));
  if (/^(poetry\.lock|pdm\.lock|pylock\..*)$/.test(name)) return canonical(flatLockEssence(parse(text)));
  if (name === "Pipfile") return canonical(pipenvEssence(parse(text)));
  if (name === "Pipfile.lock") return canonical(pipenvEssence({ ...JSON.parse(text), _meta: undefined }));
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

function requirementsEssence(text: string, listing: Listing): string[] {
  return text
    .replace(/(^|\s)#.*$/gm, "")
    .replaceAll("\\\n", " ")
    .split("\n")
    .filter((line) => line.trim() !== "" && !isTool(packageOf(line), listing))
    .map((line) => line.replace(/--hash[= ]\S+|\s/g, ""))
    .sort(compareText);
}

/** `[tool.ruff]` is a linter's own, unless `pytest-ruff` or `--ruff` makes tests of its findings. */
function isToolSection(section: string, text: string): boolean {
  const name = /^(?:tool:)?(mypy|pylint|[\w-]*)/.exec(section)![1]!;
  if (["whichtests", "gerenuk", "pep8", "build_sphinx"].includes(name)) return true;
  return isTool(name, "dev") && !text.includes(`pytest-${name}`) && !new RegExp(`--${name}\\b`).test(text);
}

function iniEssence(text: string): Table {
  const kept = [...parseIni(text)].filter(([section]) => {
    const environment = /^testenv:(.*)/.exec(section)?.[1];
    return environment
      ? !/^(docs?|lint|style|format|typing)$/.test(environment) && !isTool(environment, "dev")
      : !isToolSection(section, text);
  });
  const linesOf = (section: string, name: string, value: string): string[] => {
    if (section === "options.extras_require") return requirementsEssence(value, listingOf(name));
    return name === "addopts" && !/["']/.test(value) ? value.split(/\s+/) : value.split("\n");
  };
  return Object.fromEntries(
    kept.map(([section, options]) => [
      section,
      [section, Object.fromEntries([...options].map(([name, value]) => [name, linesOf(section, name, value)]))],
    ]),
  );
}

function pyprojectEssence(text: string): Table {
  const document: Table = parse(text);
  const tool = tableOf(document.tool);
  const poetry = tableOf(tool.poetry);
  const groupings = [
    document["dependency-groups"],
    tableOf(document.project)["optional-dependencies"],
    tableOf(tool.pdm)["dev-dependencies"],
  ];
  for (const groups of groupings.map(tableOf)) {
    for (const group of Object.keys(groups)) dropTools(groups, group, listingOf(group));
  }
  for (const [group, table] of Object.entries(tableOf(poetry.group))) {
    dropTools(tableOf(table), "dependencies", listingOf(group));
  }
  for (const table of [poetry, tableOf(tool.uv)]) dropTools(table, "dev-dependencies", "dev");
  for (const name of Object.keys(tool)) if (isToolSection(name, text)) delete tool[name];
  // An empty table still makes this file pytest's config.
  return { ...document, configuresPytest: tableOf(tool.pytest).ini_options && true };
}

function pipenvEssence(document: Table): Table {
  for (const key of ["dev-packages", "develop"]) dropTools(document, key, "dev");
  return document;
}

/** Takes the tools out of a list of requirements, or out of a table of them by name. */
function dropTools(holder: Table, key: string, listing: Listing): void {
  const listed = holder[key];
  holder[key] = Array.isArray(listed)
    ? listed.filter((item) => typeof item !== "string" || !isTool(packageOf(item), listing))
    : Object.fromEntries(Object.entries(tableOf(listed)).filter(([name]) => !isTool(name, listing)));
}
