import { expect, test } from "vitest";
import { judgingFlags } from "../../src/runners/php/script";
import { Repo } from "../support/repo";

test("the `test` script is followed through those that it calls", () => {
  const scripts = {
    test: ["@lint", "@unit --fail-on-risky", "@test"],
    lint: "phpcs",
    unit: "phpunit --bootstrap boot.php",
  };
  expect(judgingFlags(scripts)).toEqual(["--bootstrap=boot.php", "--fail-on-risky"]);
  expect(judgingFlags({ ...scripts, test: ["phpunit --fail-on-warning", "@unit"] })).toEqual(["--fail-on-warning"]);
});

test("a copied library without its tests makes no suite", () => {
  const manifest = JSON.stringify({ "require-dev": { "phpunit/phpunit": "^9" } });
  const repo = Repo.with({ "composer.json": manifest, "tests/ATest.php": "<?php", "lib/opml/composer.json": manifest });
  expect(repo.select().suites.map(({ id }) => id)).toEqual(["phpunit"]);
});

test("without a config, the tests may lie in `test`", () => {
  const repo = Repo.with({
    "composer.json": JSON.stringify({ "require-dev": { "phpunit/phpunit": "^9" } }),
    "test/CartTest.php": "<?php class CartTest extends PHPUnit\\Framework\\TestCase { function test_it() {} }",
  });
  expect(repo.select().suites).toMatchObject([{ id: "phpunit", total: 1 }]);
});
