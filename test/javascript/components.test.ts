/** Model-labelled: Vue is not installed for these tests. */
import { expect, test } from "vitest";
import { Repo } from "../support/repo";
import { json } from "./projects";

test.for([
  ['const shown = resolveComponent("PriceCard");', true],
  ['import { resolveComponent } from "vue";\nconst shown = resolveComponent("price-card");', true],
  ['const PriceCard = resolveComponent("LazyPriceCard");', true],
  ['const shown = computed(() => resolveDynamicComponent(open ? "PriceCard" : "div"));', true],
  ['const shown = resolveComponent("OtherCard");', false],
])("%j reaches the component: %s", ([script, reaches]) => {
  const mounting = (path) => `import Shown from "./${path}";\ntest("shows", () => mount(Shown));\n`;
  const repo = Repo.with({
    "package.json": json({ scripts: { test: "vitest" } }),
    "components/PriceCard.vue": "<template><b>Net</b></template>",
    "Page.vue": `<script setup>\n${script}\n</script>\n<template><component :is="shown" /></template>`,
    "card.test.js": mounting("components/PriceCard.vue"),
    "page.test.js": mounting("Page.vue"),
  });
  expect(repo.edit("components/PriceCard.vue", "Net", "Gross").selected().includes("page.test.js")).toBe(reaches);
});

test.for([
  ["Price.vue", "<template><price /></template>", true],
  ["Button.vue", "<template><button /></template>", false],
  ["PriceTag.vue", '<template lang="pug">\ndiv\n  PriceTag(:net="1")\n</template>', true],
  ["Shop/Cart/index.vue", "<template><ShopCart /></template>", true],
  ["shop/cart/CartItem.vue", "<template><shop-cart-item /></template>", true],
] as const)("%s is shown by %j: %s", ([name, markup, reaches]) => {
  const mounting = (path) => `import Shown from "./${path}";\ntest("shows", () => mount(Shown));\n`;
  const repo = Repo.with({
    "package.json": json({ scripts: { test: "vitest" } }),
    [`components/${name}`]: "<template><b>Net</b></template>",
    "Page.vue": markup,
    "own.test.js": mounting(`components/${name}`),
    "page.test.js": mounting("Page.vue"),
  });
  expect(repo.edit(`components/${name}`, "Net", "Gross").selected().includes("page.test.js")).toBe(reaches);
});
