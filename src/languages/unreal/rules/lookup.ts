import { addTo, unique } from "../../../base/collections";
import { stemOf } from "../../../base/paths";
import type { RulesClass, RulesFile } from "./classes";

/** Something from a rules file, with the path of that file. */
export interface Placed<Item> {
  file: string;
  item: Item;
}

/** Finds a class by its name, or by `.Name` for one of its extension methods. */
export type ClassLookup = (name: string) => Placed<RulesClass>[];

function namesOf({ name, methods }: RulesClass): string[] {
  return [name, ...methods.filter(({ isExtension }) => isExtension).map((method) => `.${method.name}`)];
}

export function lookupNames({ classes }: RulesFile): string[] {
  return unique(classes.flatMap(namesOf));
}

/** The `lookupNames` of a file and perhaps more, without parsing it. */
export function likelyNames(source: string): string[] {
  const classes = [...source.matchAll(/\bclass\s+(\w+)/g)].map((match) => match[1]!);
  const extensions = /\(\s*this\s/.test(source) ? [...source.matchAll(/\b(\w+)\s*\(\s*this\s/g)] : [];
  return unique([...classes, ...extensions.map((match) => `.${match[1]}`)]);
}

/** An engine checkout holds the source of the build tool and of other programs, which is not part of any rules. */
const TOOL_SOURCE = /(^|\/)(Programs|Binaries|Extras)\/|(^|\/)(Test)?ModuleRules\.cs$/;

/** The files that declare each name. A plain C# file is not read for this: it is taken to be named after its class. */
export function indexClasses(paths: string[], namesIn: (path: string) => string[]): Map<string, string[]> {
  const index = new Map<string, string[]>();
  for (const path of paths) {
    if (/\.(build|target)\.cs$/i.test(path)) for (const name of namesIn(path)) addTo(index, name, path);
    else if (path.endsWith(".cs") && !TOOL_SOURCE.test(path)) addTo(index, stemOf(path), path);
  }
  return index;
}

export function classesNamed(name: string, files: string[], read: (path: string) => RulesFile): Placed<RulesClass>[] {
  return files.flatMap((file) =>
    read(file).classes.flatMap((item) => (item.name === name || namesOf(item).includes(name) ? { file, item } : [])),
  );
}
