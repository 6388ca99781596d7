/** A class may go by a global name of the application's choosing: https://laravel.com/docs/facades */

import { CONVENTION } from "../../graph/model";
import { type Code, classNamedBy, findAll, shortName, textOf } from "../../languages/php/code";
import { link, type PhpFile, type Site } from "../../languages/php/file";
import { classKey, methodKey } from "../../languages/php/keys";
import { classesNamed } from "../../languages/php/link/targets";
import { allMembersKey, classValueKey } from "../../linking/members";
import type { Convention } from "./app";

function aliasKey(name: string): string {
  return `laravel alias ${name.toLowerCase()}`;
}

/** Reached by those who use an alias that the repository declares. */
function ownAliasKey(name: string): string {
  return `${aliasKey(name)} of ours`;
}

export const aliases: Convention = (file) => {
  file.visitors.push((code, site) => {
    for (const [name, target] of aliasesIn(code, site)) declareAlias(file, name, target);
    const named = code.kind === "static" ? code.on! : code;
    if (named.kind !== "class" || !/^[A-Z]\w*$/.test(named.name!)) return;
    if (code === named) {
      link(site, aliasKey(named.name!), "uses", CONVENTION);
      return;
    }
    if (code.name === undefined) return;
    // A facade hands the call on. Through a hub, since most such names are Laravel's own and mention no method of ours.
    const call = `${aliasKey(named.name!)}::${code.name}`;
    link(site, call, "calls", CONVENTION);
    file.edge(call, methodKey(code.name), "calls", code.line, { gate: ownAliasKey(named.name!) });
  });
};

/**
 *     'aliases' => ['Cart' => CartFacade::class]
 *     AliasLoader::getInstance()->alias('Cart', CartFacade::class)
 */
function aliasesIn(code: Code, { symbol }: Site): [name: Code | undefined, target: Code | undefined][] {
  const { kind, name, parts } = code;
  if (kind === "method" && name === "alias") return [[parts![0], parts![1]]];
  const isList =
    (kind === "entry" && textOf(code.key) === "aliases") ||
    (kind === "static" && name === "getInstance") ||
    (code === symbol.member?.code && /aliases$/i.test(symbol.member.name));
  return isList ? findAll(code, (each) => each.kind === "entry").map(({ key, on }) => [key, on]) : [];
}

function declareAlias(file: PhpFile, written: Code | undefined, target: Code | undefined): void {
  const name = textOf(written) ?? "";
  const className = classNamedBy(target) ?? textOf(target);
  // A class is found by its own short name anyway.
  if (!/^[A-Z]\w*$/.test(name) || className === undefined || shortName(className) === name) return;
  for (const key of classesNamed(file, className.replace(/^\\/, "")).map(classKey))
    for (const to of [classValueKey(key), allMembersKey(key), ownAliasKey(name)])
      file.edge(aliasKey(name), to, "is", written!.line, CONVENTION);
}
