import { nameOf } from "../../base/paths";
import type { Sources } from "../../graph/plugins";

export const PYTHON = "python";

export const pythonSources: Sources = {
  id: PYTHON,
  owns: (path) => path.endsWith(".py") || path.endsWith(".pyw"),
  ownsScript: (_, text) => /^#!.*\b(python|pypy|uv run)|^(import [\w.]+|from [\w.]+ import [\w, ]+)\r?\n/.test(text),
};

export function isInit(path: string): boolean {
  return nameOf(path) === "__init__.py";
}
