import { exportsKey, symbolKey } from "../../../graph/keys";
import { allMembersKey, classValueKey, instanceKey, linkClass, type Member, memberKey } from "../../../linking/members";
import { isWord } from "../../../linking/strings";
import {
  ANY_FIELD,
  ANY_MEMBER,
  ANY_OWN_MEMBER,
  type Chain,
  type Definition,
  EXPORTED,
  type Facts,
  type Mention,
  OVERRIDDEN,
  OWN_CLASS,
  RECEIVER,
  SIBLING,
  SOME_MEMBER,
  SUPER,
  type Unit,
  WHOLE,
} from "../facts";
import { isBrowserGlobal, isStandardGlobal } from "../globals";
import { isExternal } from "../resolve/resolve";
import { doubtAtLoad } from "./doubts";
import type { JavaScriptFile } from "./file";
import { globalKey, overrideKey, SPACE } from "./keys";
import { type Layout, type Sink, timingIn } from "./nodes";
import { linkTarget } from "./references";
import { asValues, describeTarget, resolveChainIn, type Target } from "./targets";

/** Members that the language, or a library that is handed the object, calls by name. */
const PROTOCOL = new Set(
  `constructor then catch finally toJSON toString toLocaleString valueOf next return throw inspect handleEvent read write pipe
  start pull cancel abort close flush transform on once emit addEventListener removeEventListener subscribe unsubscribe apply
  install dispose destroy asymmetricMatch toISOString toPostgres getItem setItem removeItem canActivate intercept
  onModuleInit onModuleDestroy onApplicationBootstrap beforeApplicationShutdown onApplicationShutdown`.split(/\s+/),
);

/** Packages whose decorators only attach metadata to a class, or wrap its members, and their exceptions. */
const PASSIVE_DECORATORS =
  /^(@angular\/|@nestjs\/|(class-(validator|transformer)|inversify|tsyringe)($|\/)|mobx|lit\/decorators)/;
const REGISTERS_CLASS = /^(customElement|registry)$/;

interface Ancestor {
  key: string;
  definition: Definition;
}

/** A class and its ancestors, nearest first. `bases` are what it inherits from that is no class of the repository. */
interface Lineage {
  classes: Ancestor[];
  isOpen: boolean;
  bases: Target[];
}

export type Lineages = Map<string, Lineage>;

export function linkClasses(file: JavaScriptFile, { nodes, load }: Layout): Lineages {
  const lineages: Lineages = new Map();
  const units = new Map(file.facts.units.filter(({ kind }) => kind === "class").map((unit) => [unit.name, unit]));
  for (const [, binding] of file.facts.bindings) {
    const unit = "alias" in binding || binding.shape !== "class" ? undefined : units.get(binding.symbol);
    if (!unit || "alias" in binding) continue;
    const { line } = unit;
    const key = symbolKey(file.path, binding.symbol);
    const lineage = lineageOf(file, { key, definition: binding });
    lineages.set(binding.symbol, lineage);
    const ancestors = lineage.classes.slice(1).map((ancestor) => ancestor.key);
    const members = membersOf(lineage, unit.decorators !== undefined);
    const order = (binding.members ?? []).map(([name]) => name);
    linkClass(file.out, { space: SPACE, key, id: key, line, members, order, ancestors, load: load.key });
    // An Angular template may read any member of what its component holds.
    if (unit.decorators?.some(([module, name]) => module === "@angular/core" && name === "Component"))
      file.out.edge(classValueKey(key), memberKey(SPACE, ANY_MEMBER), "may read", line, { confidence: 0.5 });
    linkReflected(file, lineage, line);
    for (const base of lineage.bases) {
      linkTarget(file, nodes.get(key)!, base, "inherits", line, "unwraps");
      // Extending what is not there throws.
      if (base.kind === "external") doubtAtLoad(file, "base class", [describeTarget(base)], line);
      else if (base.kind !== "global" || isBrowserGlobal(base.name) || !isStandardGlobal(base.name))
        linkTarget(file, load, base, "extends", line, "runs");
    }
    if (unit.eager !== undefined) load.edge(instanceKey(key), "defines", line, "runs");
    if (unit.escapes || unit.decorators?.some((chain) => !isPassive(chain))) {
      for (const to of [classValueKey(key), allMembersKey(key)])
        load.edge(to, "may call", line, "unwraps", { confidence: 0.9 });
    }
  }
  return lineages;
}

/**
 * Members that are found other than by their name on an instance.
 *
 *     Object.values(this)
 *     Object.getPrototypeOf(Sms.prototype).prefix
 */
function linkReflected({ out }: JavaScriptFile, { classes }: Lineage, line: number): void {
  const options = { gate: instanceKey(classes[0]!.key), confidence: 0.5 } as const;
  const nearer = new Set<string>();
  for (const { key, definition } of classes) {
    const members = definition.members ?? [];
    for (const [name, , , isField] of members) {
      const hub = isField ? ANY_FIELD : nearer.has(name) ? OVERRIDDEN + name : undefined;
      if (hub !== undefined) out.edge(memberKey(SPACE, hub), `${key}.${name}`, "reaches", line, options);
    }
    for (const [name] of members) nearer.add(name);
  }
}

function isPassive([module, ...names]: Chain): boolean {
  return PASSIVE_DECORATORS.test(module ?? "") && !REGISTERS_CLASS.test(names.at(-1) ?? "");
}

function lineageOf(file: JavaScriptFile, start: Ancestor): Lineage {
  const lineage: Lineage = { classes: [start], isOpen: false, bases: [] };
  const files = [file.path];
  for (const [place, { definition }] of lineage.classes.entries()) {
    const { base } = definition;
    // A library calls the members of its own interfaces, as it does those of its own base classes.
    const hasContract = definition.contracts?.some((specifier) => isExternal(file.project, files[place]!, specifier));
    if (base === null || hasContract) lineage.isOpen = true;
    if (!base) continue;
    for (const target of basesNamed(file, files[place]!, base)) {
      if (target.kind !== "symbol" || target.definition.shape !== "class" || target.rest.length > 0) {
        lineage.isOpen ||= target.kind !== "global" || !/Error$/.test(target.name);
        if (place === 0) lineage.bases.push(target);
        continue;
      }
      const key = symbolKey(target.file, target.definition.symbol);
      if (lineage.classes.some((known) => known.key === key)) continue;
      lineage.classes.push({ key, definition: target.definition });
      files.push(target.file);
    }
  }
  return lineage;
}

function basesNamed({ project }: JavaScriptFile, path: string, base: Chain): Target[] {
  return asValues(project, resolveChainIn(project, path, JSON.stringify(base)));
}

/** An override hides an inherited member, but not a constructor, an accessor, a field or a private member. */
function membersOf({ classes, isOpen }: Lineage, isDecorated: boolean): Member[] {
  const members: Member[] = [];
  const overridden = new Set<string>();
  for (const { key, definition } of classes) {
    const own = definition.members ?? [];
    for (const [name, isImplicit, isStatic, isField] of own) {
      if (overridden.has(`${isStatic} ${name}`) && !isImplicit && !isField && !name.startsWith("#")) continue;
      // No string that counts as a word spells `"GET /users"` or `404`.
      const isAlways = isImplicit || isOpen || isDecorated || PROTOCOL.has(name) || !isWord(name.replace("#", "_"));
      members.push({ name, key: `${key}.${name}`, implicit: isAlways ? "always" : "unmentioned" });
    }
    for (const [name, , isStatic] of own) overridden.add(`${isStatic} ${name}`);
  }
  return members;
}

/** `x.total`, `super.total` or `this[name]`. */
export function linkMember(
  file: JavaScriptFile,
  lineages: Lineages,
  index: number,
  sinks: Sink[],
  [use, line, name]: Mention<string>,
): void {
  const keys = keysOfMember(file, lineages, index, name);
  for (const sink of sinks) {
    const timing = timingIn(sink, use === "kept" ? "stored" : "unwraps");
    if (timing) for (const key of keys) sink.node.edge(key, "uses", line, timing);
  }
}

function keysOfMember(file: JavaScriptFile, lineages: Lineages, index: number, name: string): string[] {
  const { path, facts } = file;
  if (name.startsWith(SIBLING)) return siblingsNamed(file, facts.units[index]!, name.slice(SIBLING.length));
  if (name === RECEIVER) return receivesExports(facts, facts.units[index]!) ? [exportsKey(path)] : [];
  const isOwn = name === ANY_OWN_MEMBER || name === OWN_CLASS || name.startsWith(SUPER);
  return isOwn ? ownMembers(lineageAround(facts.units, lineages, index), name) : [memberKey(SPACE, name)];
}

/**
 * Whether `this` is the module's exports in a unit: a function among them that is no constructor, or the object itself.
 *
 *     function total() { const self = this; return self.rate(); }
 *     module.exports = { total, rate };
 */
function receivesExports({ exports }: Facts, { kind, name }: Unit): boolean {
  const names = exports.flatMap(([exported, [module, local]]) =>
    module === null && (local === name || local === name + EXPORTED) ? [exported] : [],
  );
  return kind === "function" ? names.some((exported) => /^[_$]*[a-z]/.test(exported)) : names.includes(WHOLE);
}

/**
 * An export that calls on `this` what its own module lacks has been merged with the exports of others. What the module has,
 * those may replace.
 *
 *     exports.total = function () { return this.rate(); };
 *     module.exports = { ...require("./totals"), ...require("./rates") };
 */
function siblingsNamed({ path, facts }: JavaScriptFile, unit: Unit, name: string): string[] {
  if (!receivesExports(facts, unit)) return [];
  return [facts.exports.some(([own]) => own === name) ? overrideKey(path, name) : globalKey(name)];
}

function lineageAround(units: Unit[], lineages: Lineages, index: number): Lineage | undefined {
  const unit = units[index];
  return unit && (unit.kind === "class" ? lineages.get(unit.name) : lineageAround(units, lineages, unit.parent));
}

function ownMembers(lineage: Lineage | undefined, name: string): string[] {
  // Outside a class that is a symbol, `this` may be an instance of any, and a member of `super` is matched by name.
  if (!lineage) return name === ANY_OWN_MEMBER ? [memberKey(SPACE, ANY_MEMBER)] : [];
  if (name === OWN_CLASS) return [classValueKey(lineage.classes[0]!.key)];
  if (name === ANY_OWN_MEMBER) return [allMembersKey(lineage.classes[0]!.key), memberKey(SPACE, SOME_MEMBER)];
  const member = name.slice(SUPER.length);
  const ancestors = lineage.classes
    .slice(1)
    .filter(({ definition }) => definition.members?.some(([own]) => own === member));
  return ancestors.map(({ key }) => `${key}.${member}`);
}
