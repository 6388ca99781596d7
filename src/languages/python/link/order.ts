/** Moving a top-level statement changes no symbol's code, but may change what a variable or a registry holds. */

import { addTo, derived, unique } from "../../../base/collections";
import { fingerprintOf } from "../../../graph/fingerprint";
import { symbolKey } from "../../../graph/keys";
import type { Chain, PythonFacts, Step } from "../facts";
import type { PythonFile } from "../file";
import { readKey } from "../keys";
import { PYTHON } from "../sources";

interface Update {
  line: number;
  /** Whether it gives the name a new value, rather than filling the one that it has. */
  rebinds: boolean;
}

/** The top-level statements that set or fill each name, for the names that have several. */
const updatesIn = derived(({ symbols }: PythonFacts) => {
  const updates = new Map<string, Update[]>();
  for (const { kind, name, steps = [] } of symbols) {
    if (kind === "variable") for (const { line } of steps) addTo(updates, name, { line, rebinds: true });
    else if (kind === "statement")
      for (const { line, writes = [] } of steps)
        for (const place of writes) addTo(updates, rootOf(place), { line, rebinds: false });
  }
  for (const [name, list] of updates) if (list.length < 2) updates.delete(name);
  return updates;
});

function rootOf(chain: string): string {
  return chain.split(".", 1)[0]!;
}

/**
 * Makes `from` differ when its step moves past an update of a name that it uses. Only the updates below it count, since
 * most steps have none.
 *
 *     DEFAULTS = list(CHECKS)
 *     CHECKS.append(check_stock)
 */
export function linkLaterUpdates(file: PythonFile, from: string, step: Step): void {
  const updates = updatesIn(file.facts);
  if (updates.size === 0) return;
  for (const [chain, use] of step.refs ?? []) {
    const name = rootOf(chain);
    // Statements that fill one place share a symbol, whose fingerprint has their order.
    const onlyFills = use === "write" || (step.role === "decorator" && chain === step.callee);
    const later = updates.get(name)?.filter(({ line, rebinds }) => line > step.line && (rebinds || !onlyFills));
    if (later?.length)
      file.out.edge(from, `${PYTHON} before ${later.length} of ${name}`, "uses", step.line, { timing: "never" });
  }
}

/** Code that runs as a module loads, and the registries that it may change. */
export interface Alteration {
  line: number;
  places: string[] | "all";
}

/**
 * Makes a definition differ when it moves past code that may change what it takes.
 *
 *     URL = os.getenv("URL")
 *     load_dotenv()
 */
export function linkLaterAlterations(file: PythonFile, alterations: Alteration[]): void {
  const linesOf = new Map<string, number[]>();
  for (const { line, places } of alterations)
    for (const place of places === "all" ? [places] : places) addTo(linesOf, place, line);
  const last = alterations.reduce((latest, { line }) => Math.max(latest, line), 0);
  for (const symbol of file.facts.symbols) {
    if (symbol.local || symbol.kind === "module") continue;
    for (const step of symbol.steps ?? []) {
      const taken = step.line < last ? chainsTakenBy(step) : [];
      if (taken.length === 0) continue;
      const places = taken
        .flatMap((chain) => file.resolve(chain))
        .flatMap(({ target }) => (target.kind === "variable" ? readKey(symbolKey(target.file, target.name)) : []));
      const later = unique(["all", ...places])
        .flatMap((place) => linesOf.get(place) ?? [])
        .filter((line) => line > step.line);
      if (later.length > 0)
        file.out.edge(file.keyOf(symbol), `${PYTHON} before ${later.length} calls`, "uses", step.line, {
          timing: "never",
        });
    }
  }
}

/** To hold an object by its name, or to name a type or a decorator, comes out the same anywhere. */
function chainsTakenBy({ role, callee, refs = [] }: Step): Chain[] {
  return refs.flatMap(([chain, use]) => {
    if (use === "type" || use === "write" || (role === "decorator" && chain === callee)) return [];
    return use !== "keep" || chain.includes(".") ? chain : [];
  });
}

/** Whoever gets all entries of a registry also sees the order in which a file has put them there. */
export function linkEntryOrder(file: PythonFile): void {
  for (const [registry, entries] of file.entries) {
    const inOrder = entries.toSorted((one, other) => one.line - other.line);
    const items = unique(inOrder.map((entry) => entry.arguments ?? entry.name));
    // A single entry has no order, and is reached for itself unless it is only a decorator's arguments.
    if (items.length < 2 && entries[0]!.arguments === undefined) continue;
    const key = `${file.path}#entries of ${registry}`;
    const { line } = inOrder[0]!;
    const id = file.idOf({ name: "<entries>" });
    file.out.declare(key, { kind: "variable", id, line, print: fingerprintOf(...items), minor: true, quiet: true });
    file.out.edge(registry, key, "holds", line, { timing: "stored", confidence: 0.9 });
  }
}
