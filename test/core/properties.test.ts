import { createRequire } from "node:module";
import fc from "fast-check";
import { expect, test } from "vitest";
import { idsOf, Repo } from "../support/repo";

const { select } = createRequire(import.meta.url)("../../dist/index.cjs");

const MODULES = ["a", "b", "c", "d"];
const name = fc.constantFrom("f", "g", "h");
const module = fc.constantFrom(...MODULES);
const number = fc.nat(2);

/** Statements that mean something to name resolution, so that a cache which misses a dependency gives another answer. */
const statement = fc.oneof(
  fc.tuple(name, name, number).map(([own, other, value]) => `def ${own}(x=None):\n    return ${other}() + ${value}`),
  fc.tuple(name, name).map(([own, member]) => `def ${own}(x=None):\n    return K().${member}('text')`),
  fc.tuple(module, name, name).map(([from, imported, as]) => `from pkg.${from} import ${imported} as ${as}`),
  module.map((from) => `from pkg.${from} import *`),
  fc
    .tuple(module, name, number)
    .map(
      ([from, member, value]) =>
        `from pkg.${from} import K as Base\nclass K(Base):\n    def ${member}(self):\n        return ${value}`,
    ),
  name.map((own) => `TABLE = {}\ndef ${own}(x=None):\n    TABLE[x] = x\n    return x`),
  fc.tuple(name, name).map(([decorator, own]) => `@${decorator}\ndef ${own}():\n    return TABLE`),
  name.map((own) => `__all__ = ['${own}']`),
);
const source = fc.array(statement, { maxLength: 4 }).map((statements) => `${statements.join("\n\n")}\n`);
const sources = fc.tuple(source, source, source, source);

function repoWith(texts) {
  const tests = MODULES.map((each) => [
    `tests/test_${each}.py`,
    `import pkg.${each} as m\n${["f", "g", "h"].map((fn) => `def test_${fn}():\n    m.${fn}()\n`).join("")}`,
  ]);
  return Repo.with({
    "pkg/__init__.py": "",
    ...Object.fromEntries([...tests, ...MODULES.map((each, index) => [`pkg/${each}.py`, texts[index]])]),
  });
}

const step = fc.oneof(
  {
    weight: 4,
    arbitrary: fc.tuple(module, source).map(
      ([each, text]) =>
        (repo) =>
          repo.write({ [`pkg/${each}.py`]: text }),
    ),
  },
  module.map((each) => (repo) => repo.write({ [`pkg/${each}.py`]: null })),
  fc.tuple(module, source).map(
    ([each, text]) =>
      (repo) =>
        repo.write({ [`pkg/${each}/__init__.py`]: text }),
  ),
  { weight: 2, arbitrary: fc.constant((repo) => repo.commit()) },
  fc.constant((repo) => repo.commit().git("switch", "-q", "--detach", "HEAD~1")),
);

test("after any edits, commits and switches, the cached answer is the uncached one", async () => {
  await fc.assert(
    fc.asyncProperty(sources, fc.array(step, { minLength: 8, maxLength: 8 }), async (texts, steps) => {
      const repo = repoWith(texts);
      for (const [index, apply] of steps.entries()) {
        apply(repo);
        const options = { cwd: repo.root, base: index % 3 === 2 ? "main" : "HEAD" };
        expect({ ...(await select(options)), stats: null }).toEqual({
          ...(await select({ ...options, cache: false })),
          stats: null,
        });
      }
    }),
    { seed: 2, numRuns: 10, endOnFailure: true },
  );
});

test("reformatting selects nothing, and a bigger change never selects less", async () => {
  await fc.assert(
    fc.asyncProperty(sources, fc.shuffledSubarray(MODULES, { minLength: 3 }), async (texts, order) => {
      const repo = repoWith(texts);
      const ask = () => select({ cwd: repo.root, base: "main" });
      for (const each of MODULES) {
        const text = repo
          .read(`pkg/${each}.py`)
          .replaceAll("'", '"')
          .replaceAll("    ", "\t")
          .replaceAll(":\n", ":  # why\n\n");
        repo.write({ [`pkg/${each}.py`]: `\ufeff${text.replaceAll("\n", "\r\n")}` });
      }
      expect(await ask()).toMatchObject({ verdict: "selected", tests: [] });
      let before = [];
      for (const each of order) {
        repo.write({ [`pkg/${each}.py`]: repo.read(`pkg/${each}.py`).replaceAll("return ", "return 1, ") });
        const now = idsOf(await ask());
        expect(before.filter((id) => !now.includes(id) && !now.includes(id.split("::")[0]))).toEqual([]);
        before = now;
      }
    }),
    { seed: 3, numRuns: 10, endOnFailure: true },
  );
});
