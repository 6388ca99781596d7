import type { Project } from "../../../graph/project";
import { textsOf } from "../../../linking/value";
import { type PythonSymbol, tailOf } from "../facts";
import type { PythonFile } from "../file";
import { isSureRegex } from "../regex";
import { type ClassInfo, classInfo, memberOf } from "../resolve/classes";
import type { Resolution } from "../resolve/names";
import { outlineOf } from "../resolve/outline";
import { STANDARD_MODULES } from "../resolve/standard";
import { fieldOptions } from "../sites";
import { baseFaults } from "./bases";

/** What would make a class fail as it is defined, and with it every import of its module. */
export function faultsOf(file: PythonFile, symbol: PythonSymbol, info: ClassInfo): string[] {
  return [
    ...(symbol.faults ?? []),
    ...(symbol.record ? recordFaults(file.project, info) : []),
    ...baseFaults(file, symbol),
    ...(lacksOrdering(symbol, info) ? ["no ordering"] : []),
    ...(info.externals.some((base) => base.startsWith("pydantic")) ? modelFaults(file, symbol, info) : []),
  ];
}

function modelFaults(file: PythonFile, symbol: PythonSymbol, info: ClassInfo): string[] {
  return [
    ...(symbol.unannotated ?? []).filter((name) => name !== "model_config"),
    ...validatorFaults(file, symbol, info),
    ...unknownTypes(file, symbol),
    ...doubtfulPatterns(file, symbol),
  ];
}

/** A dataclass cannot have a field without a default after an inherited one with, nor differ from a base in `frozen`. */
function recordFaults(project: Project, { order }: ClassInfo): string[] {
  const shapes = order
    .toReversed()
    .flatMap(({ file, name }) => outlineOf(project, file).symbols.get(name)?.record ?? []);
  const defaults = [...new Map(shapes.flatMap(({ fields }) => fields)).values()];
  return [
    ...(defaults.some((has, index) => !has && defaults[index - 1]) ? ["field order"] : []),
    ...(new Set(shapes.map(({ frozen }) => frozen)).size > 1 ? ["frozen"] : []),
  ];
}

/** `@total_ordering` needs one comparison to derive the others from. */
function lacksOrdering({ steps = [] }: PythonSymbol, { members }: ClassInfo): boolean {
  return (
    steps.some(({ callee }) => callee?.endsWith("total_ordering")) &&
    !members.some(({ name }) => /^__[lg][te]__$/.test(name))
  );
}

/** Pydantic refuses a field of a type that it has no schema for: a plain class, or most of those from other libraries. */
function unknownTypes(file: PythonFile, { steps = [] }: PythonSymbol): string[] {
  const isUnknown = ({ target, rest }: Resolution): boolean => {
    if (target.kind === "external") return target.name.includes(".") && !hasSchemas(target.name.split(".")[0]!);
    if (target.kind !== "class" || rest.length > 0) return false;
    const isRecord = outlineOf(file.project, target.file).symbols.get(target.name)?.record !== undefined;
    return !isRecord && classInfo(file.project, target.file, target.name).externals.length === 0;
  };
  return steps
    .flatMap(({ role, refs = [] }) => (role === "value" ? refs : []))
    .flatMap(([chain, use]) => (use === "keep" && file.resolve(chain).some(isUnknown) ? `type ${chain}` : []));
}

/** Pydantic compiles a field's pattern with an engine that has no look-around and no back-references. */
function doubtfulPatterns(file: PythonFile, symbol: PythonSymbol): string[] {
  return fieldOptions(symbol, ["pattern", "regex"])
    .flatMap((value) => textsOf(file.evaluate(value, symbol)))
    .filter((pattern) => /\(\?<?[=!]|\\[1-9]|\(\?P=/.test(pattern) || !isSureRegex(pattern));
}

function hasSchemas(module: string): boolean {
  return STANDARD_MODULES.has(module) || /^(pydantic|typing_extensions|annotated_types)/.test(module);
}

/** Pydantic refuses `@field_validator("name")` in a model that has no such field. */
function validatorFaults(file: PythonFile, { name }: PythonSymbol, info: ClassInfo): string[] {
  return info.members
    .flatMap(
      (member) => (member.owner === 0 && member.decorators ? file.symbol(`${name}.${member.name}`)?.steps : []) ?? [],
    )
    .filter(({ callee = "" }) => /^((field_)?validator|field_serializer)$/.test(tailOf(callee)))
    .flatMap(({ call }) => call?.args ?? [])
    .flatMap((field) => (typeof field === "string" && field !== "*" && !memberOf(info, field) ? `no ${field}` : []));
}
