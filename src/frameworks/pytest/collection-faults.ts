/** A mark or a fixture that pytest refuses keeps the whole file from being collected: https://docs.pytest.org/en/stable/how-to/parametrize.html */
import { unique } from "../../base/collections";
import { words } from "../../base/text";
import { defineQuery, type Project } from "../../graph/project";
import { type Chain, chainOf, type Table } from "../../languages/python/facts";
import { argument, type PythonFile } from "../../languages/python/file";
import { resolve } from "../../languages/python/resolve/names";
import { keyword, type Site, sitesOf } from "../../languages/python/sites";
import { isTagged } from "../../linking/expression";
import { isKind } from "../../linking/value";
import type { PytestSettings } from "../../runners/pytest/settings";
import { Doubts, type Parameters } from "../python-doubts/doubts";
import { openFile } from "../python-web/routing";
import { namesIn } from "./requests";

const PARAMETRIZE: Parameters = { names: ["argnames", "argvalues", "indirect", "ids", "scope"], required: 2 };
const FIXTURE: Parameters = { names: [], required: 0, options: /^(scope|params|autouse|ids|name)$/ };
const SCOPE = /^(function|class|module|package|session)$/;
const MARKS = words("parametrize skip skipif xfail usefixtures filterwarnings");
const MISSPELT = /^(parameteri[sz]e|parametrise)$/;

export function linkCollectionFaults(file: PythonFile, settings: PytestSettings | undefined): void {
  for (const site of sitesOf(file)) {
    const name = site.isDecorator ? file.external(site.step!.callee ?? "") : undefined;
    if (!name?.startsWith("pytest.")) continue;
    const doubts = new Doubts(file);
    const mark = /^pytest\.mark\.(\w+)/.exec(name)?.[1];
    if (name === "pytest.fixture") reviewFixture(doubts, site);
    else if (mark === "parametrize") reviewTable(doubts, site);
    else if (mark === undefined || MISSPELT.test(mark) || !isKnownMark(mark, settings)) doubts.doubt(name);
    doubts.link(site);
  }
}

/** A plugin may have registered any other, which is why it is only doubted. */
function isKnownMark(mark: string, settings: PytestSettings | undefined): boolean {
  return MARKS.has(mark) || (settings?.onlyMarks?.includes(mark) ?? true);
}

function reviewFixture(doubts: Doubts, { call, symbol }: Site): void {
  doubts.names(call, FIXTURE);
  const given = keyword(call, "scope");
  const scope = given === undefined ? "function" : doubts.file.evaluate(given, symbol);
  if (typeof scope !== "string" || !SCOPE.test(scope)) doubts.doubt(`scope ${JSON.stringify([given, scope])}`);
  const isMarked = symbol.steps!.some(({ callee = "" }) => doubts.file.external(callee)?.startsWith("pytest.mark."));
  if (isMarked || symbol.name === "request") doubts.doubt(`fixture ${symbol.name}`);
}

function reviewTable(doubts: Doubts, { call, step, symbol }: Site): void {
  const { file } = doubts;
  doubts.names(call, PARAMETRIZE);
  const [given, rows, indirect, ids] = PARAMETRIZE.names.map((name, place) => argument(call, place, name));
  const listed = file.evaluate(given, symbol);
  const names = namesIn(listed);
  const table = step!.table
    ? { path: file.path, table: step!.table }
    : tableNamed(file.project, file.path, chainOf(rows));
  const count = table?.table[0];
  const widths = table?.table[1].map((width) => widthOf(file.project, table.path, width)) ?? [undefined];
  // A single name in a string takes a whole row, whatever that is.
  const takesRow = typeof listed === "string" && names.length === 1;
  const fits = (width: number | undefined): boolean =>
    width === undefined || Math.abs(width) === names.length || (takesRow && width >= 0);
  // Code that builds rows runs as the module loads, but the names that they must fit are only stored.
  if (!takesRow && (widths.includes(undefined) || count === null))
    doubts.doubt(`${names.length} names ${rows === null ? symbol.name : ""}`, doubts.written(rows));
  const lacksComma =
    typeof listed === "string" && listed.split(",").filter((each) => each.trim()).length < names.length;
  const hasOtherIds = isTagged(ids, "list") && ids[1].length !== (count ?? ids[1].length);
  const chosen = file.evaluate(indirect, symbol);
  const isFaulty =
    (names.length > 0 && !widths.every(fits)) ||
    /^(number|boolean)$/.test(typeof rows) ||
    unique(names).length < names.length ||
    names.includes("request") ||
    lacksComma ||
    hasOtherIds ||
    (isKind(chosen, "list") && namesIn(chosen).some((name) => !names.includes(name)));
  if (isFaulty) doubts.doubt(`table of ${symbol.name}`);
}

function tableNamed(project: Project, path: string, chain = ""): { path: string; table: Table } | undefined {
  const [{ target } = {}] = resolve(project, path, chain);
  const table = target?.kind === "variable" ? tableOf(project, target.file, target.name) : undefined;
  return table && target?.kind === "variable" ? { path: target.file, table } : undefined;
}

function widthOf(project: Project, path: string, width: number | Chain): number | undefined {
  return typeof width === "number" ? width : (tableNamed(project, path, width)?.table[0] ?? undefined);
}

const tableOf = defineQuery("python table", (project, path: string, name: string): Table | undefined => {
  const { kind, steps = [] } = openFile(project, path).symbol(name) ?? {};
  return kind === "variable" ? steps.at(-1)?.table : undefined;
});
