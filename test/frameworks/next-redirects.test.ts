/** Model-labelled: Next.js is not installed for these tests. */
import { expect, test } from "vitest";
import { json } from "../javascript/projects";
import { Repo } from "../support/repo";

const page = (text) => `export default function Page() { return <main>${text}</main>; }`;
const visit = (path) => `import { test } from "@playwright/test";\ntest("opens", ({ page }) => page.goto("${path}"));`;

test.for([
  ['"/old/all"', '"http://127.0.0.1:3000/shop/cart"', true],
  ['"/old/:rest*"', '"http://localhost:3000/shop/:rest*"', true],
  ['"/old/all"', `\`\${process.env.SITE}/shop/cart\``, true],
  ['"/old/all"', 'process.env.SITE + "/shop/cart"', true],
  ['"/other"', '"http://localhost:3000/shop/cart"', false],
  ['"/old/all"', '"https://example.com"', false],
  ['"/old/:rest*"', '"http://localhost:8000/:rest*"', false],
  ['"/:rest*"', '"http://localhost:8000/:rest*"', false],
] as const)("a rule from %s to %s leads to the page: %s", ([source, destination, leads]) => {
  const repo = Repo.with({
    "package.json": json({ scripts: { test: "playwright test" }, dependencies: { next: "*" } }),
    "playwright.config.js": "export default {};",
    "next.config.mjs": `export default { redirects: async () => [{ source: ${source}, destination: ${destination}, permanent: true }] };`,
    "app/old/all/page.jsx": page("Old"),
    "app/shop/cart/page.jsx": page("Cart"),
    "e2e/old.spec.js": visit("/old/all"),
    "e2e/cart.spec.js": visit("/shop/cart"),
  });
  expect(repo.edit("app/shop/cart/page.jsx", "Cart", "Basket").selected().includes("e2e/old.spec.js")).toBe(leads);
});
