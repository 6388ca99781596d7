import { folderOf, isWithin, joinPath } from "../../base/paths";
import { fingerprintOf } from "../../graph/fingerprint";
import { ANY_CHANGE, HOLE, loadKey, pathKey, suiteKey } from "../../graph/keys";
import { HEARSAY } from "../../graph/model";
import { suitesOf } from "../../graph/suites";
import type { PythonFile } from "../../languages/python/file";
import { linkReference } from "../../languages/python/link/references";
import { namesOf, resolve } from "../../languages/python/resolve/names";
import { isKind, optionsOf, rooted } from "../../linking/value";
import { isCollected } from "../../runners/pytest/collection";
import { isPytestSuite } from "../../runners/pytest/settings";
import { declareForSuite } from "../../runners/refusals";
import { HOOK, hooksIn } from "./hooks";
import { testKey } from "./keys";

const SESSION_HOOK =
  /^pytest_(addoption|configure|sessionstart|collection_(modifyitems|finish)|make_parametrize_id|runtestloop|runtest_protocol)$/;

/** pytest keeps these to the tests in and below the folder, or calls them only to report. */
const LOCAL_HOOK =
  /^pytest_(generate_tests|ignore_collect|collect_(file|directory)|pycollect_make(item|module)|itemcollected|pyfunc_call|fixture_(setup|post_finalizer)|runtest_(setup|call|teardown|makereport|logreport)|assertrepr_compare|report_header|terminal_summary)$/;

/**
 * Hooks about the session or the list of tests act on every test, whichever folder's `conftest.py` has them. A hook that
 * no plugin declares stops the run.
 */
export function linkSessionHooks({ project, path, out }: PythonFile): void {
  const hooks = hooksIn(project, path, SESSION_HOOK);
  const unsure = namesOf(project, path).filter(
    (name) =>
      HOOK.test(name) &&
      !LOCAL_HOOK.test(name) &&
      resolve(project, path, name).some(({ target }) => target.kind === "function"),
  );
  for (const suite of hooks.length + unsure.length > 0 ? suitesOf(project).filter(isPytestSuite) : []) {
    if (!isWithin(path, suite.root)) continue;
    for (const name of isCollected(suite, path) ? unsure : [])
      declareForSuite(out, suite.id, `${name} of ${path}`, { file: path, about: name });
    if (hooks.length === 0) continue;
    for (const hook of hooks) out.edge(suiteKey(suite.id), hook, "is run with", 1, { confidence: 0.9 });
    out.edge(suiteKey(suite.id), loadKey(path), "loads", 1, { timing: "loads" });
  }
}

/** `pytest_collect_file` may make a test of any file below it, prose too, and such a test may run any code. */
export function linkCollectedFiles({ path, out }: PythonFile): void {
  const test = testKey(path, []);
  out.guess(test, ANY_CHANGE, "unread_test", 1);
  for (const extension of [".md", ".markdown", ".rst", ".txt", ".ipynb"])
    out.edge(test, pathKey(rooted(joinPath(folderOf(path), HOLE + extension))), "may collect", 1, HEARSAY);
}

/**
 * `collect_ignore` decides which tests exist. The files that it lists are not run by it, so of the paths and lists that it is
 * made from, only the values count.
 */
export function linkIgnoreLists(file: PythonFile): void {
  const lists = file.facts.symbols.filter(({ name }) => /^<?collect_ignore/.test(name));
  if (lists.length === 0) return;
  const key = `${file.path}#collect_ignore`;
  const { line } = lists[0]!;
  const prints: (number | string)[] = lists.map((list) => list.print);
  for (const [chain] of lists.flatMap((list) => [list, ...(list.steps ?? [])]).flatMap(({ refs = [] }) => refs)) {
    if (chain.startsWith("collect_ignore")) continue;
    const value = file.evaluate(["name", chain]);
    if (optionsOf(value).some((each) => typeof each === "string" || isKind(each, "list")))
      prints.push(JSON.stringify(value));
    else linkReference({ file, from: key, line }, chain, "pass");
  }
  const print = fingerprintOf(...prints);
  file.out.declare(key, { kind: "variable", id: file.idOf({ name: "collect_ignore" }), line, print });
  file.out.edge(loadKey(file.path), key, "reads", line);
}
