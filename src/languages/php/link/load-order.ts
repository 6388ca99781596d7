import { linkStatementOrder, type Statement } from "../../../linking/order";
import { firstLineOf, type PhpFile } from "../file";
import { printOf } from "../print";

/** Functions are there from the start of a file. Its constants, and most of its classes, are there from their line on. */
export function linkLoadOrder({ path, facts, top, taken, out }: PhpFile): void {
  const declared = [...facts.globals.filter(({ kind }) => kind === "constant"), ...facts.classes];
  if (declared.length === 0) return;
  const statements: (Statement & { line: number })[] = [
    ...facts.code.parts!.flatMap((code) =>
      taken.has(code) ? [] : ({ name: `${printOf([code])}`, band: "calls", line: firstLineOf(code) } as const),
    ),
    ...declared.map(({ name, line }) => ({ name, line })),
  ];
  statements.sort((one, other) => one.line - other.line);
  linkStatementOrder(out, { from: top.key, key: `${path}#top`, id: path }, statements);
}
