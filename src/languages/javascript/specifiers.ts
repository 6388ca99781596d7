import type { Facts } from "./facts";

/** The modules that a file imports, or loads by a name that is spelled out. */
export function specifiersOf({ imports, units }: Pick<Facts, "imports" | "units">): string[] {
  return [
    ...imports.map(({ specifier }) => specifier),
    ...units.flatMap(({ loads = [] }) => loads.flatMap(([, , what]) => (typeof what === "string" ? what : []))),
  ];
}

const FILE_WITH_QUERY = /^(\.{0,2}\/[^\s?*]*\.\w{2,5})\?\w+=/;

/** `/data/zones.json?v=2` without its query, and any other text as it is. */
export function fileInUrl(text: string): string {
  return text.includes("?") ? (FILE_WITH_QUERY.exec(text)?.[1] ?? text) : text;
}
