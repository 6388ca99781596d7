import type { ImportDeclaration, Node, Program, TSImportEqualsDeclaration } from "oxc-parser";
import { type Chain, type Import, WHOLE } from "../facts";
import { exportValue } from "./commonjs";
import { readDefinition } from "./definitions";
import { keyOf } from "./nodes";
import type { Variable } from "./scopes";
import { isTypeOnly, qualifiedNames, readType } from "./types";
import type { Walker } from "./walker";

export function readProgram(walker: Walker, { body }: Program, lineOf: (offset: number) => number): void {
  const add = (
    source: Node & { value: string },
    kind: Import["kind"],
    names: string[],
    variables?: Variable[],
  ): number => walker.imports.push({ specifier: source.value, line: lineOf(source.start), names, kind, variables });
  // Imports are hoisted, and the rest of the walk wants to know them.
  for (const node of body) {
    if (/^(Import|Export)/.test(node.type)) walker.isModule = true;
    const declared = node.type === "ExportNamedDeclaration" ? node.declaration : node;
    if (declared?.type === "TSTypeAliasDeclaration") walker.typeAliases.set(declared.id.name, declared.typeAnnotation);
    if ("attributes" in node)
      for (const { key, value } of node.attributes ?? []) walker.token(`${keyOf(key, false)} ${value.value}`);
    if (node.type === "ExpressionStatement" && node.directive) walker.hazards.add(node.directive);
    if (node.type === "ImportDeclaration") {
      const variables = declareImports(walker, node);
      const kind = node.importKind === "type" ? "type" : node.specifiers.length === 0 ? "effect" : "value";
      add(node.source, kind, [], variables);
    } else if (node.type === "ExportAllDeclaration") {
      const isType = node.exportKind === "type";
      const name = node.exported && keyOf(node.exported, false)!;
      add(node.source, isType ? "type" : "value", []);
      if (isType) walker.typeExports.push(name ?? "*");
      else if (name === null) walker.stars.push(node.source.value);
      else walker.exports.push([name, [node.source.value]]);
    } else if (node.type === "ExportNamedDeclaration" && !node.declaration) {
      const names: string[] = [];
      for (const { local, exported, exportKind } of node.specifiers) {
        const [inner, outer] = [keyOf(local, false)!, keyOf(exported, false)!];
        if (exportKind === "type" || node.exportKind === "type") {
          walker.typeExports.push(outer);
          walker.annotations.text(`${inner} as ${outer}`);
        } else {
          walker.exports.push([outer, [node.source?.value ?? null, inner]]);
          names.push(inner);
        }
      }
      if (node.source) add(node.source, node.exportKind === "type" ? "type" : "value", names);
    }
  }
  for (const node of body) readTopLevel(walker, node);
}

function declareImports(walker: Walker, node: ImportDeclaration): Variable[] {
  return node.specifiers.flatMap((specifier) => {
    walker.origins.set(specifier.local.name, node.source.value);
    const names =
      specifier.type === "ImportSpecifier"
        ? [keyOf(specifier.imported, false)!]
        : specifier.type === "ImportDefaultSpecifier"
          ? ["default"]
          : [];
    if (node.importKind === "type" || ("importKind" in specifier && specifier.importKind === "type")) {
      walker.annotations.text(`${node.source.value} ${names} as ${specifier.local.name}`);
      return [];
    }
    const variable = walker.declare(specifier.local.name);
    variable.alias = { module: node.source.value, names, scope: walker.top };
    if (names.length === 0) variable.isNamespace = true;
    return [variable];
  });
}

function readTopLevel(walker: Walker, node: Node): void {
  switch (node.type) {
    case "ImportDeclaration":
    case "ExportAllDeclaration":
      break;
    case "ExportNamedDeclaration": {
      const { declaration } = node;
      if (!declaration) break;
      if (isTypeOnly(declaration)) walker.typeExports.push(...declaredTypes(declaration));
      const names =
        declaration.type === "TSImportEqualsDeclaration"
          ? [readImportEquals(walker, declaration)]
          : readDefinition(walker, declaration);
      for (const name of names) walker.exports.push([name, [null, name]]);
      break;
    }
    case "ExportDefaultDeclaration": {
      const { declaration } = node;
      if (isTypeOnly(declaration)) walker.typeExports.push("default");
      if (!/Declaration$|^TSDeclareFunction$/.test(declaration.type)) exportValue(walker, "default", declaration, node);
      else for (const name of readDefinition(walker, declaration)) walker.exports.push(["default", [null, name]]);
      break;
    }
    case "TSExportAssignment":
      walker.isModule = false;
      exportValue(walker, WHOLE, node.expression, node);
      break;
    case "TSImportEqualsDeclaration":
      readImportEquals(walker, node);
      break;
    default:
      readDefinition(walker, node);
  }
}

function declaredTypes(node: Node): string[] {
  const ids = node.type === "VariableDeclaration" ? node.declarations.map(({ id }) => id) : ["id" in node && node.id];
  return ids.flatMap((id) => (id && id.type === "Identifier" ? [id.name] : []));
}

/**
 *     import cart = require("./cart");
 *     import total = cart.total;
 */
function readImportEquals(walker: Walker, node: TSImportEqualsDeclaration): string {
  const reference = node.moduleReference;
  const isModule = reference.type === "TSExternalModuleReference";
  const [module, ...names]: Chain = isModule ? [reference.expression.value] : [null, ...qualifiedNames(reference)];
  const variable = walker.declare(node.id.name);
  variable.alias = { module, names, scope: walker.top };
  readType(walker, node);
  if (module === null) walker.refer([module, ...names], "run", node.start).aliasedBy = variable;
  else walker.note(walker.loads, module, "run", node.start);
  return node.id.name;
}
