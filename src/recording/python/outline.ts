import { type Fingerprint, fingerprintOf, Hasher } from "../../graph/fingerprint";
import { SourceError } from "../../graph/source-error";
import { decodePython } from "../../languages/python/syntax/decode";
import { bodyPrint, headerPrint } from "../../languages/python/syntax/fingerprint";
import { parsePython } from "../../languages/python/syntax/parser";
import type { FunctionDef, Module, Statement } from "../../languages/python/syntax/tree";
import type { Outline } from "../recorder";
import { isGenerator } from "./nodes";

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

/** `bytes` are the module's source. */
export function outlineOf(module: Module, bytes: Buffer): Outline {
  const mayYield = bytes.includes("yield");
  const heads = new Map<FunctionDef, Fingerprint>();
  // Calling a generator does not enter it, so a `yield` that comes or goes shows from outside.
  const headOf = (node: FunctionDef): Fingerprint => {
    if (!heads.has(node))
      heads.set(
        node,
        fingerprintOf(headerPrint(node), node.docstring?.value ?? "", Number(mayYield && isGenerator(node))),
      );
    return heads.get(node)!;
  };
  const innerPrints = (node: Statement): Fingerprint[] => {
    if (node.kind === "compound") return node.clauses.flatMap(({ body }) => body.flatMap(innerPrints));
    return node.kind === "function" ? [headOf(node)] : node.kind === "class" ? [withoutBodies(node)] : [];
  };
  const withoutBodies = ({ body, docstring }: Module): Fingerprint => {
    const hasher = new Hasher().fingerprint(bodyPrint(body)).text(docstring?.value ?? "");
    for (const print of body.flatMap(innerPrints)) hasher.fingerprint(print);
    return hasher.finish();
  };
  const functions = functionsOf(module).map(({ id, line, node }) => {
    const body = withoutBodies({ body: node.body, docstring: null });
    const bodyLine = Math.max(node.line + 1, node.body[0]?.line ?? node.endLine + 1);
    return { id, line, endLine: node.endLine, bodyLine, body, head: headOf(node) };
  });
  return { skeleton: withoutBodies(module), functions };
}
