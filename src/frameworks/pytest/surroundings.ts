import { folderOf, foldersAbove, joinPath } from "../../base/paths";
import { words } from "../../base/text";
import { loadKey } from "../../graph/keys";
import { type Fragment, HEARSAY } from "../../graph/model";
import type { Project } from "../../graph/project";
import { ANY_IMPORT, valueKey } from "../../languages/python/keys";
import { resolve } from "../../languages/python/resolve/names";
import type { PytestSuite } from "../../runners/pytest/settings";
import {
  type Closure,
  closureOf,
  conftestsFor,
  type Fixture,
  filesOfModule,
  fixturesIn,
  installedPlugins,
  withPlugins,
} from "./fixtures";
import { HOOK, hasHook, hooksIn, MODULE_HOOK } from "./hooks";
import { ANY_FIXTURE, fixtureKey } from "./keys";
import type { Requests } from "./requests";

const BUILT_IN = words(`
  request cache capfd capfdbinary caplog capsys capsysbinary capteesys doctest_namespace monkeypatch pytestconfig pytester
  record_property record_testsuite_property record_xml_attribute recwarn subtests testdir tmp_path tmp_path_factory tmpdir
  tmpdir_factory mocker benchmark
`);

/** Fixtures that plugins ask for on every test's behalf, and that projects override to set the plugin up. */
const PLUGIN_SETTINGS =
  /^(event_loop\w*|anyio_backend\w*|django_db_\w+|vcr\w*|celery_\w+|browser_\w*args|base_url|docker_\w+|faker_\w+)$/;

/** What surrounds the tests of one file: conftest files, plugins, and their fixtures and hooks. */
export class Surroundings {
  /** Every test of the file reaches this. */
  readonly hub: string;
  private readonly files: string[];
  private readonly scopes: Fixture[][];
  private readonly automatic: string[];
  /** What a test gets that asks for nothing, as most do. */
  private readonly plainClosure: Closure;
  private readonly mentioned = new Set<string>();

  constructor(
    private readonly project: Project,
    private readonly suite: PytestSuite,
    path: string,
    private readonly out: Fragment,
    isModule: boolean,
  ) {
    this.hub = `${path}#pytest`;
    const conftests = conftestsFor(project, folderOf(path));
    const configured = suite.settings.plugins.flatMap((name) =>
      filesOfModule(project, joinPath(suite.root, "conftest.py"), name),
    );
    const files = withPlugins(project, [
      ...(isModule ? [path] : []),
      ...conftests,
      ...configured,
      ...installedPlugins(project),
    ]);
    this.files = files;
    const near = files.filter((file) => file === path || conftests.includes(file));
    // Among plugins the one that is registered last wins, and that order is up to the installation too.
    const ofPlugins = files.filter((file) => !near.includes(file)).flatMap((file) => fixturesIn(project, file));
    this.scopes = [...near.map((file) => fixturesIn(project, file)), ofPlugins];
    this.automatic = this.scopes
      .flat()
      .filter(({ autouse, name }) => autouse || PLUGIN_SETTINGS.test(name))
      .map(({ name }) => name);
    this.plainClosure = this.closure([], []);
    for (const file of files) {
      out.edge(this.hub, loadKey(file), "loads", 1, { timing: "loads" });
      const isHook = file === path && !conftests.includes(path) ? MODULE_HOOK : HOOK;
      for (const key of hooksIn(project, file, isHook)) out.edge(this.hub, key, "is run with", 1, { confidence: 0.9 });
    }
    // Each package around a module is set up before it.
    for (const folder of isModule ? foldersAbove(path) : []) {
      const init = joinPath(folder, "__init__.py");
      if (project.exists(init))
        for (const key of hooksIn(project, init, MODULE_HOOK))
          out.edge(this.hub, key, "is run with", 1, { confidence: 0.9 });
    }
  }

  hasHook(name: string): boolean {
    return this.files.some((file) => hasHook(this.project, file, name));
  }

  /** Links a test to its surroundings and fixtures. Returns the names that it is parametrized by in vain, or twice. */
  link(test: string, line: number, requests: Requests[], classScopes: Fixture[][] = []): string[] {
    const { out } = this;
    const ownScopes = classScopes.filter((scope) => scope.length > 0);
    const isPlain = requests.length === 0 && ownScopes.length === 0;
    const { fixtures, unknown } = isPlain ? this.plainClosure : this.closure(requests, ownScopes);
    out.edge(test, this.hub, "runs in", line);
    for (const { key, name } of fixtures) {
      out.edge(test, key, "gets the fixture", line);
      if (!this.mentioned.has(name)) out.edge(this.hub, fixtureKey(name), "asks for", line, { timing: "never" });
      this.mentioned.add(name);
    }
    // These run further tests, given as text, which may ask for anything, with the plugins that they name.
    if (unknown.includes("pytester") || unknown.includes("testdir")) {
      out.guess(test, ANY_FIXTURE, "computed_fixture", line);
      out.guess(test, ANY_IMPORT, "computed_import", line, HEARSAY);
    }
    const foreign = unknown.filter((name) => !BUILT_IN.has(name));
    // A fixture that is made by a call, or comes from a plugin list that we cannot read, is still found by its name.
    for (const name of foreign) {
      for (const key of [fixtureKey(name), ...this.possibleFixtures(name)])
        out.edge(test, key, "gets the fixture", line, { confidence: 0.5 });
    }
    if (foreign.length > 0) this.linkPluginFixtures(test, line);
    const filled = requests.flatMap((each) => each.filled ?? []);
    const isWanted = (name: string): boolean =>
      this.automatic.includes(name) || [...requests, ...fixtures].some(({ wants }) => wants.includes(name));
    return filled.filter((name, place) => !isWanted(name) || filled.indexOf(name) < place);
  }

  /** `admin = user_fixture("admin")` may be a fixture, and so may a function with a decorator that is not known. */
  private possibleFixtures(name: string): string[] {
    return this.files
      .flatMap((file) => resolve(this.project, file, name))
      .flatMap(({ target }) => (target.kind === "variable" || target.kind === "function" ? valueKey(target) : []));
  }

  private closure(requests: Requests[], classScopes: Fixture[][]): Closure {
    const own = classScopes.flat().filter(({ autouse }) => autouse);
    const wants = [
      ...own.map(({ name }) => name),
      ...this.automatic,
      ...this.suite.settings.usefixtures,
      ...requests.flatMap((each) => each.wants),
    ];
    const direct = requests.flatMap((each) => each.direct ?? []);
    return closureOf([...classScopes, ...this.scopes], wants, direct);
  }

  /** A plugin's fixture may ask for one of ours, as pytest-flask's `client` does for `app`, and may be the only one to. */
  private linkPluginFixtures(test: string, line: number): void {
    const hub = `${this.hub} plugins`;
    this.out.edge(test, hub, "gets a plugin's fixture", line, { confidence: 0.5 });
    if (this.mentioned.has(hub)) return;
    this.mentioned.add(hub);
    for (const name of new Set(this.scopes.flat().map((fixture) => fixture.name))) {
      this.out.edge(
        hub,
        fixtureKey(name),
        "may ask for",
        line,
        name === "app" ? undefined : { unless: fixtureKey(name) },
      );
    }
  }
}
