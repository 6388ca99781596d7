import { IntList } from "./cache/int-list";
import { type PackedStrings, StringTable } from "./cache/string-table";
import { packValues, type Values } from "./cache/values";

/** Separates a query's name and arguments in its key. */
export const SEPARATOR = "\0";

/** Answers from an earlier snapshot, each with what it read. Keys that start with `@` are inputs, and have no answer. */
export interface StoredMemo {
  keys: PackedStrings;
  /** The reads of key `id` are `reads[readStart[id]]` up to `reads[readStart[id + 1]]`, in the order they were made. Keys come after what they read. */
  readStart: Int32Array;
  reads: Int32Array;
  values: Values;
}

interface Answer {
  value: unknown;
  /** The value as JSON, once it was needed. */
  json: string | undefined;
  /** Absent when the stored answer, and so the stored reads, still hold. */
  reads: number[] | undefined;
}

const UNCHECKED = 0;
const SAME = 1;
const DIFFERENT = 2;
/** The same, and so is all that it read, however far down. */
const UNTOUCHED = 3;
const PENDING: Answer = { value: undefined, json: undefined, reads: undefined };
const RELEASED = Symbol();

/** Remembers answers and what they read, and reuses stored ones whose reads are unchanged. */
export class Memo {
  private readonly keys: StringTable;
  private readonly answers: (Answer | undefined)[];
  private readonly state: Uint8Array;
  private reading: Set<number> | undefined;

  constructor(
    private readonly stored: StoredMemo | undefined,
    staleInputs: string[],
    private readonly compute: (key: string) => unknown,
  ) {
    this.keys = new StringTable(stored?.keys);
    this.state = new Uint8Array(this.keys.size);
    this.answers = new Array(this.keys.size).fill(undefined);
    for (const input of staleInputs) {
      const id = this.keys.find(input);
      if (id >= 0) this.state[id] = DIFFERENT;
    }
    if (stored) markUntouched(stored, this.state);
  }

  /** Notes that the running computation reads an input or an answer. */
  note(id: number): void {
    this.reading?.add(id);
  }

  idOf(key: string): number {
    const id = this.keys.intern(key);
    if (id === this.answers.length) this.answers.push(undefined);
    return id;
  }

  ask(id: number): unknown {
    this.reading?.add(id);
    const answer = this.answers[id] ?? (this.holds(id) ? this.recall(id) : this.workOut(id));
    if (answer === PENDING) throw new Error(`the query ${this.keyOf(id).replaceAll(SEPARATOR, " ")} depends on itself`);
    if (answer.value === RELEASED) answer.value = parse(answer.json!);
    return answer.value;
  }

  /** Runs a computation that has effects, which no query may therefore ask for. Returns its id. */
  perform(key: string, compute: () => unknown): number {
    const id = this.idOf(key);
    this.work(id, compute);
    return id;
  }

  /** Keeps a large answer as text only, so that the collector does not have to trace it any more. */
  release(key: string): void {
    const answer = this.answers[this.keys.find(key)];
    if (!answer || answer.value === RELEASED) return;
    answer.json ??= stringify(answer.value);
    answer.value = RELEASED;
  }

  keyOf(id: number): string {
    return this.keys.text(id);
  }

  /** Whether everything that a stored answer read is unchanged. Checked in order: a later read may rest on an earlier one. */
  holds(id: number): boolean {
    if (id >= this.state.length) return false;
    if (this.state[id] === UNTOUCHED) return true;
    const { readStart, reads } = this.stored!;
    for (let index = readStart[id]!; index < readStart[id + 1]!; index++) {
      const read = reads[index]!;
      if ((this.state[read] === UNCHECKED ? this.check(read) : this.state[read]) === DIFFERENT) return false;
    }
    return true;
  }

  /** Packs the given answers and all that they read. Returns their new ids too. */
  pack(roots: number[]): { memo: StoredMemo; roots: Int32Array } {
    const order: number[] = [];
    const renumbered = new Int32Array(this.keys.size).fill(-1);
    const readsOf = (id: number): ArrayLike<number> => this.answers[id]?.reads ?? this.storedReads(id);
    const visit = (id: number): number => {
      if (renumbered[id] !== -1) return renumbered[id]!;
      renumbered[id] = -2;
      const reads = readsOf(id);
      for (let index = 0; index < reads.length; index++) if (renumbered[reads[index]!] === -1) visit(reads[index]!);
      renumbered[id] = order.push(id) - 1;
      return renumbered[id]!;
    };
    const newRoots = Int32Array.from(roots, visit);
    const readStart = new IntList();
    const reads = new IntList();
    const values: (string | number)[] = [];
    for (const id of order) {
      const answer = this.answers[id];
      readStart.push(reads.length);
      const own = readsOf(id);
      for (let index = 0; index < own.length; index++) reads.push(renumbered[own[index]!]!);
      if (answer?.reads) values.push(answer.json ?? stringify(answer.value));
      else values.push(id < this.state.length ? id : "");
    }
    readStart.push(reads.length);
    const keys = StringTable.pack(order.map((id) => this.keys.text(id)));
    return {
      memo: { keys, readStart: readStart.view(), reads: reads.view(), values: packValues(values, this.stored?.values) },
      roots: newRoots,
    };
  }

  private storedReads(id: number): ArrayLike<number> {
    if (id >= this.state.length) return [];
    const { readStart, reads } = this.stored!;
    return reads.subarray(readStart[id], readStart[id + 1]);
  }

  private check(id: number): number {
    let answer = this.answers[id];
    // An answer that is being worked out was asked for by something that used not to, so the stored reads are outdated.
    if (answer === PENDING) return DIFFERENT;
    if (!answer && !this.holds(id)) answer = this.answers[id] ?? this.workOut(id);
    let same = true;
    if (answer?.reads) {
      answer.json ??= stringify(answer.value);
      same = answer.json === this.stored!.values.text(id);
    }
    this.state[id] = same ? SAME : DIFFERENT;
    return this.state[id]!;
  }

  private recall(id: number): Answer {
    const answer = { value: RELEASED, json: this.stored!.values.text(id), reads: undefined };
    this.answers[id] = answer;
    return answer;
  }

  private workOut(id: number): Answer {
    return this.work(id, () => this.compute(this.keyOf(id)));
  }

  private work(id: number, compute: () => unknown): Answer {
    const outer = this.reading;
    const reading = new Set<number>();
    this.reading = reading;
    this.answers[id] = PENDING;
    try {
      const answer = { value: compute(), json: undefined, reads: [...reading] };
      this.answers[id] = answer;
      return answer;
    } catch (error) {
      this.answers[id] = undefined;
      for (const read of reading) outer?.add(read);
      throw error;
    } finally {
      this.reading = outer;
    }
  }
}

/** One sweep settles what no edit comes near, which is nearly everything. */
function markUntouched({ readStart, reads }: StoredMemo, state: Uint8Array): void {
  for (let id = 0; id < state.length; id++) {
    let index = readStart[id]!;
    const end = readStart[id + 1]!;
    while (index < end && state[reads[index]!] === UNTOUCHED) index++;
    if (index === end && state[id] === UNCHECKED) state[id] = UNTOUCHED;
  }
}

const texts = new WeakMap<object, string>();

/** Parses an object that a query will return, so that it need not be written out again. */
export function parseKeepingText<Result extends object>(json: string): Result {
  const value = JSON.parse(json);
  texts.set(value, json);
  return value;
}

function stringify(value: unknown): string {
  return texts.get(value as object) ?? JSON.stringify(value) ?? "";
}

function parse(json: string): unknown {
  return json === "" ? undefined : JSON.parse(json);
}
