/** Eloquent's scopes, accessors, relations and factories: https://laravel.com/docs/eloquent */
import { wordKey } from "../../graph/keys";
import { descendsFrom, type Lineage, type Member, membersOf } from "../../languages/php/classes";
import { type Code, shortName } from "../../languages/php/code";
import { declarationsOf, nearest } from "../../languages/php/declared";
import { CONVENTION, guess, link, type PhpClass, type PhpFile, type Site } from "../../languages/php/file";
import { builtKey, classKey, ITSELF, methodKey, overridesKey, propertyKey } from "../../languages/php/keys";
import { classValueKey, instanceKey } from "../../linking/members";
import type { Convention } from "./app";
import { kebab } from "./names";

const MODEL =
  /^Illuminate\\(Database\\Eloquent\\(Model|Relations\\\w*Pivot)|Foundation\\Auth\\User|Notifications\\DatabaseNotification)$/;
const FACTORY = /^Illuminate\\Database\\Eloquent\\Factories\\Factory$/;
const MODEL_PART =
  /^Illuminate\\(Database\\Eloquent\\(Model|Relations\\\w*Pivot|SoftDeletes|\w*Prunable|Concerns\\\w+|Factories\\HasFactory)|Foundation\\Auth\\.*|Auth\\(Passwords\\)?\w+|Contracts\\Auth\\(Authenticatable|CanResetPassword|MustVerifyEmail|Access\\Authorizable)|Notifications\\(Notifiable|DatabaseNotification))$|^Laravel\\Sanctum\\HasApiTokens$/;
const MODEL_HOOK = new RegExp(
  `^(${[
    "boot|initialize|casts$|new(?!factory)|resolve|fresh|uniqueids|uses|prun|perform|finish|touch|fire|should|offset|qualify",
    "get(table|key|route|morph|connection|foreign|cast|date|incrementing|perpage|attribute|hidden|visible|fillable|guarded|appends|arrayable)",
    "get(queueable|qualified|createdat|updatedat|deletedat|auth|remember|emailfor|original|dirty|relation|touched|observable|global|actual)",
    "set(attribute|key|rawattributes|createdat|updatedat|relation|remember|table|connection)",
    "to(array|json|resource)|jsonserialize|serializedate|(attributes|relations)toarray|(as|from)(date|json|time)|cast|mutate|is(fillable|guarded|dirty)",
    "routenotification|receivesbroadcast|preferredlocale|broadcast|notif|(un)?readnotifications|send\\w+notification|(has|mark)\\w*verified|token|\\w+token$",
    "(save|delete|forcedelete|runsoftdelete|restore|update|create|fill|forcefill|query|replicate|refresh|can|is)$",
  ].join("|")})`,
);
/** These work out a relation's name for themselves. */
const GUESSES_RELATION =
  /^(for|has|hasAttached|(or)?[wW]here(BelongsTo|AttachedTo)|chaperone|inverse|(for|has|through)[A-Z]\w*)$/;
export const ANY_RELATION = "laravel any relation";
export const EVERY_MODEL = "laravel every model";
const ANY_FACTORY = "laravel any factory";

export function isModel(lineage: Lineage): boolean {
  return descendsFrom(lineage, MODEL);
}

export const models: Convention = (file) => {
  file.protocols.push({ ancestor: MODEL_PART, calls: MODEL_HOOK });
  file.protocols.push({
    ancestor: FACTORY,
    calls: /^(definition|configure|new|model|create|make|get|store|call|expand|with|raw|state$)/,
  });
  file.protocols.push({
    ancestor: /^Illuminate\\Database\\Eloquent\\Builder$/,
    calls: /^(new|get$|getmodels|setmodel|eager|hydrate)/,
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
    if (code.kind !== "static" && code.kind !== "method") return;
    if (code.name === "factory") linkFactoryCall(site, code);
    else if (GUESSES_RELATION.test(code.name ?? "") && isGuessing(code))
      link(site, ANY_RELATION, "may load", { confidence: 0.5 });
  });
};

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
    const { kind, name, key, takes, modifiers } = member;
    if (kind !== "method") continue;
    const scope = scopeNameOf(member);
    if (scope) {
      for (const from of [methodKey(scope), wordKey(scope), propertyKey(scope)])
        file.edge(from, key, "is", line, gated);
      if (scope === name && member.owner.name === lineage.name)
        file.edge(key, overridesKey(lineage, ITSELF), "queries", line);
    } else if (member.slot === "newfactory") file.edge(methodKey("factory"), key, "calls", line, gated);
    else if (takes?.length === 0 && modifiers.every((each) => each === "final")) {
      // Any of these may be a relation, read as a property or named in a string.
      const spellings = new Set([name, kebab(name).replaceAll("-", "_")]);
      for (const each of spellings)
        for (const from of [propertyKey(each), wordKey(each)]) file.edge(from, key, "is", line, gated);
      if (member.type === undefined || /Relation/.test(member.type))
        file.edge(ANY_RELATION, key, "may be", line, gated);
    }
  }
}

/** `Shelf::has('books')` names its relation. `->has(Book::factory())` and `->hasBooks(3)` on a factory do not. */
function isGuessing({ name, on, parts }: Code): boolean {
  if (!/^(for|has)/.test(name!)) return true;
  let start = on!;
  for (; start.kind === "method" && start.name !== "factory"; ) start = start.on!;
  return (
    /^(factory|new)$/.test(start.name ?? "") ||
    (/^(for|has|hasAttached)$/.test(name!) &&
      /^(static|method|variable)$/.test(parts![0]?.kind ?? "") &&
      /factory|^this$/i.test(start.name ?? ""))
  );
}

/** `Team::factory()` is `TeamFactory`. */
function linkFactoryCall(site: Site, { kind, on }: Code): void {
  link(site, methodKey("factory"), "calls");
  const name = on!.kind === "class" && !/^(self|static)$/.test(on!.name!) ? on!.name! : undefined;
  const found = name === undefined ? [] : declarationsOf(site.file.project, "short", `${shortName(name)}Factory`);
  for (const ref of found) link(site, classValueKey(classKey(ref)), "makes with", CONVENTION);
  if (name === undefined && (kind === "static" || on!.kind === "variable"))
    guess(site, ANY_FACTORY, "computed_factory");
}

function linkFactory(file: PhpFile, { facts, lineage }: PhpClass): void {
  file.edge(ANY_FACTORY, classValueKey(classKey(lineage)), "may be", facts.line);
  const named = declarationsOf(file.project, "short", shortName(facts.name).replace(/Factory$/, ""));
  for (const model of nearest(named, file.path))
    file.edge(builtKey(lineage), classValueKey(classKey(model)), "makes", facts.line, CONVENTION);
}
