/** Livewire components, by class and by name, and admin panels built on them: https://livewire.laravel.com/docs */
import { HOLE } from "../../graph/keys";
import { CONVENTION } from "../../graph/model";
import { descendsFrom, isAbstract } from "../../languages/php/classes";
import { argumentOf, type Code, findAll, shortName, textOf } from "../../languages/php/code";
import { isTestCode, link, type PhpClass, type PhpFile, type Site, siteOf } from "../../languages/php/file";
import { builtKey, classKey } from "../../languages/php/keys";
import { type Scope, writesTo } from "../../languages/php/scope";
import { soleString, stringsOf } from "../../languages/php/values";
import { classValueKey } from "../../linking/members";
import type { Convention } from "./app";
import { errorsKey } from "./exceptions";
import { facadeOf, fileUnder, isCall, kebab, linkName, nameKey } from "./names";
import { register, startUpStatements } from "./registrations";
import { viewNamesOf } from "./view-names";
import { endingsOf, linkView, prefixedNamesOf } from "./views";

const LAYOUTS = ["components.layouts.app", "layouts.app"];

export const livewire: Convention = (file, app) => {
  for (const each of file.classes) {
    if (descendsFrom(each.lineage, /^(Livewire\\Component$|Filament\\|Laravel\\Nova\\)/) && !isAbstract(each.lineage))
      declareComponent(file, each);
  }
  if (mayBeComponent(file)) file.edge(nameKey("livewire", HOLE), file.top.key, "may be", 1);
  for (const statement of startUpStatements(file)) {
    const call = statement.calls[0]!;
    if (facadeOf(call) !== "Livewire" || call.name !== "component") continue;
    const name = soleString(call.parts![0], statement.scope) ?? HOLE;
    if (!name.includes(HOLE))
      register(
        file,
        app,
        statement,
        `component ${name}`,
        [name, HOLE].map((each) => nameKey("livewire", each)),
      );
  }
  file.visitors.push((code, site) => {
    // A fragment of a page: `@volt('counter')`.
    for (const name of code.name === "@volt" && isCall(code) ? stringsOf(code.parts![0], site.scope) : [])
      fileUnder(file, "livewire", name, file.top.key, code.line);
    if (!isCall(code) || !mounts(code, site.scope)) return;
    // Livewire's tests leave an `abort()` or a refusal to the exception handler.
    if (isTestCode(file.path)) link(site, errorsKey(app), "may fail with", CONVENTION);
    for (const name of code.parts![0] ? stringsOf(argumentOf(code, 0, "name"), site.scope) : [HOLE])
      linkLivewire(site, name);
  });
};

/** Among Blade's components and layouts, it takes a class: in the template, or in a file beside it. */
function mayBeComponent({ project, path, facts }: PhpFile): boolean {
  const folders = viewNamesOf(path).map((name) => name.split(".")[0]);
  if (path.includes("⚡") || folders.includes("livewire") || folders.includes("pages")) return true;
  if (!folders.includes("components") && !folders.includes("layouts")) return false;
  return project.exists(path.replace(/\.blade\.php$/, ".php")) || findAll(facts.code, isClass).length > 0;
}

function isClass({ kind }: Code): boolean {
  return kind === "anonymous";
}

function mounts(code: Code, scope: Scope): boolean {
  const { name = "" } = code;
  if (/^[@<]?livewire$/.test(shortName(name))) return facadeOf(code) !== "Route";
  if (!/^(test|visit|mount)$/.test(name)) return false;
  const start = startOf(code);
  const kept = start.kind === "variable" && start.name ? writesTo(start.name, scope) : [];
  return [start, ...kept.map((write) => startOf(write.code))].some((each) => {
    const owner = each.kind === "call" ? textOf(each.parts![0]) : facadeOf(each);
    // `Volt::mount` is given folders.
    return /^[Ll]ivewire$/.test(owner ?? "") || (owner === "Volt" && name !== "mount");
  });
}

function startOf(code: Code): Code {
  return code.kind === "method" ? startOf(code.on!) : code;
}

/** `admin.order-counter` is a class, or a component in one file or one folder of views. */
export function linkLivewire(site: Site, written: string): void {
  if (written.includes("\\")) return;
  const name = written.replace(/^.*::/, "");
  linkName(site, "livewire", name, "mounts");
  if (name.includes(HOLE)) return;
  if (written.includes("::")) linkName(site, "livewire", `::${name}`, "mounts");
  for (const folder of written.includes("::") ? ["::"] : ["livewire.", "components.", "pages."]) {
    for (const ending of ["", ".index", ".index.index", `.${name.split(".").at(-1)}`])
      linkView(site, folder + name + ending);
  }
}

/** A component that is a whole page is shown in a layout that it need not name. */
export function linkLayouts(site: Site): void {
  for (const name of LAYOUTS) linkView(site, name);
}

function declareComponent(file: PhpFile, { facts, lineage }: PhpClass): void {
  const { name, line } = facts;
  const family = descendsFrom(lineage, /^Filament/)
    ? "filament"
    : descendsFrom(lineage, /^Laravel/)
      ? "nova"
      : "livewire";
  if (family !== "livewire" && !descendsFrom(lineage, /(Resource|Page|Widget|Dashboard|Records?)$/)) return;
  const names = endingsOf(name);
  const entry = { kind: family, name: family === "livewire" ? kebab(names[0]!) : name };
  const key = `${classKey(lineage)}#component`;
  file.add({ key, id: name, kind: isTestCode(file.path) ? "variable" : "entry", entry, line, pieces: [] });
  file.edge(key, classValueKey(classKey(lineage)), "is", line);
  file.edge(builtKey(lineage), key, "is", line);
  if (family !== "livewire") return;
  for (const each of [...names, ...prefixedNamesOf(name)]) fileUnder(file, "livewire", each, key, line);
  // Without `render()`, the view has the component's name.
  const viewNames = /\\Livewire\\/.test(name) ? names : names.slice(0, 1);
  for (const each of viewNames) linkView(siteOf(file, file.symbols.get(key)!), `livewire.${kebab(each)}`);
}
