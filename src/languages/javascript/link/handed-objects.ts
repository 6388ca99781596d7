import { isTagged } from "../../../linking/expression";
import { linkHandedClass, REGISTERING } from "../../../linking/members";
import { type Call, HAND, KEEP, STORE } from "../facts";
import { isGlobalObject, isStandardGlobal } from "../globals";
import { holdersIn, linkKept, linkPassed } from "./carriers";
import { classesIn } from "./classes-in";
import { chainOf } from "./externals";
import type { JavaScriptFile } from "./file";
import { SPACE } from "./keys";
import { isTestCode } from "./listings";
import type { Target } from "./targets";

/** These only compare, print or replace what they are given. */
const ONLY_LOOKS =
  /^(vitest|@jest|jest|vi|expect(TypeOf)?|chai|assert|sinon|mocha|[fx]?(it|test|describe)|bun:test|@playwright|@testing-library|util)\b/;
/** Where these libraries keep values for their users, and do not look themselves: a ref, and Express's `locals`. */
const LEFT_ALONE = /^(p?react|vue|express)\b.*\.(current|value|locals)\b/;
const STANDS_IN = /setup|polyfill|shim|mock|stub|fake|test/i;

/**
 * A library calls the methods of what it is handed by names of its own.
 *
 *     @UseGuards(SessionGuard)
 *     new ApolloServer({ plugins: [new Timing()] })
 */
export function linkHandedObjects(file: JavaScriptFile, call: Call, name: string | undefined): void {
  const first = name === HAND || name === STORE || name === KEEP ? 1 : 0;
  const callee = first === 1 ? file.externalOf(call.args[0]!) : name;
  if (name === KEEP) {
    if (linkKept(file, call)) linkHanded(file, call, first);
  } else if (callee !== undefined) {
    if (name === STORE ? isLookedAt(file, callee) : !onlyLooks(callee)) linkHanded(file, call, first);
  } else if (call.gives && name !== STORE && linkPassed(file, call, first)) linkHanded(file, call, first);
  else {
    const method = registeringMethodOf(file, call);
    if (method !== undefined) linkHanded(file, call, first, method);
  }
}

function linkHanded(file: JavaScriptFile, call: Call, first: number, method?: string): void {
  // `handler.apply(this, args)` is the language's own.
  const holders = method === "apply" ? [] : holdersIn(file, call, first);
  const classes = [...holders, ...classesIn(file, call.args.slice(first))];
  if (classes.length === 0) return;
  file.atCall(call, (site) => {
    for (const key of classes)
      linkHandedClass(site, key, method === undefined ? undefined : { space: SPACE, name: method });
  });
}

/**
 * Libraries use the globals that stand in for the platform's. What an app publishes there is for its own code.
 *
 *     window.ResizeObserver = FakeObserver;
 */
function isLookedAt(file: JavaScriptFile, place: string): boolean {
  const [object = "", name = ""] = place.split(".");
  if (!isGlobalObject(object)) return !onlyLooks(place) && !LEFT_ALONE.test(place);
  return isStandardGlobal(name) || isTestCode(file) || STANDS_IN.test(file.path);
}

function onlyLooks(callee: string): boolean {
  if (/\.(addSnapshotSerializer|stubGlobal)$/.test(callee)) return false;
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
