import { groupBy } from "../../base/collections";
import { exportsKey, loadKey, symbolKey, testsKey } from "../../graph/keys";
import type { Call } from "../../languages/javascript/facts";
import { STORIES } from "../../languages/javascript/files";
import type { Detached, JavaScriptFile } from "../../languages/javascript/link/file";
import { topGroupKey } from "../../languages/javascript/link/keys";
import { isTagged } from "../../linking/expression";
import { entryOf } from "../../linking/value";
import { type TestCall, testCallOf } from "./calls";
import { linkDoubts } from "./doubts";
import { linkFocus } from "./focus";
import { declaresOnLoad } from "./loaded-tests";
import { linkPlaces } from "./places";

interface Group {
  /** The node that every test in it reaches, which leads to its hooks and to the group around it. */
  key: string;
  /** Its titles, as far as they are known. */
  name: string[];
  /** Whether the tests in it are given by its name alone: a title is computed, or they must run together. */
  isClosed: boolean;
  parent: Group | undefined;
  line: number;
  /** How many earlier groups have its key, as those with computed titles do. */
  namesakes?: number;
  hasTests?: boolean;
  /** Whether it calls something that may declare tests that we do not see. */
  mayHideTests?: boolean;
}

/** Declares a file's tests singly. Each reaches the file's load, the groups around it and their hooks. */
export function declareTests(file: JavaScriptFile): void {
  const { path, facts, out } = file;
  const callsByUnit = groupBy(file.calls, (call) => call.unit);
  const parents = new Set(facts.units.map(({ parent }) => parent));
  const statements = new Map(file.calls.filter(({ whole }) => whole).map((call) => [call.unit, call]));
  const top: Group = { key: topGroupKey(path), name: [], isClosed: false, parent: undefined, line: 1 };
  const groups = [top];
  const counts = new Map<string, number>();
  const repeated = new Set<number>();
  const groupOf: Group[] = [top];
  const tests: [Group, number, TestCall][] = [];
  out.edge(top.key, loadKey(path), "loads", 1, { timing: "loads" });
  linkFocus(file, top.key);

  const claim = (index: number, node: Detached): void => {
    file.detached.set(index, { ...node, silent: true });
    for (const call of callsByUnit.get(index) ?? []) for (const part of call.parts ?? []) file.kept.add(part);
  };
  for (const [index, { parent, line }] of facts.units.entries()) {
    if (index === 0) continue;
    const group = groupOf[parent]!;
    groupOf[index] = group;
    const call = statements.get(index);
    if (!call) continue;
    const found = testCallOf(file, call);
    if (found) linkDoubts(file, call);
    const hasBody = call.parts?.some((part) => part >= 0 && parents.has(part));
    if (found?.role === "test") tests.push([group, index, found]);
    else if (found?.role === "hook") {
      const key = symbolKey(path, `${labelOf(group)}${found.words.at(-1)}()`);
      claim(index, { key, kind: "function", id: key, place: group.namesakes });
      out.edge(group.key, key, "runs", line, { confidence: 0.9 });
      // A helper may count as a test file by its place, and its hooks are then those of every file that loads it.
      if (group.key === top.key && declaresOnLoad(file.project, path))
        out.edge(loadKey(path), key, "adds", line, { timing: "escapes", confidence: 0.9 });
      if (entryOf(found.words.includes("configure") ? file.evaluate(call.args[0]) : null, "mode") === "serial")
        group.isClosed = true;
    } else if (found && hasBody) {
      const inner = innerGroup(file, group, found, line);
      inner.namesakes = counts.get(inner.key) ?? 0;
      counts.set(inner.key, inner.namesakes + 1);
      if (inner.namesakes > 0) repeated.add(index);
      groupOf[index] = inner;
      groups.push(inner);
      claim(index, { key: inner.key, kind: "function", id: inner.key });
    } else {
      group.mayHideTests ||= found !== undefined || file.externalOf(call.callee) === undefined;
      // A wrapper of `describe` adds a title that we do not know, and a loop adds none.
      if (!isLoop(call)) groupOf[index] = { ...group, isClosed: true, parent: group, name: group.name };
    }
  }

  for (const [group, index, { title }] of tests) {
    const name =
      title === undefined || closedAround(group) ? (closedAround(group) ?? group).name : [...group.name, title];
    const node = testNode(path, name);
    claim(index, node);
    out.edge(node.key, group.key, "is in", facts.units[index]!.line);
    out.edge(testsKey(path), node.key, "has", facts.units[index]!.line);
    for (let outer: Group | undefined = group; outer; outer = outer.parent) outer.hasTests = true;
  }
  linkPlaces(file, (unit) => groupOf[unit]!.key, repeated);
  for (const group of groups.slice(1)) if (group.mayHideTests || !group.hasTests) declareUnseen(file, group);
  // Storybook makes a test of each export.
  if (STORIES.test(path)) {
    declareUnseen(file, top);
    out.edge(top.key, exportsKey(path), "plays", 1);
  }
}

function labelOf({ key }: Group): string {
  return key.endsWith("#group") ? "" : `${key.slice(key.indexOf(":describe(") + 1)}.`;
}

function innerGroup({ path, out }: JavaScriptFile, parent: Group, { title, words }: TestCall, line: number): Group {
  const key = symbolKey(path, `${labelOf(parent)}describe(${title === undefined ? "" : JSON.stringify(title)})`);
  out.edge(key, parent.key, "is in", line);
  const name = title === undefined ? parent.name : [...parent.name, title];
  return { key, name, isClosed: title === undefined || words.includes("serial"), parent, line };
}

/** The outermost closed group around a test. */
function closedAround(group: Group | undefined): Group | undefined {
  return group && (closedAround(group.parent) ?? (group.isClosed ? group : undefined));
}

function isLoop({ callee }: Call): boolean {
  return isTagged(callee, "member") && (callee[2] === "forEach" || callee[2] === "map");
}

/** Tests with one name are one node, since a runner cannot tell them apart either. */
function testNode(path: string, name: string[]): Detached {
  return {
    key: `${path}#test ${JSON.stringify(name)}`,
    kind: "test",
    id: name.length > 0 ? `${path}:${name.join(" > ")}` : path,
    name,
  };
}

/** Tests that a helper declares run under the hooks of the group that calls it. */
function declareUnseen({ path, out }: JavaScriptFile, group: Group): void {
  const { key, ...declaration } = testNode(path, (closedAround(group) ?? group).name);
  out.declare(key, { ...declaration, line: group.line, print: 0 });
  out.edge(key, group.key, "is in", group.line);
  out.edge(testsKey(path), key, "has", group.line);
}
