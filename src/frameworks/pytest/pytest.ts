import { folderOf, isWithin, joinPath, nameOf, stemOf } from "../../base/paths";
import { fingerprintOf } from "../../graph/fingerprint";
import { exportsKey, fileKey, HOLE, loadKey, suiteKey, symbolKey, wordKey } from "../../graph/keys";
import type { Fragment } from "../../graph/model";
import type { Framework, Suite } from "../../graph/plugins";
import type { Project } from "../../graph/project";
import { suitesOf, suitesOwning } from "../../graph/suites";
import { exampleCode } from "../../languages/python/extract/doctest";
import { chainOf, parentOf, tailOf } from "../../languages/python/facts";
import { PythonFile } from "../../languages/python/file";
import { attributeKey, generatedKey, IMPORT_PROBE } from "../../languages/python/keys";
import { linkCode } from "../../languages/python/link/uses";
import { packageAbove } from "../../languages/python/resolve/modules";
import { outlineOf, PYTHON } from "../../languages/python/resolve/outline";
import { classValueKey } from "../../linking/members";
import { textsOf } from "../../linking/value";
import { isTestModule, type PytestSettings } from "../../runners/pytest/settings";
import { type CollectedTest, collectTests, matchesName } from "./collect";
import { fixturesOfClass } from "./fixtures";
import { namesIn, requestsIn } from "./requests";
import { ANY_FIXTURE, fixtureKey, hooksIn, Setting } from "./setting";

type PytestSuite = Suite<PytestSettings>;

/** Runners that collect tests as pytest and unittest do have its settings. */
export function isPytestSuite(suite: Suite): suite is PytestSuite {
  return Array.isArray((suite.settings as Partial<PytestSettings> | null)?.pythonFunctions);
}

/** Which tests a file holds and what they are given: https://docs.pytest.org/en/stable/reference/fixtures.html */
export const pytestConventions: Framework<PythonFile> = {
  id: "pytest",
  language: PYTHON,
  link(file) {
    linkFixtures(file);
    const suite = suitesOwning(file.project, file.path).find(isPytestSuite);
    if (nameOf(file.path) === "conftest.py") {
      linkSessionHooks(file);
      linkIgnoreLists(file);
    }
    if (!suite) return;
    const setting = new Setting(file.project, suite, file.path, file.out, true);
    const tests = isTestModule(suite, file.path) ? collectTests(file, suite.settings) : [];
    file.isTestMethod = (name) => matchesName(name, ["test", ...suite.settings.pythonFunctions]);
    const doctests = suite.settings.doctestModules ? declareDoctests(file, setting) : 0;
    if (generatesTests(file) || tests.length + doctests === 0)
      tests.push({ name: [], line: 1, code: generatedKey(file.path), classes: [], requests: [] });
    for (const test of tests) declareTest(file, setting, test);
    linkModuleProbes(file);
    linkNameClash(file, suite);
    if (tests.length === 1 && tests[0]!.code === generatedKey(file.path))
      file.out.edge(testKey(file.path, []), exportsKey(file.path), "holds", 1);
  },
};

/** pytest asks a test's module, and each package around it, for `setup_module` and its like. */
function linkModuleProbes({ project, path, out }: PythonFile): void {
  for (let module: string | undefined = path; module !== undefined; module = packageAbove(project, module)) {
    if (outlineOf(project, module).bindings.has("__getattr__"))
      out.edge(loadKey(path), symbolKey(module, IMPORT_PROBE), "is asked by pytest", 1);
  }
}

/** Outside packages, pytest imports a test file under its bare name, and refuses a second file of that name. */
function linkNameClash({ project, path, out }: PythonFile, suite: PytestSuite): void {
  const isBare = (file: string): boolean =>
    !project.exists(joinPath(folderOf(file), "__init__.py")) && isTestModule(suite, file);
  if (suite.settings.importsByPath || !isBare(path)) return;
  for (const other of project.named(nameOf(path))) {
    if (other !== path && suitesOwning(project, other).some(({ id }) => id === suite.id) && isBare(other))
      out.edge(loadKey(path), `${other}#name`, "has the name of", 1, { timing: "never" });
  }
}

function testKey(path: string, name: string[]): string {
  return `${path}::${name.join("::")}`;
}

function declareTest(file: PythonFile, setting: Setting, { name, line, code, classes, requests }: CollectedTest): void {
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
  const marks = requestsIn(project, path).get("pytestmark");
  const scopes = classes.toReversed().map((each) => fixturesOfClass(project, each.file, each.name));
  setting.link(key, line, marks ? [marks, ...requests] : requests, scopes);
  // What a test without a function of its own asks for is not known.
  if (name.length === 0) out.edge(key, ANY_FIXTURE, "may ask for", line, { confidence: 0.3 });
}

/**
 * Whether the module's top level may add tests that no definition shows.
 *
 *     globals()[f"test_{name}"] = make_test(name)
 *     setattr(TestCodecs, f"test_{name}", make_test(name))
 */
function generatesTests(file: PythonFile): boolean {
  const generators = file.facts.symbols.filter(({ kind, steps }) => {
    const mentionsTests = steps?.some(({ refs, writes, calls }) => {
      const isClass = (chain: string): boolean =>
        file.resolve(chain).some(({ target }) => target.kind === "class" && /Test/.test(target.name));
      const isNamespace =
        writes?.includes("globals()") ||
        calls?.some(({ callee }) => /^(globals|locals|vars)$/.test(chainOf(callee) ?? ""));
      return isNamespace || refs?.some(([chain]) => isClass(chain));
    });
    return kind === "statement" && mentionsTests;
  });
  for (const symbol of generators) file.out.edge(generatedKey(file.path), file.keyOf(symbol), "holds", symbol.line);
  return generators.length > 0;
}

/** Returns how many there are. */
function declareDoctests(file: PythonFile, setting: Setting): number {
  const documented = file.facts.symbols.filter(({ doctest, local }) => doctest !== undefined && !local);
  // pytest names a module from its outermost package, whatever is on the path.
  const module = file.project.exists(file.path.replace(/[^/]+$/, "__init__.py")) ? file.module : stemOf(file.path);
  for (const symbol of documented) {
    const { name, line, doctest } = symbol;
    const title = name === "" ? module : `${module}.${name}`;
    const key = testKey(file.path, [title]);
    file.out.declare(key, {
      kind: "test",
      id: file.idOf({ name: `${name}.__doc__`.replace(/^\./, "") }),
      line,
      print: symbol.docstring!,
      name: [title],
    });
    linkCode(file, key, doctest!, line);
    setting.link(key, line, []);
  }
  return documented.length;
}

/** A text file of doctests is one test. */
export function linkDoctestFile(project: Project, suite: PytestSuite, path: string, out: Fragment): void {
  const text = project.text(path) ?? "";
  const key = testKey(path, []);
  out.declare(key, { kind: "test", id: path, line: 1, print: fingerprintOf(text), name: [] });
  out.edge(key, fileKey(path), "is", 1);
  linkCode(new PythonFile(project, path, { symbols: [], bindings: [], stars: [] }, out), key, exampleCode(text), 1);
  new Setting(project, suite, path, out, false).link(key, 1, []);
}

const SESSION_HOOK =
  /^pytest_(addoption|configure|sessionstart|collection_(modifyitems|finish)|make_parametrize_id|runtestloop|runtest_protocol)$/;

/** Hooks about the session or the list of tests act on every test, whichever folder's `conftest.py` has them. */
function linkSessionHooks({ project, path, out }: PythonFile): void {
  const hooks = hooksIn(project, path, SESSION_HOOK);
  for (const suite of hooks.length > 0 ? suitesOf(project).filter(isPytestSuite) : []) {
    if (!isWithin(path, suite.root)) continue;
    for (const hook of hooks) out.edge(suiteKey(suite.id), hook, "is run with", 1, { confidence: 0.9 });
    out.edge(suiteKey(suite.id), loadKey(path), "loads", 1, { timing: "loads" });
  }
}

/** `collect_ignore` decides which tests exist. The files that it lists are not run by it, so only its text counts. */
function linkIgnoreLists(file: PythonFile): void {
  const lists = file.facts.symbols.filter(({ name }) => /^<?collect_ignore/.test(name));
  if (lists.length === 0) return;
  const key = `${file.path}#collect_ignore`;
  const { line } = lists[0]!;
  const print = fingerprintOf(...lists.map((list) => list.print));
  file.out.declare(key, { kind: "variable", id: file.idOf({ name: "collect_ignore" }), line, print });
  file.out.edge(loadKey(file.path), key, "reads", line);
}

const FIXTURE_REFERENCES = new Set(["getfixturevalue", "lazy_fixture", "lf", "lfc", "fixture_ref"]);
const ADDS_FIXTURES = /\.(usefixtures|fixturenames\.(append|insert|extend))$/;

/**
 * Fixtures that are asked for by a string.
 *
 *     request.getfixturevalue("workspace")
 *     request.getfixturevalue(request.param)
 *     item.fixturenames.append("database")
 */
function linkFixtures(file: PythonFile): void {
  const { project, path, out } = file;
  for (const [name, { fixture, wants }] of requestsIn(project, path)) {
    if (!fixture) continue;
    const hub = fixtureKey(fixture.name);
    const line = file.symbol(name)!.line;
    file.runnerOwned.add(name);
    out.edge(hub, symbolKey(path, name), "is", line, { confidence: 0.5 });
    for (const wanted of wants) out.edge(hub, fixtureKey(wanted), "asks for", line, { confidence: 0.9 });
    // Outside a class of tests, an automatic fixture acts once an instance is registered as a plugin.
    if (fixture.autouse && name.includes(".") && !/Test/.test(parentOf(name))) {
      const plugin = classValueKey(symbolKey(path, parentOf(name)));
      for (const key of [symbolKey(path, name), ...wants.map(fixtureKey)])
        out.edge(plugin, key, "provides", line, { timing: "stored" });
    }
    out.edge(ANY_FIXTURE, hub, "may ask for", line, { gate: loadKey(path) });
    out.edge(wordKey(fixture.name), hub, "names", line, { gate: attributeKey("getfixturevalue"), confidence: 0.9 });
  }
  for (const { call, symbol, step } of file.calls()) {
    const callee = chainOf(call.callee) ?? "";
    const isAdded = step === undefined && ADDS_FIXTURES.test(callee);
    if (!isAdded && !FIXTURE_REFERENCES.has(tailOf(callee))) continue;
    const names = isAdded
      ? namesIn(file.evaluate(["list", call.args], symbol))
      : textsOf(file.evaluate(call.args[0], symbol));
    for (const name of names) {
      if (!name.includes(HOLE))
        out.edge(file.keyOf(symbol), fixtureKey(name), "asks for", call.line, { timing: "stored" });
      else if (name !== HOLE) out.guess(file.keyOf(symbol), ANY_FIXTURE, "computed_fixture", call.line);
    }
  }
}
