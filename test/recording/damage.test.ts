import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { select } from "../../src/index";
import { idsOf, Repo } from "../support/repo";
import STORED from "./format-1.json";

/** The files on which format-1.json was recorded. It stands for the recordings that users keep, so never remake it. */
const FILES = {
  "pytest.ini": "[pytest]\n",
  "shop.py":
    "import functools\n\nRATE = 2\n\n\ndef small(n):\n    return n + 1\n\n\n@functools.lru_cache(maxsize=None)\ndef large(n):\n    return n * RATE\n\n\ndef price(n):\n    return small(n) if n < 10 else large(n)\n",
  "test_shop.py":
    "from shop import price\n\n\ndef test_small():\n    assert price(1) == 2\n\n\ndef test_large():\n    assert price(10) == 20\n",
};
const INTACT = gzipSync(JSON.stringify(STORED));
const RUNS = { seed: 1, numRuns: 60, endOnFailure: true };

/** Gives a function that selects for an edit, with some bytes as the only recording. */
function selecting(from = "n + 1", to = "n + 2") {
  const repo = Repo.with(FILES).edit("shop.py", from, to);
  return (bytes) => {
    repo.write({ ".git/whichtests/recordings/pytest-0.json.gz": bytes });
    return select({ cwd: repo.root, base: "HEAD" });
  };
}

function expectIgnored(report) {
  expect(report.warnings).toEqual([expect.stringMatching(/the recording .* is damaged .* so it is ignored/)]);
  expect(report.tests).toMatchObject([{ file: "test_shop.py", name: null }]);
}

/** The keys that lead to each value inside a tree, with that value. */
function placesIn(tree, path = []) {
  if (typeof tree !== "object" || tree === null) return [];
  return Object.entries(tree).flatMap(([key, value]) => [[[...path, key], value], ...placesIn(value, [...path, key])]);
}

function storedWith(path, value) {
  const copy = structuredClone(STORED);
  path.slice(0, -1).reduce((holder, key) => holder[key], copy)[path.at(-1)] = value;
  return gzipSync(JSON.stringify(copy));
}

const place = fc.constantFrom(...placesIn(STORED).filter(([, value]) => value !== null));
const kindOf = (value) => (Array.isArray(value) ? "list" : typeof value);

test("a recording in format 1 still rules tests out", async () => {
  const report = await selecting()(INTACT);
  expect(report.warnings).toEqual([]);
  expect(idsOf(report)).toEqual(["test_shop.py::test_small"]);
});

test("one that is cut short or has a wrong byte is reported and ignored", async () => {
  const selectWith = selecting();
  // The first ten bytes are gzip's header, most of which nothing reads.
  const offset = fc.integer({ min: 10, max: INTACT.length - 1 });
  const damaged = fc.oneof(
    offset.map((end) => INTACT.subarray(0, end)),
    offset.map((at) => INTACT.map((byte, index) => (index === at ? byte ^ 0xff : byte))),
    fc.uint8Array(),
    fc.json().map((text) => gzipSync(text)),
  );
  await fc.assert(
    fc.asyncProperty(damaged, async (bytes) => expectIgnored(await selectWith(bytes))),
    RUNS,
  );
});

test("so is one with a value of the wrong kind, or an index that leads nowhere", async () => {
  const selectWith = selecting();
  expectIgnored(await selectWith(storedWith(["traces", 0, "touched"], [STORED.touches.length])));
  const holds = fc.asyncProperty(place, fc.constantFrom("text", 1, true, [], {}), async ([path, old], value) => {
    fc.pre(kindOf(old) !== kindOf(value));
    expectIgnored(await selectWith(storedWith(path, value)));
  });
  await fc.assert(holds, RUNS);
});

test("no value of the right kind makes selecting fail", async () => {
  // With a constant edited, the symbols' signatures are read too.
  const selectWith = selecting("RATE = 2", "RATE = 3");
  const ODD = {
    string: ["", "\0", "/", "../x", "__proto__", "shop.py", "gone.py\0f"],
    number: [0, -1, 0.5, 2 ** 53, 1e300],
    boolean: [false],
    list: [[]],
    object: [{}],
  };
  const holds = fc.asyncProperty(place, fc.nat(), async ([path, old], pick) => {
    const values = ODD[kindOf(old)];
    const report = await selectWith(storedWith(path, values[pick % values.length]));
    expect(report.reasons).toEqual([]);
  });
  await fc.assert(holds, RUNS);
});
