import type { Node } from "oxc-parser";
import { textOf } from "./nodes";
import type { Walker } from "./walker";

/** Type syntax goes into a fingerprint of its own, since it does not exist when the code runs. */
export function readType(walker: Walker, node: Node | null | undefined): void {
  if (!node) return;
  walker.annotated.integer(walker.unit.index).integer(walker.unit.tokens);
  readTypeNode(walker, node);
}

/** A field counts by its place in its node, which is less to hash than its name. Most are empty, and add nothing. */
function readTypeNode(walker: Walker, node: Node): void {
  const { annotations } = walker;
  let place = 0;
  for (const key in node) {
    const value = (node as unknown as Record<string, unknown>)[key];
    place++;
    if (value === null || value === false || key === "start" || key === "end" || key === "raw") continue;
    annotations.integer(place);
    if (Array.isArray(value)) {
      for (const item of value) {
        if (item) readTypeNode(walker, item);
        else annotations.integer(-1);
      }
    } else if (typeof value !== "object") annotations.text(String(value));
    else if ("type" in value) readTypeNode(walker, value as Node);
    else annotations.text(JSON.stringify(value));
  }
  annotations.integer(0);
  if (node.type === "TSModuleDeclaration" && node.declare && node.kind !== "namespace") walker.augments = true;
  const specifier = node.type === "TSImportType" ? textOf(node.source) : undefined;
  if (specifier !== undefined) walker.imports.push({ specifier, line: 1, names: [], kind: "type" });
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
export function readMetadata(walker: Walker, node: Node, aliases = new Set<Node>()): void {
  forEachNode(node, (inner) => {
    if (inner.type.startsWith("TS") && inner.type.endsWith("Keyword")) walker.token(inner.type);
    if (inner.type === "TSArrayType" || inner.type === "TSUnionType") walker.token(inner.type);
    if (inner.type !== "TSTypeReference") return;
    const names = qualifiedNames(inner.typeName);
    walker.token(names.join("."));
    walker.refer([null, ...names], "kept", inner.start);
    const alias = walker.typeAliases.get(names.join("."));
    if (alias && !aliases.has(alias)) readMetadata(walker, alias, aliases.add(alias));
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
