import { createRequire } from "node:module";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { otherRelease } from "../support/release";
import { idsOf, Repo } from "../support/repo";

const require = createRequire(import.meta.url);
const { select } = require("../../dist/index.cjs");

const MODULES = ["a", "b", "c", "d"];
const NAMES = ["f", "g", "h"];
const name = fc.constantFrom(...NAMES);
const module = fc.constantFrom(...MODULES);
const number = fc.nat(2);
const written = (parts, write) => fc.tuple(...parts).map((values) => write(...values));

/** Statements mean something to name resolution, so that a cache which misses a dependency gives another answer. */
const python = {
  fileOf: (each) => `pkg/${each}.py`,
  shadowOf: (each) => `pkg/${each}/__init__.py`,
  project: { "pkg/__init__.py": "" },
  testOf: (each) => [
    `tests/test_${each}.py`,
    `import pkg.${each} as m\n${NAMES.map((fn) => `def test_${fn}():\n    m.${fn}()\n`).join("")}`,
  ],
  statement: fc.oneof(
    written([name, name, number], (own, other, value) => `def ${own}(x=None):\n    return ${other}() + ${value}`),
    written([name, name], (own, member) => `def ${own}(x=None):\n    return K().${member}('text')`),
    written([module, name, name], (from, imported, as) => `from pkg.${from} import ${imported} as ${as}`),
    module.map((from) => `from pkg.${from} import *`),
    written(
      [module, name, number],
      (from, member, value) =>
        `from pkg.${from} import K as Base\nclass K(Base):\n    def ${member}(self):\n        return ${value}`,
    ),
    name.map((own) => `TABLE = {}\ndef ${own}(x=None):\n    TABLE[x] = x\n    return x`),
    written([name, name], (decorator, own) => `@${decorator}\ndef ${own}():\n    return TABLE`),
    name.map((own) => `__all__ = ['${own}']`),
  ),
  reformat: (text) => text.replaceAll("'", '"').replaceAll("    ", "\t").replaceAll(":\n", ":  # why\n\n"),
};

const javascript = {
  fileOf: (each) => `src/${each}.ts`,
  shadowOf: (each) => `src/${each}/index.ts`,
  project: { "package.json": '{"scripts": {"test": "vitest"}}' },
  testOf: (each) => [
    `test/${each}.test.ts`,
    `import * as m from "../src/${each}";\n${NAMES.map((fn) => `test("${fn}", () => m.${fn}());\n`).join("")}`,
  ],
  statement: fc.oneof(
    written([name, name, number], (own, other, value) => `export function ${own}() { return ${other}() + ${value}; }`),
    written([name, name], (own, member) => `export const ${own} = () => { return new K().${member}('text'); };`),
    written([module, name, name], (from, imported, as) => `import { ${imported} as ${as} } from './${from}';`),
    written([module, name, name], (from, imported, as) => `export { ${imported} as ${as} } from './${from}';`),
    module.map((from) => `export * from './${from}';`),
    written(
      [module, name, number],
      (from, member, value) =>
        `import { K as Base } from './${from}';\nexport class K extends Base { ${member}() { return ${value}; } }`,
    ),
    name.map((own) => `export const TABLE = [];\nTABLE.push(${own});`),
    name.map((own) => `${own}();`),
  ),
  declared: (statement) => /(?:function|const|as) (\w+)/.exec(statement)?.[1],
  reformat: (text) => text.replaceAll("'", '"').replaceAll("{ ", "{ // why\n\t").replaceAll("; }", "\n}"),
};

/** A module is a class, and its statements are members. Any file may declare a class, so a shadow declares it again. */
const php = {
  fileOf: (each) => `src/${each}.php`,
  shadowOf: (each) => `legacy/${each}.php`,
  project: {
    "composer.json": '{"autoload": {"classmap": ["src", "legacy"]}}',
    "phpunit.xml":
      '<phpunit><testsuites><testsuite name="all"><directory>tests</directory></testsuite></testsuites></phpunit>',
  },
  testOf: (each) => [
    `tests/${each}Test.php`,
    `<?php class ${each}Test extends PHPUnit\\Framework\\TestCase {\n${NAMES.map((fn) => `function test_${fn}() { (new ${each})->${fn}(); }\n`).join("")}}\n`,
  ],
  statement: fc.oneof(
    written([name, name, number], (own, other, value) => `function ${own}() { return $this->${other}() + ${value}; }`),
    written(
      [name, module, name],
      (own, type, member) => `function ${own}(${type} $x) { return $x->${member}('text'); }`,
    ),
    written([name, module, name], (own, type, member) => `function ${own}() { return (new ${type})->${member}(); }`),
    written([name, module], (own, type) => `static function ${own}(): ${type} { return ${type}::LIMIT; }`),
    written([name, name, name], (own, first, next) => `function ${own}() { return $this->${first}()->${next}(); }`),
    written([name, module, name], (own, type, member) => `function ${own}() { return [${type}::class, '${member}']; }`),
    module.map((type) => `function __call($name, $given) { return (new ${type})->$name(); }`),
    module.map((trait) => `use ${trait};`),
    number.map((value) => `const LIMIT = ${value};`),
  ),
  declared: (statement) => /(?:function|const) (\w+)/.exec(statement)?.[1],
  frame: fc
    .oneof(
      fc.constantFrom("class NAME", "trait NAME"),
      module.map((base) => `class NAME extends ${base}`),
    )
    .map((heading) => `<?php\n${heading} {\nBODY}\n`),
  reformat: (text) => text.replaceAll("'", '"').replaceAll("{ ", "{ // why\n\t").replaceAll("; }", ";\n}"),
  // PHP prints a byte-order mark, so adding one is a change.
  mark: "",
};

describe.for(Object.entries({ python, javascript, php }))("%s", ([, language]) => {
  const { fileOf, shadowOf, frame = fc.constant("BODY"), mark = "\ufeff" } = language;
  // Where a name may be declared only once, a file that repeats one does not parse.
  const selector = (statement) => language.declared?.(statement) ?? statement;
  const source = written([frame, fc.uniqueArray(language.statement, { maxLength: 4, selector })], (text, statements) =>
    text.replace("BODY", () => `${statements.join("\n\n")}\n`),
  );
  const named = (each, text) => text.replace("NAME", each);
  const sources = fc.tuple(source, source, source, source);
  const repoWith = (texts) =>
    Repo.with({
      ...language.project,
      ...Object.fromEntries(
        MODULES.flatMap((each, index) => [language.testOf(each), [fileOf(each), named(each, texts[index])]]),
      ),
    });

  const step = fc.oneof(
    {
      weight: 4,
      arbitrary: written([module, source], (each, text) => (repo) => repo.write({ [fileOf(each)]: named(each, text) })),
    },
    module.map((each) => (repo) => repo.write({ [fileOf(each)]: null })),
    written([module, source], (each, text) => (repo) => repo.write({ [shadowOf(each)]: named(each, text) })),
    written([module, module], (from, to) => (repo) => repo.git("mv", "-k", "-f", fileOf(from), fileOf(to))),
    { weight: 2, arbitrary: fc.constant((repo) => repo.commit()) },
    fc.constant((repo) => repo.commit().git("switch", "-q", "--detach", "HEAD~1")),
    fc.constant((repo, other) => other.select({ cwd: repo.root, base: "HEAD" })),
  );

  test("after any edits, renames, commits, switches and upgrades, the cached answer is the uncached one", async () => {
    const first = repoWith(fc.sample(sources, { seed: 1, numRuns: 1 })[0]);
    await select({ cwd: first.root, base: "HEAD" });
    const other = require(`${otherRelease(first)}/index.cjs`);
    await fc.assert(
      fc.asyncProperty(sources, fc.array(step, { minLength: 8, maxLength: 8 }), async (texts, steps) => {
        const repo = repoWith(texts);
        for (const [index, apply] of steps.entries()) {
          await apply(repo, other);
          const options = { cwd: repo.root, base: index % 3 === 2 ? "main" : "HEAD" };
          expect({ ...(await select(options)), stats: null }).toEqual({
            ...(await select({ ...options, cache: false })),
            stats: null,
          });
        }
      }),
      { seed: 2, numRuns: 8, endOnFailure: true },
    );
  });

  test("reformatting selects nothing, and a bigger change never selects less", async () => {
    await fc.assert(
      fc.asyncProperty(sources, fc.shuffledSubarray(MODULES, { minLength: 3 }), async (texts, order) => {
        const repo = repoWith(texts);
        const ask = () => select({ cwd: repo.root, base: "main" });
        for (const file of MODULES.map(fileOf)) {
          repo.write({ [file]: `${mark}${language.reformat(repo.read(file)).replaceAll("\n", "\r\n")}` });
        }
        expect(await ask()).toMatchObject({ verdict: "selected", tests: [] });
        let before = [];
        for (const file of order.map(fileOf)) {
          repo.write({ [file]: repo.read(file).replaceAll("return ", "return 1 + ") });
          const now = idsOf(await ask());
          expect(before.filter((id) => !now.includes(id) && !now.includes(id.split("::")[0]))).toEqual([]);
          before = now;
        }
      }),
      { seed: 3, numRuns: 8, endOnFailure: true },
    );
  });
});
