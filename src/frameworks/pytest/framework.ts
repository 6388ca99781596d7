import { nameOf } from "../../base/paths";
import { exportsKey, loadKey, pathKey, symbolKey } from "../../graph/keys";
import { HEARSAY } from "../../graph/model";
import type { Framework } from "../../graph/plugins";
import { suitesOwning } from "../../graph/suites";
import type { PythonFile } from "../../languages/python/file";
import { attributeKey, generatedKey, IMPORT_PROBE, STRICT_WARNINGS, valueKey } from "../../languages/python/keys";
import { packageAbove } from "../../languages/python/resolve/modules";
import { outlineOf } from "../../languages/python/resolve/outline";
import { classValueKey } from "../../linking/members";
import { rooted } from "../../linking/value";
import { isCollector } from "../../runners/pytest/collectors";
import { isPytestSuite, isTestModule } from "../../runners/pytest/settings";
import { Doubts } from "../python-doubts/doubts";
import { type CollectedTest, collectTests, matchesName } from "./collect";
import { linkCollectionFaults } from "./collection-faults";
import { linkCollectedFiles, linkIgnoreLists, linkSessionHooks } from "./conftest";
import { declareDoctests } from "./doctests";
import { linkFixtureNames } from "./fixture-names";
import { fixturesOfClass } from "./fixtures";
import { generatesTests, linkCustomItems, linkUncollectedTests } from "./generated";
import { linkBorrowedHooks } from "./hooks";
import { ANY_FIXTURE, testKey } from "./keys";
import { linkMarkArguments, linkWarningFilters } from "./mark-arguments";
import { linkNameClashes } from "./name-clashes";
import { moduleMarks } from "./requests";
import { Surroundings } from "./surroundings";
import { linkVariables } from "./variables";

/** Which tests a file holds and what they are given: https://docs.pytest.org/en/stable/reference/fixtures.html */
export const pytestConventions: Framework<PythonFile> = {
  id: "pytest",
  link(file) {
    linkFixtureNames(file);
    const suite = suitesOwning(file.project, file.path).find(isPytestSuite);
    linkCollectionFaults(file, suite?.settings);
    const holdsTests = suite !== undefined && isTestModule(suite, file.path);
    linkBorrowedHooks(file, holdsTests);
    linkUncollectedTests(file, holdsTests);
    if (nameOf(file.path) === "conftest.py") {
      linkSessionHooks(file);
      linkIgnoreLists(file);
    }
    if (!suite) return;
    const surroundings = new Surroundings(file.project, suite, file.path, file.out, true);
    const tests = holdsTests ? collectTests(file, suite.settings) : [];
    file.isTestMethod = (name) => matchesName(name, ["test", ...suite.settings.pythonFunctions]);
    const doctests = suite.settings.doctestModules ? declareDoctests(file, surroundings) : 0;
    const collects = isCollector(file.project, suite, file.path);
    if (collects) linkCollectedFiles(file);
    const hasItems = holdsTests && surroundings.hasHook("pytest_pycollect_makeitem") && linkCustomItems(file, tests);
    if (collects || generatesTests(file) || hasItems || tests.length + doctests === 0)
      tests.push({ name: [], line: 1, code: generatedKey(file.path), classes: [], requests: [] });
    const marks = moduleMarks(file.project, file.path);
    for (const test of tests) declareTest(file, surroundings, { ...test, requests: [...marks, ...test.requests] });
    linkMarkArguments(file);
    for (const filter of suite.settings.warningFilters)
      linkWarningFilters({ file, from: surroundings.hub, line: 1 }, filter);
    if (suite.settings.failsOnWarnings) file.out.edge(surroundings.hub, STRICT_WARNINGS, "runs with", 1);
    linkModuleAttributes(file, surroundings);
    linkOwnFolder(file, surroundings);
    linkModuleProbes(file);
    linkNameClashes(file, suite);
    if (tests.length === 1 && tests[0]!.code === generatedKey(file.path))
      file.out.edge(testKey(file.path, []), exportsKey(file.path), "holds", 1);
  },
  linkProject: linkVariables,
};

/**
 * Fixtures and hooks may read the names of a test's module.
 *
 *     server = getattr(request.module, "SERVER", "localhost")
 */
function linkModuleAttributes(file: PythonFile, { hub }: Surroundings): void {
  const { path, facts, out } = file;
  const module = `${path}#module`;
  out.edge(hub, module, "is in", 1, { gate: attributeKey("module") });
  for (const [name] of facts.bindings) {
    if (file.runnerOwned.has(name)) continue;
    for (const { target } of file.resolve(name)) {
      if (target.kind === "variable" || (target.kind === "function" && target.file === path))
        out.edge(module, valueKey(target), "has", 1, { gate: attributeKey(name), confidence: 0.5 });
    }
  }
}

/**
 * A fixture may find a module's data in the folder of the same name.
 *
 *     Path(request.module.__file__).with_suffix("")
 */
function linkOwnFolder({ project, path, out }: PythonFile, { hub }: Surroundings): void {
  const folder = path.replace(/\.py$/, "");
  if (project.under(folder).length === 0) return;
  const data = `${path}#data`;
  for (const name of ["module", "fspath", "with_suffix", "stem"])
    out.edge(hub, data, "may read", 1, { gate: attributeKey(name) });
  out.edge(data, pathKey(rooted(folder)), "may read", 1, HEARSAY);
}

/** pytest asks a test's module, and each package around it, for `setup_module` and its like. */
function linkModuleProbes({ project, path, out }: PythonFile): void {
  for (let module: string | undefined = path; module !== undefined; module = packageAbove(project, module)) {
    if (outlineOf(project, module).bindings.has("__getattr__"))
      out.edge(loadKey(path), symbolKey(module, IMPORT_PROBE), "is asked by pytest", 1);
  }
}

function declareTest(
  file: PythonFile,
  surroundings: Surroundings,
  { name, line, code, classes, requests }: CollectedTest,
): void {
  const { project, path, out } = file;
  const key = testKey(path, name);
  out.declare(key, {
    kind: "test",
    id: name.length > 0 ? `${file.module}:${name.join(".")}` : path,
    line,
    print: 0,
    name,
  });
  for (let length = 1; length <= name.length; length++) file.runnerOwned.add(name.slice(0, length).join("."));
  if (code !== undefined) out.edge(key, code, "runs", line);
  for (const each of classes) out.edge(key, classValueKey(symbolKey(each.file, each.name)), "is in", line);
  const scopes = classes.toReversed().map((each) => fixturesOfClass(project, each.file, each.name));
  const doubts = new Doubts(file);
  for (const each of surroundings.link(key, line, requests, scopes)) doubts.doubt(`parameter ${each}`);
  if (file.symbol(name.join("."))?.yields) doubts.doubt(`yield in ${name}`);
  doubts.link({ symbol: { name: name.join(".") }, call: { line } });
  // What a test without a function of its own asks for is not known, nor what the steps of a scenario do.
  const isScenario = file.symbol(name.join("."))?.steps?.some(({ callee }) => /\bscenario$/.test(callee ?? ""));
  if (name.length === 0 || isScenario) out.edge(key, ANY_FIXTURE, "may ask for", line, { confidence: 0.3 });
}
