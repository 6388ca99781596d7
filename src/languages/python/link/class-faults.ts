import type { Project } from "../../../graph/project";
import type { PythonSymbol } from "../facts";
import type { PythonFile } from "../file";
import type { ClassInfo } from "../resolve/classes";
import { outlineOf } from "../resolve/outline";
import { baseFaults } from "./bases";
import { modelFaults } from "./model-faults";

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
