/**
 * Reflection gives the classes in the types of properties and results. Those of parameters count as used anyway.
 *
 *     new ($property->getType()->getName())
 */
import { filesTagged } from "../../../graph/facts";
import { classValueKey } from "../../../linking/members";
import type { Code } from "../code";
import type { Site } from "../file";
import { ANY_DECLARED_TYPE, classKey } from "../keys";
import { READS_TYPES } from "../tags";
import { linkKind } from "./reflection";
import { classesNamed } from "./targets";

export function linkReflectedTypes(site: Site, { kind, name, key }: Code): void {
  const { file, symbol, line } = site;
  const isTyped = (kind === "closure" || (kind === "parameter" && symbol.kind === "variable")) && key?.parts?.length;
  const isAsking = kind === "method" && (name === "getType" || name === "getReturnType");
  if (!isTyped && !isAsking) return;
  const readers = filesTagged(file.project, READS_TYPES);
  if (isAsking && readers.includes(file.path)) linkKind(site, ANY_DECLARED_TYPE);
  if (isAsking || readers.length === 0) return;
  for (const ref of key!.parts!.flatMap((type) => classesNamed(file, type.name!)))
    file.edge(ANY_DECLARED_TYPE, classValueKey(classKey(ref)), "may be", line, { gate: symbol.key, confidence: 0.5 });
}
