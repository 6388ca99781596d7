import { unique } from "../../../base/collections";
import type { Operand, Sort, Step } from "../facts";
import type { PythonFile } from "../file";
import { outlineOf } from "../resolve/outline";

/**
 * The operations in a step that fail for the types of their operands. The values do not count for the load.
 *
 *     TIMEOUT = None
 *     PATIENCE = TIMEOUT * 2
 */
export function brokenArithmetic(file: PythonFile, { arithmetic = [] }: Step): string[] {
  const broken: string[] = [];
  const sortOf = (operand: Operand): Sort | undefined => {
    if ("chain" in operand) return sortOfName(file, operand.chain);
    if (!("operator" in operand)) return operand.sort;
    const sorts = operand.operands.map(sortOf);
    const known = sorts.filter((sort) => sort !== undefined);
    if (!accepts(operand.operator, known)) broken.push(`${operand.operator} ${sorts}`);
    if (known.length < sorts.length) return undefined;
    return /[<>]/.test(operand.operator) ? "number" : (known.find((sort) => sort !== "number") ?? "number");
  };
  arithmetic.forEach(sortOf);
  return broken;
}

function accepts(operator: string, sorts: Sort[]): boolean {
  const others = sorts.filter((sort) => sort !== "number");
  if (others.includes("None") || others.includes("dictionary")) return false;
  if (operator === "*") return others.length < 2;
  return operator === "-" || operator === "**" ? others.length === 0 : unique(sorts).length < 2;
}

function sortOfName(file: PythonFile, chain: string): Sort | undefined {
  const [only, other] = file.resolve(chain);
  if (only?.target.kind !== "variable" || only.rest.length > 0 || other) return undefined;
  return outlineOf(file.project, only.target.file).symbols.get(only.target.name)?.sort;
}
