import { unique } from "../../../base/collections";
import { defineQuery, type Project } from "../../../graph/project";
import type { Chain, Demand, Match, Operand, Operation, PythonSymbol, Sort, Step } from "../facts";
import type { PythonFile } from "../file";
import { classInfo, memberOf } from "../resolve/classes";
import { type Resolution, resolve } from "../resolve/names";
import { outlineOf, pythonFacts, symbolsByName } from "../resolve/outline";

const MOST_HOPS = 8;
const MAKES_VALUE = /\b(Decimal|timedelta|tuple|list|(frozen)?set)$/;

/** The types that do not meet a demand. `exact` is decided by values. */
const REFUSED: Record<Exclude<Demand, "exact" | "pairs">, Sort[]> = {
  hashable: ["list", "dictionary"],
  iterable: ["None", "number"],
  mapping: ["None", "number", "text", "bytes", "list", "tuple"],
  union: ["text", "bytes", "list", "tuple"],
  generic: ["None", "number", "text", "bytes", "list", "tuple"],
};

const FITS: Record<Match, (sorts: Sort[]) => boolean> = {
  bits: (sorts) => sorts.every((sort) => sort === "number") || sorts.every((sort) => sort === "dictionary"),
  contains: ([item, container]) => {
    if (container === "text") return item === "text";
    if (container === "bytes") return item === "bytes" || item === "number";
    return container !== "dictionary" || !REFUSED.hashable.includes(item!);
  },
};

const printOf = defineQuery("python print", (project, path: string, name: string): number => {
  const facts = pythonFacts(project, path);
  return (facts && symbolsByName(facts).get(name)?.print) ?? 0;
});

/**
 * The operations in a step that fail for the types of their operands, and the definitions of the operands where types do
 * not settle it. Other values do not count for the load.
 *
 *     PATIENCE = TIMEOUT * 2              # fails after `TIMEOUT = None`, and not after `TIMEOUT = 6`
 *     WIDTH, HEIGHT = SIZE                # may fail after any change to `SIZE`
 *     def find() -> "Order" | None: ...
 */
export function doubtfulOperations(file: PythonFile, symbol: PythonSymbol, { operations }: Step): string[] {
  if (!operations) return [];
  const { project, path, facts } = file;
  return operations.flatMap((operation) => {
    const { operator, operands, inAnnotation } = operation;
    if (inAnnotation && facts.lazyAnnotations) return [];
    const types = new Types(project, symbol);
    if (operator === "exact" || operator === "pairs") {
      const sorts = operands.map((operand) => types.sortOf(operand, path, 0));
      return operator === "pairs" && sorts[0] === "dictionary"
        ? []
        : types.describe([...types.literals, ...types.made]);
    }
    if (operator === "bits" || operator === "contains") {
      const sorts = operands.flatMap((operand) => types.sortOf(operand, path, 0) ?? []);
      return sorts.length < operands.length || FITS[operator](sorts) ? [] : [`${operator} ${sorts}`];
    }
    const refused = REFUSED[operator as keyof typeof REFUSED];
    if (!refused) {
      types.sortOf(operation, path, 0);
      return [...types.faults, ...types.describe(types.unknowns)];
    }
    const isRefused = (operand: Operand): boolean =>
      refused.includes(types.sortOf(operand, path, 0)!) ||
      ("chain" in operand && file.resolve(operand.chain).some((each) => isNoType(project, operator, each)));
    return operands.filter(isRefused).map((operand) => `${operator} ${JSON.stringify(operand)}`);
  });
}

/** `datetime | None` for the module, `callable | None`, or `Page[int]` for a class that takes no type arguments. */
function isNoType(project: Project, demand: string, { target, rest }: Resolution): boolean {
  if ((demand !== "union" && demand !== "generic") || rest.length > 0) return false;
  if (target.kind === "external") return /^(any|callable|datetime|decimal|time|uuid|pathlib)$/.test(target.name);
  if (target.kind !== "class") return target.kind === "function" || target.kind === "module";
  if (demand === "union") return false;
  const info = classInfo(project, target.file, target.name);
  const isGeneric = memberOf(info, "__class_getitem__") ?? memberOf(info, "__type_params__");
  return !isGeneric && info.externals.length === 0 && info.metaclasses.length === 0;
}

/** A name, and its definition if that is in the repository. */
type Met = [chain: Chain, definition?: { file: string; name: string }];

/** Works out the types of operands through names, and notes what it meets on the way. */
class Types {
  /** Arithmetic that fails, or may. */
  readonly faults: string[] = [];
  /** The names whose type is known, and the others. */
  readonly literals: Met[] = [];
  readonly unknowns: Met[] = [];
  /** Those of the others that a call has made without counting for the load. */
  readonly made: Met[] = [];
  private readonly named = new Map<string, Sort | undefined>();

  constructor(
    private readonly project: Project,
    private readonly user: PythonSymbol,
  ) {}

  sortOf(operand: Operand, path: string, hops: number): Sort | undefined {
    if ("operator" in operand) return this.ofArithmetic(operand, path, hops);
    if ("sort" in operand) return operand.sort ?? undefined;
    const key = `${path}\0${operand.chain}`;
    if (!this.named.has(key)) this.named.set(key, this.ofName(operand.chain, path, hops));
    return this.named.get(key);
  }

  describe(names: Met[]): string[] {
    return names.map(([chain, at]) => `${chain} ${at ? printOf(this.project, at.file, at.name) : ""}`);
  }

  private ofArithmetic({ operator, operands }: Operation, path: string, hops: number): Sort | undefined {
    const sorts = operands.map((each) => this.sortOf(each, path, hops));
    const known = sorts.filter((sort) => sort !== undefined);
    if (known.length < sorts.length || !accepts(operator, known)) {
      this.faults.push(`${operator} ${sorts}`);
      return undefined;
    }
    return /[<>]/.test(operator) ? "number" : (known.find((sort) => sort !== "number") ?? "number");
  }

  private ofName(chain: Chain, path: string, hops: number): Sort | undefined {
    const { project } = this;
    if (chain.startsWith("$")) this.unknowns.push([chain, { file: path, name: this.user.name }]);
    const resolutions = resolve(project, path, chain);
    for (const { target, rest } of resolutions) {
      if (target.kind === "module" || target.kind === "external") {
        this.unknowns.push([chain]);
        continue;
      }
      const isPlain = target.kind === "variable" && rest.length === 0 && resolutions.length === 1;
      const { operand, madeBy = "" } = (isPlain && outlineOf(project, target.file).symbols.get(target.name)) || {};
      if (MAKES_VALUE.test(madeBy)) this.made.push([chain, target]);
      if (operand && hops < MOST_HOPS) {
        this.literals.push([chain, target]);
        return this.sortOf(operand, target.file, hops + 1);
      }
      this.unknowns.push([chain, target]);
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
