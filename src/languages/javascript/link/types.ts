import { filesTagged, traitsOf } from "../../../graph/facts";
import { fileKey, HOLE, loadKey, symbolKey } from "../../../graph/keys";
import { defineQuery } from "../../../graph/project";
import { suitesOf, suitesOwning } from "../../../graph/suites";
import { READS_TYPES } from "../facts";
import { isJavaScript } from "../files";
import { resolveImport } from "../resolve/resolve";
import { checksTypesOf, runsJavaScript } from "../suites";
import type { JavaScriptFile } from "./file";
import { AMBIENT_TYPES, annotationsKey, typesKey } from "./keys";

const someSuiteChecksTypes = defineQuery("js checks types", (project): boolean =>
  suitesOf(project).some(
    (suite) => runsJavaScript(suite) && (suite.settings.checksTypes || suite.settings.typecheck.length > 0),
  ),
);

const someFileReadsTypes = defineQuery(
  "js reads types",
  (project): boolean => filesTagged(project, READS_TYPES).length > 0,
);

/**
 * Types count only where something reads them, and there by whole files. A compiler infers types from bodies and reports
 * an error anywhere in a file, so a test that it checks depends on every token of what it imports.
 */
export function linkTypes(file: JavaScriptFile): void {
  const { project, path, facts, out } = file;
  if (someFileReadsTypes(project)) {
    linkLayer(file, annotationsKey, "(annotations)", facts.types?.[0]);
    if (path.endsWith(".vue")) out.edge(symbolKey(path, "default"), annotationsKey(path), "takes props from", 1);
    // Props whose type the compiler cannot work out fail the import.
    if (path.endsWith(".vue") && traitsOf(project, path)?.tags?.includes(READS_TYPES))
      out.edge(loadKey(path), annotationsKey(path), "is compiled with", 1);
  }
  if (!someSuiteChecksTypes(project)) return;
  linkLayer(file, typesKey, "(types)", facts.types?.[1]);
  const isAmbient = facts.augments || (/\.d\.[cm]?ts$/.test(path) && facts.format !== "module");
  const suites = suitesOwning(project, path);
  if (isAmbient && suites.length === 0) out.edge(AMBIENT_TYPES, typesKey(path), "declares", 1);
  if (!suites.some((suite) => checksTypesOf(suite, path))) return;
  for (const key of [typesKey(path), AMBIENT_TYPES]) out.edge(loadKey(path), key, "is checked against", 1);
}

function linkLayer(
  file: JavaScriptFile,
  keyOf: (path: string) => string,
  label: string,
  print: number | undefined,
): void {
  const { project, path, facts, out } = file;
  const key = keyOf(path);
  if (print !== undefined) out.declare(key, { kind: "variable", id: `${path}:${label}`, line: 1, print, minor: true });
  const loads = facts.units.flatMap((unit) => unit.loads ?? []);
  const specifiers = new Map([
    ...loads.flatMap(([, line, expr]) =>
      typeof expr === "string" && !expr.includes(HOLE) ? [[expr, line] as const] : [],
    ),
    ...facts.imports.map(({ specifier, line }) => [specifier, line] as const),
  ]);
  for (const [specifier, line] of specifiers) {
    for (const target of resolveImport(project, path, specifier)) {
      if (isJavaScript(project, target)) out.edge(key, keyOf(target), "imports", line);
      else if (keyOf === typesKey && target.endsWith(".json")) out.edge(key, fileKey(target), "imports", line);
    }
  }
}
