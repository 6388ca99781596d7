import { folderOf, foldersFrom, joinPath } from "../../base/paths";
import { fingerprintOf } from "../../graph/fingerprint";
import { HOLE, suiteKey } from "../../graph/keys";
import { CONVENTION } from "../../graph/model";
import type { Framework } from "../../graph/plugins";
import { suitesOwning } from "../../graph/suites";
import {
  argumentOf,
  type Code,
  classNamedBy,
  findAll,
  shortName,
  statementsOf,
  textOf,
} from "../../languages/php/code";
import { guess, isTestCode, link, type PhpFile, type PhpSymbol, siteOf } from "../../languages/php/file";
import { methodKey, propertyKey } from "../../languages/php/keys";
import { mutePath } from "../../languages/php/link/includes";
import { printOf } from "../../languages/php/print";
import { type Scope, scopeIn } from "../../languages/php/scope";
import { stringsOf } from "../../languages/php/values";
import { declareFocus } from "../../linking/focus";
import { linkStatementOrder, type Statement } from "../../linking/order";
import { isUnknownBase, UNFOLLOWED_APP } from "../php-libraries/apps";
import { linkArchitecture, linkSharedRule } from "./pest-arch";

const DECLARES_TEST = /^(it|test|arch|todo|describe)$/;
const HOOK = /^(before|after)(Each|All)$/;

/** Leads to what `uses()` and `pest()` set up for a folder or a file. */
function setUpKey(path: string): string {
  return `pest set-up ${path}`;
}

function datasetKey(name: string): string {
  return `pest dataset ${name}`;
}

/** A file or a `describe()`. */
interface Group {
  names: string[];
  /** What its tests run with. */
  key: string;
  scope: Scope;
}

/** Pest's conventions: https://pestphp.com/docs/writing-tests */
export const pestConventions: Framework<PhpFile> = {
  id: "pest",
  link(file) {
    const { path, top, facts } = file;
    const mayDeclare = ({ kind }: Code): boolean => kind === "call" || kind === "include";
    if (!facts.code.parts!.some((each) => findAll(each, mayDeclare).length > 0)) return;
    const isTestFile = suitesOwning(file.project, path).some(({ runner }) => runner !== "phpunit");
    if (!isTestFile && !isTestCode(path)) return;
    const group = { names: [], key: `${path}#group`, scope: top.pieces[0]!.scope };
    for (const place of foldersFrom(path)) file.edge(group.key, setUpKey(place), "runs with", 1);
    readGroup(file, facts.code.parts!, group, isTestFile);
    if (isTestFile) linkFocus(file);
    // A helper or an included file may declare all of the tests.
    if (isTestFile && ![...file.symbols.values()].some(({ kind }) => kind === "test"))
      file.edge(top.key, group.key, "runs in", 1);
    file.visitors.push(linkSharedRule, (code, site) => {
      if (code.kind !== "method" || code.name !== "with" || !isPestChain(code)) return;
      for (const part of code.parts!) {
        if (part.kind === "string") link(site, datasetKey(part.name!), "takes data from");
        else if (/^(variable|template|constant|classConstant)$/.test(part.kind))
          guess(site, datasetKey(HOLE), "computed_dataset");
      }
    });
  },
};

/** `it('adds', …)->only()` keeps the rest of the suite from running. */
function linkFocus({ project, path, facts, out }: PhpFile): void {
  const isFocused = (code: Code): boolean => code.kind === "method" && code.name === "only" && isPestChain(code);
  const focused = facts.code.parts!.flatMap((each) => findAll(each, isFocused)).map((code) => callsOf(code)[0]!);
  if (focused.length === 0) return;
  const print = fingerprintOf(...focused.map((call) => textOf(call.parts![0]) ?? ""));
  const holdsBack = suitesOwning(project, path).map(({ id }) => suiteKey(id));
  declareFocus(out, { path, line: focused[0]!.line, print, holdsBack });
}

/** The calls of a chain, which in Pest may go through properties: `arch()->expect('App')->not->toUse('dd')`. */
function callsOf(code: Code): Code[] {
  if (code.kind === "property") return callsOf(code.on!);
  return code.kind === "method" ? [...callsOf(code.on!), code] : code.kind === "call" ? [code] : [];
}

function functionOf(statement: Code): string {
  const [first] = callsOf(statement);
  return first?.kind === "call" ? shortName(first.name ?? "") : "";
}

function isPestChain(code: Code): boolean {
  return DECLARES_TEST.test(functionOf(code)) || HOOK.test(functionOf(code));
}

function readGroup(file: PhpFile, statements: Code[], group: Group, isTestFile: boolean): void {
  const { scope } = group;
  const label = (name: string): string => [...group.names, name].join(" > ");
  for (const code of statements) {
    const name = functionOf(code);
    const [call, ...rest] = callsOf(code);
    if (name === "dataset" && textOf(call!.parts![0]) !== undefined) {
      const title = textOf(call!.parts![0])!;
      const { key, line } = file.take({ code, scope }, `dataset ${title}`, { kind: "variable" });
      for (const each of [title, HOLE]) file.edge(datasetKey(each), key, "is", line);
    } else if (name === "expect" && rest[0]?.name === "extend" && textOf(rest[0].parts![0]) !== undefined) {
      const title = textOf(rest[0].parts![0])!;
      const { key, line } = file.take({ code, scope }, `expectation ${title}`);
      for (const use of [methodKey(title), propertyKey(title)]) file.edge(use, key, "is", line, CONVENTION);
    } else if (name === "uses" || name === "pest") {
      const symbol = file.take({ code, scope }, `${name}()`);
      const { key, line } = symbol;
      if (
        findAll(code, (each) => /TestCase$/.test(classNamedBy(each) ?? "") && isUnknownBase(file, classNamedBy(each)))
          .length > 0
      )
        guess(siteOf(file, symbol), UNFOLLOWED_APP, "unknown_test_base");
      for (const each of rest) if (each.name === "in") for (const part of each.parts!) mutePath({ file }, part);
      for (const place of placesOf(file, code, scope, isTestFile)) file.edge(setUpKey(place), key, "is", line);
    } else if (!isTestFile) continue;
    else if (HOOK.test(name)) {
      const { key, line } = file.take({ code, scope }, label(name));
      file.edge(group.key, key, "runs with", line);
    } else if (DECLARES_TEST.test(name)) declare(file, code, group);
    else if (findAll(code, (each) => each.kind === "call" && isPestChain(each) && each.parts!.length > 0).length > 0) {
      // Tests in a loop or under a condition.
      declareTest(file, file.take({ code, scope }, label("tests")), group, group.names);
    }
  }
  if (isTestFile) linkPlaces(file, statements, group);
}

/** Tests may swap places with each other. A hook, a variable or a `return` counts for those that come after it. */
function linkPlaces({ path, out }: PhpFile, statements: Code[], { key, names }: Group): void {
  const placed = statements.map((code): Statement => {
    const name = functionOf(code);
    if (HOOK.test(name)) return { name, band: "calls" };
    const isTest = DECLARES_TEST.test(name) || name === "dataset";
    const title = isTest ? textOf(callsOf(code)[0]!.parts![0]) : undefined;
    return { name: `${name} ${title ?? printOf([code])}`, band: isTest ? "tests" : undefined };
  });
  linkStatementOrder(out, { from: key, key, id: [path, ...names].join(":") }, placed);
}

/** Where `uses(TestCase::class)->in('Feature')` applies. A wildcard stands for its whole folder. */
function placesOf({ path }: PhpFile, code: Code, scope: Scope, isTestFile: boolean): string[] {
  const targets = callsOf(code).flatMap((call) => (call.name === "in" ? call.parts! : []));
  if (targets.length === 0) return [isTestFile ? path : folderOf(path)];
  return targets
    .flatMap((target) => stringsOf(target, scope))
    .map((text) => text.replace(new RegExp(`[^/]*[*?[{${HOLE}].*`), ""))
    .map((text) => (/^[\w.]|^$/.test(text) ? joinPath(folderOf(path), text) : joinPath(text.slice(1))));
}

function declare(file: PhpFile, code: Code, group: Group): void {
  const { scope } = group;
  const [call] = callsOf(code);
  const name = functionOf(code);
  const title = textOf(argumentOf(call!, 0, "description"));
  const body = argumentOf(call!, 1, "tests");
  // A test with a computed title, or none, stands for the group around it.
  const names = title === undefined ? group.names : [...group.names, name === "it" ? `it ${title}` : title];
  const symbol = file.take({ code, scope }, title === undefined ? [...names, name].join(" > ") : names.join(" > "));
  if (name !== "describe" || title === undefined || body?.kind !== "closure" || body.name === "fn") {
    declareTest(file, symbol, group, names);
    return;
  }
  file.edge(symbol.key, group.key, "is in", symbol.line);
  readGroup(file, statementsOf(body), { names, key: symbol.key, scope: scopeIn(body, scope) }, true);
}

function declareTest(file: PhpFile, symbol: PhpSymbol, group: Group, names: string[]): void {
  symbol.kind = "test";
  symbol.name = names;
  const site = siteOf(file, symbol);
  const { code } = symbol.pieces[0]!;
  link(site, group.key, "runs in");
  linkArchitecture(site, code);
  for (const part of callsOf(code).flatMap((call) => (call.name === "depends" ? call.parts! : []))) {
    for (const producer of file.symbols.values()) {
      if (!producer.name || ![textOf(part), `it ${textOf(part)}`].includes(producer.name.at(-1))) continue;
      link(site, producer.key, "depends on");
      file.edge(producer.key, symbol.key, "has to run before", symbol.line, CONVENTION);
    }
  }
}
