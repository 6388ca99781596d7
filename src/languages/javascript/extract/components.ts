import { unique } from "../../../base/collections";
import { extensionOf } from "../../../base/paths";
import { HOLE } from "../../../graph/keys";
import { isPathLike } from "../../../linking/strings";
import { ANY_MEMBER, EVERY_BINDING } from "../facts";
import { noteMarkupAddresses } from "./markup-addresses";
import { specifiersIn } from "./opaque";
import type { Syntax } from "./parse";
import type { Walker } from "./walker";

/** `@use "../styles/colors"` leaves out the extension, and the underscore of a partial. */
const SASS_IMPORT = /@(?:use|forward|import|require)\b[^;\n]*/g;

/** Vue renders these itself, even beside a component of that name. One that is left out only costs precision. */
const ELEMENTS = new Set(
  `a address article aside audio b body br button canvas caption circle code col component details dialog div em fieldset
  figure footer form g head header hr html i iframe image img input label legend li line link main map menu meta nav ol option
  p path picture pre progress rect script search section select slot small source span strong style summary svg switch table
  tbody td template text textarea tfoot th thead time title tr transition ul video h1 h2 h3 h4 h5 h6`.split(/\s+/),
);

const SCRIPT = /<!--[\s\S]*?-->|(<script(?=[\s>])(?:"[^"]*"|'[^']*'|[^'">])*>)(?<!\/>)([\s\S]*?)<\/script\s*>/g;
const FRONT_MATTER = /^(\s*---[ \t]*\n)([\s\S]*?)^---/my;

export interface Component {
  /** The file with everything but its scripts blanked out, so that offsets and lines stay. */
  script: string;
  syntax: Syntax;
  markup: string;
}

/** Cuts the scripts out of a Vue, Svelte or Astro file. Astro's `<script>` tags are for the browser, and stay markup. */
export function splitComponent(path: string, text: string): Component {
  const isAstro = extensionOf(path) === ".astro";
  const component: Component = { script: "", syntax: isAstro ? "ts" : "jsx", markup: "" };
  let done = 0;
  for (const { 1: opening, 2: code, index } of text.matchAll(isAstro ? new RegExp(FRONT_MATTER, "gmy") : SCRIPT)) {
    if (opening === undefined || /\stype=["'](?!module|text\/(java|type)script)/.test(opening)) continue;
    const lang = /\slang=["']?(tsx?)/.exec(opening)?.[1];
    if (lang) component.syntax = lang as Syntax;
    const before = text.slice(done, index + opening.length);
    component.markup += before;
    component.script += before.replace(/[^\n]/g, " ").replace(" ", ";") + code;
    done = index + opening.length + code!.length;
  }
  component.markup += text.slice(done);
  return component;
}

/**
 * The component is the file's default export. Its markup may use any binding of its scripts, any member of what those
 * hold, and whatever a plugin imports for it by name.
 */
export function readMarkup(walker: Walker, markup: string, length: number): void {
  const variable = walker.declare("#component");
  variable.definition = { name: variable.name, symbol: "default", shape: "other" };
  walker.exports.push(["default", [null, variable.name]]);
  walker.isModule = true;
  // Markup that does not compile fails the import.
  walker.token(markup);
  walker.inUnit("variable", "default", { start: 0, end: length }, () => {
    // The compiler makes props out of types.
    walker.token(String(walker.annotations.finish()));
    walker.refer([null, EVERY_BINDING], "kept", 0);
    walker.note(walker.members, ANY_MEMBER, "kept", 0);
    const code = markup.match(/\{[^{}]*\}?|\}[^{}<]*\}|\s(?:[:@#]|v-)[^\s=>]*=(?:"[^"]*"|'[^']*')/g)?.join(" ") ?? "";
    for (const name of new Set(code.match(/(?<![.\w$-])[A-Za-z_$][\w$]*/g))) walker.refer([null, name], "kept", 0);
    noteMarkupAddresses(walker, markup);
    for (const tag of tagsIn(markup)) walker.refer([null, componentName(tag)], "kept", 0);
    for (const directive of new Set(
      markup.match(/(?<=\sv)-(?!(if|else|for|on|bind|model|show|slot|html|text)\b)[\w-]+/g),
    ))
      walker.refer([null, `v${pascalCase(directive)}`], "kept", 0);
    for (const [, text] of markup.matchAll(/["'(]([^"'()\s]+)["')]/g)) {
      if (isPathLike(text!)) walker.note(walker.strings, text!, "kept", 0);
    }
    const imported = (markup.match(SASS_IMPORT) ?? []).join("\n");
    for (const [, name] of imported.matchAll(/["'](?:[^"'\n]*\/)?_?([\w-]+)(?:\.(?:s[ac]ss|less|styl))?["']/g)) {
      // A pattern this loose selects tests without accounting for the file, which a bundler may add to every style.
      for (const end of ["scss", "sass", "less", "styl"].flatMap((each) => [`.${each}`, `${HOLE}index.${each}`]))
        walker.note(walker.strings, HOLE + name + end, "run", 0);
    }
    const sources = Array.from(
      markup.matchAll(/<(?:script|template|style)\b[^>]*\ssrc=["']([^"']+)/g),
      (match) => match[1]!,
    );
    // Vue makes an import of `<img src="@/assets/logo.svg">`.
    const assets = markup.match(/(?<=["'(])[@~]\/[^"'()\s]+\.\w+(?=["')])/g) ?? [];
    for (const specifier of [...specifiersIn(markup).map(([name]) => name), ...sources, ...assets]) {
      walker.note(walker.loads, specifier, "run", 0);
      walker.refer([specifier], "kept", 0);
    }
  });
}

/** The tags that may be components. Pug has its own at the start of a line. */
function tagsIn(markup: string): string[] {
  const pug = /<template\s[^>]*lang=["']?(?:pug|jade)[^>]*>([\s\S]*)<\/template/.exec(markup)?.[1] ?? "";
  const tags = [
    ...(markup.match(/(?<=<)[A-Za-z][\w-]*/g) ?? []),
    ...(pug.match(/(?<=^[ \t]*|: )[A-Za-z][\w-]*/gm) ?? []),
  ];
  return unique(tags).filter((tag) => !ELEMENTS.has(tag));
}

/**
 * A template in a string uses the members that its expressions name.
 *
 *     mount({ template: "<b>{{ cart.total() }}</b>" })
 */
export function noteTemplate(walker: Walker, text: string, offset: number): void {
  if (!text.includes("{{") && !text.includes("<")) return;
  for (const code of text.match(/\{\{.{0,1000}?\}\}|\s[:@*([v][^\s=>]*=(?:"[^"]*"|'[^']*')/gs) ?? [])
    for (const [, name] of code.matchAll(/\.([A-Za-z_$][\w$]*)/g)) walker.note(walker.members, name!, "run", offset);
}

/** `PriceCard` for `price-card`, and for Nuxt's `LazyPriceCard`. */
export function componentName(tag: string): string {
  return pascalCase(tag).replace(/^Lazy(?=[A-Z])/, "");
}

export function pascalCase(name: string): string {
  return name.replace(/(?:^|[-_.])(\w)/g, (_, letter: string) => letter.toUpperCase());
}
