import { keyedKey, readKey } from "../keys";

/** A place that keeps what is registered. */
export interface Registry {
  /** The node that readers of it reach. */
  key: string;
  /** The node that reads by key reach, if it is a variable. */
  keyed?: string;
  /** Whether entries go by their own name. */
  byName?: boolean;
  /** For an attribute: whether it is a class's or function's, which lasts, or that of an object which the call makes. */
  owner?: "class" | "new object" | undefined;
}

/** The node that reads of a place reach, if it outlives any one object: a variable, or an attribute of a class. */
export function tableAt({ key, keyed, owner }: Registry): string | undefined {
  return keyed ?? (owner === "class" ? key : undefined);
}

export function inVariable(key: string): Registry {
  return { key: readKey(key), keyed: keyedKey(key) };
}
