import type { Analysis } from "../analysis/analyse";
import { unique } from "../base/collections";
import { nearest } from "../base/text";
import { UserError } from "../base/user-error";
import type { GivenChanges } from "../changes/changes";
import type { Graph, GraphSymbol } from "../graph/graph";
import { fileKey, loadKey } from "../graph/keys";
import { selectTests } from "../selection/select";
import { toReport } from "./report";
import { printable } from "./style";
import { listSection, placedRows, renderText, type TextOptions } from "./text";
import type { Report } from "./types";
import { type Dependent, directUsers } from "./users";

/** What depends on a file or symbol. `selection` is what would be selected if it changed. */
export interface Impact {
  schema: 1;
  /** The file, or the ids of the symbols that the query matched. */
  targets: string[];
  /** The direct users; with `imports`, the modules that import the file. */
  callers?: Dependent[];
  importers?: Dependent[];
  selection: Report;
}

export async function findImpact(
  analysis: Analysis,
  query: { text: string; path: string; imports: boolean },
): Promise<Impact> {
  const { graph, after } = analysis;
  const file = [query.path, query.text].find((path) => after.entry(path));
  const symbols = file === undefined ? symbolsNamed(graph, query.text) : graph.symbolsIn(file);
  const given: GivenChanges = file === undefined ? { files: [], symbols } : { files: [file] };
  const selection = toReport(await selectTests(analysis, { given }));
  const targets = file === undefined ? unique(symbols.map(({ id }) => id)) : [file];
  const files = file === undefined ? unique(symbols.map((symbol) => symbol.file)) : [file];
  const modules = files
    .flatMap((path) => [graph.find(loadKey(path)), graph.find(fileKey(path))])
    .filter((node) => node >= 0);
  if (query.imports) return { schema: 1, targets, importers: directUsers(graph, modules, false), selection };
  const used = symbols.filter(({ kind }) => kind !== "load" || symbols.length === 1).map(({ node }) => node);
  return { schema: 1, targets, callers: directUsers(graph, used.length > 0 ? used : modules, true), selection };
}

/** By id, else by the end of the id: `Cart.total` or `total`. */
function symbolsNamed(graph: Graph, text: string): GraphSymbol[] {
  const all = graph.allSymbols();
  const exact = all.filter(({ id }) => id === text);
  const found =
    exact.length > 0 ? exact : all.filter(({ id }) => id.endsWith(text) && /[.:\\/]/.test(id.at(-text.length - 1)!));
  if (found.length > 0) return found;
  const meant = nearest(
    text,
    all.map(({ id }) => (text.includes(":") ? id : id.split(/[.:\\]/).at(-1)!)),
  );
  throw new UserError(
    `"${text}" is neither a file nor a symbol. ${meant ? `Did you mean "${meant}"?` : "Give a path, or an id such as shop.cart:Cart.total."}`,
  );
}

export function renderImpact({ targets, callers, importers, selection }: Impact, options: TextOptions): string {
  const rows = placedRows(callers ?? importers ?? [], options.width - 2);
  const title = callers ? "Used by" : "Imported by";
  const users = rows.length > 0 ? listSection(title, rows, options) : [`${title} nothing.`];
  const tests = renderText({ ...selection, merge_base: null, untested: [] }, options);
  return `${options.style.bold(targets.map(printable).join("\n"))}\n\n${users.join("\n")}\n\nA change would select: ${tests}`;
}
