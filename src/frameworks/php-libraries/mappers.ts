/** Serializers, containers and Doctrine make objects for properties by their types, and find entities by their marks. */
import { fingerprintOf } from "../../graph/fingerprint";
import { HEARSAY } from "../../graph/model";
import { descendsFrom } from "../../languages/php/classes";
import { findAll, shortName } from "../../languages/php/code";
import { declarationsOf } from "../../languages/php/declared";
import type { PhpClass, PhpFile } from "../../languages/php/file";
import { builtKey, classKey } from "../../languages/php/keys";
import { classesNamed } from "../../languages/php/link/targets";
import { classValueKey } from "../../linking/members";

/** Reached by the tests that use such a library. */
export const MAPPING = "php mapping";
export const EVERY_ENTITY = "php every entity";

export function linkMapped(file: PhpFile, { facts, lineage }: PhpClass): void {
  const built = builtKey(lineage);
  const marks = [...facts.attributes.map(({ on }) => on?.name ?? ""), ...facts.tags];
  const isEntity = marks.some((mark) => /^(Doctrine\\|@(ORM|ODM)\\|@Entity\b)/.test(mark));
  if (isEntity) file.edge(EVERY_ENTITY, classValueKey(classKey(lineage)), "may be", facts.line, HEARSAY);
  const properties = facts.members.filter(({ kind }) => kind === "property");
  const documented = facts.members.flatMap(({ name, documented }) =>
    documented === undefined ? [] : `${name} ${documented}`,
  );
  const types = [
    ...properties
      .flatMap(({ code }) => (code.key ? findAll(code.key, ({ kind }) => kind === "class") : []))
      .flatMap(({ name }) => classesNamed(file, name!)),
    ...(documented.join(" ").match(/\b[A-Z][\w\\]*/g) ?? []).flatMap((name) =>
      declarationsOf(file.project, "short", shortName(name)),
    ),
  ];
  if (types.length + documented.length === 0) return;
  const key = `${classKey(lineage)}#property types`;
  const { name: id, line } = facts;
  file.out.declare(key, { kind: "variable", id, line, print: fingerprintOf(...documented), minor: true, quiet: true });
  file.edge(built, key, "is filled by", line, {
    ...(!isEntity && !descendsFrom(lineage, /^Spatie\\LaravelData\\/) && { gate: MAPPING }),
    confidence: 0.5,
  });
  for (const ref of types) file.edge(key, classValueKey(classKey(ref)), "makes", line, HEARSAY);
}
