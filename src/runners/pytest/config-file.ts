import { parse, TomlError } from "smol-toml";
import { objectIn } from "../../base/objects";
import { joinPath, nameOf } from "../../base/paths";
import { messageOf } from "../../base/user-error";
import type { ParseProblem } from "../../graph/model";
import { defineQuery, type Project } from "../../graph/project";
import { ConfigError, parseIni } from "./ini";

/** In pytest's order of precedence: https://docs.pytest.org/en/stable/reference/customize.html */
export const CONFIG_NAMES = [
  "pytest.toml",
  ".pytest.toml",
  "pytest.ini",
  ".pytest.ini",
  "pyproject.toml",
  "tox.ini",
  "setup.cfg",
];

export type IniOption = [name: string, value: string | string[]];

export interface ConfigFile {
  file: string;
  options: IniOption[];
  problem?: ParseProblem;
}

export type Table = Record<string, unknown>;

/** The config that pytest takes from a folder. A broken candidate stops pytest, so it counts as the one. */
export function configIn(project: Project, folder: string): ConfigFile | undefined {
  for (const name of CONFIG_NAMES) {
    const path = joinPath(folder, name);
    const config = project.exists(path) ? configFile(project, path) : undefined;
    if (config) return config;
  }
  return undefined;
}

export const configFile = defineQuery("pytest config", (project, file: string): ConfigFile | undefined => {
  try {
    const options = optionsIn(nameOf(file), project.text(file) ?? "");
    return options && { file, options };
  } catch (error) {
    return { file, options: [], problem: problemOf(error) };
  }
});

export function problemOf(error: unknown): ParseProblem {
  const line = error instanceof TomlError || error instanceof ConfigError ? error.line : 1;
  return { message: messageOf(error).split("\n")[0]!, line };
}

function optionsIn(name: string, text: string): IniOption[] | undefined {
  const isPytestsOwn = /^\.?pytest\./.test(name);
  if (!name.endsWith(".toml")) {
    const section = parseIni(text).get(name.endsWith(".cfg") ? "tool:pytest" : "pytest");
    return section || isPytestsOwn ? [...(section ?? [])] : undefined;
  }
  const document = parse(text);
  if (isPytestsOwn) return tomlOptions(document.pytest);
  const { ini_options: iniOptions, ...native } = objectIn(objectIn(document.tool).pytest);
  if (Object.keys(native).length === 0) return iniOptions === undefined ? undefined : tomlOptions(iniOptions);
  if (tomlOptions(iniOptions).length > 0) {
    throw new ConfigError("pytest takes [tool.pytest] or [tool.pytest.ini_options], not both");
  }
  return tomlOptions(native);
}

function tomlOptions(table: unknown): IniOption[] {
  const text = (value: unknown): string => (typeof value === "object" ? JSON.stringify(value) : String(value));
  return Object.entries(objectIn(table)).map(([name, value]) => [
    name,
    Array.isArray(value) ? value.map(text) : text(value),
  ]);
}
