/** A class's cases, constants and properties are also read as lists: by `cases()`, reflection and `json_encode`. */
import { allMembersKey, classValueKey, instanceKey } from "../../../linking/members";
import type { Member } from "../classes";
import type { PhpClass, PhpFile } from "../file";
import { ANY_CASES, ANY_CONSTANTS, builtKey, type ClassRef, classKey } from "../keys";

type Listed = Exclude<Member["kind"], "method" | "function">;

const PLURALS: Record<Listed, string> = { case: "cases", constant: "constants", property: "properties" };

function listKey(owner: ClassRef, kind: Listed): string {
  return `${classKey(owner)}#order of ${PLURALS[kind]}`;
}

/** A list is a symbol, since swapping two members changes neither of them. Unlike an order, it changes as members come and go. */
export function linkLists(file: PhpFile, { facts, lineage }: Omit<PhpClass, "symbols">, members: Member[]): void {
  const key = classKey(lineage);
  const { line } = facts;
  const gated = { gate: instanceKey(key), confidence: 0.5 } as const;
  const readers: Record<Listed, string> = {
    case: classValueKey(key),
    constant: allMembersKey(key),
    property: builtKey(lineage),
  };
  for (const kind of Object.keys(readers) as Listed[]) {
    const own = facts.members.filter((member) => member.kind === kind).map(({ name }) => name);
    if (own.length > 1) {
      const id = `${facts.name} (order of ${PLURALS[kind]})`;
      const extra = own.join();
      file.add({ key: listKey(lineage, kind), id, kind: "variable", line, pieces: [], extra, minor: true });
    }
    for (const member of members) {
      if (member.kind !== kind) continue;
      const list = listKey(member.owner, kind);
      file.edge(readers[kind], list, "lists", line);
      if (kind === "constant") for (const to of [member.key, list]) file.edge(ANY_CONSTANTS, to, "lists", line, gated);
    }
  }
  if (facts.kind === "enum") file.edge(ANY_CASES, readers.case, "lists", line, gated);
}
