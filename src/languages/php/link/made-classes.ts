/**
 * A class's name may be made in one place and used in another, so each place is linked for what it shows.
 *
 *     $handler = str_replace('Command', 'Handler', $command::class);
 *     return new $handler;
 */
import { HOLE } from "../../../graph/keys";
import { type EdgeOptions, HEARSAY } from "../../../graph/model";
import { classValueKey } from "../../../linking/members";
import type { Code } from "../code";
import { classesMatching, declarationsOf, holePattern, nearest } from "../declared";
import { isTestCode, link, type Site } from "../file";
import { type ClassRef, classKey } from "../keys";
import { classesAroundOthers, classesWithinOthers } from "../namesakes";
import type { Scope } from "../scope";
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
  if (textOperationOf(code) && !(parent && isOperand(code, parent)) && !isProse(code)) linkMadeText(site, code);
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

function isProse({ kind, on, parts }: Code): boolean {
  const pieces = kind === "template" ? parts! : kind === "assign" ? (on!.parts ?? [on!]) : [];
  return pieces.some((piece) => piece.kind === "string" && /\s/.test(piece.name!));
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
  const found = classesOfShape(scope, shape, certainty);
  if (found.length === 0) return;
  const hub = `php classes ${certainty} ${shape}`;
  // Only a name that is partly known accounts for a class's file.
  const isSpelt = certainty !== "possible" && isFromClass(shape) && /[A-Z]/.test(shape);
  const gated: EdgeOptions | undefined = certainty === "possible" ? { gate: GIVEN_CLASS } : undefined;
  file.out.guess(symbol.key, hub, "computed_class", line, {
    ...(!isSpelt && { unless: HEARSAY.unless }),
    // A gate opens for one side only, and the name may be made as a file loads.
    ...(gated && { timing: "escapes" }),
  });
  for (const ref of found) file.edge(hub, classValueKey(classKey(ref)), "may be", line, gated);
}

function classesOfShape({ project, path }: Scope, shape: string, certainty: Certainty): ClassRef[] {
  const text = shape.replace(UNKNOWNS, HOLE);
  if (!text.includes(HOLE))
    return certainty === "used" || text.includes("\\") ? nearest(declarationsOf(project, "class", text), path) : [];
  if (shape === PIECE) return classesWithinOthers(project);
  if (text === HOLE && shape.includes(NAME)) return classesAroundOthers(project);
  const found = classesMatching(project, text).filter(({ name }) => text.includes("Test") || !name.endsWith("Test"));
  if (certainty === "used" || isFromClass(shape)) return found;
  if (text === HOLE) return found.filter(({ name }) => !name.includes("\\"));
  // Any text may be meant, and `{$key}Id` is not `Grid`.
  const exact = new RegExp(holePattern(text).source);
  return found.filter(({ name }) => exact.test(name));
}
