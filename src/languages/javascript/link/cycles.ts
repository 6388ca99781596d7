import { factsOf } from "../../../graph/facts";
import { defineCycles } from "../../../linking/cycles";
import type { Facts } from "../facts";
import { resolveImport } from "../resolve/resolve";
import { hasSourceExtension, JAVASCRIPT } from "../sources";

export const isInCycle = defineCycles("js", hasSourceExtension, (project, path) =>
  (factsOf<Facts>(project, JAVASCRIPT, path)?.imports ?? []).flatMap(({ kind, specifier }) =>
    kind === "type" ? [] : resolveImport(project, path, specifier),
  ),
);
