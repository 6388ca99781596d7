/** A query set asks the database nothing as it is built, but checks its fields: https://docs.djangoproject.com/en/stable/ref/models/querysets/ */
import { calleeName, chainOf } from "../../languages/python/facts";
import { attributeKey } from "../../languages/python/keys";
import { type ClassInfo, classInfo, memberOf } from "../../languages/python/resolve/classes";
import { callIn, declarationsOf, partsOf } from "../../languages/python/sites";
import { type Expr, isTagged } from "../../linking/expression";
import type { Doubts } from "../python-doubts/doubts";
import { runsCode } from "../python-doubts/written";

const UNCHECKED = /^(all|none|distinct|reverse|select_related|prefetch_related|only|defer)$/;
const LOOKUP = /__(exact|gte?|lte?|in|isnull|i?contains|i?startswith)$/;

/** For a value that is a query set, or is made with one, as a form's or a serializer's field is. */
export function reviewQuerySets(doubts: Doubts, expr: Expr): void {
  const call = callIn(expr, 0);
  if (isQuerySet(expr)) reviewQuerySet(doubts, expr);
  else if (call) {
    const { callee, args, keywords = [] } = call;
    const values = [...args, ...keywords.map(([, value]) => value)];
    for (const value of values.filter(isQuerySet)) reviewQuerySet(doubts, value);
    const running = values.filter((value) => !isQuerySet(value) && runsCode(value));
    doubts.doubt(`${args.length} ${keywords.map(([name]) => name)}`, doubts.written(["call", callee, running]));
  } else if (runsCode(expr)) doubts.doubt("value", doubts.written(expr));
}

function isQuerySet(expr: Expr): boolean {
  return /\.objects\b/.test(partsOf(expr).chains[0] ?? "");
}

/** `Book.objects.filter(published=True).order_by("-year")` */
function reviewQuerySet(doubts: Doubts, expr: Expr): void {
  const { file } = doubts;
  const model = /^(.*)\.objects\b/.exec(partsOf(expr).chains[0] ?? "")?.[1];
  const [target] = declarationsOf(file, model);
  const info = target?.kind === "class" ? classInfo(file.project, target.file, target.name) : undefined;
  let rest: Expr | undefined = expr;
  for (let call = callIn(rest, 0); call; call = callIn(rest, 0)) {
    const { callee, args, keywords = [] } = call;
    const name = calleeName(call);
    const isSure = /^(filter|exclude)$/.test(name)
      ? args.length === 0 && keywords.every(([field]) => hasField(info, field.replace(LOOKUP, "")))
      : keywords.length === 0 &&
        args.every(
          (arg) => typeof arg === "string" && (name !== "order_by" || hasField(info, arg.replace(/^-/, ""))),
        ) &&
        (name === "order_by" || UNCHECKED.test(name));
    // A manager's own method does run.
    if (!isSure) doubts.need(JSON.stringify([model, name, args, keywords]), attributeKey(name));
    for (const [, value] of keywords)
      if (runsCode(value) && !isQuerySet(value)) doubts.doubt(name, doubts.written(value));
    rest = isTagged(callee, "member") ? callee[1] : undefined;
  }
  if (chainOf(rest) !== `${model}.objects`) doubts.doubt(JSON.stringify(expr));
}

function hasField(info: ClassInfo | undefined, name: string): boolean {
  return /^(pk|id)$/.test(name) || (info !== undefined && memberOf(info, name)?.kind === "field");
}
