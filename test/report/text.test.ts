import { expect, test } from "vitest";
import { styleFor } from "../../src/report/style";
import { renderText } from "../../src/report/text";
import { renderExplanations } from "../../src/report/why";
import { changedShop, shop } from "../support/shop";

const terminal = (width) => ({ style: styleFor({}, {}), verbose: false, width });

test("tests with the same chain share it, and only the change keeps its module", () => {
  const more =
    "from shop.cart import total\n\ndef test_a():\n    total([])\n\ndef test_b():\n    total([])\n\ndef test_c():\n    pass\n";
  const { stdout } = changedShop({ "tests/test_more.py": more }).whichtests();
  expect(stdout).toContain("tests/test_more.py\n  test_a\n  test_b\n    ← total ← shop.price:net\n");
});

test("a long list starts with the files nearest to the change, and --verbose has all", () => {
  const far = "from shop.cart import total\n\ndef test_it():\n    total([])\n";
  const repo = changedShop(Object.fromEntries([..."abcdefghij"].map((name) => [`tests/test_${name}.py`, far])));
  const files = (...flags) => repo.whichtests(flags).stdout.match(/^tests\/\S+/gm);
  expect(files()).toHaveLength(8);
  expect(files()[0]).toBe("tests/test_price.py");
  expect(files("--verbose")).toHaveLength(12);
});

test("says so when nothing changed", () => {
  expect(shop().whichtests().stdout).toMatch(/^0 of 5 tests .*\nNo code that runs differs from the base/);
  expect(changedShop().whichtests().stdout).not.toContain("No code that runs differs");
});

test("why finds a test file by its bare name", () => {
  const repo = changedShop();
  const { tests } = repo.json(["why", "test_cart.py"]);
  expect(tests).not.toEqual([]);
  expect(tests).toEqual(repo.json(["why", "tests/test_cart.py"]).tests);
});

test("reasons and chains wrap at a terminal's width", () => {
  const repo = changedShop();
  const { tests } = repo.json(["why", "test_total"]);
  const report = repo.write({ "prices.bin": "1" }).select();
  const widest = (width) => {
    const text = renderText(report, terminal(width)) + renderExplanations(tests, terminal(width));
    return Math.max(...text.split("\n").map((line) => line.length));
  };
  expect(widest(Infinity)).toBeGreaterThan(80);
  expect(widest(44)).toBeLessThanOrEqual(44);
});
