import { expect, test } from "vitest";
import { Repo } from "../support/repo";

const nested = (open, middle, close, depth = 20_000) => open.repeat(depth) + middle + close.repeat(depth);
const HUGE = 17 * 2 ** 20;

const PROJECTS = {
  "price.py": { "test_a.py": "import price\ndef test_a():\n    price.net()\n" },
  "price.js": {
    "package.json": '{"scripts": {"test": "jest"}}',
    "a.test.js": 'test("a", () => require("./price").net());\n',
  },
  "src/Price.php": {
    "composer.json": '{"autoload": {"psr-4": {"": "src"}}}',
    "phpunit.xml":
      '<phpunit><testsuites><testsuite name="a"><directory>tests</directory></testsuite></testsuites></phpunit>',
    "tests/ATest.php":
      "<?php class ATest extends PHPUnit\\Framework\\TestCase { function testA() { (new Price)->net(); } }\n",
  },
};

test.for([
  ["price.py", "brackets", `x = ${nested("(", "1", ")")}\n`],
  ["price.py", "size", `x = 1\n${"#".repeat(HUGE)}\n`],
  ["price.js", "size", `//${" ".repeat(HUGE)}\n`],
  ["src/Price.php", "brackets", `<?php class Price { function net() { return ${nested("[", "1", "]")}; } }\n`],
])("%s past the limit on %s selects its test, changed or not", ([file, , text]) => {
  const repo = Repo.with({ ...PROJECTS[file], [file]: "" }).write({ [file]: text });
  expect(repo.selected()).toEqual(["run_all:parse_error"]);
  expect(repo.commit().selected("--files", file)).not.toEqual([]);
});

const laughs = Array.from({ length: 30 }, (_, n) => `k${n + 1}: &k${n + 1} [*k${n}, *k${n}]\n`).join("");

test.for([
  ["pyproject.toml", "price.py", `a = ${nested("[", "1", "]")}\n`],
  ["uv.lock", "price.py", `a = ${nested("{ a = ", "1", " }")}\n`],
  ["jest.config.json", "price.js", nested('{"a":', "1", "}")],
  ["tsconfig.json", "price.js", nested('{"a":', "1", "}")],
  ["package-lock.json", "price.js", nested('{"packages":', "1", "}")],
  [".mocharc.yml", "price.js", `k0: &k0 [a]\n${laughs}`],
  [".mocharc.yml", "price.js", "spec: &self [*self]\n"],
])("a %s without end gives a full run", ([config, file, text]) => {
  const repo = Repo.with({ ...PROJECTS[file], [file]: "", "test/a.js": 'it("a", () => {});\n' });
  expect(repo.write({ [config]: text }).select().verdict).toBe("run_all");
});
