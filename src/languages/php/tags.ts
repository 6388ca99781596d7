/** Labels for the few files that make other files' types and docblocks matter. */

export const READS_TYPES = "php:reads types";
export const READS_DOCBLOCKS = "php:reads docblocks";
export const IS_ANNOTATION = "php:annotation";

const SIGNS: [tag: string, ...signs: RegExp[]][] = [
  [READS_TYPES, /->get(Return)?Type\(/, /Reflect|getReturnType|getType\(\)\??->getName\(|isBuiltin/],
  [READS_DOCBLOCKS, /getDocComment|DocBlockFactory|Php(Doc|Stan)Extractor/],
  [IS_ANNOTATION, /@Annotation\b/],
];

export function tagsIn(text: string): string[] {
  return SIGNS.filter(([, ...signs]) => signs.every((sign) => sign.test(text))).map(([tag]) => tag);
}
