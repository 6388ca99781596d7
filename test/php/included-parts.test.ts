/** Files that are reached by a spelling other than their path. Another test calls the changed method too. */
import { expect, test } from "vitest";
import { library } from "../support/php-library";
import { Repo } from "../support/repo";

test.for([
  ["render('card')", true],
  ["render('parts/card')", true],
  ["render('parts/index')", true],
  ["render('index')", false],
  ["require __DIR__ . '/../Views/Parts/Card.php'", true],
  [String.raw`require __DIR__ . '\\..\\views\\parts\\card.php'`, true],
  ["configure(__DIR__ . '/services.neon')->rate()", true],
] as const)("whether %s reaches the method: %s", ([body, reaches]) => {
  const part = "<?php echo (new App\\Cart)->rate();";
  const repo = Repo.with({
    ...library({ Cart: "class Cart { function rate() { return 41; } }" }, body).files,
    "views/parts/card.php": part,
    "views/parts/index.php": part,
    "tests/services.neon": "services:\n\t- App\\Cart\n",
  });
  expect(repo.edit("src/Cart.php", "41", "42").selected().includes("tests/ShopTest.php")).toBe(reaches);
});
