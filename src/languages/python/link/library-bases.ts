/** What well-known base classes do with a subclass, in code that is not in the repository. */

import { unique } from "../../../base/collections";
import type { Fingerprint } from "../../../graph/fingerprint";
import { type PythonSymbol, parentOf, tailOf } from "../facts";
import type { PythonFile } from "../file";
import { attributeKey } from "../keys";
import { type ClassInfo, type ClassMember, classInfo } from "../resolve/classes";
import { fieldOptions, partsOf } from "../sites";

const REGISTERS = /^(sqlalchemy\.orm\.(\w+\.)?DeclarativeBase\w*|sqlmodel\.(main\.)?SQLModel|yaml\.YAMLObject)$/;
const READS_META =
  /^django\.(.*\.models\.(?!\w*(Manager|QuerySet|Field)$)\w+|forms\.ModelForm|contrib\.auth\.forms\.\w+)$/;
const FILLS_FROM_ATTRIBUTES =
  /^(pydantic\.(\w+\.)?BaseModel|sqlmodel\.(main\.)?SQLModel|ninja\.\w*Schema|\w*marshmallow\w*\.(\w+\.)?\w*Schema)$/;
const NAMES_MEMBERS = /^factory\.|\b(relationship|association_proxy|synonym)$/;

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

/** SQLAlchemy and Pydantic call these as they build a model that inherits them, or that has a field of their class. */
export function isAskedAtDefinition({ name, decorators = [] }: ClassMember): boolean {
  return (
    /^__(get_pydantic_core_schema|get_validators|pydantic_init_subclass|table_cls)__$/.test(name) ||
    decorators.some((chain) => /(^|[.:])declared_attr(\.\w+)?$/.test(chain))
  );
}

/**
 * The members that a class asks other objects for.
 *
 *     isinstance(door, Closer)          # a `@runtime_checkable` protocol
 *     OrderOut.model_validate(order)    # with `from_attributes`, as FastAPI sets for a response
 */
export function linkAskedMembers(file: PythonFile, symbol: PythonSymbol, { members, externals }: ClassInfo): void {
  const isProtocol = symbol.steps?.some(({ callee = "" }) => tailOf(callee) === "runtime_checkable");
  const isFilled = externals.some((base) => FILLS_FROM_ATTRIBUTES.test(base));
  const key = file.keyOf(symbol);
  const names = members.filter(({ kind }) => isProtocol || (isFilled && kind !== "method")).map(({ name }) => name);
  for (const name of unique([...names, ...namesInFields(file, symbol, isFilled)])) {
    // Through a hub, since asking for a member is not the mention that accounts for its calls.
    const hub = `${key}#requires ${name}`;
    file.out.edge(key, hub, "requires", symbol.line, { timing: "stored" });
    file.out.edge(hub, attributeKey(name), "requires", symbol.line);
  }
}

/**
 * The members that the strings in a class's fields may name for a library.
 *
 *     total = fields.Int(attribute="basket.total")
 *     lines = relationship("Line", order_by="desc(Line.total)")
 */
function namesInFields(file: PythonFile, symbol: PythonSymbol, isFilled: boolean): string[] {
  const isSchemaOption =
    tailOf(symbol.name) === "Meta" && symbol.fields?.some(([name]) => /^(fields|additional)$/.test(name));
  const owner = isSchemaOption ? classInfo(file.project, file.path, parentOf(symbol.name)) : undefined;
  const isListed = owner?.externals.some((base) => FILLS_FROM_ATTRIBUTES.test(base));
  const texts = (symbol.steps ?? []).flatMap(({ role, callee, strings = [] }) => {
    const isRead =
      isFilled || isListed || (callee !== undefined && NAMES_MEMBERS.test(file.external(callee) ?? callee));
    return role === "value" && isRead ? strings.map(([text]) => text) : [];
  });
  const aliases = fieldOptions(symbol, isFilled ? ["alias", "validation_alias"] : []).flatMap(
    (value) => partsOf(value).texts,
  );
  return [...texts, ...aliases].flatMap((text) => text.match(/[A-Za-z_]\w*/g) ?? []);
}
