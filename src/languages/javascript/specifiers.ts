import type { Facts } from "./facts";

/** The modules that a file imports, or loads by a name that is spelled out. */
export function specifiersOf({ imports, units }: Pick<Facts, "imports" | "units">): string[] {
  return [
    ...imports.map(({ specifier }) => specifier),
    ...units.flatMap(({ loads = [] }) => loads.flatMap(([, , what]) => (typeof what === "string" ? what : []))),
  ];
}
