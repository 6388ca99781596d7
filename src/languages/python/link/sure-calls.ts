/** The calls of a library that are known to do nothing but give a value. */
import { type Call, chainOf, type PythonSymbol, type Step, tailOf } from "../facts";
import type { PythonFile } from "../file";

const SPAN = /^(weeks|days|hours|minutes|(milli|micro)?seconds)$/;
const LONGEST_SPAN = 1e6;

const TAKES: [callee: RegExp, fits: (call: Call) => boolean][] = [
  [
    /^decimal\.Decimal$/,
    ({ args: [value, ...rest], keywords }) =>
      !keywords && rest.length === 0 && typeof value !== "object" && /^-?\d+(\.\d+)?$/.test(String(value)),
  ],
  [
    /^datetime\.timedelta$/,
    ({ args, keywords = [] }) =>
      args.length === 0 &&
      keywords.every(([name, value]) => SPAN.test(name) && typeof value === "number" && value < LONGEST_SPAN),
  ],
];

/** These wrap any function. */
const WRAPS =
  /^django\.(contrib\.auth\.decorators\.login_required|views\.decorators\.(http\.require_(GET|POST|safe)|csrf\.csrf_exempt|cache\.never_cache))$/;

/**
 *     RATE = Decimal("0.19")
 *     LIFETIME = timedelta(minutes=5)
 */
export function cannotFail(file: PythonFile, symbol: PythonSymbol, { role, callee, call }: Step): boolean {
  const name = callee && (role === "value" || role === "decorator") ? file.external(callee) : undefined;
  if (name === undefined) return false;
  if (role === "decorator") return !call && symbol.kind === "function" && WRAPS.test(name);
  // `Decimal("1")(2)` has the same callee. What the top level does with the value goes by the callee's own name.
  const isDirect = call !== undefined && chainOf(call.callee) === callee;
  return (
    isDirect && tailOf(callee!) === tailOf(name) && TAKES.some(([pattern, fits]) => pattern.test(name) && fits(call))
  );
}
