import { addTo, derived } from "../../../base/collections";
import { factsOf } from "../../../graph/facts";
import { defineQuery, type Project } from "../../../graph/project";
import { type Expr, isTagged } from "../../../linking/expression";
import {
  type Chain,
  chainOf,
  type Effects,
  type Operand,
  type PythonFacts,
  type PythonSymbol,
  parentOf,
  type RecordShape,
  typingOnlyNames,
} from "../facts";
import { PYTHON } from "../sources";

export function pythonFacts(project: Project, path: string): PythonFacts | undefined {
  return factsOf<PythonFacts>(project, PYTHON, path);
}

export const symbolsByName = derived(
  (facts: PythonFacts) => new Map(facts.symbols.map((symbol) => [symbol.name, symbol])),
);

export interface OutlineSymbol {
  name: string;
  kind: PythonSymbol["kind"];
  /** For a variable with one value: the name that it is, or that it is the result of calling. */
  alias?: Chain;
  madeBy?: Chain;
  operand?: Operand;
  bases?: Chain[];
  metaclass?: Chain;
  /** For a class: its fields, `false` marking those that are `None` or `False`. */
  fields?: [name: string, isSet: boolean][];
  unsure?: string[];
  decorators?: Chain[];
  record?: RecordShape;
}

/** What other files may rely on in a module. It has no lines or fingerprints, so most edits leave it as it was. */
interface Outline {
  symbols: OutlineSymbol[];
  bindings: [name: string, chains: Chain[]][];
  typingOnly: string[];
  stars: string[];
  all?: string[] | undefined;
  opaque?: boolean | undefined;
}

const outlineQuery = defineQuery("python outline", (project, path: string): Outline => {
  const facts = pythonFacts(project, path) ?? { symbols: [], bindings: [], stars: [] };
  return {
    symbols: facts.symbols.filter(({ kind }) => kind !== "statement" && kind !== "module").map(outlineSymbol),
    bindings: facts.bindings.map(([name, bindings]) => [name, bindings.map(({ chain }) => chain)]),
    typingOnly: typingOnlyNames(facts),
    stars: facts.stars.map(([module]) => module),
    all: facts.all,
    opaque: facts.opaque,
  };
});

/** Whether a module's top level does more than define: it may put an object in its own place, or call what adds names to it. */
export const mayGainNames = defineQuery("python gains names", (project, path: string): boolean =>
  (pythonFacts(project, path)?.symbols ?? []).some(
    ({ kind, steps = [] }) =>
      kind === "statement" || steps.some(({ role, call }) => role === "decorator" || call !== undefined),
  ),
);

function outlineSymbol({
  name,
  kind,
  value,
  operand,
  bases,
  metaclass,
  fields,
  unsure,
  record,
  steps,
}: PythonSymbol): OutlineSymbol {
  const symbol: OutlineSymbol = { name, kind };
  if (kind === "variable" && Array.isArray(value)) {
    const alias = containerOf(value);
    const madeBy = value[0] === "call" ? chainOf(value[1]) : undefined;
    Object.assign(symbol, alias && { alias }, madeBy && { madeBy });
  }
  const decorators = steps?.filter(({ role }) => role === "decorator").map(({ callee }) => callee ?? "") ?? [];
  if (decorators.length > 0) symbol.decorators = decorators;
  if (operand) symbol.operand = operand;
  if (unsure) symbol.unsure = unsure;
  if (record) symbol.record = record;
  if (kind === "class")
    Object.assign(symbol, { bases, metaclass, fields: fields?.map(([field, initial]) => [field, initial !== false]) });
  return symbol;
}

/** The name itself, or the name that an item is taken from: `TEMPLATES` in `TEMPLATES[0]["OPTIONS"]`. */
function containerOf(value: Expr): Chain | undefined {
  return chainOf(value) ?? (isTagged(value, "member") ? containerOf(value[1]) : undefined);
}

const indexOutline = derived((outline: Outline) => {
  const members = new Map<string, OutlineSymbol[]>();
  for (const symbol of outline.symbols) if (symbol.name.includes(".")) addTo(members, parentOf(symbol.name), symbol);
  return {
    ...outline,
    symbols: new Map(outline.symbols.map((symbol) => [symbol.name, symbol])),
    bindings: new Map(outline.bindings),
    members,
  };
});

export function outlineOf(project: Project, path: string): ReturnType<typeof indexOutline> {
  return indexOutline(outlineQuery(project, path));
}

export const effectsOf = defineQuery("python effects", (project, path: string, name: string): Effects => {
  const facts = pythonFacts(project, path);
  return (facts && symbolsByName(facts).get(name)?.effects) ?? {};
});
