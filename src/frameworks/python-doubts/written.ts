/** What the names in an annotation or an argument stand for as their module runs. */
import { defineQuery, type Project } from "../../graph/project";
import { chainOf } from "../../languages/python/facts";
import { classInfo } from "../../languages/python/resolve/classes";
import { resolve, type Target } from "../../languages/python/resolve/names";
import { pythonFacts } from "../../languages/python/resolve/outline";
import { type Expr, isTagged } from "../../linking/expression";
import { aliasOf } from "./signatures";

/** An expression, with the file whose names it uses. */
export interface Written {
  project: Project;
  file: string;
  expr: Expr | undefined;
}

const TYPING = /^(typing(_extensions)?|collections\.abc)\./;
const DEEPEST = 8;

/** The one thing that a name stands for as the module runs. */
export function targetOf({ project, file, expr }: Written): Target | undefined {
  const chain = chainOf(expr) ?? "";
  if (chain === "None" || chain === "Ellipsis") return { kind: "external", name: chain };
  const [only, other] = resolve(project, file, chain);
  const isBound = !typingNames(project, file).includes(chain.split(".")[0]!);
  return only && !other && only.rest.length === 0 && isBound ? only.target : undefined;
}

/** What is imported under `if TYPE_CHECKING` alone. */
const typingNames = defineQuery("python typing names", (project, path: string): string[] =>
  (pythonFacts(project, path)?.bindings ?? []).flatMap(([name, all]) =>
    all.every(({ typing }) => typing) ? name : [],
  ),
);

/** The name of something from a library, without the `typing.` in front. Empty for anything else. */
export function libraryName(written: Written): string {
  const target = targetOf(written);
  return target?.kind === "external" ? target.name.replace(TYPING, "") : "";
}

export function unaliased(written: Written, depth = 0): Written {
  const target = depth < DEEPEST ? targetOf(written) : undefined;
  const expr = target?.kind === "variable" ? aliasOf(written.project, target.file, target.name) : undefined;
  return expr && target?.kind === "variable" ? unaliased({ ...written, file: target.file, expr }, depth + 1) : written;
}

/** `dict[str, int]` as its name and its arguments. `A | B` is a `Union`. */
export function genericOf(written: Written): { name: string; args: Written[] } | undefined {
  const { expr } = written;
  const within = (exprs: Expr[]): Written[] => exprs.map((each) => ({ ...written, expr: each }));
  if (!Array.isArray(expr)) return undefined;
  if (expr[0] === "binary" && expr[1] === "|") return { name: "Union", args: within([expr[2], expr[3]]) };
  if (expr[0] !== "member") return undefined;
  const name = libraryName({ ...written, expr: expr[1] });
  const index = expr[2];
  // An attribute looks like a string as the index.
  if (typeof index === "string" && name !== "Literal") return undefined;
  return { name, args: within(isTagged(index, "list") ? index[1] : [index]) };
}

/** The library classes that a class of the repository is built on. */
export function basesOf(written: Written): string[] {
  const target = targetOf(written);
  return target?.kind === "class" ? classInfo(written.project, target.file, target.name).externals : [];
}

/** Whether an expression does more than put constants and names together. */
export function runsCode(expr: Expr | undefined): boolean {
  if (!Array.isArray(expr) || chainOf(expr) !== undefined) return false;
  if (expr[0] === "list" || expr[0] === "concat") return expr[1].some(runsCode);
  return expr[0] !== "object" || expr[1].flat().some(runsCode);
}
