import type { Fingerprint } from "./fingerprint";

/** `hub` is a node that no file declares. `entry` is an entry point, and `file` a file taken as a whole. */
export const NODE_KINDS = ["hub", "load", "function", "method", "class", "variable", "test", "entry", "file"] as const;
export type NodeKind = (typeof NODE_KINDS)[number];

/**
 * A node that a file declares. It has changed when its fingerprint differs, or the edges that its own file gives it do
 * (conditional edges aside): that is how a name that resolves differently counts as a change.
 */
export interface Declaration {
  kind: Exclude<NodeKind, "hub">;
  /** The id that users see, such as `shop.cart:Cart.total`. */
  id: string;
  line: number;
  column?: number;
  endLine?: number;
  print: Fingerprint;
  /** For a function: the fingerprint of everything but its body. */
  header?: Fingerprint | undefined;
  /** For a node that stands for the order of some names. It has changed only if two have swapped places; see `LOOSE`. */
  order?: string[];
  /** For a test: the path to it in its file. A shorter path, or none, stands for a whole group or the whole file. */
  name?: string[];
  /** For a test that is built and run by module: that module, and whether it is there for tests alone. */
  module?: { name: string; testsOnly: boolean };
  /** For an entry point: `route` and `GET /cart/{id}`, say. Its `id` is that of its handler. */
  entry?: { kind: string; name: string };
  /** The decorator, listed in `ignore-decorators`, at which the walk stops. */
  ignoredBy?: string;
  /** It is an aspect of its file, such as its list of exports: a change to it is never untested, nor unmapped by itself. */
  minor?: boolean;
  /** Set on what is rarely read, such as a docstring: its change is only reported if some test could see it. */
  quiet?: boolean;
  /** The declaring file, where a plugin links the project as a whole. */
  file?: string;
}

/** In an `order`, this and a letter start the names that may swap places with others that have the same letter. */
export const LOOSE = "~";

/**
 * When an edge is followed. A test that uses a node follows every edge but `never`. Code that runs while a module
 * loads follows fewer, because loading is not using:
 *
 * | Timing    | Is for                                         | While loading                                    |
 * | --------- | ---------------------------------------------- | ------------------------------------------------ |
 * | `runs`    | a call, or a function passed to one            | followed                                         |
 * | `stored`  | a reference that is only kept or returned      | not followed                                     |
 * | `opens`   | reading a variable, calling what a call gave   | followed, and then one `stored` edge too         |
 * | `unwraps` | calling through wrappers of unknown depth      | followed, and then every `stored` edge too       |
 * | `escapes` | handing over to code that may call it any time | the test uses the target                         |
 * | `loads`   | an import                                      | followed; the walk is loading from here on       |
 * | `never`   | a mention alone, which counts for `unless`     | not followed                                     |
 */
export const TIMINGS = ["runs", "stored", "opens", "unwraps", "escapes", "loads", "never"] as const;
export type Timing = (typeof TIMINGS)[number];

/** Resolved; a framework's convention, or a name that one symbol has; a shared name; a guess. */
export const CONFIDENCES = [1, 0.9, 0.5, 0.3] as const;
type Confidence = (typeof CONFIDENCES)[number];

export interface EdgeOptions {
  /** `runs` unless given. */
  timing?: Timing;
  /** 1 unless given. A hub whose 0.5 edges all lead to one symbol counts as 0.9: the name is not shared after all. */
  confidence?: Confidence;
  /** The edge is live for a test only if the test also reaches this node. */
  gate?: string;
  /** The edge is live only if no symbol has an edge to this node. An edge has a `gate` or an `unless`, not both. */
  unless?: string;
}

/** For an edge that rests on a framework's convention. */
export const CONVENTION = { confidence: 0.9 } as const;

/** For an edge that selects tests, but is too weak to account for a file: without other users, that stays unmapped. */
export const HEARSAY = { confidence: 0.5, unless: "hearsay" } as const;

/** A place where the code cannot be followed, so that a guess widens the selection. */
export interface BlindSpot {
  /** Such as `computed_import`. */
  kind: string;
  line: number;
  /** The key of the symbol that holds the place. */
  from: string;
}

export interface ParseProblem {
  message: string;
  line: number;
}

/** What linking one file gives, apart from its edges. */
export interface Manifest {
  declarations: Declaration[];
  blindSpots?: BlindSpot[];
}

/** Where a plugin puts the nodes and edges of one file. Any key may be linked to or from, declared or not. */
export interface Fragment {
  /** Declaring a key again in the same file replaces the earlier declaration. */
  declare(key: string, declaration: Declaration): void;
  /** `from` depends on `to`. `kind` is a verb for why-chains: `calls`, `imports`, `requests`. */
  edge(from: string, to: string, kind: string, line: number, options?: EdgeOptions): void;
  /** An edge with confidence 0.3, reported as a blind spot of this `kind` when it widens a selection. */
  guess(from: string, to: string, kind: string, line: number, options?: EdgeOptions): void;
}
