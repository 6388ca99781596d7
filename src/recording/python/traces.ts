import { addTo, groupBy } from "../../base/collections";
import { testKey } from "../model";
import {
  ANYWHERE,
  codeTouch,
  folderTouch,
  type Observation,
  type Outline,
  type Touch,
  type Trace,
  UNRECORDED,
} from "../recorder";
import type { ChildLog, PytestLog } from "./logs";
import type { Role } from "./roles";

/** By file, and then by the first line of the function. */
export type Roles = Record<string, Record<string, Role>>;

/** Libraries and plugins start these as they load, to learn about the machine or the checkout. They run no code of it. */
const PROBES = /^process (git|hg|uname|ldconfig|file|lscpu|sysctl|fc-list|which|gcc|cc|ld|objdump)(\.exe)?$/;

/** Turns the tracer's items into touches. A test takes over the items of every group whose work it may have used. */
export function tracesOf(
  logs: PytestLog[],
  children: ChildLog[],
  outlines: Map<string, Outline>,
  roles: Roles,
): Pick<Observation, "traces" | "shared"> {
  const groups = new Map<string, string[]>();
  const outside: string[] = [];
  const tests: { file: string; name: string[]; items: string[] }[] = [];
  for (const { items = [], names, ...log } of logs) {
    const spelled = (numbers: number[]): string[] => numbers.map((number) => items[number]!);
    for (const [name, numbers] of log.groups ?? []) for (const item of spelled(numbers)) addTo(groups, name, item);
    for (const item of spelled(log.outside ?? [])) outside.push(item);
    for (const [id, numbers] of log.tests) {
      const [file, ...name] = names[id] ?? [];
      if (file !== undefined) tests.push({ file, name, items: spelled(numbers) });
    }
  }
  addChildren(logs, children, groups, outside);

  const touchOf = translator(outlines);
  const expand = (start: string[], isLoading = false, closed = "group code 0 "): Set<Touch> => {
    const items = new Set(start);
    const touches = new Set<Touch>();
    for (const item of items) {
      // What a module does as it loads counts for all who load it, which the graph knows.
      if (!item.startsWith(closed)) for (const member of groups.get(item) ?? []) items.add(member);
      const touch = isLoading && PROBES.test(item) ? undefined : touchOf(item);
      if (touch !== undefined) touches.add(touch);
    }
    return touches;
  };

  const shared = new Map([[ANYWHERE, expand(outside, true)]]);
  for (const [name, items] of groups) {
    const [, line, path = ""] = /^group code (\d+) (.*)$/s.exec(name) ?? [];
    if (line !== "0" && !roles[path]?.[line!]?.once) continue;
    // A script without an outline is known by its path alone.
    shared.set(line === "0" ? codeTouch(path) : touchOf(name.slice("group ".length))!, expand(items, true));
  }
  for (const [path, byLine] of Object.entries(roles)) {
    for (const [line, { unseen }] of Object.entries(byLine)) {
      if (unseen) shared.get(ANYWHERE)!.add(touchOf(`code ${line} ${path}`)!);
    }
  }
  const traces = [...groupBy(tests, testKey).values()].map((cases): Trace => {
    const items = cases.flatMap((each) => each.items);
    const [touched, own] = [expand(items), expand(items, false, "group code ")];
    return { ...cases[0]!, touched, borrowed: [...touched].filter((touch) => !own.has(touch)) };
  });
  return { traces, shared };
}

/** The children of a token become its group. One that outlives its test may serve any later one. */
function addChildren(logs: PytestLog[], children: ChildLog[], groups: Map<string, string[]>, outside: string[]): void {
  const ends = new Map(logs.flatMap(({ tokenEnds }) => Object.entries(tokenEnds ?? {})));
  const unheard = new Map(logs.flatMap(({ spawnCounts }) => Object.entries(spawnCounts ?? {})));
  for (const { token, isFork, items, spawns, endedAt } of children) {
    unheard.set(token, (unheard.get(token) ?? 0) + spawns - (isFork ? 0 : 1));
    for (const item of items) {
      addTo(groups, `children ${token}`, item);
      // A fork starts with the caches of its parent.
      if (isFork) addTo(groups, `children ${token}`, `group ${item}`);
      if (endedAt > (ends.get(token) ?? 0) && item.startsWith("code ")) outside.push(item);
    }
  }
  // Such as `python -I`, or one that was given an environment of its own.
  for (const [token, number] of unheard) if (number > 0) addTo(groups, `children ${token}`, "process python");
}

function translator(outlines: Map<string, Outline>): (item: string) => Touch | undefined {
  const known = new Map<string, Touch | undefined>();
  const translate = (item: string): Touch | undefined => {
    const [, kind, rest = ""] = /^(\w+) (.*)$/s.exec(item) ?? [];
    if (kind === "file") return rest;
    if (kind === "folder") return folderTouch(rest);
    if (kind === "process") return UNRECORDED;
    if (kind !== "code") return undefined;
    const line = Number.parseInt(rest, 10);
    const path = rest.slice(rest.indexOf(" ") + 1);
    const outline = outlines.get(path);
    if (!outline) return path;
    if (line === 0) return codeTouch(path);
    // A lambda outside any function is part of a variable or a class, whose changes have other witnesses.
    const inner = outline.functions.findLast((each) => each.line <= line && line <= each.endLine);
    return inner && codeTouch(path, inner.id);
  };
  return (item) => {
    if (!known.has(item)) known.set(item, translate(item));
    return known.get(item);
  };
}
