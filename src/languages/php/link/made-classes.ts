/**
 * A class's name may be made in one place and used in another, so each place is linked for what it shows.
 *
 *     $handler = str_replace('Command', 'Handler', $command::class);
 *     return new $handler;
 */
import { HOLE } from "../../../graph/keys";
import { type EdgeOptions, HEARSAY } from "../../../graph/model";
import { classValueKey } from "../../../linking/members";
import { type Code, textOf } from "../code";
import { classesMatching, declarationsOf, holePattern, nearest } from "../declared";
import { isTestCode, link, type Site } from "../file";
import { ANY_CLASS_VALUE, type ClassRef, classKey } from "../keys";
import { classesAroundOthers, classesWithinOthers } from "../namesakes";
import { type Scope, writesIn } from "../scope";
import { isFromClass, MADE, NAME, PIECE, shapesOf, UNKNOWN } from "../shapes";
import { textOperationOf } from "../text-operations";
import { classOf } from "../types";

/** Reached by code that uses a class whose name comes from elsewhere. */
const GIVEN_CLASS = "php given class";

const UNKNOWNS = new RegExp(`[${UNKNOWN}]+`, "g");
const CLASS_SHAPE = new RegExp(`^(?!.*\\\\\\\\)[\\w\\\\${UNKNOWN}]+$`);
const WITH_CLASS = /^(new|static|staticProperty|classConstant)$/;
const TAKES_CLASS = /^((class|interface|trait|enum)_exists|class_alias|is_subclass_of|Reflection(Class|Method|Enum))$/i;
const MAKES_OBJECT = /^(mock|spy|partialMock|create\w*(Mock|Stub)|getMock(Builder|For\w+)|fetchObject|(map|pipe)Into)$/;
const CAPITALISES = /^(uc(first|words)|studly|pascal|classify)$/i;

export function linkMadeClass(site: Site, code: Code, parent: Code | undefined): void {
  const { kind, name, on, parts } = code;
  if (WITH_CLASS.test(kind) && on!.kind !== "class" && on!.kind !== "anonymous") {
    if (name !== "class" && !classOf(on!, site.scope)) linkUsedAsClass(site, on);
  } else if (kind === "call" || kind === "new") {
    if (TAKES_CLASS.test((kind === "new" ? on!.name : name) ?? "")) linkUsedAsClass(site, parts![0]);
  } else if ((kind === "method" || kind === "static") && MAKES_OBJECT.test(name ?? ""))
    linkUsedAsClass(site, parts![0]);
  if (!textOperationOf(code) || (parent && isOperand(code, parent))) return;
  if (!isProse(code) && !isAppendedLater(code, site.scope)) linkMadeText(site, code);
}

/** The code is sure to give a class, or an object of one. */
export function linkUsedAsClass(site: Site, code: Code | undefined): void {
  for (const shape of code ? namesIn(shapesOf(code, site.scope, true)) : []) {
    if (shape === HOLE || shape === NAME) link(site, GIVEN_CLASS, "makes", { timing: "escapes" });
    else if (shape.match(UNKNOWNS)) linkShape(site, shape, "used");
    else for (const ref of classesOfShape(site.scope, shape, "used")) link(site, classValueKey(classKey(ref)), "uses");
  }
}

/** The classes whose names some code may put together. */
export function classesMadeBy(code: Code, scope: Scope): ClassRef[] {
  return namesIn(shapesOf(code, scope, true)).flatMap((shape) =>
    shape === HOLE || shape === NAME ? [] : classesOfShape(scope, shape, "used"),
  );
}

function isOperand(code: Code, parent: Code): boolean {
  const operation = textOperationOf(parent);
  return operation !== undefined && (operation.texts.includes(code) || operation.other === code);
}

/** Spares working out a message, a path or markup. */
function isProse({ kind, parts }: Code): boolean {
  const text = kind === "template" ? parts!.map((part) => textOf(part) ?? "").join("") : "";
  return /\s/.test(text) || (/[^\w\\]/.test(text) && !/[:@,|]/.test(text));
}

/** A variable has the shapes of all that is appended to it, so the last `.=` stands for the others. */
function isAppendedLater({ kind, key, on }: Code, scope: Scope): boolean {
  if (kind !== "assign" || key!.kind !== "variable" || !key!.name) return false;
  const last = writesIn(scope.body)
    .get(key!.name)
    ?.findLast(({ how }) => how === "appended");
  return last !== undefined && last.code !== on;
}

/** A method or arguments may come with a name: `Mailer@send`, `exists:Song,id`. */
function namesIn(shapes: string[]): string[] {
  const names = shapes.flatMap((shape) => (/\s/.test(shape) ? [] : shape.split(/[:@,|]+/)));
  return [...new Set(names.map((name) => name.replace(/^\\/, "")))].filter((name) => CLASS_SHAPE.test(name));
}

/**
 * `used`: it is a class's name. `likely`: it looks like one, so a library may be given it. `possible`: it counts only for
 * a test that also uses a class of unknown origin.
 */
type Certainty = "used" | "likely" | "possible";

function linkMadeText(site: Site, code: Code): void {
  const isJoined = /^(joins|appends|formats|glues)$/.test(textOperationOf(code)!.how);
  for (const shape of namesIn(shapesOf(code, site.scope, false))) {
    if (shape === HOLE || shape === NAME) continue;
    const isDerived = isFromClass(shape);
    if (isDerived ? /[A-Z]/.test(shape) : /[A-Z]\w/.test(shape))
      linkShape(site, shape, isDerived || isJoined ? "likely" : "possible");
    else if (isDerived || (shape === MADE && CAPITALISES.test(code.name ?? "") && isWithoutNamespace(site)))
      linkShape(site, shape, "possible");
  }
}

function isWithoutNamespace({ file, scope }: Site): boolean {
  return scope.self !== undefined && !scope.self.name.includes("\\") && !isTestCode(file.path);
}

function linkShape({ file, symbol, scope, line }: Site, shape: string, certainty: Certainty): void {
  const keys = isAnyClass(shape, certainty)
    ? [ANY_CLASS_VALUE]
    : classesOfShape(scope, shape, certainty).map((ref) => classValueKey(classKey(ref)));
  if (keys.length === 0) return;
  const hub = `php classes ${certainty} ${shape}`;
  // Only a name that is partly known accounts for a class's file.
  const isSpelt = certainty !== "possible" && isFromClass(shape) && /[A-Z]/.test(shape);
  const gated: EdgeOptions | undefined = certainty === "possible" ? { gate: GIVEN_CLASS } : undefined;
  file.out.guess(symbol.key, hub, "computed_class", line, {
    ...(!isSpelt && { unless: HEARSAY.unless }),
    // A gate opens for one side only, and the name may be made as a file loads.
    ...(gated && { timing: "escapes" }),
  });
  for (const key of keys) file.edge(hub, key, "may be", line, gated);
}

/** Nothing is known of the name but that it may have a namespace, so one hub stands in for an edge to each class. */
function isAnyClass(shape: string, certainty: Certainty): boolean {
  if (/\w|\\$/.test(shape) || shape === PIECE) return false;
  return shape.includes("\\") || (!shape.includes(NAME) && (certainty === "used" || isFromClass(shape)));
}

function classesOfShape({ project, path }: Scope, shape: string, certainty: Certainty): ClassRef[] {
  const text = shape.replace(UNKNOWNS, HOLE);
  if (!text.includes(HOLE))
    return certainty === "used" || text.includes("\\")
      ? nearest(project, declarationsOf(project, "class", text), path)
      : [];
  if (shape === PIECE) return classesWithinOthers(project);
  if (text === HOLE && shape.includes(NAME)) return classesAroundOthers(project);
  const found = classesMatching(project, text).filter(
    (ref) => text.includes("Test") || !ref.name.endsWith("Test") || !isTestCode(ref.path),
  );
  if (certainty === "used" || isFromClass(shape)) return found;
  if (text === HOLE) return found.filter(({ name }) => !name.includes("\\"));
  // Any text may be meant, and `{$key}Id` is not `Grid`.
  const exact = new RegExp(holePattern(text).source);
  return found.filter(({ name }) => exact.test(name));
}
