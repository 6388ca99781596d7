/** Views, includes, components and composers: https://laravel.com/docs/blade */

import { HOLE, loadKey, wordKey } from "../../graph/keys";
import { CONVENTION, HEARSAY } from "../../graph/model";
import { descendsFrom, findMember, lineageOf } from "../../languages/php/classes";
import { argumentOf, type Code, textOf } from "../../languages/php/code";
import { guess, link, type PhpFile, type Site } from "../../languages/php/file";
import { classKey, kindKey, libraryCallKey, methodKey } from "../../languages/php/keys";
import { classOf } from "../../languages/php/types";
import { stringsOf } from "../../languages/php/values";
import { classValueKey } from "../../linking/members";
import { type App, appOf, type Convention, requires } from "./app";
import { errorsKey } from "./exceptions";
import { facadeOf, fileUnder, isCall, kebab, linkName, nameKey } from "./names";
import { register, startUpStatements } from "./registrations";
import { isRouteChain } from "./routes/read";
import { isService } from "./services";
import { viewNamesOf, viewsNamed } from "./view-names";

export const EVERY_VIEW = "laravel every view";
/** The arguments that are sure to name a view, by the function or directive. */
const VIEW_ARGUMENTS: Record<string, number[]> = {
  view: [0],
  "@include": [0],
  "@includeIf": [0],
  "@includeIsolated": [0],
  "@includeFirst": [0],
  "@includeWhen": [1],
  "@includeUnless": [1],
  "@extends": [0],
  "@extendsFirst": [0],
  "@component": [0],
  "@componentFirst": [0],
  "@each": [0, 3],
};
/** The same for the methods of the view factory and of a view. */
const VIEW_METHOD_ARGUMENTS = new Map([
  ["nest", [1]],
  ["renderWhen", [1]],
  ["renderUnless", [1]],
  ["renderEach", [0, 3]],
]);
/** Methods of mail, responses, paginators and components that may be given a view. */
const MAY_TAKE_VIEW =
  /^(markdown|text|html|layout|template|extends|links|render|send|sendNow|plain|queue|loadView|setRootView|rootView|\w+View)$/;

/** Methods whose result a library may take for a view's name. */
const RETURNS_VIEW = /^(render|view|layout)$|(View|Layout)$/;
const VIEW_LABEL = /^(markdown|text|html|--render|(\w+_)?(view|layout|template|placeholder))$/;
/** Routes, translations and config have dotted names too, often the very names of views. Any other call may render one. */
const TAKES_OTHER_NAMES =
  /route|^(name|as|names|is|get|set|has|__|trans\w*|@lang|@choice|config|assert\w+|expect\w*|to[A-Z]\w*|<\w+)$/i;
/** Templates in strings, and those of Laravel's mail and paginators, are views too. */
const RENDERS_UNLISTED = [
  libraryCallKey("render"),
  ...["blade", "links"].map(methodKey),
  ...["Mail\\Mailable", "Notifications\\Messages\\MailMessage"].map((name) => kindKey(`Illuminate\\${name}`)),
];

export const views: Convention = (file, app) => {
  linkTemplate(file, app);
  for (const { facts, lineage } of file.classes) {
    if (!descendsFrom(lineage, /^Illuminate\\View\\Component$/)) continue;
    for (const name of [...endingsOf(facts.name), ...prefixedNamesOf(facts.name)])
      fileUnder(file, "component", name, classValueKey(classKey(lineage)), facts.line);
  }
  registerExtensions(file, app);
  file.visitors.push((code, site) => {
    // A template in a string may be nothing but a directive.
    for (const name of (code.kind === "string" && code.name!.match(/(?<=(?<![\w@])@)\w+/g)) || [])
      link(site, nameKey("directive", name), "uses", CONVENTION);
    if (code.label && VIEW_LABEL.test(code.label)) linkViews(site, code, false);
    if (code.kind === "entry" && VIEW_LABEL.test(textOf(code.key) ?? "")) linkViews(site, code.on, false);
    if ((isCall(code) || code.kind === "new") && !TAKES_OTHER_NAMES.test(code.name ?? "")) {
      for (const part of code.parts!)
        if (/^([\w:-]+(\.[\w-]+)+|[a-z][\w-]*::[\w-]+)$/.test(textOf(part) ?? "")) linkView(site, part.name!);
    }
    if (code.kind === "parameter" && /view|layout|markdown/i.test(code.name!)) linkViews(site, code.on, false);
    else if (
      code.kind === "assign" &&
      code.key!.kind === "property" &&
      /view|layout|markdown/i.test(code.key!.name ?? "")
    )
      linkViews(site, code.on, false);
    else if (code.kind === "return" && RETURNS_VIEW.test(site.symbol.member?.name ?? ""))
      linkViews(site, code.on, false);
    else if (code.kind === "attribute" && code.on!.name!.endsWith("\\Layout")) linkViews(site, code.parts![0], false);
    else if (code.kind === "new" && code.on!.name === "Illuminate\\Mail\\Mailables\\Content")
      for (const [place, label] of ["view", "html", "text", "markdown"].entries())
        linkViews(site, argumentOf(code, place, label), true);
    else if (isCall(code)) linkCall(site, code);
  });
};

/** `App\View\Components\Shop\PriceTag` may be `shop.price-tag` or `price-tag`, depending on what is registered. */
export function endingsOf(className: string): string[] {
  const segments = className.split("\\");
  const isIndex = segments.at(-1) === "Index" || segments.at(-1) === segments.at(-2);
  const start = segments.findIndex((segment) => /^(Components|Livewire)$/.test(segment));
  return [segments, ...(isIndex ? [segments.slice(0, -1)] : [])].flatMap((each) =>
    start < 0 ? each.map((_, place) => each.slice(place).join(".")) : [each.slice(start + 1).join(".")],
  );
}

/** Any of a class's namespaces may have been registered under a prefix: `admin::button`. */
export function prefixedNamesOf(className: string): string[] {
  return className.split("\\").map((_, place, segments) => `::${segments.slice(place).join(".")}`);
}

function linkTemplate(file: PhpFile, app: App): void {
  for (const name of viewNamesOf(file.path)) {
    const { key } = file.top;
    file.isAccountedFor = true;
    file.edge(EVERY_VIEW, key, "may be", 1);
    // A view that no known call names is meant by whichever string spells its name.
    file.edge(wordKey(name), key, "names", 1, { ...CONVENTION, unless: key });
    if (/^errors\.(\d\d\d|\dxx|minimal|(illustrated-)?layout)$/.test(name))
      file.edge(errorsKey(app), key, "may render", 1, CONVENTION);
    // These replace the views of Laravel and its packages.
    if (name.startsWith("vendor.")) file.edge(app.boot, key, "may render", 1, CONVENTION);
    if (name.startsWith("components.")) file.edge(nameKey("component", HOLE), key, "may be", 1);
  }
}

function linkCall(site: Site, code: Code): void {
  const { kind, parts } = code;
  const name = code.name === "View" ? "view" : (code.name ?? "");
  if (/^(view:cache|optimize)$/.test(textOf(parts?.[0]) ?? "") && /^(artisan|call)$/.test(name))
    link(site, EVERY_VIEW, "compiles", HEARSAY);
  else if (kind === "call" && name === "<x") {
    for (const tag of parts!.length > 0 ? stringsOf(parts![0], site.scope) : [HOLE]) linkComponent(site, tag);
    if (parts![0]?.kind === "string") site.file.muted.add(parts![0]);
  } else if (kind === "call" && Object.hasOwn(VIEW_ARGUMENTS, name)) {
    for (const place of VIEW_ARGUMENTS[name]!) linkViews(site, argumentOf(code, place, "view"), true);
  } else if (kind === "call" && name.startsWith("@")) {
    link(site, nameKey("directive", name.replace(/^@(else|unless|end)?/, "")), "uses", CONVENTION);
    link(site, nameKey("directive", name.slice(1)), "uses", CONVENTION);
  } else if (name === "view" && isRouteChain(code)) linkViews(site, argumentOf(code, 1, "view"), true);
  else if (name === "view") linkViews(site, argumentOf(code, 0, "view"), !isOwnMethod(code, site));
  else if (kind !== "call" && /^(make|first|exists)$/.test(name)) {
    if (isService("View", code.on, site.scope)) linkViews(site, parts![0], name !== "exists");
  } else if (kind !== "call" && VIEW_METHOD_ARGUMENTS.has(name)) {
    for (const place of VIEW_METHOD_ARGUMENTS.get(name)!) linkViews(site, parts![place], name !== "nest");
  } else if (name === "theme") {
    for (const theme of stringsOf(parts![0], site.scope)) linkView(site, `mail.${theme}`);
  } else if (name === "Livewire\\Volt\\layout" || (kind !== "call" && MAY_TAKE_VIEW.test(name)))
    linkViews(site, parts![0], kind === "method" && /^(markdown|text)$/.test(name) && isInMail(site));
}

/** A policy's `view($user, $post)` renders nothing. */
function isOwnMethod({ on }: Code, { scope }: Site): boolean {
  const owner = classOf(on!, scope);
  return owner !== undefined && findMember(scope.project, owner, "view") !== undefined;
}

function isInMail({ scope: { project, self } }: Site): boolean {
  return (
    self !== undefined &&
    descendsFrom(lineageOf(project, self), /^Illuminate\\(Mail\\Mailable|Notifications\\Notification)$/)
  );
}

/** Where an argument `isSure` to be a view, a name that is not known may be any. */
function linkViews(site: Site, code: Code | undefined, isSure: boolean): void {
  for (const name of stringsOf(code, site.scope)) {
    if (!/\w/.test(name)) {
      if (isSure && name.includes(HOLE)) guess(site, EVERY_VIEW, "computed_view");
    } else if (!/[\s<]/.test(name.trim())) {
      linkView(site, name.trim());
      if (isSure) for (const folder of livewireFolders(site, name.trim())) linkView(site, folder + name.trim());
    }
  }
}

/** Livewire 4 has Blade look in its folders too, for what is not found in the usual place. */
function livewireFolders({ file: { project, path } }: Site, usual: string): string[] {
  if (!usual.includes(HOLE) && viewsNamed(project, usual).length > 0) return [];
  return requires(project, appOf(project, path)!, /^(livewire|filament)\//) ? ["components.", "livewire."] : [];
}

export function linkView(site: Site, name: string): void {
  const confidence = name.includes(HOLE) ? 0.5 : 0.9;
  for (const path of viewsNamed(site.file.project, name)) link(site, loadKey(path), "renders", { confidence });
}

/** `<x-shop.price-tag>` is a class, or a template under `components/`. */
function linkComponent(site: Site, tag: string): void {
  const name = tag.replace(/^.*::/, "");
  linkName(site, "component", name, "renders");
  // A prefix is mostly the name of its folder: `layouts::app`.
  if (name.includes(HOLE) && /^[\w-]+::/.test(tag)) linkView(site, tag.replace("::", "."));
  if (name.includes(HOLE)) return;
  if (tag.includes("::")) linkName(site, "component", `::${name}`, "renders");
  const folder = tag.includes("::") ? "::" : tag.startsWith("flux.") ? "" : "components.";
  for (const each of new Set([folder, ...(folder === "components." ? livewireFolders(site, folder + name) : [])]))
    for (const ending of ["", ".index", `.${name.split(".").at(-1)}`]) linkView(site, each + name + ending);
}

function registerExtensions(file: PhpFile, app: App): void {
  for (const statement of startUpStatements(file)) {
    const call = statement.calls.find((each) => each.name !== "view") ?? statement.calls[0]!;
    const owner = facadeOf(call) ?? (call.on?.name === "view" ? "View" : undefined);
    const names = owner === "View" || owner === "Blade" ? stringsOf(call.parts![0], statement.scope) : [];
    if (names.length === 0 || names.some((name) => name.includes(HOLE))) continue;
    if (owner === "View" && /^(composer|creator)$/.test(call.name!) && !names.some((name) => name.includes("::"))) {
      const paths = names.flatMap((name) => viewsNamed(file.project, name.replaceAll("*", HOLE)));
      file.muted.add(call.parts![0]!);
      const inline = names.includes("*") ? [...RENDERS_UNLISTED, errorsKey(app)] : [];
      const symbol = register(file, app, statement, `composer of ${names.join(", ")}`, [
        ...paths.map(loadKey),
        ...inline,
      ]);
      if (call.name === "creator") file.edge(symbol.key, methodKey("create"), "calls", call.line);
    } else if (owner === "Blade" && /^(directive|if)$/.test(call.name!)) {
      register(
        file,
        app,
        statement,
        `directive ${names[0]}`,
        names.map((name) => nameKey("directive", name)),
      );
    } else if (owner === "Blade" && /^(include|aliasInclude|aliasComponent|component)$/.test(call.name!)) {
      const aliases = [...names, ...stringsOf(call.parts![1], statement.scope)].flatMap((name) => [
        name,
        kebab(name.split(/[.\\]/).at(-1)!),
      ]);
      const prefixed = stringsOf(argumentOf(call, 2, "prefix"), statement.scope).flatMap((prefix) =>
        aliases.map((name) => `${prefix}-${name}`),
      );
      const triggers = [...aliases, ...prefixed, HOLE].flatMap((name) => [
        nameKey("component", name),
        nameKey("directive", name),
      ]);
      const symbol = register(file, app, statement, `component ${names[0]}`, triggers);
      for (const part of call.parts!) linkViews({ file, symbol, scope: statement.scope, line: call.line }, part, false);
    }
  }
}
