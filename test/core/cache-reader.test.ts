import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import fc from "fast-check";
import { expect, test } from "vitest";
import { demoShop, editNet } from "../support/demo-shop";

const { select } = createRequire(import.meta.url)("../../dist/index.cjs");

/** The first bytes hold the sizes that the rest is read by, so they get a share of their own. */
const place = fc.oneof(fc.nat(16), fc.nat(2 ** 20));
const harm = fc.record({
  file: fc.constantFrom("index.bin", "index.bin", "edits.bin"),
  kind: fc.constantFrom("overwrite", "insert", "zero", "cut", "drop"),
  place,
  bytes: fc.uint8Array({ minLength: 1, maxLength: 8 }),
});

function harmed(good, { kind, place, bytes }) {
  const at = place % good.length;
  const [head, rest] = [good.subarray(0, at), good.subarray(at)];
  if (kind === "cut") return head;
  if (kind === "zero") return Buffer.from(good).fill(0, at, Math.min(good.length, at + 4096));
  return Buffer.concat([
    head,
    kind === "drop" ? Buffer.alloc(0) : bytes,
    rest.subarray(kind === "insert" ? 0 : bytes.length),
  ]);
}

test("a large index, which is read in pieces, is used when whole and dropped when damaged", async () => {
  const calls = Array.from({ length: 40_000 }, (_, index) => `    x.${"long_".repeat(12)}${index}()\n`);
  const repo = demoShop()
    .write({ "shop/wide.py": `def wide(x):\n${calls.join("")}` })
    .commit();
  editNet(repo);
  const ask = () => select({ cwd: repo.root, base: "HEAD" });
  const right = await ask();
  const file = repo.path(".git/whichtests/index.bin");
  const good = readFileSync(file);
  expect(good.readUInt32LE(4)).toBeGreaterThan(5 * 2 ** 20);
  expect(await ask()).toMatchObject({ tests: right.tests, stats: { parsed: 0 } });
  writeFileSync(file, good.fill(0, 3 * 2 ** 20, 4 * 2 ** 20));
  const again = await ask();
  expect(again.tests).toEqual(right.tests);
  expect(again.stats.parsed).toBeGreaterThan(0);
});

test("no damage to the cache changes the answer, before or after the base moves", async () => {
  const repo = demoShop().commit();
  editNet(repo);
  const ask = async (options) => ({ ...(await select({ cwd: repo.root, ...options })), stats: null });
  const bases = ["HEAD~1", "HEAD"];
  const right = await Promise.all(bases.map((base) => ask({ base, cache: false })));
  await ask({ base: "HEAD" });
  const pathOf = (file) => repo.path(`.git/whichtests/${file}`);
  const good = Object.fromEntries(["index.bin", "edits.bin"].map((file) => [file, readFileSync(pathOf(file))]));
  await fc.assert(
    fc.asyncProperty(harm, fc.nat(1), async (damage, side) => {
      for (const [file, bytes] of Object.entries(good))
        writeFileSync(pathOf(file), file === damage.file ? harmed(bytes, damage) : bytes);
      expect(await ask({ base: bases[side] })).toEqual(right[side]);
    }),
    { seed: 5, numRuns: 80 },
  );
});
