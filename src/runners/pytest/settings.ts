import { folderOf, joinPath } from "../../base/paths";
import type { Suite } from "../../graph/plugins";
import { readArguments } from "./addopts";
import { isCollected, isStart, matchesPattern } from "./collection";
import type { ConfigFile } from "./config-file";
import { splitWords } from "./ini";

export interface PytestSettings {
  /** Where collection starts, as repository paths or globs. Empty for the suite's root. */
  testpaths: string[];
  /** The paths among its arguments that keep pytest from starting, since they are gone. */
  refusals: string[];
  /** Repository paths. */
  pythonpath: string[];
  pythonFiles: string[];
  pythonClasses: string[];
  pythonFunctions: string[];
  doctestModules: boolean;
  doctestGlobs: string[];
  /** `--import-mode=importlib`, under which test files may share a name. */
  importsByPath: boolean;
  /** The modules that `-p` loads. */
  plugins: string[];
  usefixtures: string[];
  /** The marks that the config registers, if it makes any other an error. */
  onlyMarks?: string[] | undefined;
  /** Every other ini option, such as `DJANGO_SETTINGS_MODULE`. A list has one item a line. */
  options: [name: string, value: string][];
  /** The words of its flags and options, as repository paths. Plugins read their data from such files. */
  inputs: string[];
  /** From `-W` and `filterwarnings`. */
  warningFilters: string[];
  /** Whether a warning of the compiler is an error. */
  failsOnWarnings: boolean;
  /** Whether `__test__ = False` means nothing, as to unittest. */
  ignoresTestFlag?: boolean;
  norecursedirs: string[];
  /** Folders that are searched although `norecursedirs` has their names. */
  searched?: string[];
  /** From `--ignore` and `--ignore-glob`, as repository paths. */
  ignored: string[];
  ignoredGlobs: string[];
  /** The suites inside this one. The files that they collect are theirs. */
  nested: Scope[];
  /** The root of an outer suite whose `testpaths` have these tests too, so that they may rely on its `conftest.py`. */
  conftestsFrom?: string;
  /** Whether pytest has a config here. Without one, the project may well use unittest alone. */
  configured: boolean;
}

export type PytestSuite = Suite<PytestSettings>;

/** Runners that collect tests as pytest and unittest do have its settings. */
export function isPytestSuite(suite: Suite): suite is PytestSuite {
  return Array.isArray((suite.settings as Partial<PytestSettings> | null)?.pythonFunctions);
}

export type Scope = Pick<PytestSuite, "root" | "settings">;

export const PYTHON_FILES = ["test_*.py", "*_test.py"];
const NORECURSEDIRS = ["*.egg", ".*", "_darcs", "build", "CVS", "dist", "node_modules", "venv", "{arch}"];

/** The settings of a pytest that starts in `root` with these arguments. Throws if a value cannot be split. */
export function settingsFrom(root: string, config: ConfigFile | undefined, given: string[] = []): PytestSettings {
  const options = new Map(config?.options);
  const take = (name: string, fallback: string[] = []): string[] => {
    const value = options.get(name) ?? fallback;
    options.delete(name);
    return typeof value === "string" ? splitWords(value) : value;
  };
  const { flags, paths } = readArguments([...take("addopts"), ...given]);
  const values = (flag: string): string[] => flags.filter(([name]) => name === flag).map(([, value]) => value);
  for (const override of values("--override-ini")) {
    const [name, ...value] = override.split("=");
    options.set(name!, value.join("="));
  }
  for (const module of values("--ds")) options.set("DJANGO_SETTINGS_MODULE", module);

  const rootdir = config ? folderOf(config.file) : root;
  const listed = take("testpaths");
  // pytest reads `testpaths` only when it starts beside its config and is given no path.
  const starts = paths.length > 0 || rootdir !== root ? paths : listed;
  const testpaths = starts.map((path) => joinPath(root, path.split("::")[0]!));
  const linesOf = (name: string): string[] => [options.get(name) ?? []].flat().flatMap((text) => text.split("\n"));
  const filters = [...values("-W"), ...values("--pythonwarnings"), ...linesOf("filterwarnings")].map((filter) =>
    filter.trim(),
  );
  const isStrict =
    flags.some(([name]) => /^--strict(-markers)?$/.test(name)) ||
    ["strict", "strict_markers"].flatMap(linesOf).some((value) => /^(true|1)$/i.test(value.trim())) ||
    filters.includes("error");
  const doctestGlobs = values("--doctest-glob");
  const words = [
    ...flags.filter(([name]) => !name.startsWith("--ignore")).map(([, value]) => value),
    ...[...options.values()].flat(),
  ];
  return {
    inputs: words
      .flatMap((text) => text.split(/[\s=,]+/))
      .filter((word) => /\.\w+$/.test(word))
      .map((word) => joinPath(rootdir, word)),
    testpaths,
    refusals: paths.length > 0 && values("--pyargs").length === 0 ? testpaths : [],
    pythonpath: take("pythonpath").map((path) => joinPath(rootdir, path)),
    pythonFiles: take("python_files", PYTHON_FILES),
    pythonClasses: take("python_classes", ["Test"]),
    pythonFunctions: take("python_functions", ["test"]),
    doctestModules: values("--doctest-modules").length + values("--doctest-plus").length > 0,
    doctestGlobs: doctestGlobs.length > 0 ? doctestGlobs : ["test*.txt"],
    importsByPath: values("--import-mode").at(-1) === "importlib",
    plugins: values("-p").filter((name) => !name.startsWith("no:")),
    usefixtures: take("usefixtures"),
    onlyMarks: isStrict ? linesOf("markers").map((line) => line.split(/[:(]/)[0]!.trim()) : undefined,
    warningFilters: filters,
    failsOnWarnings: filters.some((filter) => /^error($|::(Syntax|Deprecation)?Warning)/.test(filter)),
    norecursedirs: take("norecursedirs", NORECURSEDIRS),
    ignored: values("--ignore").map((path) => joinPath(root, path)),
    ignoredGlobs: values("--ignore-glob").map((glob) => joinPath(root, glob)),
    options: [...options].map(([name, value]) => [name, typeof value === "string" ? value : value.join("\n")]),
    nested: [],
    configured: config !== undefined,
  };
}

/** Whether pytest looks for test functions and classes in a file of the suite, and not just for doctests. */
export function isTestModule(suite: Pick<PytestSuite, "root" | "settings" | "include">, path: string): boolean {
  if (!path.endsWith(".py")) return false;
  const { pythonFiles } = suite.settings;
  if (suite.include) return true;
  // A file that `testpaths` names is collected whatever it is called.
  const isNamed = isStart(suite, path);
  return (isNamed || pythonFiles.some((pattern) => matchesPattern(path, pattern))) && isCollected(suite, path);
}
