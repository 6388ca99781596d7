import { existsSync } from "node:fs";
import { resolve } from "node:path";

/** The flags of pytest and Playwright that leave tests out. */
const FILTER =
  /^(-[xqvsl]*[kmgG]|--(deselect|ignore|lf|last-failed|sw|stepwise|grep|only-changed|shard|project|test-list|splits)\b)/;
/** After one of these, a word is not the flag's value. */
const TAKES_NO_VALUE = /^(-[xqvsl]+|--(headed|quiet|verbose|debug|exitfirst|forbid-only|fully-parallel|no-[\w-]+))$/;
/** The value of one of these may be a path, and is no test. */
const TAKES_PATH = /^(-c|--.*(config|file|dir|path|temp|output|cov|xml|html|report))$/;

/** Whether the arguments for a runner that starts in `folder` may leave tests out: by a flag, a path or a pattern. */
export function leavesTestsOut(args: string[], folder: string): boolean {
  return args.some((arg, place) => {
    if (arg.startsWith("-")) return FILTER.test(arg);
    const flag = args[place - 1] ?? "";
    if (!/^(-\w|--[\w-]+)$/.test(flag) || TAKES_NO_VALUE.test(flag)) return true;
    return !TAKES_PATH.test(flag) && existsSync(resolve(folder, arg.replace(/::.*|:\d+$/, "")));
  });
}
