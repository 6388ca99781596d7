/** The annotations that FastAPI is sure to accept: https://fastapi.tiangolo.com/tutorial/extra-data-types/ */
import { basesOf, genericOf, libraryName, unaliased, type Written } from "../python-doubts/written";

/** A `scalar` can stand in a path, `scalars` in a query string and `data` in a body. */
export type Sort = "scalar" | "scalars" | "data";

const SORTS: Sort[] = ["scalar", "scalars", "data"];
const SCALAR =
  /^(None|int|str|float|bool|bytes|uuid\.UUID|decimal\.Decimal|datetime\.(date|time|datetime|timedelta)|pydantic\.(types\.)?UUID[1345])$/;
const MODEL = /^(pydantic(\.main)?\.BaseModel|sqlmodel\.SQLModel)$/;
const DEEPEST = 8;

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
