/** Which members run without being named. */
import type { Member as Linked } from "../../../linking/members";
import type { Lineage, Member } from "../classes";
import type { PhpFile, Protocol } from "../file";

const BUILT_IN: Protocol[] = [
  { ancestor: /^(Stringable|Traversable|Throwable|UnitEnum|BackedEnum|stdClass)$/, calls: /^$/ },
  { ancestor: /^JsonSerializable$/, calls: /^jsonserialize$/ },
  { ancestor: /^Countable$/, calls: /^count$/ },
  { ancestor: /^ArrayAccess$/, calls: /^offset/ },
  { ancestor: /^IteratorAggregate$/, calls: /^getiterator$/ },
  { ancestor: /^Iterator$/, calls: /^(current|key|next|rewind|valid)$/ },
  { ancestor: /^\w*(Exception|Error)$/, calls: /^(render|report|context|get)/ },
];

/** Attributes that do not make anything call the member. */
const INERT_ATTRIBUTE =
  /^(Override|Deprecated|NoDiscard|ReturnTypeWillChange|JetBrains\\.*|PHPUnit\\Framework\\Attributes\\(?!Before|After|P(re|ost)Condition).*)$/;

export function implicitnessOf(file: PhpFile, member: Member, lineage: Lineage): Linked["implicit"] {
  for (const rule of file.implicitRules) {
    const answer = rule(member, lineage);
    if (answer) return answer;
  }
  const { kind, slot, modifiers } = member;
  if (kind === "property" || slot.startsWith("__")) return "always";
  if (kind === "case") return "never";
  if (member.attributes.some((name) => !INERT_ATTRIBUTE.test(name))) return "always";
  if (modifiers.includes("private")) return "never";
  const libraries = protocolsOf(file, lineage);
  if (libraries.length > 0 && (member.callsParent || member.attributes.includes("Override"))) return "always";
  const isCalled = libraries.some(
    (protocols) => protocols.length === 0 || protocols.some(({ calls, has }) => calls.test(slot) || has?.test(slot)),
  );
  return isCalled ? "always" : kind === "method" ? "unmentioned" : "never";
}

/** Whether a library's ancestor may have a private method's name already. Other methods come with their class. */
export function mayClashWithLibrary(file: PhpFile, { kind, slot, modifiers }: Member, lineage: Lineage): boolean {
  if (kind !== "method" || !modifiers.includes("private")) return false;
  return protocolsOf(file, lineage).some(
    (protocols) => protocols.length === 0 || protocols.some(({ has }) => has?.test(slot)),
  );
}

/** Whether one of PHP's own interfaces asks for the method, so that the class does not load without it. */
export function isRequired({ kind, slot }: Member, { ancestors }: Lineage): boolean {
  const asks = (name: string): boolean =>
    !/(Exception|Error)$/.test(name) && BUILT_IN.some(({ ancestor, calls }) => ancestor.test(name) && calls.test(slot));
  return kind === "method" && ancestors.some(({ name, path }) => path === undefined && asks(name));
}

export function hasUnknownAncestor(file: PhpFile, lineage: Lineage): boolean {
  return protocolsOf(file, lineage).some((protocols) => protocols.length === 0);
}

/** What is known of each ancestor that is not in the repository. */
function protocolsOf(file: PhpFile, { ancestors }: Lineage): Protocol[][] {
  return ancestors
    .filter(({ path }) => path === undefined)
    .map(({ name }) => [...file.protocols, ...BUILT_IN].filter(({ ancestor }) => ancestor.test(name)));
}
