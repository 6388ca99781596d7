import { loadKey } from "../../graph/keys";
import { calleeName, chainOf } from "../../languages/python/facts";
import { argument, type PythonFile } from "../../languages/python/file";
import { valueKey } from "../../languages/python/keys";
import type { Place } from "../../languages/python/link/references";
import { linkDottedName } from "../../languages/python/link/strings";
import { linkCode } from "../../languages/python/link/uses";

/**
 * The arguments of marks and fixtures that pytest runs. If `ids` fails, none of the file's tests is collected.
 *
 *     @pytest.mark.parametrize("order", ORDERS, ids=describe)
 *     @pytest.mark.skipif("not features.SEARCH")
 */
export function linkMarkArguments(file: PythonFile): void {
  for (const { call, symbol, step } of file.calls()) {
    if (!step) continue;
    const name = calleeName(call);
    const ids = name === "parametrize" || name === "fixture" ? argument(call, 3, "ids") : undefined;
    for (const { target } of file.resolve(chainOf(ids) ?? ""))
      if (target.kind === "function") file.out.edge(loadKey(file.path), valueKey(target), "calls", call.line);
    const condition = name === "skipif" || name === "xfail" ? argument(call, 0, "condition") : undefined;
    if (typeof condition === "string") linkCode(file, file.keyOf(symbol), condition, call.line);
    for (const filter of name === "filterwarnings" ? call.args : [])
      if (typeof filter === "string") linkWarningFilters({ file, from: file.keyOf(symbol), line: call.line }, filter);
  }
}

/** pytest imports the category of each filter, as in `ignore::shop.errors.OldWarning`, and stops if it cannot. */
export function linkWarningFilters(place: Place, filters: string): void {
  for (const filter of filters.split("\n")) {
    const category = filter.split(":")[2]?.trim() ?? "";
    if (/^\w+(\.\w+)+$/.test(category)) linkDottedName(place, category, "runs");
  }
}
