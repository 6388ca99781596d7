/** Model-labelled: each case follows its library's documentation, and none of the libraries is run. */
import { expect, test } from "vitest";
import { Repo } from "../support/repo";
import { json } from "./projects";

const spec = (head, body = "") => `import { test } from "vitest";\n${head}\ntest("works", () => { ${body} });\n`;
const selects = (files, ...edit) =>
  Repo.with({ "package.json": json({ scripts: { test: "vitest" } }), ...files })
    .edit(...edit)
    .selected();

test.for(["users/*", "**/*.entity.*", "users/*.entity.[tj]s", "**/*.entity.@(ts|js)", "users/*.ts?(x)"])(
  "the glob %s leads to modules",
  (glob) => {
    const files = {
      "src/users/user.entity.ts": "export const size = () => 1;",
      "src/store.test.ts": spec('import { open } from "store";', `open({ entities: [__dirname + "/${glob}"] })`),
      "unit.test.ts": spec('import { size } from "./src/users/user.entity";', "size()"),
    };
    expect(selects(files, "src/users/user.entity.ts", "1", "2")).toEqual(["src/store.test.ts", "unit.test.ts"]);
  },
);

test("such a glob does not take a module from a test that only spells its name", () => {
  const files = {
    "package.json": json({ scripts: { test: "node --test" } }),
    "src/watch.js": 'exports.watched = () => require("path").join(__dirname, "../plugins/*");',
    "src/load.js": "exports.load = (file) => module.constructor._load(file, module);",
    "plugins/size.js": "module.exports = 1;",
    "watch.test.js": 'require("node:test")("lists", () => require("./src/watch").watched());',
    "load.test.js": 'require("node:test")("loads", () => require("./src/load").load("size"));',
  };
  expect(selects(files, "plugins/size.js", "1", "2")).toEqual(["load.test.js", "watch.test.js"]);
});

test.for(["getItem", "canActivate", "onModuleInit"])("%s comes with its class", (name) => {
  const files = {
    "fake.ts": `export class Fake { ${name}() { return 1; } }`,
    "app.test.ts": spec('import { Fake } from "./fake";', "globalThis.fake = new Fake()"),
    "unit.test.ts": spec('import { Fake } from "./fake";', `new Fake().${name}()`),
  };
  expect(selects(files, "fake.ts", "1", "2")).toEqual(["app.test.ts", "unit.test.ts"]);
});

test.for([
  [
    "an alias in a decorated signature",
    "users.ts",
    'import { Get } from "web";\ntype Id = number;\nexport class Users { @Get() find(id: Id) {} }\nexport const main = Users;',
    ["number", "string"],
  ],
  [
    "an entity in an attribute",
    "title.tsx",
    'export const main = () => <i title="a&amp;b" />;',
    ['"a&amp;b"', '{"a&amp;b"}'],
  ],
  [
    "a dotted tag that is read as the module loads",
    "routes.tsx",
    "const Pages = { Admin: { Home: () => 1 } };\nexport const home = <Pages.Admin.Home />;\nexport const main = 1;",
    ["Admin:", "Staff:"],
  ],
  [
    "the type of a loaded component's props",
    "Tag.vue",
    '<script lang="ts">export const main = 1;</script>\n<script setup lang="ts">type Props = { a: 1 }; defineProps<Props>();</script>',
    ["type Props", "type Other"],
  ],
])("%s counts", ([, path, code, edit]) => {
  const files = { [path]: code, "main.test.ts": spec(`import { main } from "./${path}";`, "main") };
  expect(selects(files, path, ...edit)).toEqual(["main.test.ts"]);
});

const ORDER = "export class Order { total() { return 1; } }\n";
const DIRECT = { "unit.test.ts": spec('import { Order } from "./order";', "new Order().total()") };

test.for([
  [
    "Lit",
    'import { customElement } from "lit/decorators.js";\n@customElement("x-order") class Card { render() { new Order().total(); } }',
    "",
  ],
  [
    "tsyringe",
    'import { registry } from "tsyringe";\n@registry([{ token: "order", useClass: Order }]) class All {}',
    "",
  ],
  [
    "Inversify",
    'import { provide } from "inversify-binding-decorators";\n@provide("card") class Card { show() { new Order().total(); } }',
    "",
  ],
  [
    "Angular",
    'import { Component } from "@angular/core";\n@Component({ templateUrl: "./card.html" }) export class Card { order = new Order(); }',
    "new app.Card()",
  ],
  [
    "GraphQL",
    'import { graphql } from "graphql";\nconst order = () => new Order();\nexport const ask = (source) => graphql({ source, rootValue: { order } });',
    'app.ask("{ order { total } }")',
  ],
])("%s gets at a method by itself", ([, code, body]) => {
  const files = {
    ...DIRECT,
    "order.ts": ORDER,
    "app.ts": `import { Order } from "./order";\n${code}`,
    "app.test.ts": spec(body ? 'import * as app from "./app";' : 'import "./app";', body),
  };
  expect(selects(files, "order.ts", "1", "2")).toEqual(["app.test.ts", "unit.test.ts"]);
});

test.for([
  ["an auto-import by name", spec('import { useTotal } from "#imports";', "useTotal()"), {}],
  ["a plugin", spec(""), { "app/plugins/total.ts": "export default defineNuxtPlugin(() => useTotal());" }],
])("a Nuxt test reaches %s", ([, source, plugins]) => {
  const files = {
    ...plugins,
    "vitest.config.ts": `import { defineVitestConfig } from "@nuxt/test-utils/config";
export default defineVitestConfig({ test: { environment: "nuxt" } });`,
    "app/composables/total.ts": "export function useTotal() { return 1; }",
    "app.test.ts": source,
    "unit.test.ts": spec('import { useTotal } from "./app/composables/total";', "useTotal()"),
  };
  expect(selects(files, "app/composables/total.ts", "1", "2")).toEqual(["app.test.ts", "unit.test.ts"]);
});

test("stories are tests where Storybook's addon runs them", () => {
  const files = {
    ...DIRECT,
    "order.ts": ORDER,
    "order.stories.ts": 'import { Order } from "./order";\nexport const Paid = { play: () => new Order().total() };',
    "other.stories.ts": "export const Plain = {};",
  };
  const config = `import { storybookTest } from "@storybook/addon-vitest/vitest-plugin";
export default { test: { projects: [{ test: { name: "unit" } }, { plugins: [storybookTest()], test: { name: "stories" } }] } };`;
  expect(selects(files, "order.ts", "1", "2")).toEqual(["unit.test.ts"]);
  expect(selects({ ...files, "vitest.config.ts": config }, "order.ts", "1", "2")).toEqual([
    "order.stories.ts",
    "unit.test.ts",
  ]);
});

test("Jest's docblock counts as gone once it is a line comment", () => {
  // In pieces, or Vitest would obey it here.
  const directive = ["@jest", "environment jsdom"].join("-");
  const files = {
    "package.json": json({ scripts: { test: "jest" } }),
    "a.test.js": `/** ${directive} */\ntest("a", () => {});`,
  };
  expect(selects(files, "a.test.js", `/** ${directive} */`, `// ${directive}`)).toEqual(["a.test.js"]);
});

test.for([
  ["~pages", true],
  ["vue-router/auto-routes", true],
  ["virtual:generated-layouts", true],
  ["virtual:react-router/server-build", true],
  ["./routeTree.gen", true],
  ["virtual:registry", true],
  ["virtual:lexicon", true],
  ["virtual:uno.css", false],
  ["virtual:pwa-register", false],
  ["vue-router", false],
] as const)("whether %s leads to the pages: %s", ([specifier, leads]) => {
  const files = {
    "src/pages/cart.ts": "export default () => 1;",
    "src/router.ts": `export { routes } from "${specifier}";`,
    "router.test.ts": spec('import { routes } from "./src/router";', "routes.at(0)"),
    "unit.test.ts": spec('import page from "./src/pages/cart";', "page()"),
  };
  expect(selects(files, "src/pages/cart.ts", "1", "2")).toEqual([...(leads ? ["router.test.ts"] : []), "unit.test.ts"]);
});

test.for(['"/data/zones.json?v=1"', "`/data/zones.json?v=${Date.now()}`"])("%s names its file", (url) => {
  const files = {
    "public/data/zones.json": "[1]",
    "zones.test.ts": spec("", `fetch(${url})`),
    "rates.test.ts": spec("", 'fetch("/data/rates.json?v=1")'),
  };
  expect(selects(files, "public/data/zones.json", "1", "2")).toEqual(["zones.test.ts"]);
});

test("a view that code names selects the tests that render any, and another is unmapped", () => {
  const files = {
    "views/orders/list.ejs": "1",
    "views/footer.ejs": "1",
    "pages.ts":
      'export const list = (res) => res.render("orders/list");\nexport const any = (res, name) => res.render(name);',
    "any.test.ts": spec('import { any } from "./pages";', "any()"),
    "list.test.ts": spec('import { list } from "./pages";', "list()"),
    "unit.test.ts": spec(""),
  };
  expect(selects(files, "views/orders/list.ejs", "1", "2")).toEqual(["any.test.ts", "list.test.ts"]);
  expect(selects(files, "views/footer.ejs", "1", "2")[0]).toMatch(/^run_all/);
});

test("JSX reaches the factory that a tsconfig names", () => {
  const files = {
    "tsconfig.json": json({ compilerOptions: { jsxFactory: "Dom.make" } }),
    "dom.ts": "export const make = () => 1;",
    "card.tsx": 'import * as Dom from "./dom";\nexport const card = () => <i />;\nexport const size = () => 0;',
    "card.test.ts": spec('import { card } from "./card";', "card()"),
    "size.test.ts": spec('import { size } from "./card";', "size()"),
    "unit.test.ts": spec('import { make } from "./dom";', "make()"),
  };
  expect(selects(files, "dom.ts", "1", "2")).toEqual(["card.test.ts", "unit.test.ts"]);
});

test("a dependency is not taken for a package of the repository with its name", () => {
  const files = {
    "package.json": json({ scripts: { test: "vitest" }, dependencies: { tax: "1" } }),
    "libs/tax/package.json": json({ name: "tax" }),
    "libs/tax/index.js": "export const rate = () => 1;",
    "app.test.ts": spec('import { rate } from "tax";', "rate()"),
    "unit.test.ts": spec('import { rate } from "./libs/tax";', "rate()"),
  };
  expect(selects(files, "libs/tax/index.js", "1", "2")).toEqual(["unit.test.ts"]);
});
