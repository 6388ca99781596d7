import { CONVENTION, HEARSAY } from "../../graph/model";
import type { Framework } from "../../graph/plugins";
import { descendsFrom } from "../../languages/php/classes";
import { type Code, classNamedBy, textOf } from "../../languages/php/code";
import { findClass } from "../../languages/php/declared";
import { guess, link, type PhpClass, type PhpFile, type Site } from "../../languages/php/file";
import { ANY_ANNOTATION, classKey, EVERY_INCLUDE, methodKey } from "../../languages/php/keys";
import { linkUsedAsClass } from "../../languages/php/link/made-classes";
import { classesNamed, linkAllMembers } from "../../languages/php/link/targets";
import { writesTo } from "../../languages/php/scope";
import { PHP } from "../../languages/php/sources";
import { classNameIn, typeOf } from "../../languages/php/types";
import { stringsOf } from "../../languages/php/values";
import { anyMemberKey, classValueKey, REGISTERING } from "../../linking/members";
import { KERNEL, linkAppParts, linkUnfollowedApp, TWIG, UNFOLLOWED_APP } from "./apps";
import { EVERY_ENTITY, linkMapped, MAPPING } from "./mappers";

const MAPPERS = String.raw`Symfony\\Component\\Serializer\\(Serializer|Normalizer\\(Object|GetSetMethod|Property)Normalizer)|JMS\\Serializer\\SerializerBuilder|CuyZ\\Valinor\\MapperBuilder|JsonMapper(\\\w+)?`;
const DOCTRINE = String.raw`Doctrine\\(ORM\\(EntityManager|ORMSetup|Tools\\Setup)|ODM\\MongoDB\\DocumentManager)`;
const ANNOTATED = String.raw`Doctrine\\Common\\Annotations\\\w+|Symfony\\Component\\Validator\\Validation|DI\\ContainerBuilder|OpenApi\\Generator`;
const CONTAINER = /(container(interface)?|injector|\b(app|application|laravel|di))$/i;

/** What code may reach once it sets a library up. */
const SET_UP: [classes: RegExp, key: string, blindSpot: string][] = [
  // Templates and expressions are not read.
  [
    /^(Twig[\\_]Environment|Slim\\Views\\Twig|Smarty(\\Smarty)?|(Latte|League\\Plates)\\Engine|Mustache[\\_]Engine)$/,
    anyMemberKey(PHP),
    "reflection",
  ],
  [
    /^Symfony\\Component\\(PropertyAccess\\PropertyAccess(or)?|ExpressionLanguage\\ExpressionLanguage|Validator\\Validation|Form\\Forms|Workflow\\(Workflow|StateMachine))$|^Doctrine\\Common\\Collections\\Criteria$/,
    anyMemberKey(PHP),
    "reflection",
  ],
  [/^(Twig[\\_]Environment|Slim\\Views\\Twig)$/, TWIG, "reflection"],
  [new RegExp(`^(${MAPPERS}|${DOCTRINE})$`), anyMemberKey(PHP), "reflection"],
  [new RegExp(`^(${MAPPERS}|${DOCTRINE}|DI\\\\Container(Builder)?)$`), MAPPING, "reflection"],
  [new RegExp(`^(${MAPPERS}|${DOCTRINE}|${ANNOTATED})$`), ANY_ANNOTATION, "reflection"],
  [new RegExp(`^${DOCTRINE}$`), EVERY_ENTITY, "computed_class"],
  [/^(League\\Plates\\Engine|Slim\\Views\\PhpRenderer)$/, EVERY_INCLUDE, "computed_include"],
  [/^Symfony\\Component\\DependencyInjection\\Loader\\\w+FileLoader$/, UNFOLLOWED_APP, "unfollowed_app"],
  [KERNEL, UNFOLLOWED_APP, "unfollowed_app"],
];

/** The class that Symfony finds by the name of another. */
const PARTNERS: [base: RegExp, nameFor: (name: string) => string][] = [
  [/^Symfony\\Component\\Validator\\Constraint$/, (name) => `${name}Validator`],
  [/^Symfony\\Component\\.*DependencyInjection\\.*Extension$/, (name) => name.replace(/\w+$/, "Configuration")],
  [
    /^Symfony\\Component\\HttpKernel\\Bundle\\\w*Bundle$/,
    (name) => name.replace(/(\w+)Bundle$/, "DependencyInjection\\$1Extension"),
  ],
];

/** Libraries that get at code by themselves: through its types, its attributes or a convention for names. */
export const phpLibraries: Framework<PhpFile> = {
  id: "php libraries",
  link(file) {
    file.visitors.push(linkSetUp, linkHanded, linkServiceMethod, linkResolved);
    for (const each of file.classes) {
      linkAppParts(file, each);
      linkMapped(file, each);
      linkByAncestors(file, each);
    }
  },
  linkProject: linkUnfollowedApp,
};

function linkByAncestors(file: PhpFile, { facts: { name, line }, lineage }: PhpClass): void {
  const own = classValueKey(classKey(lineage));
  for (const [base, nameFor] of PARTNERS) {
    const partner = descendsFrom(lineage, base) && findClass(file.project, file.path, nameFor(name));
    if (partner) file.edge(own, classValueKey(classKey(partner)), "comes with", line, CONVENTION);
  }
  for (const [classes, key] of SET_UP)
    if (descendsFrom(lineage, classes)) file.edge(own, key, "may use", line, HEARSAY);
}

function linkSetUp({ kind, on, name }: Code, site: Site): void {
  // A hydrator of the project's own.
  if (kind === "method" && name === "isBuiltin") guess(site, MAPPING, "reflection");
  if ((kind !== "new" && kind !== "static" && kind !== "anonymous") || on?.kind !== "class") return;
  for (const [classes, key, blindSpot] of SET_UP) if (classes.test(on.name!)) guess(site, key, blindSpot);
}

/**
 * A library calls the methods of what it is handed by names of its own.
 *
 *     $events = new EventManager(); $events->addEventListener('prePersist', new Stamps());
 *     fake()->addProvider(new Songs());
 *     stream_wrapper_register('memory', Memory::class);
 */
function linkHanded({ kind, name = "", on, parts = [] }: Code, site: Site): void {
  const isHanding =
    kind === "call"
      ? /^stream_(wrapper|filter)_register$/.test(name)
      : kind === "method" && (name === "addProvider" || (REGISTERING.test(name) && isLibrarys(on!, site)));
  if (!isHanding) return;
  const named = parts.flatMap((part) => classNamedBy(part) ?? (part.kind === "new" ? part.on?.name : undefined) ?? []);
  const spelt = kind === "call" ? stringsOf(parts[1], site.scope) : [];
  const given = [...named, ...spelt].map((each) => classNameIn(each.replace(/^\\/, ""), site.scope) ?? each);
  for (const ref of given.flatMap((each) => classesNamed(site.file, each))) linkAllMembers(site, ref);
}

/** Slim names a handler by its key in the container: `$app->get('/about', 'pages:about')`. */
function linkServiceMethod({ kind, name = "", parts = [] }: Code, site: Site): void {
  if (kind !== "method" || !/^(get|post|put|patch|delete|options|any|map)$/.test(name) || parts.length < 2) return;
  const method = /^[\w.-]+:(\w+)$/.exec(textOf(parts.at(-1)) ?? "")?.[1];
  if (method) link(site, methodKey(method), "may call", CONVENTION);
}

/** `$container->get($class)` */
function linkResolved({ kind, name = "", on, parts = [] }: Code, site: Site): void {
  if ((kind !== "method" && kind !== "static") || !/^(get|make(With)?|build|resolve)$/.test(name)) return;
  const receiver = [on!.name, on!.on?.name, typeOf(on!, site.scope)];
  if (receiver.some((each) => CONTAINER.test(each ?? ""))) linkUsedAsClass(site, parts[0]);
}

function isLibrarys(receiver: Code, site: Site): boolean {
  const values =
    receiver.kind === "variable" && receiver.name
      ? writesTo(receiver.name, site.scope).map(({ code }) => code)
      : [receiver];
  return values.some(
    ({ kind, on }) =>
      kind === "new" &&
      on?.kind === "class" &&
      on.name!.includes("\\") &&
      classesNamed(site.file, on.name!).length === 0,
  );
}
