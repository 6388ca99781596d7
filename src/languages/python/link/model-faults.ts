/** What Pydantic refuses as a model is defined: https://docs.pydantic.dev/latest/errors/usage_errors/ */

import type { Fingerprint } from "../../../graph/fingerprint";
import { defineQuery } from "../../../graph/project";
import type { Expr } from "../../../linking/expression";
import { textsOf } from "../../../linking/value";
import { calleeName, chainOf, type PythonSymbol, tailOf } from "../facts";
import type { PythonFile } from "../file";
import { isSureRegex } from "../regex";
import { type ClassInfo, classInfo, memberOf } from "../resolve/classes";
import type { Resolution } from "../resolve/names";
import { outlineOf, pythonFacts, symbolsByName } from "../resolve/outline";
import { STANDARD_MODULES } from "../resolve/standard";
import { callIn, fieldOptions, keyword } from "../sites";

export function modelFaults(file: PythonFile, symbol: PythonSymbol, info: ClassInfo): string[] {
  return [
    ...(symbol.unannotated ?? []).filter((name) => name !== "model_config"),
    ...validatorFaults(file, symbol, info),
    ...unknownTypes(file, symbol),
    ...doubtfulPatterns(file, symbol),
    ...optionFaults(symbol),
    ...nameFaults(symbol, info),
    ...unionFaults(file, symbol),
  ];
}

/** Pydantic refuses a field of a type that it has no schema for: a plain class, or most of those from other libraries. */
function unknownTypes(file: PythonFile, { steps = [] }: PythonSymbol): string[] {
  const isUnknown = ({ target, rest }: Resolution): boolean => {
    if (target.kind === "external") return target.name.includes(".") && !hasSchemas(target.name.split(".")[0]!);
    if (target.kind !== "class" || rest.length > 0) return false;
    const isRecord = outlineOf(file.project, target.file).symbols.get(target.name)?.record !== undefined;
    return !isRecord && classInfo(file.project, target.file, target.name).externals.length === 0;
  };
  return steps
    .flatMap(({ role, refs = [] }) => (role === "value" ? refs : []))
    .flatMap(([chain, use]) => (use === "keep" && file.resolve(chain).some(isUnknown) ? `type ${chain}` : []));
}

/** Pydantic compiles a field's pattern with an engine that has no look-around and no back-references. */
function doubtfulPatterns(file: PythonFile, symbol: PythonSymbol): string[] {
  return fieldOptions(symbol, ["pattern", "regex"])
    .flatMap((value) => textsOf(file.evaluate(value, symbol)))
    .filter((pattern) => /\(\?<?[=!]|\\[1-9]|\(\?P=/.test(pattern) || !isSureRegex(pattern));
}

function hasSchemas(module: string): boolean {
  return STANDARD_MODULES.has(module) || /^(pydantic|typing_extensions|annotated_types)/.test(module);
}

/** Pydantic refuses `@field_validator("name")` in a model that has no such field. */
function validatorFaults(file: PythonFile, { name }: PythonSymbol, info: ClassInfo): string[] {
  return info.members
    .flatMap(
      (member) => (member.owner === 0 && member.decorators ? file.symbol(`${name}.${member.name}`)?.steps : []) ?? [],
    )
    .filter(({ callee = "" }) => /^((field_)?validator|field_serializer)$/.test(tailOf(callee)))
    .flatMap(({ call }) => call?.args ?? [])
    .flatMap((field) => (typeof field === "string" && field !== "*" && !memberOf(info, field) ? `no ${field}` : []));
}

/** The options of Pydantic 1 that are gone, two defaults, and a bound in quotes. */
function optionFaults({ steps = [] }: PythonSymbol): string[] {
  const calls = steps.flatMap(({ call, calls = [] }) => (call ? [call, ...calls] : calls));
  return calls
    .filter((call) => calleeName(call) === "Field")
    .flatMap((call) => {
      const hasDefault = call.args.length > 0 || keyword(call, "default") !== undefined;
      return (call.keywords ?? []).flatMap(([name, value]) => {
        const isRefused =
          /^(regex|const|unique_items)$/.test(name) ||
          (name === "default_factory" && hasDefault) ||
          (/^([gl][te]|m(in|ax)_length)$/.test(name) && typeof value === "string");
        return isRefused ? `${name} ${JSON.stringify(value)}` : [];
      });
    });
}

/** Names that a model keeps for itself, and the hook that runs as its schema is built. */
function nameFaults({ fields = [] }: PythonSymbol, { members }: ClassInfo): string[] {
  const own = members.flatMap(({ name, owner }) => (owner === 0 ? name : []));
  const isField = (value: Expr): boolean => tailOf(chainOf(callIn(value, 0)?.callee) ?? "") === "Field";
  return [
    ...own.filter((name) => /^(__root__|__get_pydantic_core_schema__|model_(dump|validate)\w*)$/.test(name)),
    ...fields.flatMap(([name, value]) => (name.startsWith("_") && isField(value) ? name : [])),
    ...(own.includes("Config") && own.includes("model_config") ? ["two configs"] : []),
  ];
}

/** Each model in `Cash | Card = Field(discriminator="way")` needs that field, with a literal of its own. */
function unionFaults(file: PythonFile, symbol: PythonSymbol): string[] {
  const tags = fieldOptions(symbol, ["discriminator"]).flatMap((value) => textsOf(file.evaluate(value, symbol)));
  if (tags.length === 0) return [];
  const named = symbol.steps!.flatMap(({ role, refs = [] }) => (role === "value" ? refs : []));
  return named
    .flatMap(([chain]) => file.resolve(chain))
    .flatMap(({ target }) =>
      target.kind === "class" ? `${tags} ${literalsOf(file.project, target.file, target.name)}` : [],
    );
}

const literalsOf = defineQuery("pydantic literals", (project, path: string, name: string): Fingerprint[] =>
  classInfo(project, path, name).order.flatMap((each) => {
    const facts = pythonFacts(project, each.file);
    const steps = (facts && symbolsByName(facts).get(each.name)?.steps) ?? [];
    return steps.flatMap(({ refs = [], print }) => (refs.some(([chain]) => tailOf(chain) === "Literal") ? print : []));
  }),
);
