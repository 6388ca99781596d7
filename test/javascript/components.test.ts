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
