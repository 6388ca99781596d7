/** The bases that Python refuses, alone or together. */
import { unique } from "../../../base/collections";
import type { Project } from "../../../graph/project";
import type { PythonSymbol } from "../facts";
import type { PythonFile } from "../file";
import { type ClassInfo, classInfo } from "../resolve/classes";
import { type Resolution, resolveAliased } from "../resolve/names";
import { outlineOf } from "../resolve/outline";
import { STANDARD_MODULES } from "../resolve/standard";

interface Base {
  /** The full name of a library's class, or the key of one of ours. */
  name: string;
  /** The same names for all that it inherits from, itself included. */
  lineage: string[];
  /** Only for one of ours. */
  info?: ClassInfo;
}

const HAS_LAYOUT = /^(int|float|str|bytes|list|tuple|dict|set|frozenset|\w*(Error|Exception|Warning))$/;
const IS_ABSTRACT = /^((collections\.)?abc\.|typing\.Protocol$)/;

export function baseFaults({ project, path }: PythonFile, symbol: PythonSymbol): string[] {
  const options = (symbol.bases ?? []).map((chain) => resolveAliased(project, path, chain));
  const refused = options.flatMap((each, place) => (each.some((one) => isNoBase(project, one)) ? `base ${place}` : []));
  if (options.length < 2) return refused;
  const bases = options.flat().flatMap((option) => baseOf(project, option) ?? []);
  const checks = [isOutOfOrder, mixesTypingForms, mixesLayouts, mayMixMetaclasses];
  const failed = checks.flatMap((check, index) =>
    check(bases) ? `bases ${index} ${bases.map(({ name }) => name)}` : [],
  );
  return [...refused, ...failed];
}

/** Something that is no class, or an enum that has members. */
function isNoBase(project: Project, { target, rest }: Resolution): boolean {
  if (rest.length > 0 || target.kind === "missing") return false;
  if (target.kind === "external") return target.name === "bool" || STANDARD_MODULES.has(target.name);
  if (target.kind === "variable")
    return "sort" in (outlineOf(project, target.file).symbols.get(target.name)?.operand ?? {});
  if (target.kind !== "class") return true;
  const { externals, members } = classInfo(project, target.file, target.name);
  return externals.some(isEnum) && members.some(({ kind, unsure }) => kind !== "method" && !unsure);
}

function baseOf(project: Project, { target, rest }: Resolution): Base | undefined {
  const plain = (name: string): string => name.replace("typing_extensions.", "typing.");
  if (target.kind === "external") {
    const name = plain(target.name);
    return name === "typing.Generic" ? undefined : { name, lineage: [name] };
  }
  if (target.kind !== "class" || rest.length > 0) return undefined;
  const info = classInfo(project, target.file, target.name);
  const own = info.order.map(({ file, name }) => `${file}:${name}`);
  return { name: own[0]!, lineage: [...own, ...info.externals.map(plain)], info };
}

function isEnum(name: string): boolean {
  return /^enum\.\w*(Enum|Flag)$/.test(name);
}

/** A base cannot come before one that inherits from it, and an enum comes last. */
function isOutOfOrder(bases: Base[]): boolean {
  return bases.some(({ name, lineage }, place) =>
    bases
      .slice(place + 1)
      .some(
        (later) =>
          name === "object" || later.lineage.includes(name) || (lineage.some(isEnum) && !later.lineage.some(isEnum)),
      ),
  );
}

/** A typed dictionary and a protocol inherit only from their like, and a named tuple from nothing. */
function mixesTypingForms(bases: Base[]): boolean {
  const names = bases.map(({ name }) => name);
  const dictionaries = bases.filter(({ lineage }) => lineage.includes("typing.TypedDict"));
  return (
    (dictionaries.length > 0 && dictionaries.length < bases.length) ||
    (names.includes("typing.NamedTuple") && bases.length > 1) ||
    (names.includes("typing.Protocol") && bases.some(({ lineage }) => !lineage.includes("typing.Protocol")))
  );
}

/** An instance is stored as one built-in type. Exceptions mostly share theirs. */
function mixesLayouts(bases: Base[]): boolean {
  const types = bases.flatMap(({ lineage }) => lineage.filter((name) => HAS_LAYOUT.test(name)));
  return unique(types.map((name) => (/^[A-Z]/.test(name) ? "Exception" : name))).length > 1;
}

/** One metaclass has to inherit from all the others. The classes of libraries are taken to fit each other. */
function mayMixMetaclasses(bases: Base[]): boolean {
  return unique(bases.flatMap((base) => metaclassOf(base) ?? [])).length > 1;
}

function metaclassOf({ lineage, info }: Base): string | undefined {
  const [own] = info?.metaclasses ?? [];
  if (own) return `${own.file}:${own.name}`;
  const modules = lineage.flatMap((name) => /^(\w+)\.[^:]*$/.exec(name)?.[1] ?? []);
  if (modules.some((module) => !STANDARD_MODULES.has(module))) return "library";
  return lineage.some(isEnum) ? "enum" : lineage.some((name) => IS_ABSTRACT.test(name)) ? "abc" : undefined;
}
