import { unique } from "../../base/collections";
import { folderOf, foldersFrom, isWithin, joinPath, nameOf } from "../../base/paths";
import { defineQuery } from "../../graph/project";
import { outlineOf } from "../../languages/python/resolve/outline";
import { requirementsFiles } from "../../languages/python/resolve/required";
import { configIn } from "../pytest/config-file";

const NOT_A_PROJECT =
  /(^|\/)(\.[^/]+|_*fixtures?_*|tests?|test[-_]?data|node_modules|site-packages|venv|vendor|[^/]*\{\{[^/]*)\//;
const SETTINGS = /(^|\/)(manage|settings|settings\/\w+)\.py$/;
const MANIFESTS = ["pyproject.toml", "Pipfile", "setup.cfg", "setup.py", "tox.ini"];

/** The folders that have Django's `manage.py`. */
export const djangoRoots = defineQuery("django projects", (project) =>
  project
    .named("manage.py")
    .filter((path) => !NOT_A_PROJECT.test(path) && mentions(project, path, "django"))
    .map(folderOf),
);

/** Those with no sign of pytest, whose tests are all left to `manage.py test`. */
export const djangoOnlyRoots = defineQuery("django projects without pytest", (project) =>
  djangoRoots(project).filter((root) => {
    const folders = foldersFrom(root);
    if (folders.some((folder) => configIn(project, folder))) return false;
    if (project.named("conftest.py").some((path) => isWithin(path, root) || folders.includes(folderOf(path))))
      return false;
    const lists = requirementsFiles(project);
    const manifests = [...folders.flatMap((folder) => MANIFESTS.map((name) => joinPath(folder, name))), ...lists];
    if (manifests.some((path) => project.exists(path) && mentions(project, path, "pytest-django"))) return false;
    // Django would pass over `def test_total():` without a word.
    const tests = project.under(root).filter((path) => /^test_.*\.py$|_test\.py$/.test(nameOf(path)));
    return !tests.some((path) => hasTestFunctions(project, path));
  }),
);

/**
 * The folders of apps that the settings make importable.
 *
 *     sys.path.insert(0, str(BASE_DIR / "apps"))
 */
export const addedToPath = defineQuery("django app folders", (project, root: string): string[] => {
  const settings = project.under(root).filter((path) => SETTINGS.test(path));
  const holdsApps = (folder: string): boolean =>
    !project.exists(joinPath(folder, "__init__.py")) &&
    project.under(folder).some((path) => /\/(apps|models)\.py$/.test(path));
  // The apps may still be installed as `apps.shop`.
  const isPrefix = (name: string): boolean =>
    settings.some((path) => ['"', "'"].some((quote) => mentions(project, path, `${quote}${name.toLowerCase()}.`)));
  return unique(settings.flatMap((path) => wordsAddedToPath(project, path)))
    .filter((name) => holdsApps(joinPath(root, name)) && !isPrefix(name))
    .map((name) => joinPath(root, name));
});

const wordsAddedToPath = defineQuery("added to sys.path", (project, path: string): string[] =>
  Array.from(
    (project.text(path) ?? "").matchAll(/^[^#\n]*sys\.path\.(?:insert|append)\(.*["'](\w+)["']/gm),
    ([, name]) => name!,
  ),
);

const mentions = defineQuery(
  "mentions",
  (project, path: string, word: string) => project.text(path)?.toLowerCase().includes(word) ?? false,
);

const hasTestFunctions = defineQuery("has test functions", (project, path: string) =>
  [...outlineOf(project, path).symbols.values()].some(
    ({ kind, name }) => kind === "function" && /^test_\w+$/.test(name),
  ),
);
