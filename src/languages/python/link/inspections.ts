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
import type { Form } from "./handling";

export interface Inspector {
  file: string;
  symbol: string;
  /** In a `factory`, it is an inner function that gets the definition. */
  form?: Form;
}

const READS_HEADER =
  /^(signature|getfullargspec|is(coroutine|generator|asyncgen)function|issubclass|__annotations__|__code__)$/;
const TIDIES_TEXT = /^([lr]?strip|split(lines)?|partition|replace|format)$/;

/** The members that an inspector mentions or spells, and whether it may refuse a signature or a list of bases. */
const questionsOf = defineQuery("python questions", (project, path: string, name: string, form: string) => {
  const facts = pythonFacts(project, path);
  const own = facts && symbolsByName(facts).get(name);
  if (!own) return { names: [], checksHeader: false };
  const parts =
    form === "factory" ? facts.symbols.filter((each) => each === own || parentOf(each.name) === name) : [own];
  const names = unique(
    parts.flatMap(({ members = [], strings = [] }) => [...members, ...strings].map(([text]) => text)),
  );
  const used = [...names, ...parts.flatMap(({ refs = [] }) => refs.map(([chain]) => tailOf(chain)))];
  const checksHeader =
    used.includes("get_type_hints") || (own.effects?.raises === true && used.some((each) => READS_HEADER.test(each)));
  return { names, checksHeader };
});

function decoratorsOf(file: PythonFile, { steps = [] }: PythonSymbol): Inspector[] {
  return steps.flatMap(({ role, callee, call }) =>
    (role === "decorator" ? declarationsOf(file, callee) : [])
      .filter(({ kind }) => kind === "function")
      .map((target) => ({ file: target.file, symbol: target.name, form: call ? "factory" : "decorator" })),
  );
}

function questionsTo(file: PythonFile, inspectors: Inspector[]): ReturnType<typeof questionsOf>[] {
  return inspectors.map((each) => questionsOf(file.project, each.file, each.symbol, each.form ?? "decorator"));
}

/**
 * What a function adds to the fingerprint of its module's load.
 *
 *     if not inspect.iscoroutinefunction(job): raise TypeError
 *     job.summary = job.__doc__.strip()
 */
export function inspectedFunction(file: PythonFile, symbol: PythonSymbol): Fingerprint[] {
  return questionsTo(file, decoratorsOf(file, symbol)).flatMap(({ names, checksHeader }) => [
    ...(checksHeader ? [symbol.header ?? 0] : []),
    ...(symbol.docstring === undefined && names.includes("__doc__") && names.some((name) => TIDIES_TEXT.test(name))
      ? [fingerprintOf(symbol.name)]
      : []),
  ]);
}

/**
 * The same for a class. Of its methods, only those that need no instance can be called there.
 *
 *     PLUGINS[cls.name] = cls
 *     cls.install()
 */
export function linkInspectedClass(
  file: PythonFile,
  symbol: PythonSymbol,
  { info, hooks, runner }: { info: ClassInfo; hooks: Inspector[]; runner: string },
): Fingerprint[] {
  const questions = questionsTo(file, [...hooks, ...decoratorsOf(file, symbol)]);
  const asked = unique(questions.flatMap(({ names }) => names)).flatMap((name) => {
    const member = memberOf(info, name);
    if (!member || /^__(new|init(_subclass)?)__$/.test(name)) return [];
    if (member.decorators?.some((chain) => /^(class|static)method$/.test(chain)))
      file.out.edge(runner, symbolKey(member.file, member.symbol), "may call", symbol.line, { confidence: 0.5 });
    const header = member.file === file.path ? file.symbol(member.symbol)?.header : undefined;
    const value = symbol.fields?.filter(([field]) => field === name);
    return fingerprintOf(symbol.name, name, member.kind, header ?? 0, JSON.stringify(value ?? []));
  });
  return questions.some(({ checksHeader }) => checksHeader) ? [...asked, symbol.print] : asked;
}
