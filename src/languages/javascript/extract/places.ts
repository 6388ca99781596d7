import type { Node } from "oxc-parser";
import { isStandardGlobal } from "../globals";
import { splitChain } from "./nodes";
import type { Variable } from "./scopes";
import type { Draft, NotedChain, Walker } from "./walker";

/** These keep their function for later, so one more test above a variable does not move it. */
const DECLARES_TESTS = /^[fx]?(test|it|describe|suite)$|^(before|after)(Each|All)?$/;

/**
 * The place of each top-level variable that takes a value which other code may change. What a call changes is unknown,
 * so the variable's fingerprint counts the calls and the loads above it.
 *
 *     dotenv.config();
 *     const url = process.env.URL;
 */
export class Places {
  /** Whether each reads the environment, which even a call in another variable may fill. */
  private readonly takers = new Map<Draft, boolean>();

  constructor(private readonly walker: Walker) {}

  /** `draft` is the unit of the top level that leads to the mention. */
  add(draft: Draft, { what, use, isCopied }: NotedChain, variable: Variable | undefined): void {
    const isEnvironment = !variable && what[1] === "process" && what[2] === "env";
    const isHeld = what.length === 2 && use === "kept" && !isCopied && !variable?.writes;
    const isFixed = !variable && isStandardGlobal(what[1]!) && !/^(process|global(This)?|window)$/.test(what[1]!);
    if (isEnvironment || !(isHeld || isFixed || this.takers.has(draft))) this.takers.set(draft, isEnvironment);
  }

  note(): void {
    if (this.takers.size === 0) return;
    const { drafts, calls } = this.walker;
    const tests = new Set(calls.flatMap((call) => (call.whole && declaresTests(call.callee) ? call.unit : [])));
    let statements = 0;
    let initialisers = 0;
    for (const draft of drafts) {
      if (draft.parent !== 0) continue;
      const isEnvironment = this.takers.get(draft);
      const above = statements + (isEnvironment ? initialisers : 0);
      if (isEnvironment !== undefined && above + draft.place > 0) draft.later.integer(above).integer(draft.place);
      if (draft.runs && draft.kind === "variable") initialisers++;
      else if (draft.runs && draft.kind === "statement" && !tests.has(draft.index)) statements++;
    }
  }
}

function declaresTests(callee: Node): boolean {
  const { base } = splitChain(callee);
  if (base.type === "CallExpression") return declaresTests(base.callee);
  return base.type === "Identifier" && DECLARES_TESTS.test(base.name);
}
