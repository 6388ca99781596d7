import { expressionPrint } from "../syntax/fingerprint";
import type { Assign, ClassDef, Expression } from "../syntax/tree";
import { sortOf } from "./operations";
import { dataclassFaults } from "./records";
import { assignedName, headName } from "./shapes";

/** The methods of a view set that REST framework's routers give routes of their own accord. */
export const ROUTED = /^(list|create|retrieve|(partial_)?update|destroy)$/;

/** What would make a class fail as it is defined, as far as its own text tells. */
export function classFaults(node: ClassDef, hasLazyAnnotations: boolean): string[] {
  const fields = node.body.filter((statement) => statement.kind === "assign");
  return [
    ...enumFaults(node, fields),
    ...slotFaults(fields),
    ...accessorFaults(node),
    ...dataclassFaults(node, fields),
    ...arityFaults(node),
    ...viewFaults(node),
    ...(node.bases.some((base) => headName(base) === "NamedTuple")
      ? fields.map(assignedName).filter((name) => name.startsWith("_"))
      : []),
    ...(hasLazyAnnotations ? [] : earlyMentions(node)),
  ];
}

export function unannotatedFields({ body }: ClassDef): string[] {
  const names = body.flatMap((each) => (each.kind === "assign" && !each.annotation ? assignedName(each) : []));
  return names.filter((name) => /^[^_]/.test(name));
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

/** What Django and REST framework refuse of a view's handlers, as the class is defined or routed. */
function viewFaults({ bases, body, decorators }: ClassDef): string[] {
  const methods = body.filter((statement) => statement.kind === "function");
  const handlers = methods.filter(({ name }) => /^(get|post|put|patch|delete|head|trace)$/.test(name));
  const isMixed = handlers.some(({ async }) => async) && handlers.some(({ async }) => !async);
  const decorated = decorators
    .flatMap((each) => (each.kind === "call" && headName(each.callee) === "method_decorator" ? each.keywords : []))
    .flatMap(({ value }) => (value.kind === "text" && value.value !== "dispatch" ? value.value : []));
  const actions = methods.filter((method) =>
    method.decorators.some((each) => each.kind === "call" && headName(each.callee) === "action"),
  );
  return [
    ...(isMixed && bases.some((base) => headName(base).endsWith("View")) ? ["some handlers are async"] : []),
    ...decorated.filter((name) => !methods.some((method) => method.name === name)).map((name) => `inherited ${name}`),
    ...actions
      .map(({ name }) => name)
      .filter((name) => ROUTED.test(name) || methods.filter((method) => method.name === name).length > 1)
      .map((name) => `action ${name}`),
  ];
}

/** An enum refuses a name twice, under `@unique` or Django a value twice, and a value of another type than its base. */
function enumFaults({ bases, decorators }: ClassDef, fields: Assign[]): string[] {
  if (!bases.some((base) => /(Enum|Flag|Choices)$/.test(headName(base)))) return [];
  const members = fields.filter(({ value }) => value);
  const isUnique = [...decorators, ...bases].some((each) => /^unique$|Choices$/.test(headName(each)));
  const values = isUnique
    ? members
        .map(({ value }) => withoutLabel(value!, bases))
        .flatMap((value) => (value.kind === "call" ? [] : expressionPrint(value)))
    : [];
  const names = bases.map(headName);
  const refused = names.some((name) => /^(int|IntEnum|IntFlag|IntegerChoices)$/.test(name))
    ? "text"
    : names.includes("StrEnum") && "number";
  return [
    ...[...repeated(members.map(assignedName)), ...repeated(values)].map((item) => `twice ${item}`),
    ...members.filter(({ value }) => [refused, refused && "None"].includes(sortOf(value!)!)).map(assignedName),
  ];
}

/** In Django's choices, the value of `"b", "Book"` is `"b"`. */
function withoutLabel(value: Expression, bases: Expression[]): Expression {
  const isLabelled = value.kind === "tuple" && bases.some((base) => headName(base).endsWith("Choices"));
  return isLabelled && value.items.length === 2 ? value.items[0]! : value;
}

/** A name in `__slots__` cannot also have a value in the class. */
function slotFaults(fields: Assign[]): string[] {
  const slots = fields.find((field) => assignedName(field) === "__slots__")?.value;
  if (!slots || !("items" in slots)) return [];
  const set = fields.filter(({ value }) => value).map(assignedName);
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
