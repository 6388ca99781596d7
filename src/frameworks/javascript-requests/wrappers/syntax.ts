/** What the facts do not say about names. Only the files that define or use a wrapper are asked. */
import type { Node, Program } from "oxc-parser";
import { defineQuery, type Project } from "../../../graph/project";
import { bare, isCallable } from "../../../languages/javascript/extract/nodes";
import { lineFinder, parse, syntaxOf } from "../../../languages/javascript/extract/parse";

/** The places in a node that declare or assign the names in them. */
const BINDS: Record<string, string[]> = {
  VariableDeclarator: ["id"],
  AssignmentExpression: ["left"],
  UpdateExpression: ["argument"],
  ForInStatement: ["left"],
  ForOfStatement: ["left"],
  CatchClause: ["param"],
  FunctionDeclaration: ["id", "params"],
  FunctionExpression: ["id", "params"],
  ArrowFunctionExpression: ["params"],
  ClassDeclaration: ["id"],
};

function programOf(project: Project, path: string): { program: Program; lineOf(offset: number): number } | undefined {
  // A component's markup may use any name of its script.
  const text = /\.([cm]?[jt]s|[jt]sx)$/.test(path) ? project.text(path) : undefined;
  if (text === undefined) return undefined;
  const lineOf = lineFinder(text);
  const parsed = parse(text, syntaxOf(path), lineOf);
  return "program" in parsed ? { program: parsed.program, lineOf } : undefined;
}

/** Every node below, each with the one that holds it. */
function nodesIn(root: unknown): [node: Node, parent: Node | undefined][] {
  const isNode = (value: unknown): value is Node => typeof (value as Node | null)?.type === "string";
  const found = [root]
    .flat(2)
    .filter(isNode)
    .map((node): [Node, Node | undefined] => [node, undefined]);
  for (const [node] of found)
    for (const child of Object.values(node).flat()) if (isNode(child)) found.push([child, node]);
  return found;
}

function namesIn(root: unknown): string[] {
  return nodesIn(root).flatMap(([node]) => (node.type === "Identifier" ? node.name : []));
}

/** For each top-level function, its parameters by place. One that may hold anything but its argument is the empty string. */
export const parametersIn = defineQuery("js plain parameters", (project, path: string): [string, string[]][] =>
  (programOf(project, path)?.program.body ?? []).flatMap((statement) => {
    const node = "declaration" in statement ? statement.declaration : statement;
    const definitions: { id?: Node | null; init?: Node | null }[] =
      node?.type === "VariableDeclaration"
        ? node.declarations
        : node?.type === "FunctionDeclaration"
          ? [{ id: node.id, init: node }]
          : [];
    return definitions.flatMap(({ id, init }): [string, string[]][] => {
      const value = init && bare(init);
      if (id?.type !== "Identifier" || !value || !isCallable(value)) return [];
      const bound = nodesIn(value).flatMap(([each]) =>
        namesIn(BINDS[each.type]?.map((key) => each[key as keyof Node])),
      );
      const isOpen = namesIn(value).some((name) => name === "arguments" || name === "eval");
      const names = value.params
        .filter((each) => each.type !== "Identifier" || each.name !== "this")
        .map((each) =>
          each.type === "Identifier"
            ? each.name
            : each.type === "AssignmentPattern" && each.left.type === "Identifier"
              ? each.left.name
              : "",
        );
      return [[id.name, names.map((name) => (!isOpen && bound.indexOf(name) === bound.lastIndexOf(name) ? name : ""))]];
    });
  }),
);

/**
 * The line of each call of one of the names, which are joined by spaces. Absent if the file may use one in any other way
 * than to call, declare, import or export it.
 */
export const callLinesIn = defineQuery(
  "js calls by name",
  (project, path: string, joined: string): number[] | undefined => {
    const parsed = programOf(project, path);
    if (!parsed) return undefined;
    const names = joined.split(" ");
    const nodes = nodesIn(parsed.program);
    const calls = new Map<Node, number>();
    for (const [node] of nodes) {
      if (node.type !== "CallExpression") continue;
      const callee = bare(node.callee);
      calls.set(
        callee.type === "MemberExpression" && !callee.computed ? callee.property : callee,
        parsed.lineOf(node.start),
      );
    }
    const lines: number[] = [];
    for (const [node, parent] of nodes) {
      const isKey =
        node.type === "Literal" &&
        /^(MemberExpression|Property)$/.test(parent!.type) &&
        !("value" in parent! && parent.value === node);
      const name =
        node.type === "Identifier" || node.type === "JSXIdentifier" ? node.name : isKey ? node.value : undefined;
      if (typeof name !== "string" || !names.includes(name)) continue;
      if (calls.has(node)) lines.push(calls.get(node)!);
      else if (
        !/^(Import\w*Specifier|Export(Specifier|DefaultDeclaration))$/.test(parent!.type) &&
        !("id" in parent! && parent.id === node)
      )
        return undefined;
    }
    return lines;
  },
);
