/** Names that are bound under `if TYPE_CHECKING` resolve like any other, but are not there when the code runs. */

import { folderOf } from "../../../base/paths";
import type { PythonSymbol, Uses } from "../facts";
import type { PythonFile } from "../file";
import { unboundKey } from "../keys";
import { findModule } from "../resolve/modules";
import { outlineOf } from "../resolve/outline";

/**
 * Makes a symbol change when a name that it needs moves under the guard. `isInspected` says that a library may
 * evaluate its annotations, as for a model or a handler.
 */
export function linkTypingOnlyUses(file: PythonFile, symbol: PythonSymbol, isInspected: boolean): void {
  const { typingOnly } = outlineOf(file.project, file.path);
  if (typingOnly.length === 0) return;
  const link = ({ refs = [] }: Uses): void => {
    for (const [chain, , line] of refs) {
      const name = chain.split(".", 1)[0]!;
      if (typingOnly.includes(name))
        file.out.edge(file.keyOf(symbol), unboundKey(name), "uses", line, { timing: "never" });
    }
  };
  link(symbol);
  // Any other step runs at load, where a name that is not there changes the load itself.
  if (isInspected || symbol.local) symbol.steps?.forEach(link);
}

/** Whether `from module import name` asks for something that the module has for type checkers only. */
export function isTypingOnly(file: PythonFile, module: string, name: string): boolean {
  const { project, path } = file;
  return (
    findModule(project, folderOf(path), module).some(
      (target) =>
        target.kind === "module" && target.file !== "" && outlineOf(project, target.file).typingOnly.includes(name),
    ) && file.resolve(`${module}:${name}`).some(({ target }) => target.kind !== "module")
  );
}
