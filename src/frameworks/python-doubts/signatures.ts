/** Signatures parameter by parameter, which the facts do not keep. Only files with handlers, dependencies or commands are asked. */
import { defineQuery, type Project } from "../../graph/project";
import { toExpr } from "../../languages/python/extract/expr";
import { Scope } from "../../languages/python/extract/scope";
import { statementsOf } from "../../languages/python/statements";
import type { Expression, Statement } from "../../languages/python/syntax/tree";
import type { Expr } from "../../linking/expression";

export interface Parameter {
  name: string;
  annotation?: Expr | undefined;
  initial?: Expr | undefined;
}

export interface Signature {
  parameters: Parameter[];
  returns?: Expr | undefined;
}

/** By qualified name. A name that is defined several times has a row for each. */
interface Declared {
  functions: [name: string, signature: Signature][];
  /** Module-level assignments, for `Size = Annotated[int, Query()]`. */
  aliases: [name: string, value: Expr][];
}

const declaredIn = defineQuery("python signatures in", (project, path: string): Declared => {
  const declared: Declared = { functions: [], aliases: [] };
  const scope = new Scope("module", { name: "", kind: "module", line: 1, print: 0 });
  const convert = (node: Expression | null): Expr | undefined =>
    node ? toExpr(withNamedConstants(node), scope) : undefined;
  const read = (body: Statement[], outer: string): void => {
    for (const node of body) {
      if (node.kind === "compound") for (const clause of node.clauses) read(clause.body, outer);
      else if (node.kind === "class") read(node.body, `${outer}${node.name}.`);
      else if (node.kind === "function") {
        const parameters = node.parameters.map(({ name, annotation, initial }) => ({
          name,
          annotation: convert(annotation),
          initial: convert(initial),
        }));
        declared.functions.push([outer + node.name, { parameters, returns: convert(node.returns) }]);
        read(node.body, `${outer}${node.name}.`);
      } else if (node.kind === "assign" && outer === "" && node.value) {
        for (const target of node.targets)
          if (target.kind === "name") declared.aliases.push([target.id, convert(node.value)!]);
      }
    }
  };
  read(statementsOf(project, path), "");
  return declared;
});

/** An expression has no place for `None` and `...`, which frameworks tell apart. */
function withNamedConstants(node: Expression): Expression {
  return JSON.parse(JSON.stringify(node), (_, each) =>
    each?.kind === "constant" && /^(None|\.\.\.)$/.test(each.value)
      ? { kind: "name", id: each.value === "None" ? "None" : "Ellipsis", line: each.line }
      : each,
  );
}

export function signaturesOf(project: Project, path: string, name: string): Signature[] {
  return declaredIn(project, path).functions.flatMap(([each, signature]) => (each === name ? signature : []));
}

/** The value of a module-level name that is assigned just once. */
export const aliasOf = defineQuery("python alias", (project, path: string, name: string): Expr | undefined => {
  const rows = declaredIn(project, path).aliases.filter(([each]) => each === name);
  return rows.length === 1 ? rows[0]![1] : undefined;
});
