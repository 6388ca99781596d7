/** Turns code into the evaluator's expressions. Locals are replaced by all that they may hold. */
import { folderOf } from "../../base/paths";
import { HOLE } from "../../graph/keys";
import type { Expr } from "../../linking/expression";
import { rooted } from "../../linking/value";
import { findMember, isAbstract, lineageOf } from "./classes";
import { type Code, isThis } from "./code";
import { declarationsOf, findGlobals } from "./declared";
import type { ClassRef } from "./keys";
import { givenValue, type Scope, writesTo } from "./scope";
import { classNameIn, classOf, typeOf } from "./types";

/** Joins the path, the class and the slot in the name of something that the repository declares. */
export const PLACE = "\n";
/** In front of a name: a value that the scope gives, a parameter, a method of an object of unknown type. */
export const GIVEN = "=";
export const PARAMETER = "$";
export const ANY_RECEIVER = "->";

const LARGEST = 400;

export function expressionOf(root: Code, rootScope: Scope): Expr {
  let size = 0;
  const following = new Set<Code>();

  const read = (code: Code | undefined, scope: Scope): Expr => {
    if (!code || (code.kind !== "string" && code.kind !== "classConstant" && ++size > LARGEST)) return null;
    const all = (codes: Code[] = []): Expr[] => codes.map((each) => read(each, scope));
    switch (code.kind) {
      case "string":
        return code.name!;
      case "number":
        return Number(code.name) || 0;
      case "keyword":
        return code.name === "true";
      case "template":
        return ["concat", all(code.parts)];
      case "choice":
        return ["either", all(code.parts)];
      case "spread":
        return ["spread", read(code.on, scope)];
      case "entry":
      case "assign":
        return code.kind === "entry" || code.name === "=" ? read(code.on, scope) : null;
      case "array":
        return code.parts!.some(({ key }) => key) ? readEntries(code.parts!, scope) : ["list", all(code.parts)];
      case "offset":
        return ["member", read(code.on, scope), read(code.key, scope)];
      case "variable":
        return code.name ? readVariable(code.name, scope) : null;
      case "constant":
        return readConstant(code, scope);
      case "classConstant":
      case "property":
        return readMember(code, scope);
      case "call":
      case "method":
      case "static": {
        const callee = calleeOf(code, scope);
        if (callee === undefined) return null;
        const named = code
          .parts!.filter(({ label }) => label)
          .map((part): [string, Expr] => [part.label!, read(part, scope)]);
        return ["call", ["name", callee], all(code.parts!.filter(({ label }) => !label)), named];
      }
      default:
        return null;
    }
  };

  const readEntries = (entries: Code[], scope: Scope): Expr => {
    const last = entries.findLastIndex(mayReplaceEntry);
    return [
      "object",
      entries.map((entry, place) => {
        const value = read(entry, scope);
        if (!entry.key) return [place, value];
        return [read(entry.key, scope), place < last ? ["either", [value, null]] : value];
      }),
    ];
  };

  const readVariable = (name: string, scope: Scope): Expr => {
    if (givenValue(name, scope) !== undefined) return ["name", GIVEN + name];
    const writes = writesTo(name, scope);
    const options = writes.flatMap(({ how, code, scope: where }): Expr[] => {
      if (how === "appended") return [];
      if (how === "parameter") return [["name", where.outer ? "" : PARAMETER + name]];
      if (how === "unknown" || following.has(code)) return [null];
      following.add(code);
      const value = read(code, where);
      following.delete(code);
      if (how === "assigned") return [value];
      return [["member", how === "item" ? value : ["call", ["name", "array_keys"], [value]], null]];
    });
    // A template's variables also come from whoever renders it.
    if (scope.path.endsWith(".blade.php")) options.push(null);
    const value: Expr = options.length === 1 ? options[0]! : ["either", options];
    return writes.some(({ how }) => how === "appended") ? ["concat", [value, HOLE]] : value;
  };

  return read(root, rootScope);
}

/** `['view' => 'home', ...$options]` or `['view' => 'home', $name => $value]` */
function mayReplaceEntry({ kind, key }: Code): boolean {
  return kind === "spread" || (key !== undefined && !/^(string|number|constant|classConstant)$/.test(key.kind));
}

function placeOf({ path, name }: ClassRef, slot: string): string {
  return [path, name, slot].join(PLACE);
}

function readConstant(code: Code, { project, path, self, body }: Scope): Expr {
  if (code.name === "__DIR__") return rooted(folderOf(path));
  if (code.name === "__FILE__") return rooted(path);
  if (code.name === "DIRECTORY_SEPARATOR") return "/";
  if (code.name === "PHP_BINARY") return "php";
  if (code.name === "__CLASS__") return self?.name ?? null;
  if (code.name === "__FUNCTION__") return self && body.name !== "fn" ? (body.name ?? null) : null;
  if (code.name === "__NAMESPACE__") return code.space ?? null;
  const found = findGlobals(project, path, "constant", code);
  return found.length === 1 && found[0]!.name !== "" ? ["call", ["name", placeOf(found[0]!, "")], []] : null;
}

/** `self::PREFIX`, `Cart::class` or `$this->endpoint` */
function readMember(code: Code, scope: Scope): Expr {
  const { on, name } = code;
  if (name === undefined || (on!.kind !== "class" && !isThis(on))) return null;
  const owner = classOf(on!, scope);
  if ((isThis(on) || on!.name === "static") && (!owner || mayBeExtended(owner, scope))) return null;
  if (code.kind === "classConstant" && name === "class")
    return isThis(on) ? owner!.name : (classNameIn(on!.name!, scope) ?? null);
  const slot = code.kind === "property" ? `$${name}` : `::${name}`;
  const member = owner && findMember(scope.project, owner, slot);
  // An inherited property may be assigned in any class between.
  if (!member || member.kind === "case" || (code.kind === "property" && member.owner.name !== owner.name)) return null;
  return ["call", ["name", placeOf(member.owner, slot)], []];
}

function mayBeExtended(ref: ClassRef, { project }: Scope): boolean {
  const lineage = lineageOf(project, ref);
  return lineage.kind !== "class" || isAbstract(lineage) || declarationsOf(project, "child", ref.name).length > 0;
}

function calleeOf(code: Code, scope: Scope): string | undefined {
  const { project, path } = scope;
  if (code.name === undefined) return undefined;
  if (code.kind === "call") {
    const found = findGlobals(project, path, "function", code);
    return found.length === 1 ? placeOf(found[0]!, "") : code.name.toLowerCase();
  }
  const slot = code.name.toLowerCase();
  const owner = classOf(code.on!, scope);
  const member = owner && findMember(project, owner, slot);
  const isExact = member && ((code.on!.kind === "class" && code.on!.name !== "static") || !mayBeExtended(owner, scope));
  if (isExact) return placeOf(member.owner, slot);
  if (member) return ANY_RECEIVER + slot;
  const type = code.on!.kind === "call" && !owner ? `${code.on!.name}()` : typeOf(code.on!, scope);
  return type === undefined || owner ? ANY_RECEIVER + slot : `${type}::${slot}`;
}
