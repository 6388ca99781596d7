import { expect, test } from "vitest";
import { javascriptFaultSites } from "../../src/languages/javascript/faults";
import { phpFaultSites } from "../../src/languages/php/faults";
import { pythonFaultSites } from "../../src/languages/python/faults";
import { parsePython } from "../../src/languages/python/syntax/parser";
import { readJUnit } from "../../src/run/junit";
import { junit } from "../../src/runners/php/junit";
import { Repo } from "../support/repo";

function seeded(text, { insertions }) {
  return insertions.reduceRight((edited, [at, code]) => edited.slice(0, at) + code + edited.slice(at), text);
}

test("a Python fault comes first in the body, after the docstring", () => {
  const text = `def short(a: dict = {1: 2}) -> int: return 1
async def documented(
    a,
):
\t"Says what."
\t# A comment.
\tfor each in a: pass
def abstract():
    """Only words."""
def overload(): ...
`;
  const sites = pythonFaultSites("a.py", text);
  expect(sites.map(({ name, line }) => [name, line])).toEqual([
    ["short", 1],
    ["documented", 2],
  ]);
  const [short, documented] = sites.map((site, index) => parsePython(seeded(text, site)).body[index]);
  expect(short).toMatchObject({ body: [{ kind: "raise" }, { kind: "return" }] });
  expect(documented).toMatchObject({
    docstring: { value: "Says what." },
    body: [{ kind: "raise" }, { kind: "compound" }],
  });
});

test("a JavaScript fault throws on the call, and not before", () => {
  const text = `const all = { arrow: () => ({ a: 1 }), method() { return [1].map((n) => n); } };
class Cart { static field = function () { return 1; }; }
Object.assign(all, Cart);`;
  const sites = javascriptFaultSites("a.js", text);
  expect(sites.map(({ name }) => name).sort()).toEqual(["arrow", "field", "method"]);
  for (const site of sites) {
    const all = new Function(`${seeded(text, site)} return all;`)();
    expect(all[site.name]).toThrow("seeded fault");
  }
});

test("a PHP fault goes into each body that has statements", () => {
  const text =
    "<?php abstract class A { abstract function a(); function b() {} /* é */ #[X] function c($d = '{')\n{ return 1; } }";
  expect(phpFaultSites("A.php", text).map((site) => seeded(text, site))).toEqual([
    expect.stringMatching(/'\{'\)\n\{ throw new .*; return 1; \} \}$/),
  ]);
});

test("Pest's report names its own tests by title, and PHPUnit classes in prose", () => {
  const { root } = Repo.with({
    "tests/CartTest.php": "<?php namespace Tests; class CartTest { function testAddsTax() {} }",
  });
  const xml = `<testsuites>
    <testsuite file="Cart (Tests\\Cart)"><testcase name="Adds tax with data set #0" class="Tests\\CartTest"/></testsuite>
    <testsuite file="tests/ShopTest.php">
      <testcase name="\`cart\` → it totals with data set &quot;(1)&quot;"><failure>\u001b[31m</failure></testcase>
    </testsuite>
  </testsuites>`;
  const request = {
    root,
    suite: { root: "", runner: "pest" },
    testFiles: ["tests/CartTest.php", "tests/ShopTest.php"],
  };
  expect(readJUnit(xml).map((each) => [junit.testOf(each, request), each.outcome])).toEqual([
    [{ file: "tests/CartTest.php", name: ["testAddsTax"] }, "passed"],
    [{ file: "tests/ShopTest.php", name: ["cart", "it totals"] }, "failed"],
  ]);
  expect(readJUnit(xml.slice(0, 100))).toBeUndefined();
});
