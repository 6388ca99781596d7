import { expect, test } from "vitest";
import { Repo } from "../support/repo";
import { changedShop } from "../support/shop";

const markdown = (repo) => repo.whichtests(["--format", "markdown"]).stdout;
const CUSTOM = { "whichtests.toml": '[[suites]]\nrunner = "custom"\ninclude = ["checks/**"]\n' };

test("gives the verdict, the savings, the tests by change, the journeys and what is untested", () => {
  const repo = changedShop().write({ "README.md": "More\n" });
  expect(markdown(repo).replace(repo.git("rev-parse", "HEAD").slice(0, 7), "COMMIT")).toMatchInlineSnapshot(`
    "### whichtests: 2 of 5 tests, in 2 files

    Skips 60% of the tests. Compared with \`main\` at COMMIT.

    **Changed, but no test reaches it**

    - \`shop.price:legacy_rate\`

    **Journeys to check**

    - \`J1\` \`check out\` reaches \`shop.price:net\`

    **Tests by change**

    - \`shop.price:net\`
      - \`tests/test_cart.py::test_total\` via \`shop.cart:total\`
      - \`tests/test_price.py\` (whole file)

    **Entry points reached**

    - \`route POST /checkout\` (no test visits it)

    **Changed, and ignored**

    - \`README.md\`
    "
  `);
});

test("says why everything runs", () => {
  const text = markdown(changedShop().write({ "prices.bin": "1" }));
  expect(text).toMatch(/^### whichtests: All 5 tests\n/);
  expect(text).toMatch(/Why a suite runs whole\*\*\n\n- `.*prices\.bin/);
});

test("a registry that cannot be read costs a warning, and not the report", () => {
  const text = markdown(changedShop({ ".whichtests/journeys.json": "{" }));
  expect(text).toMatch(/Warnings\*\*\n\n- `\.whichtests\/journeys\.json/);
  expect(text).toContain("tests/test_price.py");
});

test("names stay inside code spans", () => {
  const repo = Repo.with(CUSTOM).write({ "checks/`a`` <img src=x> @someone #1`": "", "line\n# break.bin": "" });
  expect(markdown(repo)).toContain("\n- ``` checks/`a`` <img src=x> @someone #1` ```\n");
  expect(markdown(repo)).toMatch(/\n- ``[^\n]* line\\x0a# break\.bin[^\n]*``\n/);
});

test("fits in a comment however much changed, and says what it leaves out", () => {
  const names = Array.from({ length: 700 }, (_, index) => `checks/${"语".repeat(80)}/${"言".repeat(80)}/${index}`);
  const text = markdown(Repo.with(CUSTOM).write(Object.fromEntries(names.map((name) => [name, ""]))));
  expect(Buffer.byteLength(text)).toBeLessThan(65_536);
  expect(text).toMatch(/\n- and 6\d\d more\n\n<\/details>\n$/);
});
