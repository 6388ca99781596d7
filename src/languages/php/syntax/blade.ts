import { type Code, textOf, walk } from "../code";
import { convertStatements } from "./convert";
import { Names } from "./names";
import { parse } from "./parse";

const PIECES = new RegExp(
  [
    /@verbatim\b[\s\S]*?@endverbatim|@@\w+|@\{\{[\s\S]*?\}\}/,
    /<\?(?:php\b|(?<short>=))(?<php>[\s\S]*?)(?:\?>|$)/,
    /(?<![\w@])@php\b(?![ \t]*\()(?<block>[\s\S]*?)@endphp/,
    /\{\{(?<echo>[\s\S]*?)\}\}|\{!!(?<raw>[\s\S]*?)!!\}/,
    /(?<![\w@])@(?<directive>\w+(?:::\w+)?)(?<open>[ \t]*\()?/,
    /<\s*(?<family>x[-:]|livewire:|flux:)(?<tag>[\w.:-]+)/,
    /(?<=\s):[\w.:-]+=(?:"(?<bound>[^"]*)"|'(?<quoted>[^']*)'|(?<bare>[^\s"'=<>]+))/,
    /(?<=\s)(?<link>href|action)="(?<url>\/[^"{@]*)"/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

/** Blade's own directives are methods, so their case does not count. These are the ones that lead to other code. */
const SPELLINGS = new Map(
  `can cannot canany elsecan elsecannot elsecanany include includeIf includeIsolated includeFirst includeWhen includeUnless
   extends extendsFirst component componentFirst each lang choice vite`
    .split(/\s+/)
    .map((name) => [name.toLowerCase(), name]),
);

/** Comments give way to their line breaks, so that lines keep their numbers. Inside `@verbatim` and PHP there are none. */
export function withoutBladeComments(text: string, keepLines: boolean): string {
  return text.replace(
    /(@verbatim\b[\s\S]*?@endverbatim|<\?php[\s\S]*?\?>)|\{\{--[\s\S]*?--\}\}/g,
    (all, kept) => kept ?? (keepLines ? all.replace(/[^\n]/g, "") : ""),
  );
}

/**
 * The code in a Blade template. A directive becomes a call of `@include`, and a component's tag a call of `<x` or
 * `<livewire`. Each piece is parsed alone, so a piece that is not whole is kept as text.
 */
export function readBlade(template: string, firstLine = 1): Code[] {
  const text = withoutBladeComments(template, true);
  const names = new Names();
  const codes: Code[] = [];
  const pieces = new RegExp(PIECES);
  let line = firstLine;
  let counted = 0;
  let tagEnd = 0;
  const php = (source: string): Code[] => readPiece(source, line, names);
  const call = (name: string, ...parts: Code[]): Code => ({ kind: "call", line, name, parts });
  const string = (name: string): Code => ({ kind: "string", line, name });
  for (let match = pieces.exec(text); match; match = pieces.exec(text)) {
    for (; counted < match.index; counted++) if (text[counted] === "\n") line++;
    const found = match.groups!;
    const bound = found.bound ?? found.quoted ?? found.bare;
    const source = found.php ?? found.block ?? found.echo ?? found.raw;
    if (source !== undefined) codes.push(...php(found.short ? `echo ${source}` : closed(source)));
    else if (bound !== undefined) {
      // Outside a component's tag the attribute is Alpine's or Vue's, and may hold Blade of its own.
      if (match.index < tagEnd) codes.push(...php(bound));
      else pieces.lastIndex = match.index + 1;
    } else if (found.url !== undefined) codes.push(call(`<${found.link}`, string(found.url)));
    else if (found.tag !== undefined) {
      tagEnd = endOfTag(text, pieces.lastIndex);
      const name = found.family === "flux:" ? `flux.${found.tag}` : found.tag;
      const attribute = /\s(:?)(?:component|is)=(["'])([\s\S]*?)\2/.exec(text.slice(pieces.lastIndex, tagEnd));
      const [, colon = ":", , chosen = "$component"] = attribute ?? [];
      const isDynamic = name === "dynamic-component" || (name === "is" && attribute !== null);
      const target = !isDynamic ? [string(name)] : colon || chosen.includes("{{") ? php(chosen) : [string(chosen)];
      codes.push(call(found.family === "livewire:" ? "<livewire" : "<x", ...target));
    } else if (found.directive !== undefined) {
      const end = found.open ? closingParenthesis(text, pieces.lastIndex) : -1;
      const list = end < 0 ? "" : text.slice(pieces.lastIndex, end);
      const parts = argumentsOf(found.directive, list, php);
      // What is not PHP, such as `@click(…)` or `@media (…)`, may have Blade inside.
      if (end >= 0 && parts[0]?.kind !== "unparsed") pieces.lastIndex = end + 1;
      if (found.directive === "use") addImport(names, list, parts);
      else codes.push(call(`@${SPELLINGS.get(found.directive.toLowerCase()) ?? found.directive}`, ...parts));
    }
  }
  return codes;
}

/** `<?php if ($paid): ?>` opens a block that a later piece ends. */
function closed(source: string): string {
  const keyword = /^\s*(if|foreach|for|while)\s*\([\s\S]*\)\s*:\s*$/.exec(source)?.[1];
  return keyword ? `${source} end${keyword}` : source;
}

function argumentsOf(directive: string, list: string, php: (source: string) => Code[]): Code[] {
  if (list.trim() === "") return [];
  if (/^for(each|else)?$/.test(directive)) return php(`${directive === "for" ? "for" : "foreach"} (${list}) {}`);
  const [code] = php(`f(${list}\n)`);
  return code!.kind === "call" ? code!.parts! : [code!];
}

/** `@use('App\Models\Flight', 'Plane')` or `@use(App\Models\Flight)` */
function addImport(names: Names, list: string, [name, alias]: Code[]): void {
  const written = textOf(name) ?? list.trim();
  readPiece(`use ${written}${textOf(alias) ? ` as ${textOf(alias)}` : ""}`, 1, names);
}

function readPiece(source: string, line: number, names: Names): Code[] {
  try {
    const codes = convertStatements(parse(`<?php ${source}\n;`).children, { names });
    for (const code of codes) {
      walk(code, (each) => {
        each.line += line - 1;
        each.endLine = undefined;
      });
    }
    return codes;
  } catch {
    return [{ kind: "unparsed", line, name: source }];
  }
}

/** A `>` in a value, an echo or a directive does not end it: `<x-button {{ $attributes->merge(['type' => 'submit']) }}>`. */
function endOfTag(text: string, start: number): number {
  const tokens = /"[^"]*"|'[^']*'|\{\{[\s\S]*?(?:\}\}|$)|@\w+ ?\(|->|>/g;
  tokens.lastIndex = start;
  for (let token = tokens.exec(text); token; token = tokens.exec(text)) {
    if (token[0] === ">") return token.index;
    if (token[0].startsWith("@")) tokens.lastIndex = closingParenthesis(text, tokens.lastIndex) + 1 || text.length;
  }
  return text.length;
}

function closingParenthesis(text: string, start: number): number {
  const tokens = /'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[()]/gs;
  tokens.lastIndex = start;
  let depth = 1;
  for (let token = tokens.exec(text); token; token = tokens.exec(text)) {
    if (token[0] === "(") depth++;
    else if (token[0] === ")" && --depth === 0) return token.index;
  }
  return -1;
}
