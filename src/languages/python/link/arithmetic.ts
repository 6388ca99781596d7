import { unique } from "../../../base/collections";
import { defineQuery, type Project } from "../../../graph/project";
import type { Chain, Operand, PythonSymbol, Sort, Step } from "../facts";
import type { PythonFile } from "../file";
import { resolve } from "../resolve/names";
import { outlineOf, pythonFacts, symbolsByName } from "../resolve/outline";

const MOST_HOPS = 8;

const printOf = defineQuery("python print", (project, path: string, name: string): number => {
  const facts = pythonFacts(project, path);
  return (facts && symbolsByName(facts).get(name)?.print) ?? 0;
});

/**
 * The operations in a step that fail for the types of their operands, and the definitions of operands whose type is not
 * known. The values of the others do not count for the load.
 *
 *     TIMEOUT = None
 *     PATIENCE = TIMEOUT * 2
 */
export function doubtfulArithmetic(file: PythonFile, symbol: PythonSymbol, { arithmetic }: Step): string[] {
  if (!arithmetic) return [];
  const sorts = new Sorts(file.project, symbol);
  for (const operand of arithmetic) sorts.of(operand, file.path, 0);
  return sorts.doubts;
}

class Sorts {
  readonly doubts: string[] = [];
  private readonly named = new Map<string, Sort | undefined>();

  constructor(
    private readonly project: Project,
    private readonly user: PythonSymbol,
  ) {}

  of(operand: Operand, path: string, hops: number): Sort | undefined {
    if ("chain" in operand) {
      const key = `${path}\0${operand.chain}`;
      if (!this.named.has(key)) this.named.set(key, this.ofName(operand.chain, path, hops));
      return this.named.get(key);
    }
    if (!("operator" in operand)) return operand.sort;
    const sorts = operand.operands.map((each) => this.of(each, path, hops));
    const known = sorts.filter((sort) => sort !== undefined);
    if (known.length < sorts.length || !accepts(operand.operator, known)) {
      this.doubts.push(`${operand.operator} ${sorts}`);
      return undefined;
    }
    return /[<>]/.test(operand.operator) ? "number" : (known.find((sort) => sort !== "number") ?? "number");
  }

  private ofName(chain: Chain, path: string, hops: number): Sort | undefined {
    if (chain.startsWith("$")) this.doubts.push(`${chain} ${this.user.print}`);
    const resolutions = resolve(this.project, path, chain);
    for (const { target, rest } of resolutions) {
      if (target.kind === "module" || target.kind === "external") this.doubts.push(chain);
      else {
        const { operand } = outlineOf(this.project, target.file).symbols.get(target.name) ?? {};
        const isPlain = target.kind === "variable" && rest.length === 0 && resolutions.length === 1;
        if (isPlain && operand && hops < MOST_HOPS) return this.of(operand, target.file, hops + 1);
        this.doubts.push(`${chain} ${printOf(this.project, target.file, target.name)}`);
      }
    }
    return undefined;
  }
}

function accepts(operator: string, sorts: Sort[]): boolean {
  const others = sorts.filter((sort) => sort !== "number");
  if (others.includes("None") || others.includes("dictionary")) return false;
  if (operator === "*") return others.length < 2;
  return operator === "-" || operator === "**" ? others.length === 0 : unique(sorts).length < 2;
}
