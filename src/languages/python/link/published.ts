import { symbolKey } from "../../../graph/keys";
import { type Expr, isTagged } from "../../../linking/expression";
import { type Call, calleeName, chainOf, type PythonSymbol } from "../facts";
import type { PythonFile } from "../file";
import { callIn, declarationsOf } from "../sites";
import { ownClass } from "./lookups";

const PUBLISHES = /^(command|callback|(add_)?api_route|get|post|put|patch|delete)$/;

/**
 * A function's docstring is a command's help or a route's description, also where a call registers it.
 *
 *     app.command()(sync)
 *     self.router.add_api_route("/cart", self.show_cart)
 */
export function linkPublished(file: PythonFile, symbol: PythonSymbol, call: Call): void {
  if (!PUBLISHES.test(calleeName(callIn(call.callee, 0) ?? call))) return;
  const keysOf = (given: Expr): string[] => {
    const owner = isTagged(given, "member") && ownClass(file, symbol, given[1]);
    if (owner) return [`${owner}.${given[2]}`];
    const functions = declarationsOf(file, chainOf(given)).filter(({ kind }) => kind === "function");
    return functions.map((target) => symbolKey(target.file, target.name));
  };
  for (const key of [...call.args, ...(call.keywords ?? []).map(([, value]) => value)].flatMap(keysOf))
    file.out.edge(key, `${key}.__doc__`, "shows", call.line, { timing: "stored" });
}
