/** What dataclasses and their like ask of a class's fields. */
import { words } from "../../../base/text";
import type { RecordShape } from "../facts";
import type { Assign, ClassDef, Expression } from "../syntax/tree";
import { assignedName, headName } from "./shapes";

const DATACLASS_OPTIONS = words(
  "init repr eq order unsafe_hash frozen match_args kw_only slots default default_factory hash compare metadata",
);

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
    shape.fields.push([assignedName(statement), value !== null && !isRequiredField(value)]);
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

/** An option that does not exist, a `field()` without an annotation, or a method that an option has to make. */
export function dataclassFaults({ decorators, body }: ClassDef, fields: Assign[]): string[] {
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
    ...described.filter(({ annotation }) => !annotation).map(assignedName),
    ...body.flatMap((each) => (each.kind === "function" && isMade(each.name) ? each.name : [])),
    ...(isOrdered && option(decorator, "eq") === "False" ? ["order without eq"] : []),
  ];
}

function isRequiredField(value: Expression): boolean {
  return (
    value.kind === "call" &&
    headName(value) === "field" &&
    !value.keywords.some(({ name }) => name?.startsWith("default"))
  );
}

function option(node: Expression, keyword: string): string | undefined {
  const value = node.kind === "call" ? node.keywords.find(({ name }) => name === keyword)?.value : undefined;
  return value?.kind === "constant" ? value.value : undefined;
}
