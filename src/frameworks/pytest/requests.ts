import { derived } from "../../base/collections";
import { defineQuery, type Project } from "../../graph/project";
import { type Call, chainOf, type PythonFacts, type PythonSymbol, tailOf } from "../../languages/python/facts";
import { argument } from "../../languages/python/file";
import { evaluate } from "../../languages/python/resolve/constants";
import { externalName, resolve, resolveAliased } from "../../languages/python/resolve/names";
import { pythonFacts, symbolsByName } from "../../languages/python/resolve/outline";
import { type Expr, isTagged } from "../../linking/expression";
import { isKind, type Value } from "../../linking/value";
import { FIXTURE, fixtureMaker, mayBeAutomatic } from "./fixture-makers";

/** What a function or class asks pytest for, and whether it is a fixture itself. */
export interface Requests {
  /** Fixtures, by parameter or by `usefixtures`. */
  wants: string[];
  /** Parameters that `parametrize` fills in, which then are no fixtures. */
  direct?: string[];
  /** All the names that `parametrize` is given, the indirect ones too. */
  filled?: string[];
  fixture?: { name: string; autouse: boolean };
}

const requestsQuery = defineQuery("pytest requests", (project, path: string): [string, Requests][] => {
  const facts = pythonFacts(project, path);
  return (facts?.symbols ?? []).flatMap((symbol): [string, Requests][] => {
    const requests = symbol.local ? undefined : readRequests(project, path, facts!, symbol);
    return requests && (requests.wants.length > 0 || requests.direct || requests.fixture)
      ? [[symbol.name, requests]]
      : [];
  });
});

const indexRequests = derived((entries: [string, Requests][]) => new Map(entries));

/** By qualified name. `pytestmark` is there under its own name. */
export function requestsIn(project: Project, path: string): Map<string, Requests> {
  return indexRequests(requestsQuery(project, path));
}

/** What a module's `pytestmark` asks for on behalf of all its tests. It may be imported. */
export function moduleMarks(project: Project, path: string): Requests[] {
  const own = requestsIn(project, path).get("pytestmark");
  const wants = markedBy(project, path, "pytestmark");
  return [...(own ? [own] : []), ...(wants.length > 0 ? [{ wants }] : [])];
}

function readRequests(project: Project, path: string, facts: PythonFacts, symbol: PythonSymbol): Requests {
  const constant = (expr: Expr | undefined): Value => evaluate(project, path, facts, undefined, expr);
  const parameters = (symbol.parameters ?? []).filter(
    (name) => !name.endsWith("=") && name !== "self" && name !== "cls",
  );
  const requests: Requests = { wants: parameters };
  const note = (callee: string, call: Call | undefined): void => {
    const name = externalName(resolveAliased(project, path, callee)) ?? callee;
    const isDefinition = symbol.kind !== "variable" && !/^test/i.test(tailOf(symbol.name));
    const maker = isDefinition ? fixtureMaker(project, path, callee) : undefined;
    if ((maker || FIXTURE.test(name)) && symbol.kind !== "class") {
      const given = call && constant(argument(call, 9, "name"));
      requests.fixture = {
        name: typeof given === "string" ? given : tailOf(symbol.name),
        autouse: maker?.autouse === true || (call !== undefined && mayBeAutomatic(call)),
      };
    } else if (call && tailOf(name) === "usefixtures") requests.wants.push(...namesIn(constant(["list", call.args])));
    else if (call && tailOf(name) === "parametrize") {
      const indirect = argument(call, 2, "indirect");
      const listed =
        indirect === undefined || indirect === false
          ? []
          : isKind(constant(indirect), "list")
            ? namesIn(constant(indirect))
            : undefined;
      const names = namesIn(constant(argument(call, 0, "argnames")));
      requests.filled = [...(requests.filled ?? []), ...names];
      requests.direct = [...(requests.direct ?? []), ...names.filter((each) => listed && !listed.includes(each))];
    } else if (!call) requests.wants.push(...markedBy(project, path, callee));
  };
  for (const step of symbol.steps ?? []) {
    const isMark =
      step.role === "decorator" ||
      symbol.name === "pytestmark" ||
      symbol.kind === "class" ||
      symbol.kind === "variable";
    if (!isMark) continue;
    if (
      step.callee !== undefined &&
      (step.role === "decorator" || !FIXTURE.test(step.callee) || symbol.kind === "variable")
    )
      note(step.callee, step.call);
    for (const call of step.calls ?? [])
      if (tailOf(chainOf(call.callee) ?? "") === "usefixtures") note(chainOf(call.callee)!, call);
  }
  const marks = symbol.fields?.find(([name]) => name === "pytestmark")?.[1];
  for (const chain of listedNames(marks)) requests.wants.push(...markedBy(project, path, chain));
  return requests;
}

/**
 * The fixtures that the marks in a variable ask for.
 *
 *     needs_db = pytest.mark.usefixtures("db")
 *     pytestmark = [needs_db, *SLOW_MARKS]
 */
function markedBy(project: Project, path: string, chain: string, seen = new Set<string>()): string[] {
  return resolve(project, path, chain).flatMap(({ target }) => {
    if (target.kind !== "variable" || seen.has(`${target.file}:${target.name}`)) return [];
    seen.add(`${target.file}:${target.name}`);
    const { wants, others } = marksIn(project, target.file, target.name);
    return [...wants, ...others.flatMap((other) => markedBy(project, target.file, other, seen))];
  });
}

const marksIn = defineQuery("pytest mark", (project, path: string, name: string) => {
  const facts = pythonFacts(project, path);
  const value = facts && symbolsByName(facts).get(name)?.value;
  const wants = itemsOf(value).flatMap((item) =>
    isTagged(item, "call") && tailOf(chainOf(item[1]) ?? "") === "usefixtures"
      ? namesIn(evaluate(project, path, facts, undefined, ["list", item[2]]))
      : [],
  );
  return { wants, others: listedNames(value) };
});

function listedNames(marks: Expr | undefined): string[] {
  return itemsOf(marks).flatMap((item) => chainOf(item) ?? []);
}

/** The marks in a value that is one, or lists several. */
function itemsOf(marks: Expr | undefined): Expr[] {
  if (!Array.isArray(marks)) return [];
  if (marks[0] === "list" || marks[0] === "either") return marks[1].flatMap(itemsOf);
  if (marks[0] === "binary") return [...itemsOf(marks[2]), ...itemsOf(marks[3])];
  return marks[0] === "spread" ? itemsOf(marks[1]) : [marks];
}

/** `"a, b"` or `["a", "b"]`. */
export function namesIn(value: Value): string[] {
  if (isKind(value, "list")) return value.items.flatMap(namesIn);
  if (isKind(value, "either")) return value.options.flatMap(namesIn);
  return typeof value === "string" ? value.split(/[\s,]+/).filter((name) => name !== "") : [];
}
