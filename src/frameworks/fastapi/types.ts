/** The annotations that FastAPI is sure to accept: https://fastapi.tiangolo.com/tutorial/extra-data-types/ */
import { defineQuery, type Project } from "../../graph/project";
import { chainOf } from "../../languages/python/facts";
import { classInfo } from "../../languages/python/resolve/classes";
import { resolve, type Target } from "../../languages/python/resolve/names";
import { pythonFacts } from "../../languages/python/resolve/outline";
import type { Expr } from "../../linking/expression";
import { aliasOf } from "./signatures";

/** An expression, with the file whose names it uses. */
export interface Written {
  project: Project;
  file: string;
  expr: Expr | undefined;
}

/** A `scalar` can stand in a path, `scalars` in a query string and `data` in a body. */
export type Sort = "scalar" | "scalars" | "data";

const SORTS: Sort[] = ["scalar", "scalars", "data"];
const TYPING = /^(typing(_extensions)?|collections\.abc)\./;
const SCALAR =
  /^(None|int|str|float|bool|bytes|uuid\.UUID|decimal\.Decimal|datetime\.(date|time|datetime|timedelta)|pydantic\.(types\.)?UUID[1345])$/;
const MODEL = /^(pydantic(\.main)?\.BaseModel|sqlmodel\.SQLModel)$/;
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
  return { name, args: within(Array.isArray(index) && index[0] === "list" ? index[1] : [index]) };
}

/** Absent for a type that FastAPI may refuse. */
export function sortOf(given: Written, depth = 0): Sort | undefined {
  const written = unaliased(given);
  const generic = genericOf(written);
  if (!generic) return sortOfName(written);
  const { name, args } = generic;
  if (name === "Literal") return args.every(({ expr }) => !Array.isArray(expr)) ? "scalar" : undefined;
  const sorts = depth < DEEPEST ? args.map((each) => sortOf(each, depth + 1)) : [undefined];
  if (sorts.includes(undefined)) return undefined;
  if (name === "Union" || (name === "Optional" && args.length === 1))
    return SORTS.findLast((each) => sorts.includes(each));
  if (/^([lL]ist|Sequence)$/.test(name) && args.length === 1) return sorts[0] === "scalar" ? "scalars" : "data";
  return /^[dD]ict$/.test(name) && args.length === 2 ? "data" : undefined;
}

function sortOfName(written: Written): Sort | undefined {
  const name = libraryName(written);
  if (SCALAR.test(name)) return "scalar";
  if (/^(Any|[dD]ict|[lL]ist)$/.test(name)) return "data";
  const bases = basesOf(written);
  if (bases.some((base) => base.startsWith("enum."))) return "scalar";
  return bases.some((base) => MODEL.test(base)) ? "data" : undefined;
}

/** The library classes that a class of the repository is built on. */
export function basesOf(written: Written): string[] {
  const target = targetOf(written);
  return target?.kind === "class" ? classInfo(written.project, target.file, target.name).externals : [];
}
