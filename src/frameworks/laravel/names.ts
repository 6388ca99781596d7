/** Laravel files things under names. Each kind of name is a family of hubs, with one that stands for all of the kind. */

import { HOLE } from "../../graph/keys";
import { CONVENTION } from "../../graph/model";
import { type Code, shortName } from "../../languages/php/code";
import { guess, link, type PhpFile, type Site } from "../../languages/php/file";

export type Family = "middleware" | "ability" | "command" | "component" | "livewire" | "directive" | "parameter";

/** `price-tag`, `price_tag` and `PriceTag` are one name. */
export function nameKey(family: Family, name: string): string {
  return `laravel ${family} ${name.includes(HOLE) ? "*" : name.replace(/[-_]/g, "").replace(/[\\/]/g, ".").toLowerCase()}`;
}

/** Files a node under a name. One whose name is not known comes with the application. */
export function fileUnder(file: PhpFile, family: Family, name: string, key: string, line: number, gate?: string): void {
  const options = gate === undefined ? CONVENTION : { ...CONVENTION, gate };
  for (const each of [name, HOLE]) file.edge(nameKey(family, each), key, "is", line, options);
}

export function linkName(site: Site, family: Family, name: string, verb: string): void {
  if (name.includes(HOLE)) guess(site, nameKey(family, name), `computed_${family}`);
  else link(site, nameKey(family, name), verb, CONVENTION);
}

/** The short name of the class that a static call is made on: `Route` for `Route::get()`, however it was imported. */
export function facadeOf(call: Code): string | undefined {
  return call.kind === "static" && call.on!.kind === "class" ? shortName(call.on!.name!) : undefined;
}

export function isCall({ kind }: Code): boolean {
  return kind === "call" || kind === "method" || kind === "static";
}

export function kebab(name: string): string {
  return name.replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z])/g, "-").toLowerCase();
}

/** Leads from the name of a controller's method to its routes, for `action([Cart::class, 'show'])`. `*` is any. */
export function actionKey(controller: string, method: string): string {
  return `laravel action ${shortName(controller)}@${method}`;
}
