/** What well-known base classes do with a subclass, in code that is not in the repository. */

import type { Fingerprint } from "../../../graph/fingerprint";
import { type PythonSymbol, parentOf, tailOf } from "../facts";
import type { PythonFile } from "../file";
import { attributeKey } from "../keys";
import { type ClassInfo, classInfo } from "../resolve/classes";
import { fieldOptions, partsOf } from "../sites";

const REGISTERS = /^(sqlalchemy\.orm\.(\w+\.)?DeclarativeBase\w*|sqlmodel\.(main\.)?SQLModel|yaml\.YAMLObject)$/;
const READS_META =
  /^django\.(.*\.models\.(?!\w*(Manager|QuerySet|Field)$)\w+|forms\.ModelForm|contrib\.auth\.forms\.\w+)$/;
const FILLS_FROM_ATTRIBUTES = /^(pydantic\.(\w+\.)?BaseModel|sqlmodel\.(main\.)?SQLModel|ninja\.\w*Schema)$/;

/**
 * The class's fingerprint, if a library checks it or enters it in a table as it is defined.
 *
 *     class Order(Base):
 *         __tablename__ = "orders"
 */
export function registeredPrints(file: PythonFile, symbol: PythonSymbol, { externals }: ClassInfo): Fingerprint[] {
  const isMappedBase = (base: string): boolean =>
    file.resolve(base).some(({ target, rest }) => target.kind === "variable" && rest.join() === "Model");
  const owner = tailOf(symbol.name) === "Meta" ? file.symbol(parentOf(symbol.name)) : undefined;
  const isRegistered =
    externals.some((base) => REGISTERS.test(base)) ||
    symbol.fields?.some(([name]) => name === "__tablename__" || name === "__table__") ||
    symbol.bases!.some(isMappedBase) ||
    (owner?.kind === "class" &&
      classInfo(file.project, file.path, owner.name).externals.some((base) => READS_META.test(base)));
  return isRegistered ? [symbol.print] : [];
}

/**
 * The members that a class asks other objects for.
 *
 *     isinstance(door, Closer)          # a `@runtime_checkable` protocol
 *     OrderOut.model_validate(order)    # with `from_attributes`, as FastAPI sets for a response
 */
export function linkAskedMembers(file: PythonFile, symbol: PythonSymbol, { members, externals }: ClassInfo): void {
  const isProtocol = symbol.steps?.some(({ callee = "" }) => tailOf(callee) === "runtime_checkable");
  if (!isProtocol && !externals.some((base) => FILLS_FROM_ATTRIBUTES.test(base))) return;
  const key = file.keyOf(symbol);
  const names = members.filter(({ kind }) => isProtocol || kind !== "method").map(({ name }) => name);
  const aliases = fieldOptions(symbol, ["alias", "validation_alias"]).flatMap((value) => partsOf(value).texts);
  for (const name of [...names, ...aliases]) {
    // Through a hub, since asking for a member is not the mention that accounts for its calls.
    const hub = `${key}#requires ${name}`;
    file.out.edge(key, hub, "requires", symbol.line, { timing: "stored" });
    file.out.edge(hub, attributeKey(name), "requires", symbol.line);
  }
}
