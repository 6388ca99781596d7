import { derived, groupBy, unique } from "../../base/collections";
import { filesTagged } from "../../graph/facts";
import { fingerprintOf } from "../../graph/fingerprint";
import { HOLE, loadKey } from "../../graph/keys";
import { defineQuery, type Project } from "../../graph/project";
import type { Chain } from "../../languages/python/facts";
import { PythonFile } from "../../languages/python/file";
import { ALL_ROUTES } from "../../languages/python/keys";
import { linkReference } from "../../languages/python/link/references";
import { linkText } from "../../languages/python/link/strings";
import { pythonFacts } from "../../languages/python/resolve/outline";
import { declareMiddleware, declareRoute, shadowPrinter } from "../../linking/routes";
import { NOWHERE } from "../nowhere";

/** What must have run before any Python app serves: migrations. */
export const START_UP = "python start-up";

/** What holds routes: an app, a router, a blueprint or a list of patterns. */
export interface Router {
  id: string;
  file: string;
  prefix: string;
  /** What it puts in front of its routes' names. */
  namespace: string;
  /** The nodes that its routes depend on: its definition, and the hooks that are registered with it. */
  uses: string[];
  /** Set on an app: what a test that runs it in process reaches. Empty if nothing can stand for it. */
  gate?: string | undefined;
  /** Covers the class and the options that it is made with, which may shape its routes' URLs. */
  print?: number | undefined;
}

/** What a route or a mount refers to, which is linked from its own node. */
export interface Code {
  line: number;
  print: number;
  uses: string[];
  chains: Chain[];
  texts: string[];
}

export interface Endpoint extends Code {
  router: Router;
  pattern: string;
  methods?: string[] | undefined;
  name?: string | undefined;
  addressPrint?: number | undefined;
  id: string;
}

/** One router's routes, placed under another. */
export interface Mount extends Code {
  router: Router;
  pattern: string;
  child: string;
  namespace?: string | undefined;
  /** Whether the pattern stands in place of the child's own prefix. */
  replaces?: boolean | undefined;
}

export type Item = Endpoint | Mount;

/** Where a router is served. A router that nothing is seen to mount may be anywhere. */
export interface Place {
  app: string;
  ungated: boolean;
  prefix: string;
  namespace: string;
  uses: string[];
  /** Covers the options of the routers and the mounts on the way. */
  print: number;
}

export interface Routing {
  id: string;
  /** The tags of the files that may hold mounts. */
  tags: string[];
  /** The routes and mounts of a file, in order. It claims them on the file, and links nothing. */
  read(file: PythonFile): Item[];
  /** What every route uses. */
  uses: string[];
}

type Link = Pick<Mount, "router" | "pattern" | "child" | "namespace" | "replaces" | "print"> & { key: string };

const MOST_PLACES = 32;

/** Another file, to read only. Call it inside a query. */
export function openFile(project: Project, path: string): PythonFile {
  return new PythonFile(project, path, pythonFacts(project, path) ?? { symbols: [], bindings: [], stars: [] }, NOWHERE);
}

/** Puts whole URLs together from routers in many files. An edit relinks the routes below the mounts that it changes. */
export function defineRouting({ id, tags, read, uses }: Routing): {
  link(file: PythonFile): Endpoint[];
  placesOf(project: Project, router: Router): Place[];
} {
  const linksIn = defineQuery(`${id} mounts in`, (project, path: string): Link[] =>
    read(openFile(project, path)).flatMap((item) => {
      if (!("child" in item)) return [];
      const { router, pattern, child, namespace, replaces, print } = item;
      return { router, pattern, child, namespace, replaces, print, key: mountKey(path, item) };
    }),
  );
  const allLinks = defineQuery(`${id} mounts`, (project) =>
    unique(tags.flatMap((tag) => filesTagged(project, tag))).flatMap((path) => linksIn(project, path)),
  );
  const byChild = derived((links: Link[]) => groupBy(links, ({ child }) => child));
  const linksTo = defineQuery(
    `${id} mounts of`,
    (project, child: string) => byChild(allLinks(project)).get(child) ?? [],
  );

  const placesOf = (project: Project, router: Router, below: string[] = []): Place[] => {
    const own = [loadKey(router.file), ...router.uses];
    const { gate, prefix, namespace, print = 0 } = router;
    const links = linksTo(project, router.id).filter((link) => ![router.id, ...below].includes(link.router.id));
    const places = links.flatMap((link) =>
      placesOf(project, link.router, [router.id, ...below]).map((place) => ({
        ...place,
        prefix: joinPatterns(place.prefix, link.pattern, link.replaces ? "" : router.prefix),
        namespace: place.namespace + (link.namespace ?? router.namespace),
        uses: [...place.uses, link.key, ...own],
        print: fingerprintOf(place.print, link.print, print),
      })),
    );
    if (gate !== undefined) places.push({ app: gate || id, ungated: gate === "", prefix, namespace, uses: own, print });
    if (places.length > 0 && places.length <= MOST_PLACES) return places;
    const all = unique([...own, ...places.flatMap((place) => place.uses)]);
    return [
      { app: id, ungated: true, prefix: joinPatterns(HOLE, prefix), namespace: HOLE + namespace, uses: all, print },
    ];
  };

  const link = (file: PythonFile): Endpoint[] => {
    const items = read(file);
    for (const siblings of groupBy(items, ({ router }) => router.id).values()) {
      const { router, line } = siblings[0]!;
      const places = placesOf(file.project, router);
      if (router.gate)
        declareMiddleware(file.out, { app: router.gate, uses: [loadKey(router.file), ...router.uses, ...uses], line });
      // A mounted app also answers the requests below its prefix that none of its routes takes.
      for (const place of router.gate ? places.filter(({ app }) => app !== router.gate) : [])
        declareMiddleware(file.out, { ...place, line });
      const shadowPrint = shadowPrinter();
      const patterns = new Set(siblings.map(({ pattern }) => pattern));
      for (const item of siblings) {
        const shadows = shadowPrint("child" in item ? { pattern: `${item.pattern}/${HOLE}` } : item);
        // A request for `/items` is redirected to `/items/` only while no route has the first path.
        const twin = item.pattern.endsWith("/") ? item.pattern.slice(0, -1) : `${item.pattern}/`;
        const print = fingerprintOf(item.print, shadows, Number(patterns.has(twin)));
        const keys =
          "child" in item
            ? [declareMount(file, item, print)]
            : places.flatMap((place) => declareAt(file, item, place, print, uses));
        for (const from of keys) {
          for (const chain of item.chains) linkReference({ file, from, line: item.line }, chain, "pass");
          for (const text of item.texts) linkText({ file, from, line: item.line }, text);
        }
      }
    }
    return items.filter((item): item is Endpoint => !("child" in item));
  };
  return { link, placesOf };
}

function declareAt(
  { path, out }: PythonFile,
  endpoint: Endpoint,
  place: Place,
  print: number,
  common: string[],
): string[] {
  const { router, methods, name, addressPrint = 0, id, line } = endpoint;
  const { app, ungated } = place;
  const keys = declareRoute(out, {
    app,
    ungated,
    methods,
    pattern: joinPatterns(place.prefix, endpoint.pattern),
    name: name === undefined ? undefined : (place.namespace + name).replaceAll(HOLE + HOLE, HOLE),
    addressPrint: fingerprintOf(addressPrint, place.print),
    id,
    uses: unique([...endpoint.uses, loadKey(path), ...place.uses, ...common]),
    file: path,
    line,
    print,
  });
  // A test may list the routes of the app, or of their own router.
  const gates = ungated ? [undefined] : [app, ...(router.gate === undefined ? router.uses.slice(0, 1) : [])];
  for (const key of keys) for (const gate of gates) out.edge(ALL_ROUTES, key, "lists", line, gate ? { gate } : {});
  return keys;
}

function mountKey(path: string, { router, pattern, child }: Mount): string {
  return `${path}#mount ${router.id} ${pattern} ${child}`;
}

function declareMount(file: PythonFile, mount: Mount, print: number): string {
  const key = mountKey(file.path, mount);
  const id = file.idOf({ name: `<mount ${mount.pattern.replaceAll(HOLE, "*") || "/"}>` });
  file.out.declare(key, { kind: "variable", id, line: mount.line, print, quiet: true });
  for (const used of mount.uses) file.out.edge(key, used, "uses", mount.line);
  return key;
}

function joinPatterns(...parts: string[]): string {
  return parts.reduce((left, right) => left + (left.endsWith("/") ? right.replace(/^\//, "") : right));
}

/** For a hook that is registered with a router and acts on the whole app. */
export function linkToApp({ path, out }: PythonFile, { app, ungated }: Place, keys: string[], line: number): void {
  declareMiddleware(out, { app, ungated, uses: keys, line });
  for (const key of keys)
    out.edge(ungated ? loadKey(path) : app, key, "is run with", line, { timing: ungated ? "escapes" : "stored" });
}
