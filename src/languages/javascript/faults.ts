import type { Node } from "oxc-parser";
import type { FaultSite } from "../../graph/plugins";
import { type Callable, isCallable, keyOf, lastName } from "./extract/nodes";
import { lineFinder, parse, syntaxOf } from "./extract/parse";

/** Under a condition, since a type checker objects to unreachable code. */
const THROW = 'if (String(1)) throw new Error("whichtests: seeded fault");';

/** Every function and method that has a name. A callback belongs to the function around it. */
export function javascriptFaultSites(path: string, text: string): FaultSite[] {
  const lineOf = lineFinder(text);
  const parsed = parse(text, syntaxOf(path), lineOf);
  if ("problem" in parsed) return [];
  const sites: FaultSite[] = [];
  const pending: [value: object, holder: Node][] = [[parsed.program, parsed.program]];
  for (const [value, holder] of pending) {
    const node = value as Node;
    const name = isCallable(node) ? nameOf(node, holder) : undefined;
    if (name !== undefined && isCallable(node) && node.body)
      sites.push({ name, line: lineOf(node.start), insertions: insertionsFor(node.body) });
    for (const child of Object.values(value))
      if (typeof child === "object" && child !== null) pending.push([child, Array.isArray(value) ? holder : node]);
  }
  return sites;
}

function insertionsFor({ type, start, end }: Node): FaultSite["insertions"] {
  if (type === "BlockStatement") return [[start + 1, ` ${THROW}`]];
  return [
    [start, `((() => { ${THROW} })(), `],
    [end, ")"],
  ];
}

function nameOf(node: Callable, holder: Node): string | undefined {
  if (node.id) return node.id.name;
  if (holder.type === "VariableDeclarator") return keyOf(holder.id, false);
  if (holder.type === "AssignmentExpression") return lastName(holder.left);
  if (holder.type === "ExportDefaultDeclaration") return "default";
  return "key" in holder && "computed" in holder ? keyOf(holder.key, holder.computed) : undefined;
}
