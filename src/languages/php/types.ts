import { defineQuery } from "../../graph/project";
import { findMember, lineageOf, soleClass } from "./classes";
import { type Code, isThis } from "./code";
import { findClass, findGlobals, phpFacts } from "./declared";
import type { ClassRef } from "./keys";
import { type Scope, writesTo } from "./scope";

const DEEPEST = 24;

/** The full name that `self`, `static`, `parent` or a class name stands for. */
export function classNameIn(name: string, { project, self, isAnonymous }: Scope): string | undefined {
  if (name === "self" || name === "static" || (name === "parent" && isAnonymous)) return self?.name;
  return name === "parent" ? self && lineageOf(project, self).parent : name;
}

/** The repository's class that an expression is an object of, or names. Any subtype may stand in for it. */
export function classOf(code: Code, scope: Scope, depth = 0): ClassRef | undefined {
  const name = typeOf(code, scope, depth);
  return name === undefined
    ? undefined
    : name === scope.self?.name
      ? scope.self
      : findClass(scope.project, scope.path, name);
}

/**
 * The type of an expression, from declarations that PHP enforces. Docblocks are not believed.
 *
 *     function __construct(private CsvWriter $csv) {}
 *     $this->csv->render()
 */
export function typeOf(code: Code, scope: Scope, depth = 0): string | undefined {
  if (depth > DEEPEST) return undefined;
  switch (code.kind) {
    case "class":
      return classNameIn(code.name!, scope);
    case "new":
      return code.on!.kind === "class" ? typeOf(code.on!, scope) : undefined;
    case "variable":
      return isThis(code) ? scope.self?.name : code.name && typeOfVariable(code.name, scope, depth);
    case "call":
      return typeOfCall(code, scope);
    case "method":
    case "static":
      return code.name && typeOfMember(code, code.name.toLowerCase(), scope, depth);
    case "property":
    case "staticProperty":
      return code.name && typeOfMember(code, `$${code.name}`, scope, depth);
    default:
      return undefined;
  }
}

function typeOfVariable(name: string, scope: Scope, depth: number): string | undefined {
  const writes = writesTo(name, scope);
  let type: string | undefined;
  for (const { how, code, scope: where } of writes) {
    const declared = how === "parameter" && !code.flags?.includes("...") ? soleClass(code.key) : undefined;
    // Each further write costs more depth, which bounds the work for variables that are assigned from each other.
    const each =
      how === "assigned" ? typeOf(code, where, depth + 2 * writes.length) : declared && classNameIn(declared, where);
    if (each === undefined || (type !== undefined && each !== type)) return undefined;
    type = each;
  }
  return type;
}

function typeOfMember(code: Code, slot: string, scope: Scope, depth: number): string | undefined {
  const receiver = classOf(code.on!, scope, depth + 1);
  const member = receiver && findMember(scope.project, receiver, slot);
  if (!member?.type || member.type === "parent") return undefined;
  // In a trait, `self` is whichever class uses it, and the trait stands for all of those.
  return member.type === "static" ? receiver!.name : member.type === "self" ? member.owner.name : member.type;
}

const returnType = defineQuery("php return type", (project, path: string, name: string) =>
  soleClass(phpFacts(project, path)!.globals.find((each) => each.name === name)?.code.key),
);

function typeOfCall(code: Code, { project, path }: Scope): string | undefined {
  const found = code.name === undefined ? [] : findGlobals(project, path, "function", code);
  return found.length === 1 ? returnType(project, found[0]!.path, found[0]!.name) : undefined;
}
