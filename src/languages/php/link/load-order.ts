import { HEARSAY } from "../../../graph/model";
import { declareOrder, linkStatementOrder, orderKey, type Statement } from "../../../linking/order";
import { findAll, GUARDED } from "../code";
import { firstLineOf, type PhpFile } from "../file";
import { printOf } from "../print";

type Placed = Statement & { line: number };

/** Functions are there from the start of a file. Its constants, and most of its classes, are there from their line on. */
export function linkLoadOrder({ path, facts, top, taken, out }: PhpFile): void {
  const placed = (name: string, line: number, needsOthers: boolean): Placed => ({
    name,
    line,
    band: needsOthers ? undefined : "definitions",
  });
  const constants = facts.globals.filter(({ kind }) => kind === "constant");
  if (constants.length + facts.classes.length === 0) return;
  const statements = [
    ...facts.code.parts!.flatMap((code): Placed[] =>
      taken.has(code) || code.name?.startsWith("declare")
        ? []
        : [{ name: `${printOf([code])}`, band: "calls", line: firstLineOf(code) }],
    ),
    ...constants.map(({ name, line, code }) =>
      placed(name, line, findAll(code, ({ kind }) => /onstant$/.test(kind)).length > 0),
    ),
    ...facts.classes.map(({ name, line, parent, interfaces, traits }) =>
      placed(name, line, parent !== undefined || interfaces.length + traits.length > 0),
    ),
  ];
  statements.sort((one, other) => one.line - other.line);
  linkStatementOrder(out, { from: top.key, key: `${path}#top`, id: path }, statements);
}

/**
 * A function that loses its `function_exists` may clash with a library's, and fail the load. Which comes first, the function
 * or its guard, is kept as an order, so that adding a function changes nothing.
 */
export function linkGuards({ path, facts, top, out }: PhpFile): void {
  const functions = facts.globals.filter(({ kind }) => kind === "function");
  const pairs = functions.map(({ name, modifiers }) =>
    modifiers.includes(GUARDED) ? [`${name}?`, name] : [name, `${name}?`],
  );
  if (pairs.length === 0) return;
  const key = `${path}#guards`;
  declareOrder(out, key, `${path}:function_exists`, 1, pairs.sort().flat());
  out.edge(top.key, orderKey(key), "asks", 1, HEARSAY);
}
