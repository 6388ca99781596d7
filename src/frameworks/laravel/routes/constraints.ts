/** Constraints that let a parameter hold slashes: https://laravel.com/docs/routing#parameters-encoded-forward-slashes */
import { HOLE } from "../../../graph/keys";
import { defineQuery } from "../../../graph/project";
import { classFactsOf } from "../../../languages/php/classes";
import { type Code, textOf } from "../../../languages/php/code";
import type { Scope } from "../../../languages/php/scope";
import { classOf } from "../../../languages/php/types";
import { stringsOf } from "../../../languages/php/values";

/** `->where('path', '.*')` */
export function wideParameters([first, second]: Code[], scope: Scope): string[] {
  const pairs = first?.kind === "array" ? first.parts!.map(({ key, on }) => [key, on]) : [[first, second]];
  return pairs.flatMap(([name, pattern]) => (stringsOf(pattern, scope).some(isWide) ? stringsOf(name, scope) : []));
}

/** `->whereIn('page', ['legal/terms'])`. Laravel joins the values into a pattern as they are. */
export function wideChoices([names, values]: Code[], scope: Scope): string[] {
  return choicesOf(values, scope).some(isWide) ? stringsOf(names, scope) : [];
}

function isWide(pattern: string): boolean {
  return pattern.includes(HOLE) || /(?<!\\)\.|\/|\\[SWD]|\[\^/.test(pattern.replace(/\[\^[^\]]*\/[^\]]*\]/g, ""));
}

/** A list, `Size::cases()` or `array_column(Size::cases(), 'value')` */
function choicesOf(values: Code | undefined, scope: Scope): string[] {
  const list = values?.kind === "call" && values.name === "array_column" ? values.parts![0] : values;
  const owner = list?.kind === "static" && list.name === "cases" ? classOf(list.on!, scope) : undefined;
  return owner ? caseValues(scope.project, owner.path, owner.name) : stringsOf(values, scope);
}

const caseValues = defineQuery("laravel case values", (project, path: string, name: string): string[] => {
  const { kind, members } = classFactsOf(project, { path, name });
  if (kind !== "enum") return [HOLE];
  return members
    .filter((member) => member.kind === "case")
    .map(({ name, code: { on } }) => (!on || on.kind === "number" ? name : (textOf(on) ?? HOLE)));
});
