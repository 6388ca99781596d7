import { addTo, derived } from "../../base/collections";
import type { Project } from "../../graph/project";
import type { Value } from "../../linking/value";
import { type Code, findAll, walk } from "./code";
import type { ClassRef } from "./keys";

/** A framework's functions for the evaluator, such as `base_path` or `Str::of`. Gives `undefined` for any other. */
export type Library = (name: string, args: Value[]) => Value | undefined;

/** Where code stands. */
export interface Scope {
  project: Project;
  path: string;
  /** The class of `$this` and `self`. */
  self?: ClassRef | undefined;
  /** Inside an anonymous class, for which its parent stands as `self`. */
  isAnonymous?: boolean | undefined;
  /** The function, or the file's top level. */
  body: Code;
  /** Around a closure. */
  outer?: Scope | undefined;
  /** Variables whose value is given: by one turn of a loop, say. */
  given?: ReadonlyMap<string, Value> | undefined;
  library?: Library | undefined;
}

/** One way in which a variable gets a value. `code` is the parameter, the value, or what is looped over. */
export interface Write {
  how: "parameter" | "assigned" | "appended" | "item" | "index" | "unknown";
  code: Code;
}

export function scopeIn(closure: Code, outer: Scope): Scope {
  return { ...outer, body: closure, outer, given: undefined };
}

/** Every write that may decide a variable's value, in any order, each with the scope of its code. */
export function writesTo(name: string, scope: Scope): (Write & { scope: Scope })[] {
  const writes = writesIn(scope.body);
  const own = [...(writes.get(name) ?? []), ...(writes.get(ANY_NAME) ?? [])].map((write) => ({ ...write, scope }));
  return scope.outer && isCaptured(name, scope.body) ? [...own, ...writesTo(name, scope.outer)] : own;
}

export function givenValue(name: string, scope: Scope): Value | undefined {
  if (scope.given?.has(name)) return scope.given.get(name);
  return scope.outer && isCaptured(name, scope.body) ? givenValue(name, scope.outer) : undefined;
}

function isCaptured(name: string, closure: Code): boolean {
  const declared = closure.parts?.find((part) => part.name === name);
  return declared ? declared.kind === "capture" : closure.name === "fn";
}

/** Stands for a write to a variable whose name is computed. */
export const ANY_NAME = "*";
const WRITES_ANY = /^(extract|parse_str)$/;
const WRITES_ARGUMENT = /^(array_(push|unshift|splice|shift|pop|walk\w*)|preg_match(_all)?|settype|sscanf|exec)$/;
const REBINDS = /^(catch|global|static|unset|pre|post)\b/;

/** The argument that one of PHP's own functions takes by reference: `array_push($names, $name)`. */
export function writtenArgumentOf({ kind, name = "", parts }: Code): Code | undefined {
  if (kind !== "call" || !WRITES_ARGUMENT.test(name)) return undefined;
  return parts![name.startsWith("preg") ? 2 : name === "exec" ? 1 : 0];
}

/** The writes of one function by variable, leaving out those of the closures inside it. */
export const writesIn = derived((body: Code): Map<string, Write[]> => {
  const writes = new Map<string, Write[]>();
  const write = (target: Code | undefined, how: Write["how"], code: Code): void => {
    if (target?.kind === "variable")
      addTo(writes, target.name ?? ANY_NAME, { how: target.name ? how : "unknown", code });
    else if (target?.kind === "offset" || target?.kind === "entry") write(target.on, "unknown", code);
    else if (target?.kind === "array") for (const entry of target.parts!) write(entry, "unknown", code);
  };
  walk(body, (code) => {
    const { kind, name = "", on, key, parts = [] } = code;
    if ((kind === "closure" || kind === "anonymous") && code !== body) {
      for (const part of parts)
        if (part.kind === "capture" && part.flags) addTo(writes, part.name!, { how: "unknown", code });
      return false;
    }
    if (kind === "parameter") addTo(writes, name, { how: "parameter", code });
    else if (kind === "assign") {
      write(key, name === "=" || name === "??=" ? "assigned" : name === ".=" ? "appended" : "unknown", on!);
      if (name === "=&") write(on, "unknown", code);
    } else if (kind === "foreach") {
      write(key, "index", on!);
      write(parts[0], "item", on!);
      if (parts[0]!.flags) write(on, "unknown", code);
    } else if (kind === "entry" && code.flags) write(on, "unknown", code);
    else if (writtenArgumentOf(code)) write(writtenArgumentOf(code), "unknown", code);
    else if ((kind === "call" && WRITES_ANY.test(name)) || (kind === "other" && name.startsWith("eval"))) {
      addTo(writes, ANY_NAME, { how: "unknown", code });
    } else if (kind === "other" && REBINDS.test(name)) {
      const variables = name === "catch" ? [key] : findAll(code, (each) => each.kind === "variable");
      for (const variable of variables) write(variable, "unknown", code);
    }
    return true;
  });
  return writes;
});
