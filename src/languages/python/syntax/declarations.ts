/** The rules on `global` and `nonlocal`, which can be checked only once a scope's body is complete. */
import { fail } from "./cursor";
import { isStar } from "./nodes";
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
  for (const statement of flatten(body)) {
    if (statement.kind === "import" || statement.kind === "from") {
      for (const alias of statement.names) otherwiseBound.add(alias.as ?? alias.name.split(".")[0]!);
    } else if (statement.kind === "global" || statement.kind === "nonlocal") {
      for (const name of statement.names) {
        if (assigned.has(name)) fail(`'${name}' is bound before its '${statement.kind}' statement`, statement.line);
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

function namesIn(target: Expression | null): string[] {
  if (target?.kind === "name") return [target.id];
  if (target?.kind === "tuple" || target?.kind === "list") return target.items.flatMap(namesIn);
  return target && isStar(target) ? namesIn(target.operands[0]!) : [];
}
