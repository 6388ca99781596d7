import { loadKey } from "../../graph/keys";
import { calleeName, chainOf } from "../../languages/python/facts";
import { argument, type PythonFile } from "../../languages/python/file";
import { valueKey } from "../../languages/python/keys";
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
  }
}
