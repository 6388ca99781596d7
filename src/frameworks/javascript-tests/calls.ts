import type { Call } from "../../languages/javascript/facts";
import type { JavaScriptFile } from "../../languages/javascript/link/file";
import { type Expr, isTagged } from "../../linking/expression";

/** A call that declares a test, a group of tests, or something that applies to the tests of its group. */
export interface TestCall {
  role: "test" | "group" | "hook";
  /** Absent if it is computed. */
  title: string | undefined;
  /** The name of the hook, or the modifiers of a test or group. */
  words: string[];
}

/** What may come before `describe` or `test`: a package, or an object that a runner provides. */
const PROVIDER =
  /^(vitest|vite-plus\/test|#meta\.vitest|@jest\/globals|mocha|bun:test|Deno|@playwright\/[\w-]+|playwright\/test|@rstest\/core|@(fast-check|effect)\/(vitest|jest)|(jsr:)?@std\/testing[^/]*\/bdd)\./;
const GROUP = /^([fx]?describe|suite|x?context)$/;
const TEST = /^([fx]?it|x?test|x?specify|mergeTests)$/;
const HOOK = /^((before|after|around)(All|Each)?|setup|teardown|suite(Setup|Teardown))$/;
/** Playwright's and Vitest's settings for the rest of a group. */
const SETTING = /^(use|configure|setTimeout|slow|scoped|override)$/;
const MODIFIER =
  /^(only|skip|todo|each|for|concurrent|sequential|serial|parallel|shuffle|fails?|failing|fixme|skipIf|runIf|todoIf|if|ignore|extend|prop|effect|expectFailure)$/;
/** Mocha's settings for one test: `it(…).timeout(500)`. */
const TRAILING = /^(timeout|retries|slow)$/;
const PLACEHOLDER = /%[a-zO#$%]|\$[\w#]/;

export function testCallOf(file: JavaScriptFile, call: Pick<Call, "callee" | "args">): TestCall | undefined {
  const { callee, args } = call;
  if (isTagged(callee, "member") && TRAILING.test(String(callee[2]))) {
    const inner = callee[1];
    if (isTagged(inner, "call")) return testCallOf(file, { callee: inner[1], args: inner[2] });
  }
  const name = file.externalOf(callee) ?? "";
  const words = name.replace(PROVIDER, "").replaceAll("()", "").split(".");
  const isKnown = (word: string): boolean => [GROUP, TEST, HOOK, SETTING, MODIFIER].some((kind) => kind.test(word));
  if (!words.every(isKnown) || ![GROUP, TEST, HOOK].some((kind) => kind.test(words[0]!))) return undefined;
  if (words.some((word) => HOOK.test(word) || SETTING.test(word)) || isCondition(name, args)) {
    return { role: "hook", title: undefined, words };
  }
  const title = titleOf(args[0]);
  const isFormatted = words.some((word) => word === "each" || word === "for") && PLACEHOLDER.test(title ?? "");
  return {
    role: words.some((word) => GROUP.test(word)) ? "group" : "test",
    title: isFormatted ? undefined : title,
    words,
  };
}

/** In Playwright, `test.skip(isMobile, "why")` declares no test: it skips those of its group. */
function isCondition(name: string, [first, ...rest]: Expr[]): boolean {
  const isLast = (expr: Expr | undefined): boolean => expr === undefined || typeof expr === "string";
  return /playwright.*\.(skip|fixme|fail)$/.test(name) && typeof first !== "string" && isLast(rest.at(-1));
}

/** The first argument, or Deno's `{ name }`. */
function titleOf(first: Expr | undefined): string | undefined {
  const title = isTagged(first, "object") ? first[1].find(([key]) => key === "name")?.[1] : first;
  return typeof title === "string" && title !== "" ? title : undefined;
}
