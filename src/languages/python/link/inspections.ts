/** A decorator or a creation hook of ours may look into the definition that it is given, and so call a part of it or fail. */
import { unique } from "../../../base/collections";
import { type Fingerprint, fingerprintOf } from "../../../graph/fingerprint";
import { symbolKey } from "../../../graph/keys";
import { defineQuery } from "../../../graph/project";
import { type PythonSymbol, parentOf, tailOf } from "../facts";
import type { PythonFile } from "../file";
import { type ClassInfo, memberOf } from "../resolve/classes";
import { pythonFacts, symbolsByName } from "../resolve/outline";
import { declarationsOf } from "../sites";
import { type Form, handlingOf, handlingOfMethod } from "./handling";

interface Inspector {
  file: string;
  symbol: string;
  /** In a `factory`, it is an inner function that gets the definition. */
  form: Form;
  /** It may fail, or do more than store. */
  acts: boolean;
}

const READS_HEADER =
  /^(signature|getfullargspec|is(coroutine|generator|asyncgen)function|issubclass|__annotations__|__code__)$/;
const TIDIES_TEXT = /^([lr]?strip|split(lines)?|partition|replace|format)$/;

/** What every class has, and what is more likely asked of a text or a table. */
const NOT_OF_THE_CLASS = /^(__|[=?^"]|(lower|upper|get|items|append|add|setdefault|update)$)/;

interface Questions {
  /** The attributes that it reads of any value, and its strings. */
  members: string[];
  strings: string[];
  /** Whether it may refuse a signature or a list of bases. */
  checksHeader: boolean;
}

const questionsOf = defineQuery("python questions", (project, path: string, name: string, form: string): Questions => {
  const facts = pythonFacts(project, path);
  const own = facts && symbolsByName(facts).get(name);
  const inner = form === "factory" ? (facts?.symbols.filter((each) => parentOf(each.name) === name) ?? []) : [];
  const parts = own ? [own, ...inner] : [];
  const listed = (key: "members" | "strings" | "refs"): string[] =>
    unique(parts.flatMap((part) => (part[key] ?? []).map(([text]) => text)));
  const members = listed("members");
  const used = [...members, ...listed("refs").map(tailOf)];
  const raises = own?.effects?.raises === true;
  return {
    members,
    strings: listed("strings"),
    checksHeader: used.includes("get_type_hints") || (raises && used.some((each) => READS_HEADER.test(each))),
  };
});

function decoratorsOf(file: PythonFile, { steps = [] }: PythonSymbol): Inspector[] {
  return steps.flatMap(({ role, callee, call }) => {
    if (role !== "decorator" || !callee) return [];
    const form = call ? "factory" : "decorator";
    const functions = declarationsOf(file, callee).filter(({ kind }) => kind === "function");
    const { methods, acts } = handlingOf(file.project, file.path, callee, form);
    const keys = [...functions.map((target) => symbolKey(target.file, target.name)), ...methods];
    return keys.map((key) => ({
      file: key.slice(0, key.lastIndexOf(":")),
      symbol: key.split(":").at(-1)!,
      form,
      acts,
    }));
  });
}

function questionsTo(file: PythonFile, inspectors: Inspector[]): (Questions & Inspector)[] {
  return inspectors.map((each) => ({ ...each, ...questionsOf(file.project, each.file, each.symbol, each.form) }));
}

/**
 * What a function adds to the fingerprint of its module's load.
 *
 *     if not inspect.iscoroutinefunction(job): raise TypeError
 *     job.summary = job.__doc__.strip()
 */
export function inspectedFunction(file: PythonFile, symbol: PythonSymbol): Fingerprint[] {
  return questionsTo(file, decoratorsOf(file, symbol)).flatMap(({ members, checksHeader }) => {
    const needsDocstring = members.includes("__doc__") && members.some((name) => TIDIES_TEXT.test(name));
    return [
      ...(checksHeader ? [symbol.header ?? 0] : []),
      ...(needsDocstring && symbol.docstring === undefined ? [fingerprintOf(symbol.name)] : []),
    ];
  });
}

/**
 * The same for a class, whose class methods may also be called there. An inspector that only stores is taken to fail just on
 * a member that is not there.
 *
 *     PLUGINS[cls.name] = cls
 *     cls.install()
 */
export function linkInspectedClass(
  file: PythonFile,
  symbol: PythonSymbol,
  { info, hooks, runner }: { info: ClassInfo; hooks: Pick<Inspector, "file" | "symbol">[]; runner: string },
): Fingerprint[] {
  const describe = (name: string): string => {
    const member = memberOf(info, name);
    const header = member?.file === file.path && file.symbol(member.symbol)?.header;
    return JSON.stringify([member?.kind, member?.owner === 0, header, symbol.fields?.filter(([own]) => own === name)]);
  };
  const inherited = hooks.map(
    (hook): Inspector => ({ ...hook, form: "call", acts: handlingOfMethod(file.project, hook.file, hook.symbol).acts }),
  );
  return questionsTo(file, [...inherited, ...decoratorsOf(file, symbol)]).flatMap((questions) => {
    const { members, strings, acts, checksHeader } = questions;
    for (const member of [...members, ...strings].flatMap((name) => memberOf(info, name) ?? []))
      if (member.decorators?.some((chain) => /^(class|static)method$/.test(chain)))
        file.out.edge(runner, symbolKey(member.file, member.symbol), "may call", symbol.line, { confidence: 0.5 });
    const answers = acts
      ? [...members, ...strings].map(describe)
      : members.filter((name) => !NOT_OF_THE_CLASS.test(name) && (memberOf(info, name)?.kind ?? "unset") === "unset");
    if (checksHeader) answers.push(`${symbol.print}`);
    return answers.length > 0 ? fingerprintOf(symbol.name, ...answers) : [];
  });
}
