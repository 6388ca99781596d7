import { fingerprintOf } from "../../graph/fingerprint";
import type { Call } from "../../languages/javascript/facts";
import { declareDoubt, whyNoFunction } from "../../languages/javascript/link/doubts";
import type { JavaScriptFile } from "../../languages/javascript/link/file";
import { type Expr, isTagged } from "../../linking/expression";

/**
 * A router throws if a handler is no function, which stops the whole app.
 *
 *     app.get("/cart", controller.shwo);
 */
export function linkDoubts(file: JavaScriptFile, call: Call, handlers: number[]): void {
  for (const reason of handlers.flatMap((place) => whyNoFunction(file, handlerIn(call.args[place])))) {
    const key = declareDoubt(file, "handler", call.line, fingerprintOf(reason));
    file.atCall(call, ({ from, line }) => file.out.edge(from, key, "registers", line));
  }
}

function handlerIn(expr: Expr | undefined): Expr | undefined {
  return isTagged(expr, "object") ? expr[1].find(([key]) => key === "handler")?.[1] : expr;
}
