/** An ability's name leads to the policy method or gate of that name: https://laravel.com/docs/authorization */

import { HOLE } from "../../graph/keys";
import { CONVENTION } from "../../graph/model";
import { membersOf } from "../../languages/php/classes";
import { argumentOf, type Code, classNamedBy, findAll, shortName } from "../../languages/php/code";
import { declarationsOf, findClass } from "../../languages/php/declared";
import type { PhpFile, Site } from "../../languages/php/file";
import { builtKey, type ClassRef, kindKey } from "../../languages/php/keys";
import { classesMadeBy } from "../../languages/php/link/made-classes";
import { classesNamed, linkAllMembers } from "../../languages/php/link/targets";
import { textOperationOf } from "../../languages/php/text-operations";
import { soleString, stringsOf } from "../../languages/php/values";
import type { Convention } from "./app";
import { facadeOf, fileUnder, isCall, linkName, nameKey } from "./names";
import { entriesOf, isProvider, type Registration, register, startUpStatements } from "./registrations";
import { isService } from "./services";

const CHECKS = /^(authorize|authorizeForUser|can|cannot|cant|canAny|allows|denies|@(else)?can(not|any)?)$/;
const GATE_CHECKS = /^(check|any|none|inspect|raw|has)$/;
/** `#[Authorize('update')]`, `Authorize::using('update')` and `new Can('update')` */
const TAKES_ABILITY = /^Illuminate\\.*\\(Authorize|Can)$/;
const RESOURCE_ABILITIES = ["viewAny", "view", "create", "update", "delete"];

export const policies: Convention = (file, app) => {
  const pair = (statement: Registration, model: Code | undefined, policy: Code | undefined): void => {
    const ref = findClass(file.project, file.path, classNamedBy(policy) ?? "");
    const name = classNamedBy(model);
    if (!ref || name === undefined) return;
    const gate = findClass(file.project, file.path, name) ? kindKey(name) : undefined;
    for (const each of [model!, policy!]) file.muted.add(each);
    // It also takes the model away from the policy that it had, whose abilities may be others.
    const { key, line } = register(file, app, statement, `policy of ${name}`, gate ? [gate] : []);
    linkPolicy(file, ref, gate, line, key);
  };
  for (const statement of startUpStatements(file)) {
    const call = statement.calls[0]!;
    if (facadeOf(call) !== "Gate") continue;
    const name = soleString(call.parts![0], statement.scope) ?? HOLE;
    if (call.name === "policy") pair(statement, call.parts![0], call.parts![1]);
    else if (call.name === "define" && !name.includes(HOLE) && !/^view[A-Z]/.test(name)) {
      register(file, app, statement, `gate ${name}`, [nameKey("ability", name), nameKey("ability", HOLE)]);
    }
  }
  for (const each of file.classes) {
    const { facts, lineage } = each;
    if (isProvider(each)) for (const entry of entriesOf(each, "policies")) pair(entry, entry.code.key, entry.code.on);
    if (/Policy$|\\Policies\\/.test(facts.name) && lineage.kind === "class") {
      const name = shortName(facts.name).replace(/Policy$/, "");
      const named = declarationsOf(file.project, "short", name);
      for (const model of named) linkPolicy(file, lineage, kindKey(model.name), facts.line);
      if (named.length === 0) linkPolicy(file, lineage, app.boot, facts.line);
    }
    const chosen = facts.attributes.find(({ on }) => on!.name!.endsWith("\\UsePolicy"))?.parts?.[0];
    const ref = chosen && findClass(file.project, file.path, classNamedBy(chosen) ?? "");
    if (ref) linkPolicy(file, ref, kindKey(facts.name), facts.line);
    // Admin panels check every ability of the models that they show.
    if (lineage.ancestors.some(({ name }) => /^(Filament\\Resources\\|Laravel\\Nova\\Resource)/.test(name))) {
      file.edge(builtKey(lineage), nameKey("ability", HOLE), "may check", facts.line, { confidence: 0.5 });
    }
  }
  file.protocols.push({ ancestor: /^Illuminate\\Auth\\Access\\HandlesAuthorization$/, calls: /^$/ });
  file.implicitRules.push(({ kind, modifiers, slot }, { name }) =>
    kind === "method" &&
    modifiers.length === 0 &&
    name.endsWith("Policy") &&
    /\\Policies\\/.test(name) &&
    !slot.startsWith("__")
      ? "never"
      : undefined,
  );
  file.visitors.push((code, site) => {
    for (const name of abilitiesOf(code, site)) linkName(site, "ability", name, "checks");
    // `Gate::resource('posts', PostPolicy::class)` gives the methods other names.
    const policy = facadeOf(code) === "Gate" && code.name === "resource" ? code.parts![1] : undefined;
    for (const name of stringsOf(policy, site.scope))
      for (const ref of classesNamed(file, name)) linkAllMembers(site, ref);
    if (code.name === "guessPolicyNamesUsing" && isCall(code)) linkGuessed(site, code);
  });
};

/** Policies with names of the application's own making are not known to be policies, so all their methods count. */
function linkGuessed(site: Site, call: Code): void {
  for (const code of findAll(call, (each) => textOperationOf(each) !== undefined)) {
    const found = classesMadeBy(code, site.scope);
    // A name that ends in `Policy` is known.
    if (found.every(({ name }) => name.endsWith("Policy"))) continue;
    if (findAll(call, (each) => textOperationOf(each)?.texts.includes(code) === true).length > 0) continue;
    for (const ref of found) linkAllMembers(site, ref);
  }
}

function abilitiesOf(code: Code, { symbol, scope }: Site): string[] {
  const { kind, name = "", on } = code;
  if (kind === "return" && symbol.member?.name === "resourceAbilityMap") return stringsOf(on, scope);
  const isObject = /^(attribute|new|static)$/.test(kind) && TAKES_ABILITY.test(on!.name ?? "");
  if (!isObject && !isCall(code)) return [];
  // These hand out a policy, or list the gates.
  if (kind === "call" ? name === "policy" : /^(getPolicyFor|abilities)$/.test(name) && isService("Gate", on, scope))
    return [HOLE];
  if (name === "authorizeResource") return RESOURCE_ABILITIES;
  if (!isObject && !CHECKS.test(name) && !(GATE_CHECKS.test(name) && isService("Gate", on, scope))) return [];
  const ability = argumentOf(code, name === "authorizeForUser" ? 1 : 0, "ability", "abilities");
  // `$this->authorize(Post::class)` takes the ability from the name of the calling method.
  return stringsOf(ability, scope).map((text) => (text.includes("\\") ? HOLE : text));
}

function linkPolicy(
  file: PhpFile,
  policy: ClassRef,
  gate: string | undefined,
  line: number,
  registration?: string,
): void {
  for (const { kind, name, key, modifiers } of membersOf(file.project, policy)) {
    if (name === "__call" && gate) file.edge(gate, builtKey(policy), "may be checked by", line, CONVENTION);
    if (kind !== "method" || modifiers.includes("private") || name.startsWith("__")) continue;
    for (const each of [key, builtKey(policy), ...(registration ? [registration] : [])])
      fileUnder(file, "ability", name, each, line, gate);
  }
}
