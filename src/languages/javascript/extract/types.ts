import type { Node } from "oxc-parser";
import { textOf } from "./nodes";
import type { Walker } from "./walker";

const LAYOUT = new Set(["start", "end", "raw"]);

/** Type syntax goes into a fingerprint of its own, since it does not exist when the code runs. */
export function readType(walker: Walker, node: Node | null | undefined): void {
  if (!node) return;
  walker.annotated.integer(walker.unit.index).integer(walker.unit.tokens);
  forEachNode(node, (inner) => {
    for (const key in inner) {
      const value = (inner as unknown as Record<string, unknown>)[key];
      if (Array.isArray(value)) walker.annotations.integer(value.length);
      else if (!LAYOUT.has(key)) walker.annotations.text(value && typeof value === "object" ? key : String(value));
    }
    if (inner.type === "TSModuleDeclaration" && inner.declare && inner.kind !== "namespace") walker.augments = true;
    const specifier = inner.type === "TSImportType" ? textOf(inner.source) : undefined;
    if (specifier !== undefined) walker.imports.push({ specifier, line: 1, names: [], kind: "type" });
  });
}

/** A word that only the type checker reads, such as `private` or `!`. */
export function readModifiers(walker: Walker, ...modifiers: unknown[]): void {
  if (!modifiers.some(Boolean)) return;
  walker.annotations.text(modifiers.join());
  walker.annotated.integer(walker.unit.index).integer(walker.unit.tokens);
}

/**
 * Under a decorator, the compiler may turn the types of a signature into values.
 *
 *     @Injectable() class Cart { constructor(prices: Prices) {} }
 */
export function readMetadata(walker: Walker, node: Node): void {
  forEachNode(node, (inner) => {
    if (inner.type.startsWith("TS") && inner.type.endsWith("Keyword")) walker.token(inner.type);
    if (inner.type === "TSArrayType" || inner.type === "TSUnionType") walker.token(inner.type);
    if (inner.type !== "TSTypeReference") return;
    const names = qualifiedNames(inner.typeName);
    walker.token(names.join("."));
    walker.refer([null, ...names], "kept", inner.start);
  });
}

export function qualifiedNames(node: Node): string[] {
  if (node.type === "TSQualifiedName") return [...qualifiedNames(node.left), node.right.name];
  return [node.type === "Identifier" ? node.name : "this"];
}

function forEachNode(node: Node, act: (node: Node) => void): void {
  act(node);
  for (const key in node) {
    const value = (node as unknown as Record<string, unknown>)[key];
    if (typeof value !== "object" || value === null) continue;
    if (Array.isArray(value)) {
      for (const item of value) if (item) forEachNode(item, act);
    } else if ("type" in value) forEachNode(value as Node, act);
  }
}

/** Whether a statement leaves nothing behind once types are stripped. */
export function isTypeOnly(node: Node): boolean {
  switch (node.type) {
    case "TSInterfaceDeclaration":
    case "TSTypeAliasDeclaration":
    case "TSDeclareFunction":
    case "TSNamespaceExportDeclaration":
      return true;
    case "ExportNamedDeclaration":
      return node.declaration !== null && isTypeOnly(node.declaration);
    case "TSModuleDeclaration":
      return node.declare || (node.body?.body.every(isTypeOnly) ?? true);
    default:
      return "declare" in node && node.declare === true;
  }
}
