import { STANDARD_MODULES } from "../../languages/python/resolve/standard";
import type { Call, Expression, FunctionDef, Statement } from "../../languages/python/syntax/tree";
import { lastName, type Node, nodesOf } from "./nodes";
import { CACHE_NAME, type Place, placeOf, type Scope } from "./places";

/** What a function's own body does to state. */
export interface StateUse {
  /** The state of which it asks whether it is there yet: `x is None`, `key in x`, `x.get(key)`, a read under `try`. */
  probes: Place[];
  writes: Place[];
  /** If it is a predicate of one line, the state that it probes for its callers. */
  answers: Place[];
  /** The parameters on which it stores anything, be it an attribute or an item. */
  changed: string[];
  /** The attributes that it gives a new value, by their last names. */
  rebound: string[];
  /** Those of them that it asks about first, and so may find there. */
  awaited: string[];
  /** Those whose value comes from elsewhere, so that other objects may hold it too. */
  borrowed: string[];
  /** Whether it sets up a long-lived object through a method, if that is not yet done. */
  ensures: boolean;
  /** The last name of each callee, with the parameter that it is a method of, if any. */
  calls: [name: string, receiver: string | null][];
}

const MUTATORS = /^(set|update|append|appendleft|add|put|insert|extend|store|__setitem__)$/;
/** These give a new object. */
const MAKER =
  /^(_?[A-Z].*|(default)?dict|list|set|deque|sorted|(deep)?copy|\w*_factory|_?(make|create|new|build)_\w+)$/;

/** `nodes` are those of the definition's body. */
export function stateUseOf(definition: FunctionDef, nodes: Node[], scope: Scope): StateUse {
  const use: StateUse = {
    probes: [],
    writes: [],
    answers: [],
    changed: [],
    rebound: [],
    awaited: [],
    borrowed: [],
    ensures: fillsLocal(nodes, scope),
    calls: [],
  };
  const note = (places: Place[], node: Expression, ...more: string[]): void => {
    const place = placeOf(node, scope);
    if (place && !place.shared && places === use.writes) use.changed.push(place.path[0]!);
    if (place && (place.shared || place.path.length + more.length > 1)) {
      places.push({ ...place, path: [...place.path, ...more] });
    }
  };
  const write = (target: Expression): void => {
    if (target.kind === "attribute" && !use.rebound.includes(target.name)) {
      if (use.probes.some(({ path }) => path.at(-1) === target.name)) use.awaited.push(target.name);
      use.rebound.push(target.name);
    }
    if (target.kind === "tuple" || target.kind === "list") target.items.forEach(write);
    else if (target.kind !== "name" || scope.outer.has(target.id)) note(use.writes, target);
  };
  const probe = (condition: Expression): void => {
    for (const subject of subjectsOf(condition)) note(use.probes, subject);
  };
  const call = ({ callee, args: [subject, key] }: Call): void => {
    const name = lastName(callee);
    const holder = callee.kind === "attribute" ? placeOf(callee.object, scope) : undefined;
    const receiver = holder?.path[0] ?? null;
    if (!use.calls.some((other) => other[0] === name && other[1] === receiver)) use.calls.push([name, receiver]);
    if (subject && /^(get|has|set|__set)attr(__)?$/.test(name)) {
      note(name.includes("set") ? use.writes : use.probes, subject, key?.kind === "text" ? key.value : "__dict__");
    }
    if (callee.kind !== "attribute") return;
    const fills = /^(setdefault|a?get_or_(set|compute|load|insert))$/.test(name);
    if (fills) note(use.writes, callee.object);
    const isLookUp = name === "get" || (CACHE_NAME.test(lastName(callee.object)) && !MUTATORS.test(name));
    if (isLookUp || fills) note(use.probes, callee.object);
  };
  // Only a call that stands alone stores anything: `x = np.append(a, b)` does not.
  const mutate = (node: Expression): void => {
    if (node.kind === "operation" && node.operator === "await") node.operands.forEach(mutate);
    if (node.kind !== "call" || node.callee.kind !== "attribute") return;
    if (MUTATORS.test(node.callee.name)) note(use.writes, node.callee.object);
  };
  const attempt = (node: Statement): void => {
    const value =
      node.kind === "assign"
        ? node.value
        : node.kind === "return" || node.kind === "expression"
          ? node.values[0]
          : null;
    if (value && value.kind !== "call") note(use.probes, value);
    if (node.kind === "compound") for (const { body } of node.clauses) body.forEach(attempt);
  };
  const isLasting = (name: string): boolean =>
    fetchedIn(nodes).includes(name) || (!scope.locals.has(name) && !scope.parameters.has(name));
  for (const node of nodes) {
    if (node.kind === "assign" && (/^\|?=$/.test(node.operator) || node.value?.kind === "list")) {
      node.targets.forEach(write);
      if (isBorrowed(node.value)) use.borrowed.push(...node.targets.map(lastName));
    } else if (node.kind === "call") call(node);
    else if (node.kind === "walrus") write({ kind: "name", line: node.line, id: node.name });
    else if (node.kind === "expression") node.values.forEach(mutate);
    else if (node.kind === "operation" && node.operator === "if") probe(node.operands[1]!);
    else if (node.kind === "operation" && node.operator === "or") probe(node);
    else if (node.kind === "compound") {
      for (const { keyword, values, body } of node.clauses) {
        use.ensures ||= keyword === "if" && ensures(values[0]!, body, isLasting);
        if (/^(if|elif|while|match)$/.test(keyword)) values.forEach(probe);
        else if (keyword === "try" || (keyword === "with" && values.map(lastName).includes("suppress")))
          body.forEach(attempt);
      }
    }
  }
  for (const table of tablesOf(definition, nodes)) for (const places of [use.probes, use.writes]) places.push(table);
  const [first] = definition.body;
  if (first?.kind === "return") for (const subject of first.values.flatMap(subjectsOf)) note(use.answers, subject);
  return use;
}

/**
 * The parameters that are themselves looked into and then given the result of some work, and likewise the locals that a
 * function without arguments has given, which may be the same each time.
 *
 *     if key not in table:
 *         table[key] = work(key)
 */
function tablesOf({ parameters }: FunctionDef, nodes: Node[]): Place[] {
  const [asked, filled] = [new Set<string>(), new Set<string>()];
  const add = (names: Set<string>, node: Expression | undefined): unknown =>
    node?.kind === "name" && names.add(node.id);
  const isWork = (value: Expression | null | undefined): boolean => value?.kind === "name" || hasCall(value);
  for (const node of nodes) {
    if (node.kind === "operation" && /^(not )?in$/.test(node.operator)) add(asked, node.operands[1]);
    else if (node.kind === "call" && node.callee.kind === "attribute" && node.callee.name === "get")
      add(asked, node.callee.object);
    else if (node.kind === "compound" && node.clauses[0]!.keyword === "try") {
      for (const inner of nodesOf(node.clauses[0]!.body)) if (inner.kind === "subscript") add(asked, inner.object);
    } else if (node.kind === "assign" && node.operator === "=") {
      for (const target of node.targets)
        if (target.kind === "subscript" && isWork(node.value)) add(filled, target.object);
    } else if (node.kind === "call" && node.callee.kind === "attribute" && node.callee.name === "setdefault") {
      if (isWork(node.args[1])) add(filled, node.callee.object);
    }
  }
  return [
    ...parameters.filter(({ form }) => !form.endsWith("star")).map(({ name }) => ({ path: [name], shared: false })),
    ...fetchedIn(nodes).map((name) => ({ path: [name], shared: true })),
  ].filter(({ path: [name] }) => asked.has(name!) && filled.has(name!));
}

/** `cache`, `caches["default"]`, `cache or {}`, `get_cache()` */
function isBorrowed(value: Expression | null): boolean {
  if (value?.kind === "operation") return /^(or|if)$/.test(value.operator) && value.operands.some(isBorrowed);
  return value?.kind === "call" ? !MAKER.test(lastName(value)) : /^(name|attribute|subscript)$/.test(value?.kind ?? "");
}

/**
 * Whether it fills an attribute of an object that it has looked up, and that may be older than the test.
 *
 *     entry = self.entries[name]
 *     if entry.value is None:
 *         entry.value = entry.load()
 */
function fillsLocal(nodes: Node[], scope: Scope): boolean {
  const assignments = nodes.filter((node) => node.kind === "assign");
  const isMade = (id: string): boolean =>
    nodes.some((node) => (node.kind === "function" || node.kind === "class") && node.name === id) ||
    assignments.some(({ targets, value }) => targets.some((each) => lastName(each) === id) && !isBorrowed(value));
  const spell = (node: Expression): string[] => {
    if (node.kind === "subscript") return spell(node.object);
    if (node.kind !== "attribute" || node.object.kind !== "name" || placeOf(node, scope)) return [];
    return isMade(node.object.id) ? [] : [`${node.object.id}.${node.name}`];
  };
  const askedBy = (condition: Expression): string[] => {
    if (condition.kind === "call") {
      const [holder, key] = lastName(condition).endsWith("attr") ? condition.args : [];
      const { line } = condition;
      return holder && key?.kind === "text" ? spell({ kind: "attribute", line, object: holder, name: key.value }) : [];
    }
    if (condition.kind !== "operation") return spell(condition);
    return /^(not|and|or|is|is not|not in)$/.test(condition.operator) ? condition.operands.flatMap(askedBy) : [];
  };
  const filled = assignments.flatMap(({ targets, value }) => (hasCall(value) ? targets.flatMap(spell) : []));
  const clauses = filled.length > 0 ? nodes.flatMap((node) => (node.kind === "compound" ? node.clauses : [])) : [];
  return clauses.some(
    ({ keyword, values }) => /^(el)?if$/.test(keyword) && askedBy(values[0]!).some((name) => filled.includes(name)),
  );
}

function hasCall(value: Expression | null | undefined): boolean {
  return nodesOf([value ?? null]).some(({ kind }) => kind === "call");
}

/** The locals whose value may be the same object each time. */
function fetchedIn(nodes: Node[]): string[] {
  const isFetched = (value: Expression | null): boolean => {
    if (value?.kind !== "call") return false;
    const isBare = value.callee.kind === "name" && value.args.length + value.keywords.length === 0;
    return lastName(value) === "getLogger" || (isBare && !/^([A-Z]|(dict|list|set)$)/.test(lastName(value)));
  };
  return nodes.flatMap((node) => (node.kind === "assign" && isFetched(node.value) ? node.targets.map(lastName) : []));
}

/**
 *     if client.session is None:
 *         client.open_session()
 */
function ensures(condition: Expression, body: Statement[], isLasting: (name: string) => boolean): boolean {
  const isAbsence = condition.kind === "operation" && /^(not|not in|is)$/.test(condition.operator);
  const holderOf = (node: Expression): string => (node.kind === "attribute" ? holderOf(node.object) : lastName(node));
  const asked = isAbsence ? subjectsOf(condition).map(holderOf).filter(Boolean) : [];
  const called = body.flatMap((node) => (node.kind === "expression" ? node.values.map(receiverOf) : []));
  return called.some((name) => asked.includes(name) && !STANDARD_MODULES.has(name) && isLasting(name));
}

/** `client` in `await client.open_session()`. */
function receiverOf(node: Expression): string {
  if (node.kind === "operation" && node.operator === "await") return receiverOf(node.operands[0]!);
  const holder = node.kind === "call" && node.callee.kind === "attribute" ? node.callee.object : undefined;
  return holder?.kind === "name" ? holder.id : "";
}

/** What a condition tests for being there. For `not self.is_ready()` that is `self.is_ready`, which may probe in turn. */
function subjectsOf(condition: Expression): Expression[] {
  if (condition.kind === "walrus") return subjectsOf(condition.value);
  if (condition.kind === "call") return /^(len|bool)$/.test(lastName(condition)) ? condition.args : [condition.callee];
  if (condition.kind !== "operation") return [condition];
  const { operator, operands } = condition;
  if (operator === "in" || operator === "not in") return operands.slice(1);
  // A stamp, a status or a time says whether a cache is still good: `time() - self._built_at > LIFETIME`.
  return /^(not|and|or|is|is not|[=!<>]=?|[-+])$/.test(operator) ? operands.flatMap(subjectsOf) : [];
}
