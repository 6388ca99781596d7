/** The hubs that `join.ts` matches. A key spells all that matching needs. An empty `name` or `gate` is none, and `except` has a path a line. */
export interface Hubs {
  request: [scope: "process" | "offline" | "network" | "remote", method: string, name: string, path: string];
  route: [method: string, shape: string, name: string, gate: string, except: string, entry: string];
  /** Leads from a route to the middleware above it. */
  served: [app: string, shape: string];
  middleware: [app: string, shape: string, gate: string];
  mention: [name: string];
  address: [name: string];
}

export type HubsByKind = { [Kind in keyof Hubs]: { key: string; fields: Hubs[Kind] }[] };

/** Reached by code that may have a running server to talk to. It is the gate of `offline` requests. */
export const SERVER = "a server";
/** Reached by a request that no route is sure to take as it stands. */
export const UNROUTED = "a request without a route";
export const ANY_METHOD = "ANY";
const SEPARATOR = "\u001f";
export const HUB_PREFIX = `url${SEPARATOR}`;

export function hubKey<Kind extends keyof Hubs>(kind: Kind, ...fields: Hubs[Kind]): string {
  return HUB_PREFIX + [kind, ...fields].map((field) => field.replaceAll(SEPARATOR, " ")).join(SEPARATOR);
}

/** That a route is there, which is all that a request for another method sees of it. */
export function presenceKey(entry: string): string {
  return `${entry} is there`;
}

/** That a route is there, and may take the requests that are meant for another. */
export function rivalKey(entry: string): string {
  return `${entry} competes`;
}

export function readHubs(keys: string[]): HubsByKind {
  const hubs: HubsByKind = { request: [], route: [], served: [], middleware: [], mention: [], address: [] };
  for (const key of keys) {
    const [, kind, ...fields] = key.split(SEPARATOR);
    hubs[kind as keyof Hubs].push({ key, fields: fields as never });
  }
  return hubs;
}
