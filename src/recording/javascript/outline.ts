import type { Node } from "oxc-parser";
import { decodeText } from "../../base/text";
import { fingerprintOf } from "../../graph/fingerprint";
import { type Callable, isCallable, keyOf } from "../../languages/javascript/extract/nodes";
import { lineFinder, type Parsed, parse, syntaxOf } from "../../languages/javascript/extract/parse";
import type { Outline } from "../recorder";

export interface ScriptFunction {
  id: string;
  node: Callable & { body: Node };
}

const DIRECTIVE = /@(jsx|vitest|jest|module-tag|ts-)/;

export function parseScript(path: string, text: string): Extract<Parsed, { program: unknown }> | undefined {
  const parsed = parse(text, syntaxOf(path), () => 1);
  return "program" in parsed ? parsed : undefined;
}

/** Every function, parents first. One is known by its name, and by its place among those of that name in its parent. */
export function functionsOf(program: Node): ScriptFunction[] {
  const functions: ScriptFunction[] = [];
  const uses = new Map<string, number>();
  const visit = (value: unknown, holder: Node, prefix: string): void => {
    if (typeof value !== "object" || value === null) return;
    const node = value as Node;
    if (!isCallable(node) || !node.body) {
      for (const child of Object.values(value)) visit(child, Array.isArray(value) ? holder : node, prefix);
      return;
    }
    const name = prefix + (nameOf(node, holder) ?? "").replace(/[/\0]/g, "_");
    uses.set(name, (uses.get(name) ?? 0) + 1);
    const id = `${name}#${uses.get(name)}`;
    functions.push({ id, node: node as ScriptFunction["node"] });
    for (const child of [node.params, node.body]) visit(child, node, `${id}/`);
  };
  visit(program, program, "");
  return functions;
}

function nameOf(node: Callable, holder: Node): string | undefined {
  if (node.id) return node.id.name;
  if (holder.type === "VariableDeclarator") return keyOf(holder.id, false);
  return "key" in holder && "computed" in holder ? keyOf(holder.key, holder.computed) : undefined;
}

export function outlineScript(path: string, bytes: Buffer): Outline | undefined {
  const text = decodeText(bytes);
  const parsed = parseScript(path, text);
  if (!parsed) return undefined;
  const lineOf = lineFinder(text);
  try {
    const functions = functionsOf(parsed.program).map(({ id, node }) => ({
      id,
      line: lineOf(node.start),
      endLine: lineOf(node.end - 1),
      bodyLine: lineOf(node.start),
      body: printOf(node.body),
      head: printOf(node),
    }));
    const directives = parsed.comments.map(({ value }) => value).filter((value) => DIRECTIVE.test(value));
    return { skeleton: fingerprintOf(printOf(parsed.program), ...directives), functions };
  } catch (error) {
    // Generated code can nest deeper than the stack allows.
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

/** Without places, quotes, and the bodies of functions. */
function printOf(tree: Node): number {
  const json = JSON.stringify(tree, function (this: Node, key, value) {
    const isDropped =
      key === "body" ? isCallable(this) : key === "raw" ? this.type === "Literal" : key === "start" || key === "end";
    return isDropped ? undefined : typeof value === "bigint" ? `${value}n` : value;
  });
  return fingerprintOf(json);
}
