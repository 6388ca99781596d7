/**
 * A docblock is code to a test that reads it: its annotations to a library's reader, and all of it to `getDocComment`.
 *
 *     @ORM\Entity(repositoryClass="App\Songs")
 */
import { filesTagged } from "../../../graph/facts";
import { fingerprintOf } from "../../../graph/fingerprint";
import { loadKey, symbolKey } from "../../../graph/keys";
import { CONVENTION, HEARSAY } from "../../../graph/model";
import { classValueKey } from "../../../linking/members";
import { findMember, memberId, slotOf } from "../classes";
import type { Code, Docblock, MemberFacts } from "../code";
import { declarationsOf } from "../declared";
import type { PhpFile, Site } from "../file";
import { ANY_ANNOTATION, ANY_DOCBLOCK, classKey, kindKey, methodKey, probeKey } from "../keys";
import { IS_ANNOTATION, READS_DOCBLOCKS } from "../tags";
import { linkKind } from "./reflection";

const READS_ANNOTATIONS = /^get(Class|Method|Property|Function)Annotations?$/;

export function linkDocblockReader(site: Site, { kind, name = "" }: Code): void {
  if (kind === "method" && READS_ANNOTATIONS.test(name)) linkKind(site, ANY_ANNOTATION);
  const isParser = kind === "class" && /\\(DocBlockFactory|PhpDocExtractor|PhpStanExtractor)$/.test(name);
  if (isParser || (kind === "method" && name === "getDocComment"))
    for (const hub of [ANY_ANNOTATION, ANY_DOCBLOCK]) linkKind(site, hub);
}

export function linkDocblocks(file: PhpFile): void {
  for (const { facts, lineage } of file.classes) {
    const key = classKey(lineage);
    for (const each of [facts, ...facts.members]) {
      const id = each === facts ? facts.name : memberId(facts.name, each as MemberFacts);
      linkDocblock(file, each, id, key);
      // A library may call a method for its annotation.
      if (each.kind !== "method" || !each.docblock?.annotations) continue;
      const hub = `${key}#annotated`;
      file.edge(ANY_ANNOTATION, hub, "may call", each.line, { gate: kindKey(facts.name) });
      if (isRead(file, each.docblock)) file.edge(key, hub, "may call", each.line, HEARSAY);
      file.edge(hub, symbolKey(file.path, id), "has", each.line, CONVENTION);
    }
  }
  for (const each of file.facts.globals) linkDocblock(file, each, each.name, symbolKey(file.path, each.name));
  linkDocblock(file, { docblock: file.facts.docblock, line: 1 }, file.path, file.top.key);
}

/** Nothing but a reader gives a meaning to these, so there is one even if no test is seen to reach it. */
function isRead({ project }: PhpFile, { annotations }: Docblock): boolean {
  return annotations!.marks.some(
    (name) =>
      name.startsWith("Doctrine\\") ||
      declarationsOf(project, "class", name).some(({ path }) => filesTagged(project, IS_ANNOTATION).includes(path)),
  );
}

function linkDocblock(
  file: PhpFile,
  { docblock, line }: Pick<MemberFacts, "docblock" | "line">,
  id: string,
  owner: string,
): void {
  if (!docblock) return;
  const declare = (aspect: string, reader: string, print: number, names: string[]): string => {
    const key = `${symbolKey(file.path, id)}#${aspect}`;
    // The names depend on the imports too.
    const whole = fingerprintOf(print, ...names);
    file.out.declare(key, { kind: "variable", id: `${id} (${aspect})`, line, print: whole, minor: true, quiet: true });
    file.edge(reader, key, "may read", line, { gate: owner, confidence: 0.5 });
    for (const to of names.flatMap((name) => keysOf(file, name))) file.edge(key, to, "names", line, HEARSAY);
    return key;
  };
  const { print, types, annotations } = docblock;
  if (filesTagged(file.project, READS_DOCBLOCKS).length > 0) declare("docblock", ANY_DOCBLOCK, print, types);
  if (!annotations) return;
  const key = declare("annotations", ANY_ANNOTATION, annotations.print, [...annotations.marks, ...annotations.names]);
  for (const name of annotations.members) {
    file.edge(key, probeKey(name), "names", line, HEARSAY);
    file.edge(probeKey(name), methodKey(name), "is", line);
  }
  if (isRead(file, docblock)) file.edge(owner, key, "has", line, HEARSAY);
}

/** `App\Songs`, `App\Limits::MOST` or `App\Checks::isEven` */
function keysOf({ project }: PhpFile, written: string): string[] {
  const [name, member] = written.split("::");
  const slots = member ? (["constant", "method"] as const).map((kind) => slotOf({ kind, name: member })) : [];
  const classes = declarationsOf(project, "class", name!).flatMap((ref) => [
    classValueKey(classKey(ref)),
    ...slots.flatMap((slot) => findMember(project, ref, slot)?.key ?? []),
  ]);
  const constants = declarationsOf(project, "constant", name!);
  return [...classes, ...constants.map((ref) => (ref.name === "" ? loadKey(ref.path) : symbolKey(ref.path, ref.name)))];
}
