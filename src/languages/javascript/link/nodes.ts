import { Hasher } from "../../../graph/fingerprint";
import { loadKey, symbolKey } from "../../../graph/keys";
import type { Declaration, EdgeOptions, Timing } from "../../../graph/model";
import type { Unit } from "../facts";
import { isPart, type JavaScriptFile } from "./file";

/** A node of the file, while its units are added up. */
export class OwnNode {
  readonly print = new Hasher();
  private readonly edges = new Set<string>();

  constructor(
    private readonly file: JavaScriptFile,
    readonly key: string,
    readonly declaration: Omit<Declaration, "print">,
  ) {}

  edge(to: string, kind: string, line: number, timing: Timing, options?: EdgeOptions): void {
    const id = timing + to;
    if (this.edges.has(id)) return;
    this.edges.add(id);
    this.file.out.edge(this.key, to, kind, line, { timing, ...options });
  }
}

/**
 * A node that a unit counts for. A variable counts for its own symbol with `all` of its code, and for the load with only
 * what is `eager`. Code that is handed to a call `unwraps`, and code in a function that is only kept is `stored`.
 */
export interface Sink {
  node: OwnNode;
  takes: "all" | "eager" | "nothing";
  forces?: "stored" | "unwraps" | undefined;
}

/** The timing of an edge from a sink, or nothing if the sink does not take it. */
export function timingIn({ takes, forces }: Sink, timing: Timing): Timing | undefined {
  if (takes === "nothing" || (takes === "eager" && timing === "stored")) return undefined;
  return forces ?? timing;
}

export interface Layout {
  load: OwnNode;
  nodes: Map<string, OwnNode>;
  /** For each unit. The first sink is the node that holds it. */
  sinks: Sink[][];
}

/** Decides which nodes each unit counts for, and adds up their fingerprints. */
export function layOut(file: JavaScriptFile): Layout {
  const nodes = new Map<string, OwnNode>();
  const sinks: Sink[][] = [];
  for (const [index, unit] of file.facts.units.entries()) {
    const outer = sinks[unit.parent] ?? [];
    const node = ownNode(file, nodes, index);
    const place = file.detached.get(index)?.place;
    if (place) node!.print.integer(place);
    const own = node ? sinksOfNode(file, node, index, outer) : sinksOfPart(file, index, outer);
    sinks.push(own);
    for (const { node, takes } of own) {
      const print = takes === "all" ? unit.print : takes === "eager" ? unit.eager : undefined;
      if (print !== undefined) node.print.fingerprint(print);
    }
  }
  return { load: nodes.get(loadKey(file.path))!, nodes, sinks };
}

function ownNode(file: JavaScriptFile, nodes: Map<string, OwnNode>, index: number): OwnNode | undefined {
  const unit = file.facts.units[index]!;
  const detached = file.detached.get(index);
  if (!detached && isPart(unit)) return undefined;
  const key = detached?.key ?? symbolKey(file.path, unit.name);
  const known = nodes.get(key);
  if (known) {
    // A getter and its setter are one symbol, and neither is the body of both.
    delete known.declaration.header;
    known.declaration.endLine = Math.max(known.declaration.endLine!, unit.endLine);
    return known;
  }
  const { line, endLine, header } = unit;
  const kind = detached?.kind ?? (unit.kind as Declaration["kind"]);
  const id = detached?.id ?? (index === 0 ? file.path : key);
  const ignoredBy = unit.decorators && ignoredDecorator(file, unit);
  const node = new OwnNode(file, key, { kind, id, line, endLine, header, name: detached?.name, ignoredBy });
  nodes.set(key, node);
  return node;
}

function sinksOfNode(file: JavaScriptFile, node: OwnNode, index: number, outer: Sink[]): Sink[] {
  const unit = file.facts.units[index]!;
  const own: Sink = { node, takes: "all" };
  if (unit.kind === "function" || unit.kind === "method" || unit.kind === "fields" || unit.main) return [own];
  const isSilent = file.detached.get(index)?.silent;
  const around = outer.map((sink): Sink => {
    const isLater = unit.deferred || sink.forces === "stored";
    if (unit.escapes) return { node: sink.node, takes: "all", forces: "unwraps" };
    return { node: sink.node, takes: isSilent ? "nothing" : "eager", forces: isLater ? "stored" : undefined };
  });
  return [own, ...(unit.deferred ? around.filter((_, place) => outer[place]!.takes === "all") : around)];
}

function sinksOfPart(file: JavaScriptFile, index: number, outer: Sink[]): Sink[] {
  const unit = file.facts.units[index]!;
  if (unit.deferred) {
    return outer.filter(({ takes }) => takes === "all").map((sink) => ({ ...sink, forces: sink.forces ?? "stored" }));
  }
  const escapes = unit.escapes || unit.into !== undefined || (unit.kind === "argument" && !file.kept.has(index));
  return outer.map((sink): Sink => {
    if (escapes) return { node: sink.node, takes: "all", forces: sink.forces ?? "unwraps" };
    return sink.takes === "nothing" ? { ...sink, takes: "eager" } : sink;
  });
}

function ignoredDecorator(file: JavaScriptFile, unit: Unit): string | undefined {
  const ignored = file.project.settings["ignore-decorators"];
  return unit
    .decorators!.map((chain) => chain.at(-1) ?? "")
    .find((name) => ignored.some((each) => each.split(".").at(-1) === name));
}
