/**
 * FastAPI goes through a handler's signature, and those of its dependencies, as the route is declared, and raises on what
 * it does not accept:
 * https://fastapi.tiangolo.com/tutorial/dependencies/
 */
import { chainOf } from "../../languages/python/facts";
import type { PythonFile } from "../../languages/python/file";
import { classInfo, memberOf } from "../../languages/python/resolve/classes";
import { callIn, keyword } from "../../languages/python/sites";
import type { Expr } from "../../linking/expression";
import { Doubts } from "../python-doubts/doubts";
import { type Parameter, signaturesOf } from "../python-doubts/signatures";
import { basesOf, genericOf, libraryName, runsCode, targetOf, unaliased, type Written } from "../python-doubts/written";
import { type Sort, sortOf } from "./types";

const FRAMEWORK = /^(fastapi|starlette)\.(\w+\.)?/;
const DEPENDS = /^(Depends|Security)$/;
const GIVEN = /^(Request|Response|WebSocket|HTTPConnection|BackgroundTasks|SecurityScopes)$/;
/** The sorts of type that each way to declare a parameter takes. `Form` and `File` need a further package. */
const TAKES: Record<string, Sort[]> = {
  Path: ["scalar"],
  Query: ["scalar", "scalars"],
  Header: ["scalar"],
  Cookie: ["scalar"],
  Body: ["scalar", "scalars", "data"],
};
const PLAIN_OPTION =
  /^(default|alias|title|description|examples?|deprecated|include_in_schema|embed|[gl][et]|(min|max)_length)$/;
const DEEPEST = 12;

/** Collects the doubts about one route. */
export class Review extends Doubts {
  private readonly seen = new Set<string>();

  /** `inPath` are the names of the parameters in the route's whole path. */
  constructor(
    file: PythonFile,
    private readonly inPath: string[],
  ) {
    super(file);
  }

  protected override isSureType(written: Written): boolean {
    return sortOf(written) !== undefined;
  }

  /** Returns what the function's annotations say that it gives. */
  function({ project }: Pick<Written, "project">, file: string, name: string): Written[] {
    if (this.seen.has(`${file}:${name}`)) return [];
    this.seen.add(`${file}:${name}`);
    return signaturesOf(project, file, name).flatMap(({ parameters, returns }) => {
      for (const parameter of parameters) this.parameter({ project, file, expr: undefined }, parameter);
      const result = { project, file, expr: returns };
      if (!isPlainType(result)) this.doubt("annotation", result);
      return returns === undefined ? [] : result;
    });
  }

  /** A function, a class, or an object with `__call__`. */
  callable(given: Written): Written[] {
    const written = unaliased(given);
    const made = callIn(written.expr, 0);
    const target = targetOf(made ? { ...written, expr: made.callee } : written);
    if (!made && target?.kind === "function") return this.function(written, target.file, target.name);
    if (!made && sortOf(written) === "data") return [];
    if (target?.kind === "class") {
      const info = classInfo(written.project, target.file, target.name);
      const method = memberOf(info, made ? "__call__" : "__init__");
      if (method?.kind === "method") this.function(written, method.file, method.symbol);
      if (method?.kind === "method" && !made) return [];
    }
    this.doubt("callable", given, written);
    return [];
  }

  /** `Depends(get_user)`. Without an argument, it calls the parameter's type. */
  dependency(given: Written, type?: Written): void {
    const written = unaliased(given);
    const call = callIn(written.expr, 0);
    if (!call || !DEPENDS.test(markerOf(written))) {
      this.doubt("dependency", written);
      return;
    }
    const expr = call.args[0] ?? keyword(call, "dependency");
    const options = call.keywords!.filter(
      ([name, value]) => !/^(dependency|use_cache|scopes)$/.test(name) || (value !== expr && runsCode(value)),
    );
    if (call.args.length > 1 || options.length > 0) this.doubt("dependency", written);
    this.callable(expr === undefined && type ? type : { ...written, expr });
  }

  /** The type that a route answers with. */
  response(type: Written, hasBody: boolean): void {
    const own = unaliased(type);
    const isResponse = [libraryName(own), ...basesOf(own)].some(
      (name) => FRAMEWORK.test(name) && /Response$/.test(name),
    );
    if (libraryName(own) === "None" || isResponse || (hasBody && sortOf(own))) return;
    this.doubt(`response ${hasBody}`, type, own);
  }

  private parameter(place: Written, { name, annotation, initial }: Parameter): void {
    const declared = unaliased({ ...place, expr: annotation });
    const generic = genericOf(declared);
    const [type = declared, ...notes] = generic?.name === "Annotated" ? generic.args : [];
    const value = { ...place, expr: initial };
    const isMarked = markerOf(unaliased(value)) !== "";
    const markers = [...notes, ...(isMarked ? [value] : [])].map((each) => unaliased(each));
    const isInPath = this.inPath.includes(name);
    const dependencies = markers.filter((each) => DEPENDS.test(markerOf(each)));
    for (const each of dependencies) this.dependency(each, type);
    const hasDefault = initial !== undefined && !isMarked;
    const isSure =
      dependencies.length > 0
        ? !isInPath && !hasDefault && isPlainType(type)
        : isSureField(type, markers[0], { isInPath, hasDefault, isNote: notes.length > 0 });
    if (isSure && markers.length < 2 && !(hasDefault && runsCode(initial))) return;
    const how = `parameter ${isInPath} ${notes.length} ${dependencies.length}`;
    this.doubt(how, type, ...markers.filter((each) => !dependencies.includes(each)), ...(hasDefault ? [value] : []));
  }
}

/** `Query` for `Query(gt=0)`. Empty for what is no call of FastAPI's. */
function markerOf(written: Written): string {
  const callee = { ...written, expr: callIn(written.expr, 0)?.callee };
  const target = targetOf(callee);
  // A star import brings names that nothing is seen to bind.
  if (target?.kind === "missing" && DEPENDS.test(target.name)) return target.name;
  const name = libraryName(callee);
  return FRAMEWORK.test(name) ? name.replace(FRAMEWORK, "") : "";
}

function isSureField(
  type: Written,
  marker: Written | undefined,
  { isInPath, hasDefault, isNote }: Record<"isInPath" | "hasDefault" | "isNote", boolean>,
): boolean {
  const sort = type.expr === undefined ? "scalar" : sortOf(type);
  if (!marker) {
    const name = libraryName(type);
    return isInPath
      ? sort === "scalar"
      : sort !== undefined || (FRAMEWORK.test(name) && GIVEN.test(name.replace(FRAMEWORK, "")));
  }
  const kind = markerOf(marker);
  if (!sort || !Object.hasOwn(TAKES, kind) || !TAKES[kind]!.includes(sort) || isInPath !== (kind === "Path"))
    return false;
  const call = callIn(marker.expr, 0)!;
  const own = call.args.length > 0 ? call.args[0] : keyword(call, "default");
  const hasOwnDefault = own !== undefined && chainOf(own) !== "Ellipsis";
  if (call.args.length > 1 || (hasOwnDefault && (isNote || isInPath)) || (hasDefault && isInPath)) return false;
  return (
    !runsCode(own) &&
    call.keywords!.every(([name, value]) => PLAIN_OPTION.test(name) && !runsCode(value) && fitsLimit(name, value))
  );
}

/** Pydantic refuses `le="ten"` as it builds the field. */
function fitsLimit(option: string, value: Expr): boolean {
  return !/^([gl][et]|\w+_length)$/.test(option) || typeof value === "number";
}

/** Whether Python can evaluate an annotation that FastAPI does not look at. A name that is not there changes the load. */
function isPlainType(written: Written, depth = 0): boolean {
  const { expr } = written;
  const generic = genericOf(written);
  if (generic) {
    const isKnown =
      /^(Union|Optional|[lL]ist|[dD]ict|[tT]uple|[sS]et|Sequence|(Async)?(Generator|Iterator|Iterable))$/.test(
        generic.name,
      );
    const isQuoted = generic.name === "Union" && generic.args.some((each) => typeof each.expr === "string");
    return (
      sortOf(written) !== undefined ||
      (isKnown && !isQuoted && depth < DEEPEST && generic.args.every((each) => isPlainType(each, depth + 1)))
    );
  }
  if (expr === undefined || typeof expr === "string" || sortOf(written)) return true;
  const target = targetOf(written);
  return Array.isArray(expr) && (expr[0] === "name" || (target !== undefined && target.kind !== "external"));
}
