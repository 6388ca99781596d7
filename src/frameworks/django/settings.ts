import { folderOf } from "../../base/paths";
import { HOLE, loadKey, symbolKey } from "../../graph/keys";
import { CONVENTION } from "../../graph/model";
import { defineQuery } from "../../graph/project";
import { suitesOf } from "../../graph/suites";
import type { PythonSymbol } from "../../languages/python/facts";
import type { PythonFile } from "../../languages/python/file";
import { valueKey } from "../../languages/python/keys";
import { chainOfDottedName, linkDottedName } from "../../languages/python/link/strings";
import { findModule } from "../../languages/python/resolve/modules";
import { namesOf, type SymbolTarget } from "../../languages/python/resolve/names";
import { declarationsOf, isTestCode, sitesOf } from "../../languages/python/sites";
import { allMembersKey } from "../../linking/members";
import { linkRequest, linkRouteName, namedUrl } from "../../linking/routes";
import { textsOf } from "../../linking/value";
import { isPytestSuite } from "../../runners/pytest/settings";
import { FOLLOWS_REDIRECTS } from "../python-web/redirects";
import { DJANGO, MIDDLEWARE } from "./keys";
import { linkTemplateSettings } from "./templates";

const MARKS = ["INSTALLED_APPS", "ROOT_URLCONF", "DATABASES"];

const configuredSettings = defineQuery("django settings of suites", (project) =>
  suitesOf(project)
    .filter(isPytestSuite)
    .flatMap(({ root, settings }) => {
      const names = settings.options.filter(([name]) => /^django_settings_module$/i.test(name));
      return names
        .flatMap(([, module]) => findModule(project, root, module))
        .flatMap((module) => (module.kind === "module" ? module.file : []));
    }),
);

/**
 * Any library may read any setting, so every test reaches them all, in every module that looks like settings: which one
 * is in force is up to the environment. What their strings name is reached too, apart from what serves requests.
 */
export function linkSettings(file: PythonFile): void {
  const { project, path, out, facts } = file;
  // `settings.configure(…)` is settings too.
  for (const { symbol, call } of sitesOf(file).filter(({ name }) => name === "configure")) {
    if (file.external({ expr: call.callee }) === "django.conf.settings.configure")
      out.edge(DJANGO, file.keyOf(symbol), "is configured by", call.line);
  }
  const names = namesOf(project, path);
  const isClassBased = facts.symbols.some(({ fields }) => fields?.some(([name]) => name === "INSTALLED_APPS"));
  const hasMark = MARKS.some(
    (name) =>
      declarationsOf(file, names.includes(name) ? name : "").length > 0 &&
      (file.symbol(name) || facts.stars.length > 0),
  );
  if (!hasMark && !isClassBased && !configuredSettings(project).includes(path)) {
    if (isTestCode(file)) linkOverrides(file);
    return;
  }

  out.edge(DJANGO, loadKey(path), "loads", 1, { timing: "loads", ...CONVENTION });
  for (const target of names.flatMap((name) => declarationsOf(file, name))) {
    if (/^[A-Z]/.test(target.name)) out.edge(DJANGO, valueKey(target), "reads", 1, CONVENTION);
  }
  for (const symbol of facts.symbols) {
    const rows = (symbol.steps ?? []).flatMap(({ strings }) => strings ?? []);
    const setting = symbol.name.replace(/^<|>$/g, "");
    if (symbol.name === "TEMPLATES") linkTemplateSettings(file, symbol);
    for (const row of rows) linkNamed(file, symbol, setting === "MIDDLEWARE" ? MIDDLEWARE : DJANGO, row);
    for (const row of /^(MIDDLEWARE|ROOT_URLCONF|[AW]SGI_APPLICATION)$|APPS$/.test(setting) ? rows : []) {
      const [text, line] = row;
      file.detached.add(row);
      const modules = findModule(project, folderOf(path), text).filter((module) => module.kind === "module");
      if (modules.length === 0)
        linkDottedName({ file, from: setting.endsWith("APPS") ? DJANGO : MIDDLEWARE, line }, text, "runs");
      for (const module of modules) out.edge(DJANGO, loadKey(module.file), "loads", line, { timing: "loads" });
    }
    if (!/^LOG(IN|OUT)_(REDIRECT_)?URL$/.test(setting)) continue;
    // `"login"` is a route here, and not `login.html`.
    for (const row of [...rows, ...(symbol.steps ?? []).flatMap(({ texts }) => texts ?? [])]) file.detached.add(row);
    for (const text of textsOf(file.evaluate(symbol.value)).filter((each) => each !== HOLE)) {
      const isName = /^[\w:.-]+$/.test(text);
      const url = isName ? namedUrl(text) : text;
      if (isName) linkRouteName({ out, from: MIDDLEWARE, line: symbol.line }, text);
      linkRequest(
        { out, from: MIDDLEWARE, line: symbol.line },
        { method: "GET", url, transport: "network", gate: FOLLOWS_REDIRECTS },
      );
    }
  }
}

/**
 * In a file that changes settings, a class that a string names may be one of them, unless it is there to be patched.
 *
 *     @override_settings(AUTHENTICATION_BACKENDS=["shop.auth.ByToken"])
 */
function linkOverrides(file: PythonFile): void {
  const { symbols } = file.facts;
  const namesIn = (symbol: PythonSymbol): string[] => [
    ...(symbol.parameters ?? []),
    ...[symbol, ...(symbol.steps ?? [])].flatMap(({ refs = [], members = [] }) =>
      [...refs, ...members].map(([name]) => name),
    ),
  ];
  if (!symbols.some((symbol) => namesIn(symbol).some((name) => /settings$/.test(name)))) return;
  const patched = new Set(sitesOf(file).flatMap(({ name, call }) => (name === "patch" ? call.args.slice(0, 1) : [])));
  for (const symbol of symbols) {
    for (const row of [symbol, ...(symbol.steps ?? [])].flatMap(({ strings = [] }) => strings))
      if (!patched.has(row[0])) linkNamedClass(file, file.keyOf(symbol), row);
  }
}

function linkNamed(file: PythonFile, setting: PythonSymbol, from: string, row: [string, number]): void {
  // This is what its module is there for, so no library need be looking for it.
  for (const target of namedBy(file, row[0]))
    file.out.edge(file.keyOf(setting), loadKey(target.file), "names", row[1], { timing: "never" });
  linkNamedClass(file, from, row);
}

/** Middleware, a backend, a validator or a router needs no base class for Django to call its methods. */
function linkNamedClass(file: PythonFile, from: string, [text, line]: [string, number]): void {
  for (const target of namedBy(file, text).filter(({ kind }) => kind === "class"))
    file.out.edge(from, allMembersKey(symbolKey(target.file, target.name)), "calls", line, CONVENTION);
}

function namedBy(file: PythonFile, text: string): SymbolTarget[] {
  return declarationsOf(file, /^\w+(\.\w+)+$/.test(text) ? chainOfDottedName(file, text) : undefined);
}
