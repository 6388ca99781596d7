import { addTo } from "../../../base/collections";
import { extensionOf } from "../../../base/paths";
import type { Fingerprint } from "../../../graph/fingerprint";
import { HOLE, loadKey, wordKey } from "../../../graph/keys";
import type { Timing } from "../../../graph/model";
import { classValueKey } from "../../../linking/members";
import { isWord } from "../../../linking/strings";
import { type Chain, type PythonSymbol, receiverOf, type Step, tailOf, type Use } from "../facts";
import type { PythonFile } from "../file";
import { attributeKey, topLevelKey } from "../keys";
import { resolve } from "../resolve/names";
import { outlineOf } from "../resolve/outline";
import { checkedByDecorator, linkNotes } from "./decorators";
import { linkGetters } from "./getters";
import { type Handling, handlingOf, isSharedPlace, plainStore, registriesAt } from "./handling";
import type { Alteration } from "./order";
import { isComposedPath } from "./references";
import { type Registry, tableAt } from "./registries";
import { cannotFail } from "./sure-calls";
import { linkUses } from "./uses";

/** What a step means for its symbol, beyond the edges that it has been given. */
export interface StepResult {
  /** What it adds to the fingerprint of the module's load. */
  prints: Fingerprint[];
  /** What its call may change: anything, or the registries with these keys. */
  alters: Alteration["places"];
  /** A decorator hands the definition to code that we cannot see. */
  leaks: boolean;
  publishes: boolean;
}

const PLAIN_STORE = plainStore();
const CLAIMED: Handling = { ...PLAIN_STORE, publishes: true };

/** Links a step twice: as part of its symbol, which a test uses, and as code that runs for all who load the module. */
export function linkStep(file: PythonFile, symbol: PythonSymbol, step: Step, runner: string): StepResult {
  const claim = file.claimed.get(step);
  const handling = claim ? CLAIMED : handlingFor(file, step);
  const own = file.keyOf(symbol);
  if (symbol.kind !== "module") linkAsOwner(file, symbol, step, handling, claim !== undefined);
  if (claim === "inert") return { prints: [], alters: [], leaks: false, publishes: step.role === "decorator" };

  const hasCall = step.callee !== undefined;
  const acts =
    step.role === "control" ||
    claim === "registration" ||
    (hasCall && (handling.acts || handling.invokes || handling.scatters) && !cannotFail(file, symbol, step)) ||
    patchesOthers(file, step);
  if (acts || step.runs !== undefined || hasCall) linkAsRunner(file, symbol, step, runner, handling, acts);
  linkGetters(file, step, runner);

  const entry = symbol.kind === "class" ? classValueKey(own) : own;
  const isEntry =
    step.role === "decorator" || step.role === "effect" || (step.role === "value" && symbol.kind === "variable");
  const stores = claim ? [] : (step.writes ?? []).flatMap((place) => registriesAt(file.project, file.path, place));
  if (isEntry) {
    for (const registry of [...handling.registries, ...stores]) register(file, registry, entry, symbol, step);
    const isFilledLate = handling.fills && !handling.registries.some(({ keyed }) => keyed !== undefined);
    // A call leaves behind whatever it built, in the places that it writes to. Where its result is kept, the attributes
    // that it sets are taken to be that result's, unless they are a class's.
    for (const place of handling.touches) {
      const [key, keyed] = [place.key, tableAt(place)];
      if (step.role === "effect" || (step.role === "value" && keyed !== undefined))
        file.out.edge(keyed ?? key, own, "was set by", step.line, { timing: "stored", gate: loadKey(file.path) });
      else if (keyed !== undefined && step.role === "decorator" && (symbol.kind === "class" || isFilledLate))
        file.out.edge(keyed, entry, "was set from", step.line, { timing: "stored", gate: loadKey(file.path) });
      else if (keyed !== undefined && step.call && handling.registries.length === 0 && !symbol.local)
        addTo(file.entries, keyed, { name: symbol.name, line: step.line, arguments: step.print });
    }
  }
  if (step.role === "decorator" && !claim) linkNotes(file, symbol, step, handling, runner);
  if (step.role === "value" && symbol.kind === "class" && !symbol.local) {
    for (const registry of [...tablesFilledBy(file, step, handling.registries), ...stores])
      register(file, registry, own, symbol, step);
    for (const place of tablesFilledBy(file, step, handling.touches))
      file.out.edge(tableAt(place)!, own, "was set by", step.line, { timing: "stored", gate: loadKey(file.path) });
  }
  const leaks =
    handling.leaks || (step.role === "effect" && !claim && step.writes !== undefined && stores.length === 0);
  if ((isEntry && !claim && !symbol.local && spills(file, step, handling)) || (leaks && step.role === "effect"))
    file.out.guess(runner, entry, "unknown_registration", step.line, { timing: "escapes" });
  const printsOfRun = step.runs === undefined ? [] : [step.runs];
  const isNoted = handling.scatters && step.role === "decorator" && symbol.kind === "class";
  const checked = isNoted ? [symbol.print] : [];
  const prints = acts ? [step.print, ...checked, ...checkedByDecorator(file, symbol, step)] : printsOfRun;
  return {
    prints,
    alters: prints.length > 0 || altersState(step, handling) ? "all" : handling.registries.map(({ key }) => key),
    leaks: leaks && step.role === "decorator",
    publishes: step.role === "decorator" && handling.publishes,
  };
}

/** Whether a step keeps something in an object that other code may hold under another name. */
function spills({ project, path }: PythonFile, { role, callee = "", writes = [] }: Step, handling: Handling): boolean {
  const places = role === "value" || receiverOf(callee) === "" ? writes : [...writes, receiverOf(callee)];
  return handling.spills || places.some((place) => isSharedPlace(project, path, place));
}

function altersState({ role }: Step, { registries, touches, patches }: Handling): boolean {
  if (role !== "effect" && role !== "value") return false;
  return patches || (registries.length === 0 && touches.some((place) => role === "effect" || tableAt(place)));
}

/**
 * The module-level tables that a field's value is put into. A method of an object, as in `db.Column(…)`, only makes a field.
 *
 *     class Stock:
 *         check = register(check_stock)
 */
function tablesFilledBy(file: PythonFile, { callee = "" }: Step, places: Registry[]): Registry[] {
  const tables = places.filter(tableAt);
  return tables.length > 0 && (receiverOf(callee) === "" || isCallable(file, callee)) ? tables : [];
}

function handlingFor(file: PythonFile, step: Step): Handling {
  if (step.callee === undefined) return PLAIN_STORE;
  const isContainer = (place: Chain): boolean => registriesAt(file.project, file.path, place).length > 0;
  const form = step.role !== "decorator" ? "call" : step.call ? "factory" : "decorator";
  const handling = handlingOf(file.project, file.path, step.callee, form);
  // `CHECKS.append(check)` only stores, unless `append` is a method of ours.
  const isFill =
    step.role === "effect" && step.writes?.some(isContainer) && step.callee.startsWith(`${step.writes[0]}.`);
  return isFill && !handling.invokes ? { ...handling, acts: false, scatters: false, leaks: false } : handling;
}

/** `settings.DEBUG = True` and `os.environ["TZ"] = "UTC"` change what other code sees, in ways that have no reader here. */
function patchesOthers(file: PythonFile, { writes }: Step): boolean {
  if (!writes) return false;
  const isOwnContainer = (place: Chain): boolean => {
    const resolutions = file.resolve(place);
    return (
      resolutions.length > 0 &&
      resolutions.every(({ target, rest }) => target.kind === "variable" && rest.length === 0 && !place.includes("."))
    );
  };
  return !writes.every(isOwnContainer);
}

function linkAsOwner(file: PythonFile, symbol: PythonSymbol, step: Step, handling: Handling, isClaimed: boolean): void {
  const isRegistration = isClaimed || handling.registries.length > 0;
  const timingOf = (chain: Chain, use: Use): Timing | null | undefined => {
    if (step.role === "decorator" && chain === step.callee) {
      // Registering with an object is not using what else is registered there.
      const isOnObject = file.resolve(chain).some(({ target, rest }) => rest.length > 0 && target.kind !== "class");
      return isRegistration && isOnObject ? null : "unwraps";
    }
    if (step.role === "effect" && chain === step.callee && isClaimed) return null;
    // Whoever calls a function may call its defaults.
    if (step.role === "header" && symbol.kind !== "class" && (use === "keep" || use === "given")) return "opens";
    return undefined;
  };
  const skipsText = (text: string): boolean => symbol.kind === "variable" && isFolderValue(file, symbol, text);
  linkUses(file, file.keyOf(symbol), symbol, step, { timingOf, skipsText });
  if (step.role === "decorator")
    for (const method of handling.methods)
      file.out.edge(file.keyOf(symbol), method, "is wrapped by", step.line, { timing: "unwraps" });
  // A model names a related model by a string: `relationship("User")`, `ForeignKey("shop.Order")`.
  for (const row of symbol.kind === "class" && step.call ? (step.strings ?? []) : []) {
    const [text, line] = row;
    if (!file.detached.has(row) && /^(\w+\.)?[A-Z]\w+$/.test(text))
      file.out.edge(file.keyOf(symbol), topLevelKey(tailOf(text)), "names", line, {
        timing: "stored",
        confidence: 0.5,
      });
  }
}

function isFolderValue(file: PythonFile, symbol: PythonSymbol, text: string): boolean {
  return (
    isComposedPath(text) && (extensionOf(text) === "" || text.includes(HOLE)) && file.evaluate(symbol.value) === text
  );
}

function linkAsRunner(
  file: PythonFile,
  symbol: PythonSymbol,
  step: Step,
  runner: string,
  handling: Handling,
  acts: boolean,
): void {
  const timingOf = (chain: Chain, use: Use): Timing | null | undefined => {
    // A library's name is no edge of the load's own, unless the step can fail there.
    if (!acts && file.resolve(chain).every(({ target }) => target.kind === "external")) return null;
    if (chain === step.callee && (use === "call" || use === "chained")) return calleeTiming(file, step, handling);
    if (use === "given") return handling.invokes ? undefined : acts && !isCallable(file, chain) ? "runs" : null;
    if (use === "keep" || use === "type") return step.role === "control" ? undefined : null;
    // A statement that is there for its effect may go through what its calls return.
    return step.role === "effect" && use === "call" ? "opens" : undefined;
  };
  const runsCode = acts || step.runs !== undefined;
  const skipsText = (text: string): boolean =>
    symbol.kind === "variable" && step.call === undefined && file.evaluate(symbol.value) === text;
  // The name that an entry is registered under is no look-up of it.
  const strings = step.strings?.filter(([text]) => handling.registries.length === 0 || !isWord(text)) ?? [];
  linkUses(file, runner, symbol, runsCode ? { ...step, strings } : { refs: step.refs ?? [] }, { timingOf, skipsText });
  for (const method of handling.methods)
    file.out.edge(runner, method, "calls", step.line, { timing: step.call ? "opens" : "runs" });
  if (acts && step.role !== "decorator" && !file.claimed.has(step) && isCallOnMadeObject(file, step))
    file.out.edge(runner, attributeKey(tailOf(step.callee!)), "calls", step.line);
  if (handling.invokes && step.role === "decorator") {
    const own = file.keyOf(symbol);
    file.out.edge(runner, symbol.kind === "class" ? classValueKey(own) : own, "calls", step.line);
  }
}

/**
 * Whether a step calls a method of what a function of ours returned. Its class is not known, so it goes by name.
 *
 *     app = create_app()
 *     app.configure()
 */
function isCallOnMadeObject(file: PythonFile, { callee = "" }: Step): boolean {
  return file.resolve(callee).some(({ target, rest }) => {
    if (target.kind !== "variable" || rest.length === 0) return false;
    const maker = outlineOf(file.project, target.file).symbols.get(target.name)?.madeBy ?? "";
    return resolve(file.project, target.file, maker).some(
      (each) => each.target.kind === "function" || (each.target.kind === "class" && each.rest.length > 0),
    );
  });
}

function calleeTiming(file: PythonFile, step: Step, handling: Handling): Timing | null | undefined {
  const onObject = file.resolve(step.callee!).some(({ target, rest }) => rest.length > 0 && target.kind !== "class");
  const isRegistration = file.claimed.has(step) || handling.registries.length > 0;
  // The object is only written to. Its own definition runs at load anyway, and a method of ours is linked on its own.
  if (onObject && (isRegistration || step.role === "decorator") && !handling.invokes) return null;
  return step.role === "effect" || (step.role === "decorator" && step.call) ? "opens" : undefined;
}

function isCallable(file: PythonFile, chain: Chain): boolean {
  return file
    .resolve(chain)
    .every(({ target, rest }) => target.kind !== "variable" && (target.kind !== "class" || rest.length === 0));
}

/**
 * Registration belongs to the registry. An entry that goes by its own name is only got by a test that spells that name,
 * or by reading the whole registry; if no code spells or mentions it, the name must come from data.
 */
function register(
  file: PythonFile,
  { key, keyed, byName, owner }: Registry,
  entry: string,
  symbol: PythonSymbol,
  step: Step,
): void {
  const { out } = file;
  const stored = { timing: "stored", confidence: 0.9 } as const;
  const isByName = keyed !== undefined && byName && step.role === "decorator";
  const holder = isByName ? key : (keyed ?? key);
  out.edge(
    holder,
    entry,
    "holds",
    step.line,
    owner === "new object" ? { ...stored, gate: loadKey(file.path) } : stored,
  );
  if (!symbol.local) addTo(file.entries, holder, { name: symbol.name, line: step.line });
  if (!isByName) return;
  const name = tailOf(symbol.name);
  const aliases =
    step.call?.keywords?.flatMap(([keyword, value]) =>
      /name|key|alias/.test(keyword) && typeof value === "string" ? value : [],
    ) ?? [];
  const positional = step.call?.args.filter((arg) => typeof arg === "string") ?? [];
  for (const word of [name, ...aliases, ...positional]) {
    out.edge(keyed, entry, "holds", step.line, isWord(word) ? { ...stored, gate: wordKey(word) } : stored);
  }
  out.edge(keyed, `${entry}#unmentioned`, "holds", step.line, { ...stored, unless: entry });
  out.edge(`${entry}#unmentioned`, entry, "holds", step.line, { unless: wordKey(name) });
}
