import { symbolKey } from "../../graph/keys";
import type { Project } from "../../graph/project";
import { tailOf } from "../../languages/python/facts";
import type { PythonFile } from "../../languages/python/file";
import { valueKey } from "../../languages/python/keys";
import { isTestCase } from "../../languages/python/link/classes";
import { PASSIVE_BASE } from "../../languages/python/link/known";
import {
  type ClassInfo,
  type ClassName,
  classInfo,
  definitionOf,
  memberOf,
} from "../../languages/python/resolve/classes";
import { namesOf, resolve, resolveAliased } from "../../languages/python/resolve/names";
import { outlineOf } from "../../languages/python/resolve/outline";
import { fnmatch } from "../../runners/pytest/collection";
import type { PytestSettings } from "../../runners/pytest/settings";
import { type Requests, requestsIn } from "./requests";

export interface CollectedTest {
  name: string[];
  line: number;
  /** The node of its code; absent where the test stands for those that a class gets from outside the repository. */
  code?: string;
  /** The classes around it, outermost first. */
  classes: ClassName[];
  requests: Requests[];
}

/** `python_classes` and `python_functions` hold prefixes or globs. */
export function matchesName(name: string, patterns: string[]): boolean {
  return patterns.some((pattern) => name.startsWith(pattern) || (/[*?[]/.test(pattern) && fnmatch(name, pattern)));
}

/** What pytest collects from a module: every name that fits, whether it is defined here or imported. */
export function collectTests(file: PythonFile, settings: PytestSettings): CollectedTest[] {
  const { project, path } = file;
  const lines = new Map(file.facts.bindings.map(([name, [first]]) => [name, first!.line]));
  return namesOf(project, path).flatMap((name) => {
    const line = lines.get(name) ?? 1;
    return file.resolve(name).flatMap(({ target }): CollectedTest[] => {
      if (target.kind === "class")
        return collectClass(file, settings, { name: [name], line, classes: [target], requests: [] });
      if (target.kind !== "function" && target.kind !== "variable") return [];
      const { madeBy, alias } = outlineOf(project, target.file).symbols.get(target.name) ?? {};
      // `TestDisk = cases.TestStore`
      const [named] = alias === undefined ? [] : resolveAliased(project, target.file, alias);
      if (named?.target.kind === "class" && named.rest.length === 0)
        return collectClass(file, settings, { name: [name], line, classes: [named.target], requests: [] });
      const isCallable = target.kind === "function" || isMadeCallable(file, target.file, madeBy, alias);
      if (
        !isCallable ||
        !matchesName(name, [...settings.pythonFunctions, ...(target.kind === "variable" ? settings.pythonClasses : [])])
      )
        return [];
      const requests = requestsIn(project, target.file).get(target.name);
      if (requests?.fixture) return [];
      // A test that is made by a call may turn out to be none, so it stands for its file rather than under its own name.
      const own = target.kind === "function" ? [name] : [];
      return [{ name: own, line, code: valueKey(target), classes: [], requests: requests ? [requests] : [] }];
    });
  });
}

/** `test_disk = make_test("disk")` may be a test. `test_data = load("x.json")` looks the same, and `test_sizes = [1]` does not. */
function isMadeCallable(
  file: PythonFile,
  home: string,
  madeBy: string | undefined,
  alias: string | undefined,
): boolean {
  if (home !== file.path) return false;
  const maker = madeBy ?? alias;
  if (maker === undefined) return false;
  const external = file.external(maker);
  return external === undefined || /partial|given|mark|^type$|TestCase|as_test/.test(external);
}

function collectClass(file: PythonFile, settings: PytestSettings, group: CollectedTest): CollectedTest[] {
  const { project } = file;
  const own = group.classes.at(-1)!;
  const info = classInfo(project, own.file, own.name);
  const foreign = info.externals.filter((base) => !PASSIVE_BASE.test(base));
  const visible = info.members.filter(({ shadowed }) => !shadowed);
  const isCase = isTestCase(info) || (foreign.length > 0 && visible.some(({ name }) => name.startsWith("test")));
  if (!isCollected(info, group.name.at(-1)!, isCase, settings) || group.classes.length > 8) return [];
  const marks = [
    ...group.requests,
    ...info.order.flatMap((each) => requestsIn(project, each.file).get(each.name) ?? []),
  ];
  const patterns = isTestCase(info) ? ["test"] : [...settings.pythonFunctions, ...(isCase ? ["test"] : [])];
  const tests = visible.flatMap((member): CollectedTest[] => {
    const { file: home, symbol } = definitionOf(info, member);
    const line = (home === file.path && member.owner === 0 && file.symbol(symbol)?.line) || group.line;
    const test = { ...group, name: [...group.name, member.name], line, requests: marks };
    if (member.kind === "class")
      return isCase
        ? []
        : collectClass(file, settings, { ...test, classes: [...group.classes, { file: home, name: symbol }] });
    if (member.kind === "unset" || !matchesName(member.name, patterns)) return [];
    if (member.kind === "field") return [{ ...test, name: group.name }];
    const requests = requestsIn(project, home).get(symbol);
    if (requests?.fixture || member.decorators?.some((chain) => tailOf(chain) === "property")) return [];
    // These decorators replace a method by several with longer names.
    const isExpanded = member.decorators?.some((chain) =>
      /(^|\.)(expand|data|file_data|named_parameters|parameters)$/.test(chain),
    );
    return [
      {
        ...test,
        ...(isExpanded && { name: group.name }),
        code: symbolKey(home, symbol),
        requests: [...marks, ...(requests ? [requests] : [])],
      },
    ];
  });
  const fallback = tests.length === 0 ? visible.find(({ name }) => name === "runTest") : undefined;
  if (fallback) {
    const { file: home, symbol } = definitionOf(info, fallback);
    tests.push({ ...group, name: [...group.name, "runTest"], code: symbolKey(home, symbol), requests: marks });
  }
  const inheritsTests = foreign.some((base) => !/TestCase$/.test(base)) || mayGainTests(project, info);
  return inheritsTests ? [...tests, { ...group, requests: marks }] : tests;
}

/** A metaclass, a base's `__init_subclass__` or a class decorator of the project's own may add tests to a class. */
function mayGainTests(project: Project, info: ClassInfo): boolean {
  if (info.metaclasses.length > 0 || memberOf(info, "__init_subclass__")) return true;
  const { file, name } = info.order[0]!;
  const decorators = outlineOf(project, file).symbols.get(name)?.decorators ?? [];
  return decorators.some((chain) => resolve(project, file, chain).some(({ target }) => target.kind === "function"));
}

function isCollected(info: ClassInfo, name: string, isCase: boolean, settings: PytestSettings): boolean {
  const flag = memberOf(info, "__test__");
  if (flag?.kind === "unset" && !settings.ignoresTestFlag) return false;
  if (isCase) return true;
  return (
    (flag !== undefined || matchesName(name, settings.pythonClasses)) &&
    !memberOf(info, "__init__") &&
    !memberOf(info, "__new__")
  );
}
