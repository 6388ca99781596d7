import { foldersAbove, nameOf } from "../base/paths";
import { decodeText } from "../base/text";
import type { Config } from "../config/schema";
import { MODES, modeOf } from "../git/listing";
import type { Snapshot } from "../git/snapshot";
import type { Extractor } from "./extractor";
import { Memo, SEPARATOR, type StoredMemo } from "./memo";
import type { Plugins } from "./plugins";

/** The settings that linking may depend on. */
export type LinkSettings = Pick<Config, "suites" | "rules" | "ignore-decorators"> & {
  /** The name of the repository's folder, by which it may be imported. */
  folder: string;
};

type Computation = (project: Project, ...args: string[]) => unknown;
const computations = new Map<string, Computation>();

/**
 * Defines a question about the project whose answer is remembered, across runs too, and worked out again only when
 * something that it read has changed. When the new answer is the same, nothing that asked needs to run again.
 *
 * The computation must read through `project` alone, return plain JSON data that nobody then modifies, and never come
 * back to its own question: follow cycles with a loop and a visited set inside one query.
 */
export function defineQuery<Args extends string[], Result>(
  name: string,
  compute: (project: Project, ...args: Args) => Result,
): (project: Project, ...args: Args) => Result {
  computations.set(name, compute as unknown as Computation);
  return (project, ...args) => {
    let ids = idsFor(project.ids, name);
    for (let index = 0; index < args.length; index++) ids = idsFor(ids, args[index]!);
    if (ids.id < 0) ids.id = project.memo.idOf(keyOf(name, args));
    return project.memo.ask(ids.id) as Result;
  };
}

/** A stored answer may belong to an ecosystem that this run has not loaded yet. */
function computationNamed(name: string, { languages }: Plugins, changed: string[]): Computation {
  if (!computations.has(name)) {
    const likeliest = languages.filter((language) => changed.some((path) => language.owns(path)));
    for (const language of [...likeliest, ...languages]) if (!computations.has(name)) language.load();
  }
  return computations.get(name)!;
}

function keyOf(name: string, args: string[]): string {
  let key = name;
  for (const arg of args) key += SEPARATOR + (arg.includes(SEPARATOR) ? arg.replaceAll(SEPARATOR, "\ufffd") : arg);
  return key;
}

/** A query's ids by its arguments. Joining them into a key on every call took a tenth of a cold run. */
interface Ids {
  id: number;
  next: Map<string, Ids> | undefined;
}

function idsFor(ids: Ids, arg: string): Ids {
  ids.next ??= new Map();
  let found = ids.next.get(arg);
  if (!found) {
    found = { id: -1, next: undefined };
    ids.next.set(arg, found);
  }
  return found;
}

/** A snapshot as plugins see it. Every read is noted, which is how an edit relinks only the files that it can affect. */
export class Project {
  readonly memo: Memo;
  readonly ids: Ids = { id: -1, next: undefined };

  constructor(
    private readonly snapshot: Snapshot,
    private readonly linkSettings: LinkSettings,
    readonly plugins: Plugins,
    readonly extractor: Extractor,
    earlier?: { memo: StoredMemo; snapshot: Snapshot; differences: string[]; settings: string },
  ) {
    const stale = earlier?.differences.flatMap((path) => inputsTouched(path, earlier.snapshot, snapshot)) ?? [];
    if (earlier?.settings !== JSON.stringify(linkSettings)) stale.push("@settings");
    this.memo = new Memo(earlier?.memo, stale, (key) => {
      const args = key.split(SEPARATOR);
      return computationNamed(args.shift()!, plugins, earlier?.differences ?? [])(this, ...args);
    });
  }

  get settings(): LinkSettings {
    this.note("@settings", "");
    return this.linkSettings;
  }

  exists(path: string): boolean {
    this.note("@file ", path);
    return this.snapshot.entry(path) !== undefined;
  }

  isExecutable(path: string): boolean {
    return modeOf(this.entry(path) ?? "") === MODES.executable;
  }

  /** The file behind any symlinks. */
  realPath(path: string): string {
    this.note("@file ", path);
    return this.snapshot.realPath(path);
  }

  /** The mode and the id of the content. */
  entry(path: string): string | undefined {
    this.note("@content ", path);
    return this.snapshot.entry(path);
  }

  bytes(path: string): Buffer | undefined {
    this.note("@content ", path);
    return this.snapshot.read(path);
  }

  /** An unchanged file may cost a git process on a warm run, so read text inside a query of its own. */
  text(path: string): string | undefined {
    const bytes = this.bytes(path);
    return bytes && decodeText(bytes);
  }

  /** Fetches files with one git process, ahead of reading them. */
  prefetch(paths: string[]): void {
    this.snapshot.prefetch(paths);
  }

  /** The files with this name, in any folder. */
  named(name: string): readonly string[] {
    this.note("@named ", name);
    return this.snapshot.named(name);
  }

  /** The files at any depth below a folder. Whoever asks runs again when one comes or goes. */
  under(folder: string): readonly string[] {
    this.note("@under ", folder);
    return this.snapshot.under(folder);
  }

  private note(input: string, subject: string): void {
    const ids = idsFor(idsFor(this.ids, input), subject);
    if (ids.id < 0) ids.id = this.memo.idOf(input + subject);
    this.memo.note(ids.id);
  }
}

function inputsTouched(path: string, before: Snapshot, after: Snapshot): string[] {
  const stays = before.entry(path) && after.entry(path) && before.realPath(path) === after.realPath(path);
  if (stays) return [`@content ${path}`];
  const folders = foldersAbove(path).map((folder) => `@under ${folder}`);
  return [`@content ${path}`, `@file ${path}`, `@named ${nameOf(path)}`, ...folders];
}
