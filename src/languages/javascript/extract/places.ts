import type { Node } from "oxc-parser";
import { addTo, partitionPoint } from "../../../base/collections";
import { isStandardGlobal } from "../globals";
import { splitChain } from "./nodes";
import type { Variable } from "./scopes";
import type { Draft, NotedChain, Walker } from "./walker";

/** These keep their function for later, so one more test above a variable does not move it. */
const DECLARES_TESTS = /^[fx]?(test|it|describe|suite)$|^(before|after)(Each|All)?$/;
const DEEPEST_ALIAS = 16;

/** A unit that runs code, and how many of its siblings do so up to it. */
interface Running {
  start: number;
  all: number;
  statements: number;
}

/**
 * The place of each variable and class, of the top level or of a group of tests, that takes a value which other code may
 * change. What a call changes is unknown, so its fingerprint counts the calls and the loads above it.
 *
 *     dotenv.config();
 *     const url = process.env.URL;
 */
export class Places {
  private readonly takers = new Set<Draft>();
  private running: Map<number, Running[]> | undefined;

  constructor(private readonly walker: Walker) {}

  /** `draft` is the statement or the definition that leads to the mention. */
  add(draft: Draft, { what, use, isCopied }: NotedChain, variable: Variable | undefined): void {
    const isHeld = what.length === 2 && use === "kept" && !isCopied && !variable?.writes;
    const isFixed = !variable && isStandardGlobal(what[1]!) && !/^(process|global(This)?|window)$/.test(what[1]!);
    if (isDefinition(draft) && !isHeld && !isFixed) this.takers.add(draft);
  }

  /**
   * An alias has no fingerprint, so its place counts for each unit that uses it. So does its being a copy, which a spy on
   * the module does not replace.
   *
   *     connect();
   *     const { pool } = database;
   */
  addUser(user: Draft, variable: Variable | undefined, depth = 0): void {
    const { alias, source } = variable ?? {};
    if (alias?.module !== null || !source || depth > DEEPEST_ALIAS) return;
    const above = alias.names.length > 1 ? this.lastRunning(variable!.unit, source.node.start) : undefined;
    if (user.kind !== "load") user.later.text("copy");
    if (above) user.later.integer(above.all);
    this.addUser(user, alias.scope.find(alias.names[0]!), depth + 1);
  }

  note(): void {
    for (const draft of this.takers) {
      const last = this.lastRunning(draft.parent, draft.start);
      // The order of the initialisers that run is part of the load's fingerprint.
      const above = (draft.runs ? last?.statements : last?.all) ?? 0;
      if (above + draft.place > 0) draft.later.integer(above).integer(draft.place);
    }
  }

  private lastRunning(parent: number, offset: number): Running | undefined {
    this.running ??= runningByParent(this.walker);
    const siblings = this.running.get(parent) ?? [];
    return siblings[partitionPoint(siblings.length, (index) => siblings[index]!.start < offset) - 1];
  }
}

function runningByParent({ drafts, calls }: Walker): Map<number, Running[]> {
  const tests = new Set(calls.flatMap((call) => (call.whole && declaresTests(call.callee) ? call.unit : [])));
  const running = new Map<number, Running[]>();
  for (const draft of drafts) {
    const isStatement = draft.kind === "statement" && !tests.has(draft.index);
    if (!draft.runs || !(isStatement || isDefinition(draft))) continue;
    const { all = 0, statements = 0 } = running.get(draft.parent)?.at(-1) ?? {};
    addTo(running, draft.parent, { start: draft.start, all: all + 1, statements: statements + Number(isStatement) });
  }
  return running;
}

function isDefinition({ kind }: Draft): boolean {
  return kind === "variable" || kind === "class";
}

function declaresTests(callee: Node): boolean {
  const { base } = splitChain(callee);
  if (base.type === "CallExpression") return declaresTests(base.callee);
  return base.type === "Identifier" && DECLARES_TESTS.test(base.name);
}
