import { symbolKey } from "../../../graph/keys";
import { isTagged } from "../../../linking/expression";
import { linkHandedClass, REGISTERING } from "../../../linking/members";
import type { Call } from "../facts";
import { isStandardGlobal } from "../globals";
import { classesIn } from "./classes-in";
import { chainOf } from "./externals";
import type { JavaScriptFile } from "./file";
import { SPACE } from "./keys";
import type { Target } from "./targets";

/** These only compare, print or replace what they are given. */
const ONLY_LOOKS =
  /^(vitest|@jest|jest|vi|expect(TypeOf)?|chai|assert|sinon|mocha|[fx]?(it|test|describe)|bun:test|@playwright|@testing-library|util)\b/;

/**
 * A library calls the methods of what it is handed by names of its own.
 *
 *     @UseGuards(SessionGuard)
 *     new ApolloServer({ plugins: [new Timing()] })
 */
export function linkHandedObjects(file: JavaScriptFile, call: Call, callee: string | undefined): void {
  const method = callee === undefined ? registeringMethodOf(file, call) : undefined;
  if (method === undefined && (callee === undefined || onlyLooks(callee))) return;
  // `handler.apply(this, args)` is the language's own.
  const own = call.givesThis && method !== "apply" ? classAround(file, call.unit) : [];
  const classes = [...own, ...classesIn(file, call.args)];
  if (classes.length === 0) return;
  file.atCall(call, (site) => {
    for (const key of classes)
      linkHandedClass(site, key, method === undefined ? undefined : { space: SPACE, name: method });
  });
}

function onlyLooks(callee: string): boolean {
  if (callee.endsWith(".addSnapshotSerializer")) return false;
  return callee.startsWith("#") || ONLY_LOOKS.test(callee) || isStandardGlobal(/^\w*/.exec(callee)![0]);
}

/** The method's name, if it is called on a parameter, a field, or a class that may have it from a library. */
function registeringMethodOf(file: JavaScriptFile, { callee }: Call): string | undefined {
  if (!isTagged(callee, "member") || typeof callee[2] !== "string" || !REGISTERING.test(callee[2])) return undefined;
  const chain = chainOf(callee[1]);
  const isOpen = (target: Target): boolean =>
    target.kind === "global" || (target.kind === "symbol" && target.definition.base !== undefined);
  return !chain || file.resolve(chain).every(isOpen) ? callee[2] : undefined;
}

function classAround(file: JavaScriptFile, index: number): string[] {
  const unit = file.facts.units[index];
  return !unit ? [] : unit.kind === "class" ? [symbolKey(file.path, unit.name)] : classAround(file, unit.parent);
}
