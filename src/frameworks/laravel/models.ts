/** Eloquent's scopes, accessors, relations and factories: https://laravel.com/docs/eloquent */

import { HOLE, wordKey } from "../../graph/keys";
import { CONVENTION } from "../../graph/model";
import {
  classesWithMethod,
  descendsFrom,
  type Lineage,
  lineageOf,
  type Member,
  membersOf,
} from "../../languages/php/classes";
import { type Code, chainOf, findAll, isThis, shortName } from "../../languages/php/code";
import { declarationsOf, nearest } from "../../languages/php/declared";
import { guess, link, type PhpClass, type PhpFile, type Site } from "../../languages/php/file";
import { builtKey, classKey, ITSELF, kindKey, methodKey, overridesKey, propertyKey } from "../../languages/php/keys";
import { makesName } from "../../languages/php/link/calls";
import { linkUsedAsClass } from "../../languages/php/link/made-classes";
import { linkClassValue } from "../../languages/php/link/targets";
import { type Scope, writesTo } from "../../languages/php/scope";
import { classOf } from "../../languages/php/types";
import { stringsOf } from "../../languages/php/values";
import { classValueKey, instanceKey } from "../../linking/members";
import type { Convention } from "./app";
import { OF_BUILDER, OF_FACTORY, OF_MODEL } from "./inherited";
import { kebab } from "./names";

const MODEL =
  /^Illuminate\\(Database\\Eloquent\\(Model|Relations\\\w*Pivot)|Foundation\\Auth\\User|Notifications\\DatabaseNotification)$/;
const FACTORY = /^Illuminate\\Database\\Eloquent\\Factories\\Factory$/;
const MODEL_PART =
  /^Illuminate\\(Database\\Eloquent\\(Model|Relations\\\w*Pivot|SoftDeletes|\w*Prunable|Concerns\\\w+|Factories\\HasFactory)|Foundation\\Auth\\(User|Access\\Authorizable)|Auth\\(Authenticatable|MustVerifyEmail|Passwords\\CanResetPassword)|Contracts\\Auth\\(Authenticatable|CanResetPassword|MustVerifyEmail|Access\\Authorizable)|Notifications\\(Notifiable|DatabaseNotification))$|^Laravel\\Sanctum\\HasApiTokens$/;
const MODEL_HOOK = new RegExp(
  `^(${[
    "boot|initialize|casts$|new(?!factory)|resolve|fresh|uniqueids|uses|prun|perform|finish|touch|fire|should|offset|qualify|insert|incrementor",
    "get(table|key|route|morph|connection|foreign|cast|date|incrementing|perpage|attribute|hidden|visible|fillable|guarded|appends|arrayable)",
    "get(queueable|qualified|createdat|updatedat|deletedat|auth|remember|emailfor|original|dirty|relation|touched|observable|global|actual)",
    "set(attribute|key|rawattributes|createdat|updatedat|relation|remember|table|connection)",
    "to(array|json|resource)|jsonserialize|serializedate|(attributes|relations)toarray|(as|from)(date|json|time)|cast|mutate|is(fillable|guarded|dirty)",
    "routenotification|receivesbroadcast|preferredlocale|broadcast|notif|(un)?readnotifications|send\\w+notification|(has|mark)\\w*verified|token|\\w+token$",
    "::(CREATED|UPDATED|DELETED)_AT$|updatetimestamps|isvaliduniqueid|joiningtable|childroutebinding|originalisequivalent",
    "(save|delete|forcedelete|runsoftdelete|restore|update|create|fill|forcefill|query|replicate|refresh|can|is)$",
  ].join("|")})`,
);
/** These work out a relation's name for themselves. */
const GUESSES_RELATION = /^((or)?[wW]here(BelongsTo|AttachedTo)|chaperone|inverse|through[A-Z]\w*)$/;
/** These take a model's class. */
const RELATES = /^((has|morph)(One|Many)(Through)?|belongsTo(Many)?|morph(To|edBy)Many)$/;
/** These take the name of a relation. */
export const NAMES_MEMBER =
  /^((with|load)(Count|Sum|Exists|Missing)?|has|doesntHave|(or|with)?[wW]here(Has|DoesntHave|Relation))$/;
/** These find a user, whose model need not be named anywhere if the application has no `config/auth.php`. */
const FINDS_USER = /^(attempt(When)?|(login|once)UsingId|onceBasic|sendResetLink)$/;
const DEFAULT_USER = "App\\Models\\User";
export const ANY_RELATION = "laravel any relation";
const ANY_SCOPE = "laravel any scope";
export const EVERY_MODEL = "laravel every model";
const ANY_FACTORY = "laravel any factory";
/** Leads to the factory of each model that a test reaches. */
const RELATED_FACTORY = "laravel related factory";

export function isModel(lineage: Lineage): boolean {
  return descendsFrom(lineage, MODEL);
}

export const models: Convention = (file) => {
  file.protocols.push({ ancestor: MODEL_PART, calls: MODEL_HOOK, has: OF_MODEL });
  file.protocols.push({
    ancestor: FACTORY,
    calls: /^(definition|configure|new|model|create|make|get|store|call|expand|with|raw|state$)/,
    has: OF_FACTORY,
  });
  file.protocols.push({
    ancestor: /^Illuminate\\Database\\Eloquent\\Builder$/,
    calls:
      /^(new|getmodels|setmodel|eager|hydrate|apply|(get|find|findmany|first|where|wherekey|create|update|delete|with)$)/,
    has: OF_BUILDER,
  });
  file.implicitRules.push((member, lineage) => {
    if (member.kind !== "method" || !isModel(lineage)) return undefined;
    // An accessor runs whenever its attribute is read, written or serialised.
    if (/^[gs]et\w+attribute$/.test(member.slot) || member.type?.endsWith("\\Casts\\Attribute")) return "always";
    return scopeNameOf(member) || member.slot === "newfactory" || isDeclaredRelation(member) ? "never" : undefined;
  });
  for (const each of file.classes) {
    if (isModel(each.lineage)) linkModel(file, each);
    else if (descendsFrom(each.lineage, FACTORY)) linkFactory(file, each);
  }
  file.visitors.push((code, site) => {
    const { kind, name = "", on, key } = code;
    // `$post->{$kind . 'Comments'}`
    if (kind === "property" && key && isMade(key, site.scope))
      link(site, ANY_RELATION, "may load", { confidence: 0.5 });
    if (kind !== "static" && kind !== "method") return;
    if (computesMember(code, site.scope))
      for (const any of [ANY_RELATION, ANY_SCOPE]) link(site, any, "may call", { confidence: 0.5 });
    if (RELATES.test(name)) linkUsedAsClass(site, code.parts![0]);
    else if (/^guess(Factory|Model)NamesUsing$/.test(name))
      for (const { on } of findAll(code, (each) => each.kind === "return")) linkUsedAsClass(site, on);
    if (name === "factoryForModel") guess(site, ANY_FACTORY, "computed_factory");
    else if (name === "factory") linkFactoryCall(site, code);
    else if (FINDS_USER.test(name)) linkClassValue(site, DEFAULT_USER, "may find");
    else if (GUESSES_RELATION.test(name)) link(site, ANY_RELATION, "may load", { confidence: 0.5 });
    else if (
      /^(for|has)([A-Z]|$)/.test(name) &&
      (isMagic(file, name) || [on!, ...code.parts!.slice(0, 1)].some((each) => isFactory(each, site.scope)))
    )
      linkRelated(site, name);
  });
};

/** `$query->{$filter}($value)`, `$query->scopes($names)` or `User::has("{$kind}s")` */
function computesMember({ name = "", on, key, parts: [first] = [] }: Code, scope: Scope): boolean {
  if (key !== undefined) {
    const ref = classOf(on!, scope);
    return !ref || isModel(lineageOf(scope.project, ref));
  }
  if (name === "scopes")
    return first !== undefined && (first.kind === "array" ? isMade(first, scope) : first.kind !== "string");
  return NAMES_MEMBER.test(name) && first !== undefined && isMade(first, scope);
}

/** Whether a name is built or respelt, so that no string need hold it: `"{$kind}s"`, `Str::camel($include)`. */
function isMade(code: Code, scope: Scope, depth = 0): boolean {
  const isName = (text: string): boolean => text.includes(HOLE) && /^[\w.]*$/.test(text.replaceAll(HOLE, ""));
  if (code.kind === "template") return stringsOf(code, scope).some(isName);
  if (code.kind === "array") return code.parts!.some((entry) => isMade(entry.key ?? entry.on!, scope, depth));
  if (code.kind !== "variable") return chainOf(code).some(makesName);
  const writes = code.name && depth < 2 ? writesTo(code.name, scope) : [];
  return writes.some((write) => write.how !== "parameter" && isMade(write.code, write.scope, depth + 1));
}

function scopeNameOf({ name, attributes }: Member): string | undefined {
  if (attributes.some((attribute) => attribute.endsWith("\\Attributes\\Scope"))) return name;
  return /^scope[A-Z]/.test(name) ? name.charAt(5).toLowerCase() + name.slice(6) : undefined;
}

/** Packages call relations that their traits expect, such as `roles`, and an override of one has no other caller. */
function isDeclaredRelation({ type, slot, callsParent }: Member): boolean {
  return (
    /^Illuminate\\Database\\Eloquent\\Relations\\/.test(type ?? "") &&
    !callsParent &&
    !MODEL_HOOK.test(slot) &&
    !/^(roles|permissions|media|tags|audits|activities)$/.test(slot)
  );
}

function linkModel(file: PhpFile, { facts: { line }, lineage }: PhpClass): void {
  file.edge(EVERY_MODEL, classValueKey(classKey(lineage)), "may be", line);
  const gated = { ...CONVENTION, gate: instanceKey(classKey(lineage)) };
  for (const member of membersOf(file.project, lineage)) {
    const { kind, name, key, needsArguments, modifiers } = member;
    if (kind !== "method") continue;
    const scope = scopeNameOf(member);
    if (scope) {
      const words = [scope, kebab(scope).replaceAll("-", "_")].map(wordKey);
      for (const from of [methodKey(scope), ...words, propertyKey(scope), ANY_SCOPE])
        file.edge(from, key, "is", line, gated);
      if (scope === name && member.owner.name === lineage.name)
        file.edge(key, overridesKey(lineage, ITSELF), "queries", line);
    } else if (member.slot === "newfactory") file.edge(methodKey("factory"), key, "calls", line, gated);
    else if (
      isDeclaredRelation(member) ||
      (!needsArguments && modifiers.every((each) => each === "final" || each === "protected"))
    ) {
      // Any of these may be a relation, read as a property or named in a string.
      const spellings = new Set([
        name,
        kebab(name).replaceAll("-", "_"),
        name.toLowerCase(),
        name.charAt(0).toUpperCase() + name.slice(1),
      ]);
      for (const each of spellings)
        for (const from of [propertyKey(each), wordKey(each)]) file.edge(from, key, "is", line, gated);
      // A query builder may be allowed to include `booksCount`.
      for (const end of isDeclaredRelation(member) ? ["Count", "Exists"] : [])
        file.edge(wordKey(name + end), key, "is", line, gated);
      if (member.type === undefined || /Relation/.test(member.type))
        file.edge(ANY_RELATION, key, "may be", line, gated);
    }
  }
}

/** `hasBooks`, where no class has that method and one has `books`. */
function isMagic({ project }: PhpFile, name: string): boolean {
  const slot = name.toLowerCase();
  const owners = classesWithMethod(project, slot.slice(3));
  return (
    classesWithMethod(project, slot).length === 0 &&
    owners.some((ref) => isModel(lineageOf(project, ref)) || lineageOf(project, ref).kind === "trait")
  );
}

/** `Shelf::factory()->count(2)`, a variable that holds it, or `$this` in a factory. */
function isFactory(code: Code, scope: Scope, depth = 0): boolean {
  if (/^(new|times)$|factor(y|ies)/i.test((isThis(code) ? scope.self?.name : code.name) ?? "")) return true;
  const ref = classOf(code, scope);
  if (ref && descendsFrom(lineageOf(scope.project, ref), FACTORY)) return true;
  if (code.kind === "method") return !/^(create|make)/.test(code.name ?? "") && isFactory(code.on!, scope, depth);
  const writes = code.kind === "variable" && code.name && depth < 2 ? writesTo(code.name, scope) : [];
  return writes.some((write) => isFactory(write.code, write.scope, depth + 1));
}

/** `->has(Book::factory())` names the factory and not the relation. `->hasBooks(3)` does the opposite. */
function linkRelated(site: Site, method: string): void {
  if (/^(for|has|hasAttached)$/.test(method)) link(site, ANY_RELATION, "may load", { confidence: 0.5 });
  else {
    link(site, methodKey(method.slice(3)), "may call", CONVENTION);
    for (const key of [RELATED_FACTORY, methodKey("factory")]) link(site, key, "makes with", { confidence: 0.5 });
  }
}

/** `Team::factory()` is `TeamFactory`. */
function linkFactoryCall(site: Site, { on }: Code): void {
  link(site, methodKey("factory"), "calls");
  const name = on!.kind === "class" && !/^(self|static)$/.test(on!.name!) ? on!.name! : undefined;
  const found = name === undefined ? [] : declarationsOf(site.file.project, "short", `${shortName(name)}Factory`);
  for (const ref of found) link(site, classValueKey(classKey(ref)), "makes with", CONVENTION);
  if (name === undefined) guess(site, ANY_FACTORY, "computed_factory");
}

function linkFactory(file: PhpFile, { facts, lineage }: PhpClass): void {
  file.edge(ANY_FACTORY, classValueKey(classKey(lineage)), "may be", facts.line);
  const named = declarationsOf(file.project, "short", shortName(facts.name).replace(/Factory$/, ""));
  for (const model of nearest(file.project, named, file.path)) {
    file.edge(builtKey(lineage), classValueKey(classKey(model)), "makes", facts.line, CONVENTION);
    file.edge(RELATED_FACTORY, classValueKey(classKey(lineage)), "may be", facts.line, { gate: kindKey(model.name) });
  }
}
