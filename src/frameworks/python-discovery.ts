/** Code that a library finds by itself, so that no import leads to it. */
import { unique } from "../base/collections";
import { isFurniture } from "../base/furniture";
import { traitsOf } from "../graph/facts";
import { exportsKey, loadKey, runKey } from "../graph/keys";
import { HEARSAY } from "../graph/model";
import type { Framework } from "../graph/plugins";
import { defineQuery } from "../graph/project";
import { entryPointsOf, hostOf } from "../languages/python/entry-points";
import type { PythonFile } from "../languages/python/file";
import { libraryUseKey } from "../languages/python/keys";
import { STANDARD_MODULES } from "../languages/python/resolve/standard";
import { isTestCode } from "../languages/python/sites";
import { isInit, PYTHON } from "../languages/python/sources";
import { filesEndingIn } from "../linking/data";
import { anyMemberKey } from "../linking/members";

const WHOLE_PROJECT = "python project";

/** What has a library go through the project for its views, spiders or workflows. */
const SCANNING =
  /^(scrapy\.(crawler|spiderloader|cmdline)\..+|airflow\..*DagBag|kedro\.framework\.(session|project|startup)\..+|odoo\.tests\..+|homeassistant\.setup\..+|pytest_homeassistant_custom_component\..*MockConfigEntry|dash\.page_container)$/;
const CHECKING =
  /^(sphinx\.(cmd|application|testing)\..+|pytest\.mark\.sphinx|(mkdocs\.commands|mypy\.api|behave\.(__main__|runner))\..+)$/;
const SCANNERS = /^(scrapy|airflow|kedro|odoo|pyramid|venusian|morepath|(pytest_)?homeassistant\w*|dash)$/;
/** A test that starts one of these has it read the project, and load the extensions that its config names. */
const CHECKERS = /^(sphinx|mkdocs|mypy|behave)$/;
/** They take their commands or their grammar from the module that calls them. */
const READS_CALLER = /^(fire|ply)$/;
/** Libraries that look for no modules, or whose ways of doing so are followed. */
const UNDERSTOOD =
  /^(django\w*|rest_framework\w*|flask\w*|fastapi|starlette|click|typer|sqlalchemy|sqlmodel|alembic|_?pytest\w*|hypothesis|pydantic\w*|attrs?|marshmallow|typing_extensions|numpy|scipy|pandas|matplotlib|sklearn|torch|numba|jax|setuptools|sphinx|docutils|nox)$/;
const ASIDE = /(^|\/)(examples?|samples?|demos?|scripts?|bench\w*|tools)\//;

export const pythonDiscovery: Framework<PythonFile> = {
  id: "python discovery",
  link(file) {
    const unknown = new Set<string>();
    let mayScan = false;
    for (const symbol of file.facts.symbols) {
      mayScan ||= symbol.steps?.some(({ callee }) => callee?.endsWith(".mark.sphinx")) ?? false;
      for (const [module, , line] of symbol.imports ?? []) {
        const library = module.split(".")[0]!;
        if (library === "" || STANDARD_MODULES.has(library)) continue;
        mayScan ||= SCANNERS.test(library) || (CHECKERS.test(library) && isTestCode(file));
        const isUnderstood = UNDERSTOOD.test(library);
        if ((isUnderstood && !hostsOf(file.project).includes(library)) || !file.external(`${library}:`)) continue;
        if (!isUnderstood) unknown.add(library);
        file.out.edge(file.keyOf(symbol), libraryUseKey(library), "uses", line, { timing: "escapes" });
      }
    }
    if (unknown.size > 0) linkAsPlugin(file, unknown);
    if (mayScan) linkScans(file);
    if ([...unknown].some((library) => READS_CALLER.test(library))) linkOwnModule(file);
  },
};

const hostsOf = defineQuery("python plugin hosts", (project): string[] =>
  unique(entryPointsOf(project).flatMap((entry) => hostOf(entry) ?? [])),
);

/** A module that nothing imports, and that builds on a library's class or decorator, is there for that library to find. */
function linkAsPlugin(file: PythonFile, libraries: Set<string>): void {
  const { project, path, facts, out } = file;
  if (isAside(path) || isInit(path) || traitsOf(project, path)?.script) return;
  const hooks = facts.symbols.flatMap(({ bases = [], steps = [] }) => [
    ...bases,
    ...steps.flatMap(({ role, callee }) => (role === "decorator" && callee) || []),
  ]);
  const hosts = new Set(hooks.map((chain) => file.external(chain)?.split(".")[0]));
  const found = `${path}#found`;
  for (const library of [...libraries].filter((each) => hosts.has(each))) {
    out.edge(libraryUseKey(library), found, "may find", 1, { unless: loadKey(path), confidence: 0.5 });
    out.edge(found, runKey(path), "loads", 1, HEARSAY);
  }
}

/**
 *     config.scan()
 *     CrawlerProcess(get_project_settings()).crawl("prices")
 */
function linkScans(file: PythonFile): void {
  const { project, facts, out } = file;
  const places = facts.symbols.flatMap((symbol) =>
    [symbol, ...(symbol.steps ?? [])]
      .flatMap(({ refs = [], members = [] }) => [...refs, ...members])
      .filter(
        ([chain]) =>
          /(^|\.)(auto)?scan$/.test(chain) ||
          [SCANNING, CHECKING].some((kind) => kind.test(file.external(chain) ?? "")),
      )
      .map(() => symbol),
  );
  for (const symbol of new Set(places))
    out.guess(file.keyOf(symbol), WHOLE_PROJECT, "unfollowed_app", symbol.line, { timing: "escapes" });
  if (places.length === 0) return;
  out.edge(WHOLE_PROJECT, anyMemberKey(PYTHON), "may read", 1);
  for (const path of ownModules(project)) out.edge(WHOLE_PROJECT, runKey(path), "may load", 1, HEARSAY);
}

/** `fire.Fire()` */
function linkOwnModule(file: PythonFile): void {
  for (const symbol of file.facts.symbols) {
    const refs = [symbol, ...(symbol.steps ?? [])].flatMap((uses) => uses.refs ?? []);
    if (refs.some(([chain]) => READS_CALLER.test(file.external(chain)?.split(".")[0] ?? "")))
      file.out.guess(file.keyOf(symbol), exportsKey(file.path), "reflection", symbol.line, { timing: "escapes" });
  }
}

const ownModules = defineQuery("python own modules", (project): string[] =>
  filesEndingIn(project, ".py").filter((path) => !isAside(path)),
);

function isAside(path: string): boolean {
  return isTestCode({ path }) || isFurniture(path) || ASIDE.test(path);
}
