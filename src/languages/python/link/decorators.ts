import { type Fingerprint, fingerprintOf } from "../../../graph/fingerprint";
import { type PythonSymbol, type Step, tailOf } from "../facts";
import type { PythonFile } from "../file";
import { outlineOf } from "../resolve/outline";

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
