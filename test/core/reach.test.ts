import fc from "fast-check";
import { expect, test } from "vitest";
import { Graph } from "../../src/graph/graph";
import { CONFIDENCES, TIMINGS } from "../../src/graph/model";
import { hopsOf } from "../../src/graph/reach/chains";
import { layGroundwork } from "../../src/graph/reach/groundwork";
import { networkOf } from "../../src/graph/reach/network";
import { reach } from "../../src/graph/reach/reach";
import { GraphStore } from "../../src/graph/store";

const NODES = 14;
const isLoad = (node) => node < 3;

/** The phase after an edge, written out again from the table in model.ts. 3 is "using". */
function after(timing, phase) {
  if (timing === "never") return undefined;
  if (timing === "loads") return 0;
  if (timing === "escapes" || phase === 3) return 3;
  return { runs: phase, stored: [undefined, 0, 2][phase], opens: Math.max(1, phase), unwraps: 2 }[timing];
}

/**
 * Walks from one test until nothing more is found. Returns the states that it reached, and the indexes of the edges that it
 * crossed. With `gates`, those states open the gates in place of its own.
 */
function walk(root, edges, gates) {
  const reached = new Set([`${root} 3`]);
  const crossed = new Set();
  const isOpen = (gate, phase) =>
    [0, 1, 2, 3].some(
      (each) => (gates ?? reached).has(`${gate} ${each}`) && (isLoad(gate) || (each === 3) === (phase === 3)),
    );
  for (let size = -1; size !== reached.size; ) {
    size = reached.size;
    edges.forEach(({ from, to, timing, gate }, index) => {
      if (from >= NODES && from !== root) return;
      for (const phase of [0, 1, 2, 3]) {
        if (
          !reached.has(`${from} ${phase}`) ||
          after(timing, phase) === undefined ||
          (gate !== undefined && !isOpen(gate, phase))
        )
          continue;
        reached.add(`${to} ${after(timing, phase)}`);
        crossed.add(index);
      }
    });
  }
  return { reached, crossed };
}

function bestLevel(root, edges, gates, target) {
  return CONFIDENCES.findIndex((least) => {
    const sure = edges.filter(({ confidence = 1 }) => confidence >= least);
    return [...walk(root, sure, gates).crossed].some((index) => sure[index].to === target);
  });
}

const node = fc.nat(NODES - 1);
const edgeFrom = (from) =>
  fc.record({
    from,
    to: node,
    timing: fc.constantFrom(...TIMINGS),
    gate: fc.option(node, { nil: undefined, freq: 2 }),
    confidence: fc.constantFrom(...CONFIDENCES),
  });

// With many tests, they are first sifted in groups and sorted by what they share.
test.for([
  [40, 150],
  [450, 40],
])(
  "reach agrees with a walk from each of %i tests, and every chain is live for its test and its surest",
  ([size, numRuns]) => {
    const graphs = fc.tuple(
      fc.array(edgeFrom(node), { maxLength: 40, size: "max" }),
      fc.array(edgeFrom(fc.integer({ min: NODES, max: NODES + size - 1 })), { maxLength: 2 * size, size: "max" }),
      fc.array(fc.tuple(node, fc.constantFrom("loads", "runs")), { minLength: 1, maxLength: 3 }),
      node,
    );
    fc.assert(
      fc.property(graphs, ([inner, outer, common, target]) => {
        const tests = Array.from({ length: size }, (_, index) => NODES + index);
        const shared = tests.map((from, index) => {
          const [to, timing] = common[Math.floor((index / size) * common.length)];
          return { from, to, timing };
        });
        const edges = [...inner, ...outer, ...shared].filter(({ from, to }) => from !== to);
        const store = new GraphStore();
        for (const { from, to, gate, ...options } of edges)
          store.edge(`n${from}`, `n${to}`, "uses", 1, { ...options, gate: gate === undefined ? gate : `n${gate}` });
        for (let each = 0; each < NODES + size; each++) {
          store.declare(`n${each}`, {
            kind: each >= NODES ? "test" : isLoad(each) ? "load" : "function",
            id: "",
            line: 1,
            print: 0,
          });
        }
        const graph = new Graph(store, { count: 0 }, [{ name: "a", replaces: -1, manifest: store.endUnit() }]);
        const { chains } = reach(
          graph,
          tests.map((each) => graph.find(`n${each}`)),
          [graph.find(`n${target}`)],
        );
        for (const each of tests) {
          const { reached, crossed } = walk(each, edges);
          const chain = chains.get(graph.find(`n${each}`));
          expect(chain !== undefined).toBe([...crossed].some((index) => edges[index].to === target));
          if (!chain) continue;
          expect(hopsOf(chain).filter((hop) => hop.next && !crossed.has(hop.edge))).toEqual([]);
          // No plugin's gated way is surer than level 1, so a test that has such a chain is not searched again.
          const own = edges.filter(({ from }) => from < NODES || from === each);
          expect(Math.max(1, chain.level)).toBe(Math.max(1, bestLevel(each, own, reached, target)));
        }
      }),
      { seed: 1, numRuns },
    );
  },
);

test("building on the base's groundwork gives the chains of a search from scratch", () => {
  const TESTS = 100;
  const rare = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
  const edge = (from) => fc.tuple(edgeFrom(from), rare(rare(node))).map(([each, unless]) => ({ ...each, unless }));
  const someTest = fc.integer({ min: NODES, max: NODES + TESTS + 4 });
  const edges = (most) => fc.array(fc.oneof(edge(node), edge(someTest)), { maxLength: most, size: "max" });
  const keyOf = (each) => (each === undefined ? each : `n${each}`);
  const range = (start, end) => Array.from({ length: end - start }, (_, index) => start + index);
  const link = (store, list, declared, kindOf) => {
    for (const { from, to, gate, unless, ...options } of list)
      store.edge(keyOf(from), keyOf(to), "uses", 1, { ...options, gate: keyOf(gate), unless: keyOf(unless) });
    for (const each of declared) store.declare(keyOf(each), { kind: kindOf(each), id: "", line: 1, print: 0 });
    return store.endUnit();
  };
  const usual = (each) => (each >= NODES ? "test" : isLoad(each) ? "load" : "function");
  const ways = new Set();
  fc.assert(
    fc.property(edges(80), edges(6), edges(10), rare(rare(node)), node, (kept, dropped, added, loaded, target) => {
      const [quick, whole] = [true, false].map((withGroundwork) => {
        const store = new GraphStore();
        link(store, kept, range(0, NODES + TESTS), usual);
        link(store, dropped, [], usual);
        const groundwork = withGroundwork ? layGroundwork(new Graph(store, { count: 2 }, [])) : undefined;
        const fresh = [...range(NODES + TESTS, NODES + TESTS + 5), ...(loaded === undefined ? [] : [loaded])];
        const manifest = link(store, added, fresh, (each) => (each === loaded ? "load" : usual(each)));
        const graph = new Graph(store, { count: 2 }, [{ name: "a", replaces: 1, manifest }], groundwork);
        if (withGroundwork) ways.add(networkOf(graph).groundwork === groundwork);
        const { chains } = reach(graph, graph.nodesOfKind("test"), [graph.find(keyOf(target))]);
        return Object.fromEntries([...chains].map(([root, chain]) => [root, chain.level]));
      });
      expect(quick).toEqual(whole);
    }),
    { seed: 3, numRuns: 1500 },
  );
  expect(ways).toEqual(new Set([true, false]));
});
