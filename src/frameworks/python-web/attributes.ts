/**
 * What a test class keeps on `self`, from every assignment in the classes that an instance of it may be made of.
 *
 *     def setUp(self):
 *         self.url = reverse("cart")
 */
import { derived, groupBy, unique } from "../../base/collections";
import { HOLE, symbolKey } from "../../graph/keys";
import { defineQuery } from "../../graph/project";
import { toExpr } from "../../languages/python/extract/expr";
import { Scope } from "../../languages/python/extract/scope";
import { type PythonSymbol, parentOf, tailOf } from "../../languages/python/facts";
import type { PythonFile } from "../../languages/python/file";
import { type ClassName, classInfo } from "../../languages/python/resolve/classes";
import { evaluate } from "../../languages/python/resolve/constants";
import { outlineOf, pythonFacts } from "../../languages/python/resolve/outline";
import { isTestCode } from "../../languages/python/sites";
import { statementsOf } from "../../languages/python/statements";
import type { Expression, Statement } from "../../languages/python/syntax/tree";
import type { Expr } from "../../linking/expression";
import { textsOf } from "../../linking/value";

/** The method, with `self` bound to the strings that the attributes in `used` may hold. */
export function withAttributes(file: PythonFile, symbol: PythonSymbol, used: Expr | undefined): PythonSymbol {
  const { project, path } = file;
  if (symbol.kind !== "method" || symbol.local || symbol.parameters?.[0] !== "self" || !isTestCode(file)) return symbol;
  const code = JSON.stringify([used, symbol.locals]);
  const names = unique(Array.from(code.matchAll(/\["name","\$self"\],"(\w+)"/g), ([, name]) => name!));
  if (names.length === 0 || symbol.locals?.some(([name]) => name === "$self")) return symbol;
  const entries = names.map((name): [Expr, Expr] => [
    name,
    ["either", textsOfAttribute(project, path, parentOf(symbol.name), name)],
  ]);
  return {
    ...symbol,
    locals: [...(symbol.locals ?? []), ["$self", ["object", [[null, ["spread", null]], ...entries]]]],
  };
}

const textsOfAttribute = defineQuery(
  "python attribute texts",
  (project, path: string, owner: string, name: string): string[] => {
    const { heirs, foreign } = indexed(testClasses(project));
    const family = [
      { file: path, name: owner },
      ...(heirs.get(symbolKey(path, owner)) ?? []).map(([, heir]) => heir),
    ].flatMap((each) => classInfo(project, each.file, each.name).order);
    const texts = family.flatMap(({ file, name: own }) => {
      const { symbols } = outlineOf(project, file);
      const isOpen =
        symbols.has(`${own}.${name}`) || symbols.get(own)?.decorators?.some((each) => /parameteri[sz]ed/.test(each));
      return isOpen
        ? HOLE
        : assignmentsIn(project, file).flatMap(([holder, each, texts]) =>
            holder === own && (each === name || each === HOLE) ? texts : [],
          );
    });
    return texts.length === 0 || foreign.has(name) ? [HOLE] : unique(texts);
  },
);

/** A file's classes by each of their ancestors, and the attributes that it sets on others: `request.cls.url = url`. */
const testClassesIn = defineQuery("python test classes in", (project, file: string) => {
  const symbols = pythonFacts(project, file)?.symbols ?? [];
  const heirs = symbols
    .filter(({ bases }) => bases?.length)
    .flatMap(({ name }) =>
      classInfo(project, file, name)
        .order.slice(1)
        .map((base): [string, ClassName] => [symbolKey(base.file, base.name), { file, name }]),
    );
  const places = symbols.flatMap(({ effects, steps = [] }) => [
    ...(effects?.writes ?? []).map(([place]) => place),
    ...steps.flatMap(({ writes = [] }) => writes),
  ]);
  return { heirs, foreign: unique(places.filter((place) => /^(?!(self|cls)\.\w+$).*\./.test(place)).map(tailOf)) };
});

const testClasses = defineQuery("python test classes", (project) =>
  project
    .under("")
    .filter((path) => path.endsWith(".py") && isTestCode({ path }))
    .map((path) => testClassesIn(project, path)),
);

const indexed = derived((files: ReturnType<typeof testClasses>) => ({
  heirs: groupBy(
    files.flatMap(({ heirs }) => heirs),
    ([base]) => base,
  ),
  foreign: new Set(files.flatMap(({ foreign }) => foreign)),
}));

/** The facts do not keep what is assigned to an attribute, so the file is read again. The attribute `HOLE` is any. */
const assignmentsIn = defineQuery("python attributes in", (project, path: string) => {
  const rows: [holder: string, attribute: string, texts: string[]][] = [];
  const read = (body: Statement[], holder: string, scope: Scope): void => {
    const assign = (target: Expression | null, value: Expression | null): void => {
      if (target?.kind === "tuple" || target?.kind === "list") for (const item of target.items) assign(item, null);
      const name =
        target?.kind === "attribute" ? target.name : target?.kind === "name" && scope.kind === "class" ? target.id : "";
      if (name === "") return;
      const expr = toExpr(value, scope);
      rows.push([holder, name, textsOf(evaluate(project, path, undefined, scope.symbol, expr))]);
    };
    for (const node of body) {
      if (node.kind === "compound") {
        for (const clause of node.clauses) {
          for (const target of clause.targets) assign(target, null);
          read(clause.body, holder, scope);
        }
      } else if (node.kind === "class" || node.kind === "function") {
        const inner = new Scope(node.kind, { name: node.name, kind: node.kind, line: node.line, print: 0 }, scope);
        for (const { name } of node.kind === "function" ? node.parameters : []) inner.bind(name);
        inner.gather(node.body);
        const isOwn = node.kind === "class" && scope.kind !== "function";
        read(node.body, isOwn ? [holder, node.name].filter(Boolean).join(".") : holder, inner);
      } else if (node.kind === "assign" && node.value) {
        // `url = None` in a base class only says that its heirs have one.
        if (node.value.kind === "constant" && node.value.value === "None") continue;
        for (const target of node.targets) assign(target, node.operator === "=" ? node.value : null);
      } else if (node.kind === "expression" && /"id":"(setattr|vars)"|"name":"__dict__"/.test(JSON.stringify(node))) {
        rows.push([holder, HOLE, [HOLE]]);
      }
    }
  };
  read(statementsOf(project, path), "", new Scope("module", { name: "", kind: "module", line: 1, print: 0 }));
  return rows;
});
