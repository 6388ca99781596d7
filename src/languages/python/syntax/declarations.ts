/** The rules on `global` and `nonlocal`, which can be checked only once a scope's body is complete. */
import { fail } from "./cursor";
import { namesIn } from "./nodes";
import { capturesOf } from "./patterns";
import { scope } from "./scope";
import type { Declare, Expression, Parameter, Statement } from "./tree";

/** Checks the current scope, and hands on the `nonlocal` names that a scope further out must bind. */
export function checkDeclarations(body: Statement[], parameters: Parameter[]): void {
  if (!scope.declares && scope.unboundNonlocals.length === 0) return;
  const assigned = new Set(parameters.map((parameter) => parameter.name));
  // An import may come before its name's declaration, and `:=` is recorded without its place.
  const otherwiseBound = new Set(scope.walrusNames);
  const declared = new Map<string, Declare>();
  const statements = flatten(body);
  for (const [index, statement] of statements.entries()) {
    if (statement.kind === "import" || statement.kind === "from") {
      for (const alias of statement.names) otherwiseBound.add(alias.as ?? alias.name.split(".")[0]!);
    } else if (statement.kind === "global" || statement.kind === "nonlocal") {
      for (const name of statement.names) {
        if (assigned.has(name) || mentions(statements.slice(0, index), name)) {
          fail(`'${name}' is used before its '${statement.kind}' statement`, statement.line);
        }
        if ((declared.get(name) ?? statement).kind !== statement.kind) {
          fail(`'${name}' is both global and nonlocal`, statement.line);
        }
        declared.set(name, statement);
      }
    } else for (const name of namesAssignedBy(statement)) assigned.add(name);
  }
  const unbound = scope.unboundNonlocals.filter(({ name }) => {
    if (scope.kind === "class") return name !== "__class__";
    return scope.kind === "module" || declared.has(name) || !(assigned.has(name) || otherwiseBound.has(name));
  });
  for (const [name, { kind, line }] of declared) if (kind === "nonlocal") unbound.push({ name, line });
  for (const each of unbound) {
    if (!scope.parent) fail(`no enclosing function binds the nonlocal name '${each.name}'`, each.line);
    scope.parent.unboundNonlocals.push(each);
  }
}

/** The statements of one scope in order, each block statement before those inside it. */
function flatten(body: Statement[]): Statement[] {
  return body.flatMap((statement) => {
    if (statement.kind !== "compound") return [statement];
    return statement.clauses.flatMap((clause) => [{ ...statement, clauses: [clause] }, ...flatten(clause.body)]);
  });
}

/** The parts of a node that `flatten` lists separately, or that Python may evaluate in a scope of their own. */
const SEPARATE_PARTS = new Set(["body", "annotation", "returns", "typeParameters"]);

/** Walks by reflection, which is slow, but a declaration is nearly always the first statement of its scope. */
function mentions(part: unknown, name: string): boolean {
  if (typeof part !== "object" || part === null) return false;
  const node = part as Expression | Statement;
  if (node.kind === "name") return node.id === name;
  if (node.kind === "comprehension") return mentions(node.loops[0]!.source, name);
  if (node.kind === "assign" && node.operator === "type") return false;
  return Object.entries(part).some(([key, value]) => !SEPARATE_PARTS.has(key) && mentions(value, name));
}

function namesAssignedBy(statement: Statement): string[] {
  switch (statement.kind) {
    case "function":
    case "class":
      return [statement.name];
    case "assign":
      return statement.targets.flatMap(namesIn);
    case "del":
      return statement.values.flatMap(namesIn);
    case "compound":
      return statement.clauses.flatMap((clause) =>
        clause.keyword === "case" ? capturesOf(clause.values[0]!) : clause.targets.flatMap(namesIn),
      );
    default:
      return [];
  }
}
