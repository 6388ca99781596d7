import type { RecordShape } from "../facts";
import { expressionPrint } from "../syntax/fingerprint";
import type { Assign, ClassDef, Expression } from "../syntax/tree";
import { sortOf } from "./operations";
import { lastName } from "./shapes";

/** What would make a class fail as it is defined, as far as its own text tells. */
export function classFaults(node: ClassDef, hasLazyAnnotations: boolean): string[] {
  const fields = node.body.filter((statement) => statement.kind === "assign");
  return [...enumFaults(node, fields), ...slotFaults(fields), ...(hasLazyAnnotations ? [] : earlyMentions(node))];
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
