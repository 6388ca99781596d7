import { fingerprintOf } from "../../graph/fingerprint";
import { SourceError } from "../../graph/source-error";
import { decodePython } from "../../languages/python/syntax/decode";
import { parsePython } from "../../languages/python/syntax/parser";
import type { FunctionDef, Module, Statement } from "../../languages/python/syntax/tree";
import type { Outline } from "../recorder";

export interface PythonFunction {
  id: string;
  /** That of the first decorator, as in a code object's `co_firstlineno`. */
  line: number;
  node: FunctionDef;
}

export function parseIfValid(bytes: Buffer): Module | undefined {
  try {
    return parsePython(decodePython(bytes));
  } catch (error) {
    if (error instanceof SourceError) return undefined;
    throw error;
  }
}

/** Every `def`, parents first. A lambda counts as part of whatever holds it. */
export function functionsOf(module: Module): PythonFunction[] {
  const functions: PythonFunction[] = [];
  const uses = new Map<string, number>();
  const visit = (statements: Statement[], prefix: string): void => {
    for (const node of statements) {
      if (node.kind === "compound") for (const clause of node.clauses) visit(clause.body, prefix);
      else if (node.kind === "class") visit(node.body, `${prefix}${node.name}.`);
      else if (node.kind === "function") {
        const name = prefix + node.name;
        uses.set(name, (uses.get(name) ?? 0) + 1);
        const id = uses.get(name) === 1 ? name : `${name}#${uses.get(name)}`;
        functions.push({ id, line: node.decorators[0]?.line ?? node.line, node });
        visit(node.body, `${id}/`);
      }
    }
  };
  visit(module.body, "");
  return functions;
}

export function outlinePython(bytes: Buffer): Outline | undefined {
  const module = parseIfValid(bytes);
  if (!module) return undefined;
  const functions = functionsOf(module).map(({ id, line, node }) => {
    const body = withoutBodies(node.body);
    // Calling a generator does not enter it, so a `yield` that comes or goes shows from outside.
    const isGenerator = body.includes('"operator":"yield');
    const head = fingerprintOf(withoutBodies(node), Number(isGenerator));
    return { id, line, endLine: node.endLine, body: fingerprintOf(body), head };
  });
  return { skeleton: fingerprintOf(withoutBodies(module), ...outermostHeads(functions)), functions };
}

function outermostHeads(functions: Outline["functions"]): number[] {
  return functions.filter(({ id }) => !id.includes("/")).map(({ head }) => head);
}

function withoutBodies(tree: unknown): string {
  return JSON.stringify(tree, function (this: { kind?: string }, key, value) {
    const isPlace = key === "line" || key === "endLine" || key === "column";
    return isPlace || (key === "body" && this.kind === "function") ? undefined : value;
  });
}
