import { groupBy } from "../../base/collections";
import { anyWord } from "../../base/text";
import { symbolKey } from "../../graph/keys";
import { CONVENTION, HEARSAY } from "../../graph/model";
import type { Framework } from "../../graph/plugins";
import { defineQuery } from "../../graph/project";
import { suitesOwning } from "../../graph/suites";
import { classFactsOf, descendsFrom, isAbstract, type Member, membersOf } from "../../languages/php/classes";
import { argumentOf, classNamedBy, type MemberFacts, shortName, textOf } from "../../languages/php/code";
import { findClass, phpFacts } from "../../languages/php/declared";
import { isTestCode, link, type PhpClass, type PhpFile, type PhpSymbol, siteOf } from "../../languages/php/file";
import { builtKey, type ClassRef, classKey, selfKey } from "../../languages/php/keys";
import { linkText } from "../../languages/php/link/strings";
import { linkMember } from "../../languages/php/link/targets";
import { stringsOf } from "../../languages/php/values";
import { instanceKey } from "../../linking/members";
import { declareOrder, orderKey } from "../../linking/order";
import { isUnknownBase, linkAsApp } from "../php-libraries/apps";
import { linkClashes } from "./clashes";
import { linkMatchers } from "./matchers";
import { linkMockedMethods } from "./mocks";

const HOOK = /^(set_?up|tear_?down|assertp(re|ost)conditions|onnotsuccessfultest|run(test|bare)?$|transformexception)/;
const INHERITED = anyWord(
  `any anything callback count create(mock|stub) exactly fail (get)?(name|status|size|result|groups|count) is(empty|null|true|false)
   matches never once output provides requires run set(data|name|locale|result) tostring
   assert(not)?(same|equals|true|false|null|count|empty|contains|instanceof|json|that)`,
);
const HOOK_TAG = /^@(before|after|p(re|ost)Condition)(Class)?\b/;
const HOOK_ATTRIBUTE = /\\Attributes\\(Before|After|P(re|ost)Condition)/;

/** PHPUnit's conventions: https://docs.phpunit.de/en/12.5/attributes.html */
export const phpunitConventions: Framework<PhpFile> = {
  id: "phpunit",
  link(file) {
    if (isTestCode(file.path)) file.visitors.push(linkMockedMethods, linkMatchers);
    linkClashes(file);
    if (file.classes.length === 0) return;
    file.protocols.push({
      ancestor: /^(PHPUnit\\Framework\\TestCase|Mockery\\Adapter\\.*|Prophecy\\.*)$/,
      calls: HOOK,
      has: INHERITED,
    });
    file.implicitRules.push(({ tags }) => (tags.some((tag) => HOOK_TAG.test(tag)) ? "always" : undefined));
    // Pest's `uses()` puts a trait into a class that no source declares.
    file.implicitRules.push(({ slot }, { kind, path }) =>
      kind === "trait" && isTestCode(path) && HOOK.test(slot) ? "always" : undefined,
    );
    const isTestFile = suitesOwning(file.project, file.path).length > 0;
    for (const each of file.classes) {
      const { lineage } = each;
      linkHookOrder(file, each);
      if (!descendsFrom(lineage, /Test/) && !(isTestFile && lineage.parent) && lineage.kind !== "trait") continue;
      const tests = membersOf(file.project, lineage).filter(isTest);
      if (lineage.kind !== "trait") for (const { key } of tests) file.unnamed.add(key);
      if (isTestFile && lineage.kind === "class" && !isAbstract(lineage))
        for (const test of tests) declareTest(file, each, test);
      if (lineage.kind === "class" && isUnknownBase(file, lineage.parent)) linkAsApp(file, each, "unknown_test_base");
    }
  },
};

/** PHPUnit runs the hooks of a kind by their order in the class. */
function linkHookOrder({ out }: PhpFile, { facts, lineage }: PhpClass): void {
  const hooks = facts.members.flatMap(({ name, tags, attributes }) =>
    [...tags.map((tag) => HOOK_TAG.exec(tag)), ...attributes.map(({ on }) => HOOK_ATTRIBUTE.exec(on!.name!))].flatMap(
      (found) => (found ? { name, kind: found[1]!.toLowerCase() } : []),
    ),
  );
  for (const [kind, own] of groupBy(hooks, (hook) => hook.kind)) {
    const key = `${classKey(lineage)}#${kind}`;
    declareOrder(
      out,
      key,
      `${facts.name} ${kind}`,
      facts.line,
      own.map(({ name }) => name),
    );
    out.edge(classKey(lineage), orderKey(key), "runs hooks in", facts.line, HEARSAY);
  }
}

function isTest({ kind, name, modifiers, tags, attributes }: Member): boolean {
  if (kind !== "method" || modifiers.some((modifier) => /^(private|protected|abstract)$/.test(modifier))) return false;
  return (
    name.startsWith("test") ||
    tags.some((tag) => /^@test\b/.test(tag)) ||
    attributes.some((each) => shortName(each) === "Test")
  );
}

function testKey({ path, name }: ClassRef, method: string): string {
  return symbolKey(path, `${name}::${method}`);
}

/** An inherited test belongs to the subclass, whose hooks and providers it runs with. */
function declareTest(file: PhpFile, { facts, lineage }: PhpClass, test: Member): void {
  const id = `${lineage.name}::${test.name}`;
  const symbol: PhpSymbol = file.add({
    key: testKey(lineage, test.name),
    id,
    kind: "test",
    line: facts.line,
    pieces: [],
  });
  symbol.kind = "test";
  symbol.name = [test.name];
  const site = siteOf(file, symbol);
  link(site, test.key, "is");
  link(site, builtKey(lineage), "runs in");
  link(site, instanceKey(classKey(lineage)), "runs in");
  for (const tag of test.tags.filter((each) => each.startsWith("@testWith")))
    for (const [, text] of tag.matchAll(/"([^"]*)"/g)) linkText(site, text!.replaceAll("\\\\", "\\"));
  for (const [relation, className, method] of relationsOf(file.project, test.owner.path, test.owner.name, test.slot)) {
    const ref = className === "" ? lineage : findClass(file.project, test.owner.path, className);
    if (!ref) continue;
    if (relation === "provider") {
      link(site, selfKey(ref), "takes data from");
      linkMember(site, ref, method.toLowerCase(), "takes data from", true);
      continue;
    }
    const producers =
      method === "class"
        ? membersOf(file.project, ref)
            .filter(isTest)
            .map(({ name }) => name)
        : [method];
    for (const producer of producers) {
      link(site, testKey(ref, producer), "depends on");
      // PHPUnit skips a test whose producer has not run, so the one is never selected without the other.
      file.edge(testKey(ref, producer), symbol.key, "has to run before", symbol.line, CONVENTION);
    }
  }
}

type Relation = [kind: "provider" | "producer", className: string, method: string];

/** `@dataProvider sizes`, `#[DataProviderExternal(Parcels::class, 'bulky')]`, `#[Depends('test_create')]` */
const relationsOf = defineQuery(
  "phpunit relations",
  (project, path: string, name: string, slot: string): Relation[] => {
    const owner = classFactsOf(project, { path, name });
    const method = owner.members.find((each) => each.name.toLowerCase() === slot);
    const tagged = (method?.tags ?? []).flatMap((tag): Relation[] => {
      const match = /^@(dataProvider|depends) (?:!?(?:clone|shallowClone) )?(?:\\?([\w\\]+)::)?(\w+)/.exec(tag);
      return match ? [[match[1] === "depends" ? "producer" : "provider", match[2] ?? "", match[3]!]] : [];
    });
    const scope = { project, path, self: { path, name }, body: phpFacts(project, path)!.code };
    const attributed = (method?.attributes ?? []).flatMap((attribute): Relation[] => {
      const [, kind, reach] = /^(DataProvider|Depends)(External|OnClass)?/.exec(shortName(attribute.on!.name!)) ?? [];
      if (!kind) return [];
      const holder = argumentOf(attribute, 0, "className");
      const className = reach ? (classNamedBy(holder) ?? textOf(holder)?.replace(/^\\/, "") ?? "") : "";
      const target =
        reach === "OnClass" ? "class" : stringsOf(argumentOf(attribute, reach ? 1 : 0, "methodName"), scope)[0];
      return [[kind === "Depends" ? "producer" : "provider", className === "self" ? "" : className, target ?? "class"]];
    });
    const prepared = [owner, method].flatMap((each) => (each ? preparersOf(each) : []));
    return [...tagged, ...attributed, ...prepared.map((each): Relation => ["provider", "", each])];
  },
);

/** The methods that Testbench runs first: `#[DefineEnvironment('usesRedis')]`, `@define-route usesShop`. */
function preparersOf({ tags, attributes }: Pick<MemberFacts, "tags" | "attributes">): string[] {
  return [
    ...tags.flatMap((tag) => /^@(?:define-\w+|environment-setup) (\w+)/.exec(tag)?.[1] ?? []),
    ...attributes.flatMap((each) =>
      (/\\Define\w*$/.test(each.on!.name!) ? (each.parts ?? []) : []).flatMap((part) => textOf(part) ?? []),
    ),
  ];
}
