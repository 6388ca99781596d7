import { derived, groupBy } from "../../base/collections";
import { folderOf, foldersFrom, joinPath } from "../../base/paths";
import { symbolKey } from "../../graph/keys";
import { defineQuery, type Project } from "../../graph/project";
import { entryPointsOf } from "../../languages/python/entry-points";
import { classInfo, definitionOf, memberOf } from "../../languages/python/resolve/classes";
import { constantOf } from "../../languages/python/resolve/constants";
import { findModule } from "../../languages/python/resolve/modules";
import { namesOf, resolve } from "../../languages/python/resolve/names";
import { outlineOf } from "../../languages/python/resolve/outline";
import { namesIn, requestsIn } from "./requests";

export interface Fixture {
  name: string;
  key: string;
  wants: string[];
  autouse: boolean;
}

export interface Closure {
  fixtures: Fixture[];
  /** The names that no scope has. */
  unknown: string[];
}

/** The fixtures that a module has, the imported ones included. */
export const fixturesIn = defineQuery("pytest fixtures", (project, path: string): Fixture[] =>
  namesOf(project, path).flatMap((name) =>
    resolve(project, path, name).flatMap(({ target }): Fixture[] => {
      if (target.kind !== "function" && target.kind !== "variable") return [];
      const isDecorated =
        target.kind === "variable" ? outlineOf(project, target.file).symbols.get(target.name)?.madeBy : true;
      const { fixture, wants } = (isDecorated && requestsIn(project, target.file).get(target.name)) || {};
      if (!fixture) return [];
      return [
        {
          name: fixture.name === target.name ? name : fixture.name,
          key: symbolKey(target.file, target.name),
          wants: wants!,
          autouse: fixture.autouse,
        },
      ];
    }),
  ),
);

export const fixturesOfClass = defineQuery(
  "pytest class fixtures",
  (project, file: string, name: string): Fixture[] => {
    const info = classInfo(project, file, name);
    return info.members.flatMap((member): Fixture[] => {
      // A plain method of the same name hides a base's fixture.
      if (!member.decorators || (member.shadowed && !memberOf(info, member.name)?.decorators)) return [];
      const { file: home, symbol } = definitionOf(info, member);
      const { fixture, wants } = requestsIn(project, home).get(symbol) ?? {};
      return fixture ? [{ ...fixture, key: symbolKey(home, symbol), wants: wants! }] : [];
    });
  },
);

/** The `conftest.py` files that apply in a folder, nearest first. */
export const conftestsFor = defineQuery("pytest conftests", (project, folder: string) =>
  foldersFrom(folder)
    .map((each) => joinPath(each, "conftest.py"))
    .filter((path) => project.exists(path)),
);

/** The given files, and the plugin modules that their `pytest_plugins` lists name, transitively. */
export function withPlugins(project: Project, files: string[]): string[] {
  const all = new Set(files);
  for (const file of all) {
    if (!outlineOf(project, file).bindings.has("pytest_plugins")) continue;
    for (const name of namesIn(constantOf(project, file, "pytest_plugins")))
      for (const plugin of filesOfModule(project, file, name)) all.add(plugin);
  }
  return [...all];
}

export function filesOfModule(project: Project, near: string, name: string): string[] {
  return findModule(project, folderOf(near), name).flatMap((module) =>
    module.kind === "module" && module.file ? module.file : [],
  );
}

/** The plugins that the repository's own packages install. */
export const installedPlugins = defineQuery("pytest installed plugins", (project) =>
  entryPointsOf(project)
    .filter(({ group }) => group === "pytest11")
    .flatMap(({ manifest, target }) => filesOfModule(project, manifest, target.split(":")[0]!)),
);

/** What the fixtures of pytest, pytest-django and pytest-playwright ask for, which a project may override. */
const PLUGIN_WANTS = new Map([
  ["tmp_path", ["tmp_path_factory"]],
  ["tmpdir", ["tmp_path"]],
  ["pytester", ["tmp_path_factory", "monkeypatch"]],
  ["admin_client", ["admin_user", "db"]],
  ["admin_user", ["django_user_model", "db"]],
  ["django_user_model", ["db"]],
  ["live_server", ["transactional_db"]],
  ["page", ["context"]],
  ["context", ["new_context"]],
  ["new_context", ["browser"]],
]);

const byName = derived((fixtures: Fixture[]) => groupBy(fixtures, ({ name }) => name));

/**
 * The fixtures that a test gets, given the scopes that it sees, nearest first. The nearest of a name wins, also for what
 * other fixtures ask for; one that asks for its own name gets the next.
 */
export function closureOf(scopes: Fixture[][], wants: string[], direct: string[]): Closure {
  const fixtures: Fixture[] = [];
  const unknown: string[] = [];
  const names = new Set(wants);
  for (const name of names) {
    if (direct.includes(name)) continue;
    const definitions = scopes.map((scope) => byName(scope).get(name) ?? []).filter((found) => found.length > 0);
    const end = definitions.findIndex((found) => found.every((fixture) => !fixture.wants.includes(name)));
    if (end < 0) {
      unknown.push(name);
      for (const wanted of PLUGIN_WANTS.get(name) ?? []) names.add(wanted);
    }
    for (const fixture of definitions.slice(0, end < 0 ? undefined : end + 1).flat()) {
      fixtures.push(fixture);
      for (const wanted of fixture.wants) names.add(wanted);
    }
  }
  return { fixtures, unknown };
}
