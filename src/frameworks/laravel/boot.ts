/** What every test that starts the application runs: providers, start-up scripts and migrations. */

import { joinPath, relativeTo } from "../../base/paths";
import { commandKey, fileKey, HOLE, loadKey, wordKey } from "../../graph/keys";
import { CONVENTION, type Fragment, HEARSAY } from "../../graph/model";
import type { Project } from "../../graph/project";
import { descendsFrom } from "../../languages/php/classes";
import { type Code, shortName } from "../../languages/php/code";
import { declarationsOf } from "../../languages/php/declared";
import { isTestCode, link, type PhpClass, type Site } from "../../languages/php/file";
import { builtKey, classKey } from "../../languages/php/keys";
import { filesAt, mutePath } from "../../languages/php/link/includes";
import { evaluate } from "../../languages/php/values";
import { allMembersKey, classValueKey, SOME_MADE_NAME } from "../../linking/members";
import { declareMiddleware } from "../../linking/routes";
import { textsOf } from "../../linking/value";
import { appAt, appRoots, type Convention, PACKAGES_BOOT, PACKAGES_HTTP, requires } from "./app";
import { errorsKey } from "./exceptions";
import { OF_CONTROLLER, OF_TEST_CASE } from "./inherited";
import { isCall, nameKey } from "./names";
import { isProvider, isStartUpScript } from "./registrations";

const STARTS_APP =
  /^(Illuminate\\Foundation\\Testing|Orchestra\\Testbench(\\\w+)?|Laravel\\(Dusk|BrowserKitTesting|Lumen\\Testing)|LaravelZero\\Framework\\Testing)\\TestCase$/;
const TEST_TRAIT = /^(Illuminate\\Foundation\\Testing|Orchestra\\Testbench|Laravel\\(Dusk|BrowserKitTesting))\\/;
const TEST_HOOK =
  /^(set_?up|tear_?down|createapplication|refresh|before|after|migrate|should|seeder|connectionsto|using|tablesto|excepttables|get(package|environment|application)|define|destroy|resolveapplication|override|ignorepackage|enables|prepare|driver|baseurl|call$|json$|transform|boot|onnotsuccessfultest|assertp(re|ost)conditions)/;
/** Packages that bring routes of their own, which use the `web` group. */
const HAS_ROUTES =
  /^(laravel\/(fortify|jetstream|sanctum|passport|horizon|telescope|nova|cashier|pulse|folio)|livewire\/|filament\/)/;
const SEEDING = "laravel seeding";
const TEST_MIGRATIONS = "laravel migrations among the tests";

export const boot: Convention = (file, app) => {
  const { path, top } = file;
  const place = relativeTo(app.root, path);
  const isMigration = /(^|\/)(database\/)?migrations\//i.test(place) && !isTestCode(place);
  const isLegacyFactory = place.startsWith("database/factories/") && file.classes.length === 0;
  if (isStartUpScript(path) || isMigration || isLegacyFactory || place === "bootstrap/providers.php") {
    file.isAccountedFor = true;
    file.edge(app.boot, top.key, "loads", 1, CONVENTION);
  }
  const isTestMigration = /\/(migrations\/|\d{4}_[^/]*$)/i.test(place) && isTestCode(place);
  if (isTestMigration) file.edge(TEST_MIGRATIONS, top.key, "loads", 1, HEARSAY);
  if (place === "bootstrap/app.php") file.edge(top.key, app.boot, "starts", 1);

  file.protocols.push({ ancestor: TEST_TRAIT, calls: TEST_HOOK, has: OF_TEST_CASE });
  file.protocols.push({
    ancestor:
      /^Illuminate\\(Routing\\Controller|Foundation\\(Auth\\Access|Bus|Validation)\\\w+(Requests|Jobs)|Routing\\Controllers\\HasMiddleware)$/,
    calls: /^(getmiddleware|callaction|resource)/,
    has: OF_CONTROLLER,
  });
  for (const each of file.classes) {
    const { lineage, facts } = each;
    const value = classValueKey(classKey(lineage));
    if (descendsFrom(lineage, STARTS_APP)) file.edge(builtKey(lineage), app.boot, "starts", facts.line, CONVENTION);
    if (isTestMigration) file.edge(TEST_MIGRATIONS, value, "runs", facts.line, HEARSAY);
    if (isTestCode(path)) continue;
    if (isProvider(each) || isMigration) file.edge(app.boot, value, "runs", facts.line, CONVENTION);
    else if (mayBeDiscovered(each))
      file.edge(app.boot, value, "may discover", facts.line, { unless: value, confidence: 0.5 });
    if (descendsFrom(lineage, /^Illuminate\\Database\\Seeder$/)) {
      const name = shortName(facts.name);
      for (const from of name === "DatabaseSeeder" ? [SEEDING, wordKey(name)] : [wordKey(name)])
        file.edge(from, value, "runs", facts.line, CONVENTION);
    }
    if (descendsFrom(lineage, /^Illuminate\\Foundation\\Application$/))
      file.edge(value, allMembersKey(classKey(lineage)), "has", facts.line);
  }

  file.visitors.push((code, site) => {
    if (isCall(code) && code.name === "loadMigrationsFrom") link(site, TEST_MIGRATIONS, "may load", CONVENTION);
    if (code.kind === "string" && /\bdb:seed\b|--seed(er)?\b/.test(code.name!)) {
      link(site, SEEDING, "seeds with", CONVENTION);
      // `db:seed --class=DemoSeeder`
      for (const word of code.name!.match(/\b[A-Z]\w*/g) ?? []) link(site, wordKey(word), "holds");
    } else if (asksForSeeding(code, site)) link(site, SEEDING, "seeds with", CONVENTION);
    else if (code.kind === "class" && STARTS_APP.test(code.name!)) link(site, app.boot, "starts", CONVENTION);
    else if (!isCall(code)) return;
    else if (/^(load|withCommands|load(Views|Migrations|Translations)From)$/.test(code.name ?? "") && code.parts![0]) {
      mutePath(site, code.parts![0]);
      if (code.name === "loadTranslationsFrom") linkTranslations(site, code.parts![0]);
    }
  });
};

function asksForSeeding(code: Code, { symbol }: Site): boolean {
  const { kind, name = "", key } = code;
  if (kind === "class") return /\\(Attributes\\Seed|Seeds\\SeedCommand)$/.test(name);
  if (kind === "assign") return key!.kind === "property" && key!.name === "seed";
  if (kind === "return") return symbol.member?.name === "shouldSeed";
  return shortName(name) === "seed" && (kind === "parameter" || (isCall(code) && code.parts!.length === 0));
}

/** Translations are linked key by key only in a folder called `lang`. */
function linkTranslations(site: Site, folder: Code): void {
  const texts = textsOf(evaluate(folder, site.scope)).filter((text) => !/\blang\b/.test(text));
  for (const path of texts.flatMap((text) => filesAt(`${text}/${HOLE}.php`, site.scope) ?? []))
    link(site, loadKey(path), "loads", HEARSAY);
}

/** A class that nothing names, built on a package's class, is there for that package to find. */
function mayBeDiscovered({ lineage }: PhpClass): boolean {
  const isPackage = ({ name, path }: { name: string; path?: string | undefined }): boolean =>
    path === undefined &&
    name.includes("\\") &&
    !/^(Illuminate|Livewire|Symfony|Psr|PHPUnit|PHPStan|Rector)\\/.test(name);
  return lineage.kind === "class" && !lineage.modifiers.includes("abstract") && lineage.ancestors.some(isPackage);
}

export function linkApps(project: Project, out: Fragment): void {
  declareMiddleware(out, { app: PACKAGES_BOOT, uses: [PACKAGES_BOOT, PACKAGES_HTTP], line: 1 });
  out.edge(PACKAGES_HTTP, errorsKey({ http: PACKAGES_HTTP }), "may fail with", 1);
  for (const name of ["db:seed", "migrate:fresh", "migrate:refresh"])
    out.edge(commandKey(name), SEEDING, "may seed with", 1);
  for (const root of appRoots(project)) {
    const app = appAt(root);
    out.edge(app.boot, PACKAGES_BOOT, "loads", 1);
    out.edge(app.http, errorsKey(app), "may fail with", 1);
    // Laravel cuts command lines, rules and URLs into words.
    out.edge(app.boot, SOME_MADE_NAME, "builds", 1);
    const web = requires(project, app, HAS_ROUTES) ? [nameKey("middleware", "web")] : [];
    declareMiddleware(out, { app: app.boot, uses: [app.boot, app.http, ...web], line: 1 });
    for (const path of project.under(joinPath(root, "database/schema")))
      out.edge(app.boot, fileKey(path), "loads", 1, CONVENTION);
  }
  linkWorkbench(project, out);
}

/** Testbench starts the providers and runs the seeders that its settings name. */
function linkWorkbench(project: Project, out: Fragment): void {
  const settings = ["yaml", "yaml.dist", "yaml.example"].flatMap((end) => project.named(`testbench.${end}`));
  for (const name of settings
    .map((path) => project.text(path))
    .join("\n")
    .match(/\w+(\\+\w+)+/g) ?? []) {
    for (const ref of declarationsOf(project, "class", name.replace(/\\+/g, "\\")))
      out.edge(PACKAGES_BOOT, classValueKey(classKey(ref)), "runs", 1, HEARSAY);
  }
}
