import { type Fingerprint, fingerprintOf } from "../../../graph/fingerprint";
import { loadKey, symbolKey } from "../../../graph/keys";
import { defineQuery } from "../../../graph/project";
import { type PythonSymbol, type Step, tailOf } from "../facts";
import type { PythonFile } from "../file";
import type { Resolution } from "../resolve/names";
import { outlineOf, pythonFacts, symbolsByName } from "../resolve/outline";
import type { Handling } from "./handling";
import { tableAt } from "./registries";

const CHECKS_SIGNATURE = /^pydantic\.(\w+\.)?(\w*validator|\w+_serializer|computed_field)$/;

/**
 * What a decorator may refuse as it is applied, besides its own text.
 *
 *     @field_validator("name")    # the signature below it
 *     @show.register              # the same, and whatever decorates `show`
 */
export function checkedByDecorator(file: PythonFile, { header = 0 }: PythonSymbol, step: Step): Fingerprint[] {
  if (step.role !== "decorator") return [];
  return file.resolve(step.callee ?? "").flatMap(({ target, rest }) => {
    if (target.kind === "external") return CHECKS_SIGNATURE.test(target.name) ? header : [];
    if ((target.kind !== "function" && target.kind !== "method") || rest.length === 0) return [];
    const [maker = ""] = outlineOf(file.project, target.file).symbols.get(target.name)?.decorators ?? [];
    return fingerprintOf(maker, !step.call && tailOf(maker).startsWith("singledispatch") ? header : 0);
  });
}

/**
 * A decorator may note its arguments or the docstring in a table, without the definition itself.
 *
 *     @in_help(SECTION)
 *     def refund(): "Gives the money back."
 */
export function linkNotes(
  file: PythonFile,
  symbol: PythonSymbol,
  step: Step,
  handling: Handling,
  runner: string,
): void {
  const tables = handling.touches.flatMap((place) => tableAt(place) ?? []);
  const places = handling.scatters || (handling.acts && symbol.docstring) ? [...tables, runner] : tables;
  if (places.length === 0) return;
  const variables = (step.refs ?? [])
    .flatMap(([chain, use]) => (use === "given" ? file.resolve(chain) : []))
    .flatMap(({ target }) => (target.kind === "variable" ? symbolKey(target.file, target.name) : []));
  const reads = ({ target }: Resolution): boolean =>
    target.kind === "function" && passesDocstring(file.project, target.file, target.name);
  const isRead = symbol.docstring !== undefined && file.resolve(step.callee ?? "").some(reads);
  const docstring = isRead ? [file.keyOf({ name: `${symbol.name}.__doc__` })] : [];
  for (const place of places) {
    const options = place === runner ? undefined : ({ timing: "stored", gate: loadKey(file.path) } as const);
    for (const key of [...variables, ...docstring]) file.out.edge(place, key, "was set from", step.line, options);
  }
}

/** Keeping it on a wrapper or on the function itself does not count: `wrapper.__doc__ = function.__doc__`. */
const passesDocstring = defineQuery("python passes a docstring", (project, path: string, name: string): boolean => {
  const facts = pythonFacts(project, path);
  const { line = 1, endLine, parameters = [] } = (facts && symbolsByName(facts).get(name)) ?? {};
  const lines = (project.text(path) ?? "").split("\n").slice(line - 1, endLine);
  return lines.some((text) => {
    const [, holder = "", attribute] = /^\s*(\w+)\.(\w+) *\+?= /.exec(text) ?? [];
    return /\.__doc__|\bgetdoc\(/.test(text) && attribute !== "__doc__" && !parameters.includes(holder);
  });
});
