import { words } from "../../../base/text";
import type { RecordShape } from "../facts";
import { expressionPrint } from "../syntax/fingerprint";
import type { Assign, ClassDef, Expression } from "../syntax/tree";
import { sortOf } from "./operations";
import { lastName } from "./shapes";

const DATACLASS_OPTIONS = words(
  "init repr eq order unsafe_hash frozen match_args kw_only slots default default_factory hash compare metadata",
);

/** What would make a class fail as it is defined, as far as its own text tells. */
export function classFaults(node: ClassDef, hasLazyAnnotations: boolean): string[] {
  const fields = node.body.filter((statement) => statement.kind === "assign");
  return [
    ...enumFaults(node, fields),
    ...slotFaults(fields),
    ...accessorFaults(node),
    ...dataclassFaults(node, fields),
    ...arityFaults(node),
    ...(hasLazyAnnotations ? [] : earlyMentions(node)),
  ];
}

/** The fields that a dataclass's constructor takes by position, for checking them against those of its bases. */
export function recordShape({ decorators, body }: ClassDef): RecordShape | undefined {
  const decorator = decorators.find((each) => headName(each) === "dataclass");
  if (!decorator) return undefined;
  const shape: RecordShape = { frozen: option(decorator, "frozen") === "True", fields: [] };
  if (option(decorator, "kw_only") === "True") return shape;
  for (const statement of body) {
    if (statement.kind !== "assign" || !statement.annotation || headName(statement.annotation) === "ClassVar") continue;
    if (headName(statement.annotation) === "KW_ONLY") break;
    const { value } = statement;
    if (value && (option(value, "kw_only") === "True" || option(value, "init") === "False")) continue;
    shape.fields.push([nameOf(statement), value !== null && !isRequiredField(value)]);
  }
  return shape;
}

/**
 * Whether a class's fields would make a dataclass or named tuple fail as it is defined.
 *
 *     pause: int = 1
 *     attempts: int
 */
export function hasFieldsOutOfOrder({ decorators, bases, body }: ClassDef): boolean {
  const isRecord = [...decorators, ...bases].some((node) =>
    /dataclass|define|frozen|NamedTuple/.test(JSON.stringify(node)),
  );
  const fields = isRecord
    ? body.filter((statement) => statement.kind === "assign").filter(({ annotation }) => annotation)
    : [];
  const firstDefault = fields.findIndex(({ value }) => value);
  return fields.some(({ value }, index) =>
    value ? ["list", "dictionary", "set"].includes(value.kind) : firstDefault >= 0 && index > firstDefault,
  );
}

export function unannotatedFields({ body }: ClassDef): string[] {
  const names = body.flatMap((each) => (each.kind === "assign" && !each.annotation ? nameOf(each) : []));
  return names.filter((name) => /^[^_]/.test(name));
}

/** An option that does not exist, a `field()` without an annotation, or a method that an option has to make. */
function dataclassFaults({ decorators, body }: ClassDef, fields: Assign[]): string[] {
  const decorator = decorators.find((each) => headName(each) === "dataclass");
  if (!decorator) return [];
  const described = fields.filter(({ value }) => value?.kind === "call" && headName(value) === "field");
  const keywords = [decorator, ...described.map(({ value }) => value!)].flatMap((call) =>
    call.kind === "call" ? call.keywords.map(({ name }) => name ?? "") : [],
  );
  const isOrdered = option(decorator, "order") === "True";
  const isMade = (name: string): boolean =>
    (isOrdered && /^__[lg][te]__$/.test(name)) ||
    (option(decorator, "frozen") === "True" && /^__(set|del)attr__$/.test(name));
  return [
    ...keywords.filter((name) => !DATACLASS_OPTIONS.has(name)),
    ...described.filter(({ annotation }) => !annotation).map(nameOf),
    ...body.flatMap((each) => (each.kind === "function" && isMade(each.name) ? each.name : [])),
    ...(isOrdered && option(decorator, "eq") === "False" ? ["order without eq"] : []),
  ];
}

/** `Page[Order]` fails, wherever it stands, once `Page` takes two types. */
function arityFaults({ bases, typeParameters }: ClassDef): string[] {
  const lists = bases.flatMap((base) =>
    base.kind === "subscript" && /^(Generic|Protocol)$/.test(headName(base)) && base.index.kind === "tuple"
      ? base.index.items
      : [],
  );
  const count = lists.length + typeParameters.length;
  return count > 1 ? [`${count} types`] : [];
}

function isRequiredField(value: Expression): boolean {
  return (
    value.kind === "call" &&
    headName(value) === "field" &&
    !value.keywords.some(({ name }) => name?.startsWith("default"))
  );
}

/** An enum refuses a name twice, under `@unique` a value twice, and a value of another type than its base. */
function enumFaults({ bases, decorators }: ClassDef, fields: Assign[]): string[] {
  if (!bases.some((base) => /(Enum|Flag|Choices)$/.test(headName(base)))) return [];
  const members = fields.filter(({ value }) => value);
  const isUnique = decorators.some((decorator) => headName(decorator) === "unique");
  const values = isUnique
    ? members.flatMap(({ value }) => (value!.kind === "call" ? [] : expressionPrint(value!)))
    : [];
  const names = bases.map(headName);
  const refused = names.some((name) => /^(int|IntEnum|IntFlag|IntegerChoices)$/.test(name))
    ? "text"
    : names.includes("StrEnum") && "number";
  return [
    ...[...repeated(members.map(nameOf)), ...repeated(values)].map((item) => `twice ${item}`),
    ...members.filter(({ value }) => [refused, refused && "None"].includes(sortOf(value!)!)).map(nameOf),
  ];
}

/** A name in `__slots__` cannot also have a value in the class. */
function slotFaults(fields: Assign[]): string[] {
  const slots = fields.find((field) => nameOf(field) === "__slots__")?.value;
  if (!slots || !("items" in slots)) return [];
  const set = fields.filter(({ value }) => value).map(nameOf);
  return slots.items.flatMap((slot) => (slot.kind === "text" && set.includes(slot.value) ? `slot ${slot.value}` : []));
}

/** `@size.setter` and `@show.register` exist only where a fitting decorator has made `size` or `show`. */
function accessorFaults({ body }: ClassDef): string[] {
  const methods = body.filter((statement) => statement.kind === "function");
  return methods
    .flatMap(({ decorators }) => decorators.map((each) => (each.kind === "call" ? each.callee : each)))
    .flatMap((decorator) => {
      if (decorator.kind !== "attribute" || decorator.object.kind !== "name") return [];
      const { id } = decorator.object;
      const makers = methods.find(({ name }) => name === id)?.decorators.map(headName);
      const isSure = !makers || (makers[0] === "property" && /^([gs]etter|deleter)$/.test(decorator.name));
      return isSure ? [] : `${id}.${decorator.name} of ${makers}`;
    });
}

/**
 * Before Python 3.14, an annotation in a class's body is evaluated while the class has no name yet.
 *
 *     class Node:
 *         def copy(self) -> Node:
 */
function earlyMentions({ name, body }: ClassDef): string[] {
  const mentions = (node: Expression | null): boolean => {
    if (!node) return false;
    if (node.kind === "subscript") return mentions(node.object) || mentions(node.index);
    if (node.kind === "operation") return node.operands.some(mentions);
    return "items" in node ? node.items.some(mentions) : node.kind === "name" && node.id === name;
  };
  const isEarly = body.some((statement) =>
    statement.kind === "function"
      ? mentions(statement.returns) || statement.parameters.some(({ annotation }) => mentions(annotation))
      : statement.kind === "assign" && mentions(statement.annotation),
  );
  return isEarly ? ["unbound"] : [];
}

function repeated<Item>(items: Item[]): Item[] {
  const seen = new Set<Item>();
  return items.filter((item) => seen.has(item) || !seen.add(item));
}

function nameOf({ targets: [target] }: Assign): string {
  return target?.kind === "name" ? target.id : "";
}

/** The name that a decorator, a base or an annotation is written with. */
function headName(node: Expression): string {
  return node.kind === "call"
    ? headName(node.callee)
    : node.kind === "subscript"
      ? headName(node.object)
      : lastName(node);
}

function option(node: Expression, keyword: string): string | undefined {
  const value = node.kind === "call" ? node.keywords.find(({ name }) => name === keyword)?.value : undefined;
  return value?.kind === "constant" ? value.value : undefined;
}
