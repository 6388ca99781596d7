/** Tests that no definition at the top level of a test module shows. */
import { symbolKey } from "../../graph/keys";
import { HEARSAY } from "../../graph/model";
import { defineQuery } from "../../graph/project";
import { chainOf, parentOf, tailOf } from "../../languages/python/facts";
import type { PythonFile } from "../../languages/python/file";
import { attributeKey, generatedKey } from "../../languages/python/keys";
import { mayBeTests } from "../../languages/python/link/classes";
import { outlineOf } from "../../languages/python/resolve/outline";
import { classValueKey } from "../../linking/members";
import { openFile } from "../python-web/routing";
import type { CollectedTest } from "./collect";
import { requestsIn } from "./requests";

/** Leads to the test methods of such classes as the test reaches. */
const REACHED_CASES = "python reached cases";
/** The methods of unittest's loader, which a `load_tests` calls. */
const LOADERS = ["discover", ...["Module", "Name", "Names", "TestCase"].map((from) => `loadTestsFrom${from}`)];

/**
 * Whether the module's top level may add tests.
 *
 *     globals()[f"test_{name}"] = make_test(name)
 *     setattr(TestCodecs, f"test_{name}", make_test(name))
 *     SqliteTests = make_case("sqlite")
 */
export function generatesTests(file: PythonFile): boolean {
  const names = (chain: string, kind: "class" | "function"): boolean =>
    file.resolve(chain).some(({ target }) => {
      if (target.kind !== kind) return false;
      return (kind === "class" && /Test/.test(target.name)) || hasTestMethods(file.project, target.file, target.name);
    });
  const generators = file.facts.symbols.filter(({ kind, local, steps }) => {
    if (local || (kind !== "statement" && kind !== "variable" && kind !== "class")) return false;
    return steps?.some(({ refs = [], writes, calls }) => {
      if (refs.some(([chain]) => names(chain, "function"))) return true;
      const isNamespace =
        writes?.includes("globals()") ||
        calls?.some(({ callee }) => /^(globals|locals|vars)$/.test(chainOf(callee) ?? ""));
      return kind === "statement" && (isNamespace || refs.some(([chain]) => names(chain, "class")));
    });
  });
  for (const symbol of generators) file.out.edge(generatedKey(file.path), file.keyOf(symbol), "holds", symbol.line);
  if (generators.length > 0) file.out.edge(generatedKey(file.path), REACHED_CASES, "may hold", 1);
  return generators.length > 0;
}

/** `pytest_pycollect_makeitem` may make a test of any definition that is no test or fixture. Returns whether there is one. */
export function linkCustomItems(file: PythonFile, tests: CollectedTest[]): boolean {
  const { project, path, facts, out } = file;
  const collected = new Set(tests.flatMap(({ name }) => [name.join("."), name[0]]));
  const items = facts.symbols.filter(
    ({ kind, name, local }) =>
      (kind === "function" || kind === "method" || kind === "class") &&
      !local &&
      !collected.has(name) &&
      !/^(_|set_?up|tear_?down)/i.test(tailOf(name)) &&
      !requestsIn(project, path).get(name)?.fixture,
  );
  for (const { kind, name, line } of items) {
    if (kind !== "class") out.edge(generatedKey(path), symbolKey(path, name), "may hold", line);
    const owner = kind === "class" ? name : parentOf(name);
    if (owner) out.edge(generatedKey(path), classValueKey(symbolKey(path, owner)), "may hold", line);
  }
  return items.length > 0;
}

/** Whether a class has a test method, or a function defines a class that has one. */
const hasTestMethods = defineQuery("python makes tests", (project, path: string, name: string): boolean =>
  [...outlineOf(project, path).symbols.values()].some(
    (each) =>
      each.name.startsWith(`${name}.`) &&
      isTestMethod(each) &&
      mayBeTests(openFile(project, path), parentOf(each.name)),
  ),
);

function isTestMethod({ kind, name }: { kind: string; name: string }): boolean {
  return kind === "method" && tailOf(name).startsWith("test");
}

/**
 * Test methods do not come with their class. Where no runner collects the class by its name, they run for a module that
 * makes tests of it, and for a loader.
 */
export function linkUncollectedTests(file: PythonFile, holdsTests: boolean): void {
  const { path, facts, out } = file;
  for (const method of facts.symbols.filter(isTestMethod)) {
    const owner = file.symbol(parentOf(method.name))!;
    if ((holdsTests && !owner.local && /Test/.test(owner.name)) || !mayBeTests(file, owner.name)) continue;
    const value = classValueKey(symbolKey(path, owner.name));
    const hub = `${symbolKey(path, owner.name)}#tests`;
    out.edge(hub, file.keyOf(method), "runs", method.line, HEARSAY);
    out.edge(REACHED_CASES, hub, "may be", owner.line, { gate: value });
    if (holdsTests || owner.local) continue;
    out.edge(hub, value, "is in", owner.line, HEARSAY);
    for (const name of LOADERS) out.edge(attributeKey(name), hub, "may load", owner.line, HEARSAY);
  }
}
