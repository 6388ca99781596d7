/** The addresses in the markup of Vue, Svelte and Astro, whose expressions are not parsed. */
import { HOLE } from "../../../graph/keys";
import { GIVEN, LINK, RESOURCE } from "../facts";
import { addressesIn } from "./addresses";
import { textNode } from "./nodes";
import type { Walker } from "./walker";

/** `:href="next"`, `action={next}` and `{href}`. */
const BOUND = /\s(?:v-bind)?:(?:href|action)=(?:"([^"]*)"|'([^']*)')|\s(?:href|action)=\{([^}]*)|\s\{href\}/g;
/** A quoted path, with the function that it is given to and the start of what is added to it. */
const QUOTED = /(?:(?<![\w$])([\w$]+)\(\s*)?(["'`])((?:\$\{[^}]*\})?\/[\w$][^"'`\s]*)\2(\s*\+)?/g;
/** Ziggy's function. */
const NAMED = /(?<![\w.])route\(\s*["'`]([^"'`]+)/g;
const FILLED_IN = /\$?\{[^}]*\}/g;

/**
 *     <a href="/api/export" />
 *     <button @click="form.post(route('cart.store'))" />
 */
export function noteMarkupAddresses(walker: Walker, markup: string): void {
  const note = (callee: string, ...texts: string[]): void =>
    walker.noteCall(
      callee,
      texts.map((text) => textNode(text.replace(FILLED_IN, HOLE), 0)),
      0,
      true,
    );
  for (const { url, isLoaded } of addressesIn(markup)) note(isLoaded ? RESOURCE : LINK, url);
  for (const [, callee, , path, more] of markup.matchAll(QUOTED)) {
    const url = path + (more ? HOLE : "");
    // The second argument leaves the method open.
    if (callee === undefined || callee === "url") note(GIVEN, url);
    else note(callee, url, HOLE);
  }
  for (const [, name] of markup.matchAll(NAMED)) note("route", name!);
  const isSpelt = (code: string): boolean => /^\s*(["'`]|route\()/.test(code);
  if ([...markup.matchAll(BOUND)].some(([, ...codes]) => !isSpelt(codes.join("")))) note(LINK, HOLE);
}
