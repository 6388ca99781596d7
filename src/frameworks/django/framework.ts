import { folderOf, isWithin, joinPath, nameOf, stemOf } from "../../base/paths";
import { filesTagged, traitsOf } from "../../graph/facts";
import { exportsKey, HOLE, loadKey, pathKey, runKey, suiteKey, wordKey } from "../../graph/keys";
import { CONVENTION, type Fragment, HEARSAY } from "../../graph/model";
import type { Framework } from "../../graph/plugins";
import { defineQuery, type Project } from "../../graph/project";
import { suitesOf } from "../../graph/suites";
import { importTag, URLCONF_TAG } from "../../languages/python/extract/extract";
import type { PythonFile } from "../../languages/python/file";
import { importsAny, isTestCode, sitesOf } from "../../languages/python/sites";
import { isInit, PYTHON } from "../../languages/python/sources";
import { classValueKey, computedAccessKey } from "../../linking/members";
import { declareMiddleware } from "../../linking/routes";
import { UNROUTED } from "../../linking/routes/hubs";
import { textsOf } from "../../linking/value";
import { isPytestSuite } from "../../runners/pytest/settings";
import { fixtureKey } from "../pytest/keys";
import { RENDERING } from "../python-web/templates";
import {
  ADMIN,
  ALL_ROWS,
  ANY_COMMAND,
  DJANGO,
  ERROR_PAGE,
  LIBRARY_ROWS,
  LIBRARY_VIEW,
  MIDDLEWARE,
  SOME_ROW,
} from "./keys";
import { linkModels } from "./models";
import { linkGivenNames, linkStockNames } from "./route-names";
import { linkSettings } from "./settings";
import { linkStartUp } from "./start-up";
import { linkUrls } from "./urls";
import { linkViews } from "./views";

const TAG = importTag("django");
/** Modules of an app that Django, or a well-known library, imports by name. */
const DISCOVERED =
  /^(apps|models|admin|signals|receivers|checks|lookups|tasks|wagtail_hooks|translation|rules|search_indexes|cms_\w+)$/;
/** Of those, the ones whose classes that library then uses. */
const USED_WHOLE = /^(search_indexes|translation|cms_\w+)$/;
/** They go through the apps for the modules that use them: for search documents, and for components. */
const INDEXING = /^django_(elasticsearch|opensearch)_dsl$/;
const COMPONENTS = /^django_(components|unicorn)$/;
/** Commands that run with the tests, which an app may replace. */
const TEST_COMMANDS = /^(test|migrate|flush|check|loaddata|createcachetable)$/;

const ERROR_TEMPLATES = ["400", "403", "403_csrf", "404", "500"].map((name) => `${name}.html`);

const usesDjango = defineQuery(
  "uses django",
  (project) => filesTagged(project, TAG).length + filesTagged(project, URLCONF_TAG).length > 0,
);

/** Django and Django REST framework: https://docs.djangoproject.com/en/stable/ref/applications/#initialization-process */
export const django: Framework<PythonFile> = {
  id: "django",
  link(file) {
    if (!usesDjango(file.project)) return;
    linkSettings(file);
    linkAppModule(file);
    linkModels(file);
    linkViews(file);
    linkUrls(file);
    linkGivenNames(file);
    linkStartUp(file);
    for (const { symbol, call, name } of sitesOf(file)) {
      const names = name === "call_command" ? textsOf(file.evaluate(call.args[0], symbol)) : [];
      // The system checks go through the middleware and the handlers of errors.
      if (names.includes("check")) file.out.edge(file.keyOf(symbol), MIDDLEWARE, "checks", call.line, CONVENTION);
      if (name === "load_command_class" || names.some((each) => each.includes(HOLE)))
        file.out.guess(file.keyOf(symbol), ANY_COMMAND, "unreadable_command", call.line);
    }
  },
  linkProject(project, out) {
    if (!usesDjango(project)) return;
    for (const id of suitesUsingDjango(project)) out.edge(suiteKey(id), DJANGO, "sets up", 0, CONVENTION);
    declareMiddleware(out, { app: DJANGO, uses: [DJANGO, MIDDLEWARE], line: 0 });
    linkHubs(out);
    linkErrorPages(project, out);
    linkStockNames(project, out);
  },
};

function suitesUsingDjango(project: Project): string[] {
  const suites = suitesOf(project).filter(isPytestSuite);
  const files = [...filesTagged(project, TAG), ...filesTagged(project, URLCONF_TAG)];
  const using = suites.filter(
    ({ root, settings }) =>
      settings.options.some(([name]) => /^django_settings_module$/i.test(name)) ||
      files.some((path) => isWithin(path, root)),
  );
  return (using.length > 0 ? using : suites).map(({ id }) => id);
}

function linkHubs(out: Fragment): void {
  const link = (from: string, ...targets: string[]): void => {
    for (const to of targets) out.edge(from, to, "may use", 0, CONVENTION);
  };
  link(MIDDLEWARE, LIBRARY_ROWS, ...ERROR_TEMPLATES.map((name) => pathKey(name)));
  link(LIBRARY_VIEW, RENDERING, pathKey(`${HOLE}.html`), pathKey(`${HOLE}.txt`));
  link(ADMIN, LIBRARY_VIEW);
  // Libraries render these within the project's own views.
  out.edge(RENDERING, pathKey(`django/forms/${HOLE}`), "may include", 0, HEARSAY);
  out.edge(MIDDLEWARE, pathKey(`templates/rest_framework/${HOLE}`), "may render", 0, HEARSAY);
  link(ALL_ROWS, LIBRARY_ROWS);
  link(LIBRARY_ROWS, SOME_ROW);
  // Lookups, orderings and forms name a model's members in strings.
  link(SOME_ROW, computedAccessKey(PYTHON));
  for (const name of ["admin_user", "admin_client", "django_user_model"]) link(fixtureKey(name), LIBRARY_ROWS);
  link(fixtureKey("transactional_db"), SOME_ROW);
}

/** A project's own error pages may use its template tags. */
function linkErrorPages(project: Project, out: Fragment): void {
  if (ERROR_TEMPLATES.every((name) => project.named(name).length === 0)) return;
  out.edge(UNROUTED, ERROR_PAGE, "gets", 0, { gate: MIDDLEWARE, ...CONVENTION });
  out.edge(ERROR_PAGE, RENDERING, "renders", 0, { gate: MIDDLEWARE, ...CONVENTION });
}

/** Any folder that looks like an app counts, since `INSTALLED_APPS` may be computed, or differ under test. */
const isApp = defineQuery("django app", (project, folder: string): boolean => {
  const marks = ["apps.py", "models.py", "admin.py", "models/__init__.py", "migrations/__init__.py"];
  if (!marks.some((name) => project.exists(joinPath(folder, name)))) return false;
  return filesTagged(project, TAG).some((path) => folderOf(path) === folder || folderOf(folderOf(path)) === folder);
});

/** What Django finds by where a file is. */
function linkAppModule(file: PythonFile): void {
  const { project, path, out } = file;
  const module = isInit(path) ? folderOf(path) : path.replace(/\.py$/, "");
  if (!isTestCode(file)) {
    const isUsed = (USED_WHOLE.test(nameOf(module)) && isApp(project, folderOf(module))) || importsAny(file, INDEXING);
    if (isUsed) out.edge(DJANGO, runKey(path), "may use", 1, HEARSAY);
    if (importsAny(file, COMPONENTS)) out.edge(RENDERING, runKey(path), "may use", 1, HEARSAY);
  }
  if (/(^|\/)management\/commands\/[^_/][^/]*$/.test(module)) declareCommand(file, nameOf(module));
  else if (/(^|\/)templatetags\//.test(path)) {
    // Every library of tags is imported when the first template is.
    out.edge(RENDERING, exportsKey(path), "may use", 1, CONVENTION);
    out.edge(DJANGO, loadKey(path), "loads", 1, { timing: "loads", ...CONVENTION });
  } else if (file.symbol("Migration") && /migrations/.test(path))
    out.edge(DJANGO, exportsKey(path), "is migrated by", 1, CONVENTION);
  // Django takes every module there for a migration, and refuses one that is none.
  else if (/(^|\/)migrations\/[^_~/][^/]*\.py$/.test(path) && project.exists(joinPath(folderOf(path), "__init__.py")))
    out.edge(DJANGO, exportsKey(path), "is migrated by", 1, CONVENTION);
  else if (/(^|\/)(migrations|management(\/commands)?)$/.test(module) || isApp(project, module)) {
    out.edge(DJANGO, loadKey(path), "loads", 1, { timing: "loads", ...CONVENTION });
  } else if (isApp(project, folderOf(module))) {
    if (DISCOVERED.test(nameOf(module)))
      out.edge(DJANGO, loadKey(path), "loads", 1, { timing: "loads", ...CONVENTION });
    else if (!isTestCode(file) && !traitsOf(project, path)?.script && !/^(urls|[aw]sgi)$/.test(stemOf(path))) {
      // Nothing imports it, so some library must be looking for it.
      out.edge(DJANGO, exportsKey(path), "may load", 1, { unless: loadKey(path), confidence: 0.5 });
    }
  }
}

/** `call_command("sync")`, or `manage.py sync` in a process. */
function declareCommand(file: PythonFile, name: string): void {
  const { path, out } = file;
  const command = file.symbol("Command");
  const key = `${path}#command`;
  const line = command?.line ?? 1;
  out.declare(key, {
    kind: "entry",
    id: file.idOf(command ?? { name: "" }),
    line,
    print: 0,
    entry: { kind: "command", name },
  });
  out.edge(key, command?.kind === "class" ? classValueKey(file.keyOf(command)) : exportsKey(path), "runs", line);
  out.edge(key, loadKey(path), "loads", line, { timing: "loads" });
  out.edge(key, DJANGO, "sets up", line, CONVENTION);
  for (const from of [wordKey(name), ANY_COMMAND, ...(TEST_COMMANDS.test(name) ? [DJANGO] : [])]) {
    out.edge(from, key, "names", line, { timing: "stored", ...CONVENTION });
  }
}
