import { fingerprintOf } from "../../graph/fingerprint";
import type { Call } from "../../languages/javascript/facts";
import { chainOf } from "../../languages/javascript/link/externals";
import type { JavaScriptFile } from "../../languages/javascript/link/file";
import { asValues, type Target } from "../../languages/javascript/link/targets";
import type { Expr } from "../../linking/expression";
import { entryOf, isKind, optionsOf, type Value } from "../../linking/value";

/**
 * A router throws if a handler is no function, which stops the whole app. So a handler that may be none counts for the code
 * that registers it: not by its body, but by its name and the kind of thing that it is.
 *
 *     app.get("/cart", controller.shwo);
 */
export function linkDoubts(file: JavaScriptFile, call: Call, handlers: number[]): void {
  for (const about of handlers.flatMap((place) => doubtsAbout(file, call.args[place]))) {
    const key = `${file.path}#handler ${about}`;
    const declaration = { id: `${file.path}:(handler)`, line: call.line, print: fingerprintOf(about), quiet: true };
    file.out.declare(key, { kind: "variable", ...declaration });
    file.atCall(call, ({ from, line }) => file.out.edge(from, key, "registers", line));
  }
}

function doubtsAbout(file: JavaScriptFile, expr: Expr | undefined): string[] {
  // A call runs with the code around it.
  if (!Array.isArray(expr) || expr[0] === "function" || expr[0] === "call") return [];
  if (expr[0] === "list" || expr[0] === "either") return expr[1].flatMap((each) => doubtsAbout(file, each));
  if (expr[0] === "spread") return doubtsAbout(file, expr[1]);
  if (expr[0] === "object") return doubtsAbout(file, expr[1].find(([key]) => key === "handler")?.[1]);
  const chain = chainOf(expr);
  if (!chain) return [];
  const targets = asValues(file.project, file.resolve(chain));
  if (targets.length > 0 && targets.every(isFunction)) return [];
  const kind = kindOf(file.evaluate(expr));
  if (kind === "function") return [];
  const holder = expr[0] === "member" ? file.evaluate(expr[1]) : null;
  const isAbsent = isKind(holder, "object") && entryOf(holder, chain.at(-1)!) === undefined;
  return [[chain.join(".").replace(/#\d+/, ""), ...targets.map((target) => target.kind), kind, isAbsent].join(" ")];
}

function isFunction(target: Target): boolean {
  if (target.kind !== "symbol") return false;
  const { definition, rest } = target;
  if (rest.length === 0) return definition.shape === "function" || definition.shape === "result";
  return rest.length === 1 && !!definition.members?.some(([name, , isStatic]) => isStatic && name === rest[0]);
}

function kindOf(value: Value): string {
  const kinds = optionsOf(value).map((option) => {
    if (isKind(option, "list"))
      return (
        option.items
          .map(kindOf)
          .filter((kind) => kind !== "function")
          .join() || "function"
      );
    return typeof option === "object" ? (option?.kind ?? "unknown") : typeof option;
  });
  return [...new Set(kinds)].join("|");
}
