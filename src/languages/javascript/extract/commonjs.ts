import type { Node, ObjectExpression } from "oxc-parser";
import { EXPORTED, WHOLE } from "../facts";
import { defineValue } from "./definitions";
import { moduleOf, noteExportsSoFar, noteLoad } from "./loads";
import { bare, keyOf, namesOf, splitChain } from "./nodes";
import type { Walker } from "./walker";

/** The export that an assignment to this sets: `WHOLE` for `module.exports`, and `x` for `exports.x`. */
function exportSetBy(walker: Walker, target: Node): string | undefined {
  const names = namesOf(target);
  if (!names || walker.top.own(names[0]!)) return undefined;
  const rest = names[0] === "module" ? names.slice(1) : names;
  return rest[0] === "exports" && rest.length <= 2 ? (rest[1] ?? WHOLE) : undefined;
}

/** Peels `exports = module.exports = value` down to the exports that it sets and the value. */
function peel(walker: Walker, node: Node): { names: string[]; value: Node } {
  const names = new Set<string>();
  const wholes = new Set<string>();
  let value = node;
  for (let inner = bare(value); inner.type === "AssignmentExpression" && inner.operator === "="; inner = bare(value)) {
    const name = exportSetBy(walker, inner.left);
    if (name === undefined) break;
    // `exports = x` alone exports nothing, so which of the two is assigned matters.
    const [root, ...rest] = namesOf(inner.left)!;
    if (name === WHOLE) {
      walker.token([root, ...rest].join("."));
      wholes.add(root!);
    } else if (root === "exports" && walker.isExportsStale) walker.hazards.add(`lost ${name}`);
    if (walker.isModule) walker.hazards.add("exports");
    names.add(name);
    value = inner.right;
  }
  if (wholes.size > 0) walker.isExportsStale = wholes.size === 1;
  return { names: [...names], value };
}

/** `const app = module.exports = express()` exports the variable. Returns the value without the assignments. */
export function exportedByAssignment(walker: Walker, variable: string, init: Node): Node {
  if (walker.scope !== walker.top) return init;
  const { names, value } = peel(walker, init);
  for (const name of names) walker.exports.push([name, [null, variable]]);
  return value;
}

/**
 * Reads a top-level statement if it only sets exports. Any other write to them is ordinary code of the load, which every
 * importer reaches.
 *
 *     exports.sum = function () {};
 *     module.exports = { overtime, holidayDays };
 */
export function readCommonExport(walker: Walker, node: Node): boolean {
  const { names, value } = peel(walker, node);
  if (names.length === 0) return false;
  // Exports that are set before this are lost.
  if (names.includes(WHOLE)) walker.token(`replaces ${walker.exports.length}`);
  for (const name of names) exportValue(walker, name, value, node);
  return true;
}

export function exportValue(walker: Walker, name: string, value: Node, span: Node): void {
  const inner = bare(value);
  const { base, names } = splitChain(inner);
  const specifier = moduleOf(walker, base);
  if (specifier !== undefined) {
    noteLoad(walker, specifier, value.start);
    if (span.type !== "Property") noteExportsSoFar(walker, specifier);
    walker.exports.push([name, [specifier, ...names]]);
  } else if (base.type === "Identifier" && names.length === 0 && base.name !== "undefined") {
    walker.exports.push([name, [null, base.name]]);
    walker.touch(base.name, base.start);
  } else if (name === WHOLE && inner.type === "ObjectExpression" && isListOfExports(walker, inner)) {
    noteUnseenExports(walker, inner);
    for (const property of inner.properties) {
      if (property.type === "Property")
        exportValue(walker, keyOf(property.key, property.computed)!, property.value, property);
      else {
        const star = moduleOf(walker, bare(property.argument))!;
        // A copy lacks what is inherited, and what is assigned later.
        walker.token("...");
        noteLoad(walker, star, property.start);
        walker.stars.push(star);
      }
    }
  } else {
    const own = "id" in inner && inner.id?.type === "Identifier" ? inner.id.name : undefined;
    // No program can spell the variable, so it hides none. Its symbol has the plain name.
    const variable = `${name === WHOLE ? (own ?? "default") : name}${EXPORTED}`;
    walker.thisIsExports = !walker.isModule;
    defineValue(walker, variable, value, span);
    walker.thisIsExports = false;
    walker.exports.push([name, [null, variable]]);
  }
}

/**
 * Node finds the names for an ES module's import in the text, and gives up at the first value that is more than a word.
 *
 *     module.exports = { total, limit: 5, rate };
 */
function noteUnseenExports(walker: Walker, { properties }: ObjectExpression): void {
  let isLost = false;
  for (const property of properties) {
    if (property.type !== "Property") continue;
    const { value } = property;
    const isWord = value.type === "Identifier" || (value.type === "Literal" && /^[a-z]+$/.test(value.raw ?? ""));
    const startsWithWord = isWord || /^(Function|Class|New|Call|Member)Expression$/.test(value.type);
    if (isLost || !startsWithWord) walker.unseenExports.push(keyOf(property.key, property.computed)!);
    isLost ||= !isWord;
  }
}

/** A spread after a property could override it, so only the leading ones are read as `export *`. */
function isListOfExports(walker: Walker, { properties }: ObjectExpression): boolean {
  return properties.every((property, place) =>
    property.type === "Property"
      ? property.kind === "init" && keyOf(property.key, property.computed) !== undefined
      : moduleOf(walker, bare(property.argument)) !== undefined && properties[place - 1]?.type !== "Property",
  );
}
