import { groupBy } from "../../base/collections";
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

/** One thing that the tracer noted, such as `code 12 shop/cart.py`. There is one object for each text. */
interface Item {
  text: string;
  touch: Touch | undefined;
  /** For a group, what ran beneath it. */
  members: Item[];
  /** The kind of code that a group belongs to, unless it is a fixture's or a token's. */
  opener: "module" | "function" | undefined;
}

type ItemOf = (text: string) => Item;

/** Turns the tracer's items into touches. A test takes over the items of every group whose work it may have used. */
export function tracesOf(
  logs: PytestLog[],
  children: ChildLog[],
  outlines: Map<string, Outline>,
  roles: Roles,
): Pick<Observation, "traces" | "shared"> {
  const known = new Map<string, Item>();
  const itemOf: ItemOf = (text) => {
    if (!known.has(text)) {
      const opener = text.startsWith("group code 0 ")
        ? "module"
        : text.startsWith("group code ")
          ? "function"
          : undefined;
      known.set(text, { text, touch: touchOf(text, outlines), members: [], opener });
    }
    return known.get(text)!;
  };
  const outside: Item[] = [];
  const tests: { file: string; name: string[]; items: Item[] }[] = [];
  for (const { names, ...log } of logs) {
    const items = (log.items ?? []).map(itemOf);
    for (const [name, numbers] of log.groups ?? []) {
      const { members } = itemOf(name);
      for (const number of numbers) members.push(items[number]!);
    }
    for (const number of log.outside ?? []) outside.push(items[number]!);
    for (const [id, numbers] of log.tests) {
      const [file, ...name] = names[id] ?? [];
      if (file !== undefined) tests.push({ file, name, items: numbers.map((number) => items[number]!) });
    }
  }
  addChildren(logs, children, itemOf, outside);

  const sharedBy = (start: Item[]): Set<Touch> =>
    touchesOf([...expand(start, true)].filter(({ text }) => !PROBES.test(text)));
  const shared = new Map([[ANYWHERE, sharedBy(outside)]]);
  for (const { text, members, opener } of known.values()) {
    if (!opener || members.length === 0) continue;
    const [, line = "", path = ""] = /^group code (\d+) (.*)$/s.exec(text)!;
    // A script without an outline is known by its path alone.
    if (opener === "module") shared.set(codeTouch(path), sharedBy(members));
    else if (roles[path]?.[line]?.once) shared.set(touchOf(`code ${line} ${path}`, outlines)!, sharedBy(members));
  }
  for (const [path, byLine] of Object.entries(roles)) {
    for (const [line, { unseen }] of Object.entries(byLine)) {
      if (unseen) shared.get(ANYWHERE)!.add(touchOf(`code ${line} ${path}`, outlines)!);
    }
  }
  const traces = [...groupBy(tests, testKey).values()].map((cases): Trace => {
    const items = cases.length === 1 ? cases[0]!.items : cases.flatMap((each) => each.items);
    const reached = [...expand(items, false)];
    const own = touchesOf(reached);
    const borrows = reached.some(({ opener }) => opener === "function");
    const touched = borrows ? touchesOf(expand(reached, true)) : own;
    return { ...cases[0]!, touched, borrowed: borrows ? [...touched].filter((touch) => !own.has(touch)) : [] };
  });
  return { traces, shared };
}

/** A module's group stays shut: what it does as it loads counts for all who load it, which the graph knows. */
function expand(start: Item[], opensFunctions: boolean): Set<Item> {
  const items = new Set(start);
  for (const { members, opener } of items) {
    if (members.length === 0 || opener === "module" || (opener && !opensFunctions)) continue;
    for (const member of members) items.add(member);
  }
  return items;
}

function touchesOf(items: Iterable<Item>): Set<Touch> {
  const touches = new Set<Touch>();
  for (const { touch } of items) if (touch !== undefined) touches.add(touch);
  return touches;
}

/** The children of a token become its group. One that outlives its test may serve any later one. */
function addChildren(logs: PytestLog[], children: ChildLog[], itemOf: ItemOf, outside: Item[]): void {
  const ends = new Map(logs.flatMap(({ tokenEnds }) => Object.entries(tokenEnds ?? {})));
  const unheard = new Map(logs.flatMap(({ spawnCounts }) => Object.entries(spawnCounts ?? {})));
  for (const { token, isFork, items, spawns, endedAt } of children) {
    unheard.set(token, (unheard.get(token) ?? 0) + spawns - (isFork ? 0 : 1));
    const { members } = itemOf(`children ${token}`);
    for (const text of items) {
      members.push(itemOf(text));
      // A fork starts with the caches of its parent.
      if (isFork) members.push(itemOf(`group ${text}`));
      if (endedAt > (ends.get(token) ?? 0) && text.startsWith("code ")) outside.push(itemOf(text));
    }
  }
  // Such as `python -I`, or one that was given an environment of its own.
  for (const [token, number] of unheard)
    if (number > 0) itemOf(`children ${token}`).members.push(itemOf("process python"));
}

function touchOf(text: string, outlines: Map<string, Outline>): Touch | undefined {
  const [, kind, rest = ""] = /^(\w+) (.*)$/s.exec(text) ?? [];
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
}
