import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import fc from "fast-check";
import { expect, test } from "vitest";
import { editNet, shop } from "../support/demo-shop";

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

test("no damage to the cache changes the answer, before or after the base moves", async () => {
  const repo = shop().commit();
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
