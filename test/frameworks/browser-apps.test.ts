/** Model-labelled: each case follows its tool's documentation, and no browser is run. */
import { describe, expect, test } from "vitest";
import { json } from "../javascript/projects";
import { Repo } from "../support/repo";

const RATE = 'import { rate } from "/src/rate.js";\n';
const manifest = (...names) =>
  json({
    scripts: { test: "vitest" },
    devDependencies: Object.fromEntries(["@playwright/test", ...names].map((name) => [name, "1"])),
  });
const server = (command) => ({
  "playwright.config.js": `export default { testDir: "e2e", webServer: { command: "${command}" } };`,
});
const visit = (steps) => ({
  "e2e/site.spec.js": `import { test } from "@playwright/test";\ntest("visits", async ({ page }) => { ${steps} });`,
});
/** The changed function has a test of its own, so nothing falls back on a full run. */
const common = {
  "vitest.config.js": 'export default { test: { include: ["unit/*.js"] } };',
  "src/rate.js": "export const rate = () => 1;",
  "unit/rate.js": `import { test } from "vitest";\n${RATE}test("rates", () => rate());`,
  ...visit('await page.goto("/"); await page.click("a");'),
};
const isVisited = (files, changed = "src/rate.js") => {
  const { verdict, tests } = Repo.with(files).edit(changed, "1", "2").select();
  expect(verdict).not.toBe("run_all");
  return tests.some(({ file }) => file.endsWith("e2e/site.spec.js"));
};

describe("a single-page app", () => {
  const app = {
    ...common,
    ...server("vite"),
    "package.json": manifest(),
    "index.html": '<script type="module" src="/src/main.js"></script>',
    "src/main.js": "document.title = 'shop';",
    "src/routes/cart.js": `${RATE}export default () => rate();`,
  };
  const vite = (plugin) => ({ "vite.config.js": `import use from "${plugin}";\nexport default { plugins: [use()] };` });

  test.for([
    ["a generated module", { "src/main.js": 'import "./routeTree.gen";' }],
    ["a virtual module", { "src/main.js": 'import "virtual:generated-pages";' }],
    ["a plugin that is not known", vite("file-router")],
    ["a server that is not known", server("vercel dev")],
    ["webpack", { "package.json": manifest("webpack") }],
    ["another page", { "admin/index.html": '<script type="module" src="../src/routes/cart.js"></script>' }],
    ["a story", { ...server("storybook dev"), "src/all.stories.js": 'export { default } from "./routes/cart.js";' }],
    [
      "a server in another package",
      {
        "src/routes/package.json": json({ scripts: { start: "node ." } }),
        "src/routes/cart.js": 'import { rate } from "../rate.js";\nrate();',
      },
    ],
  ])("reaches code that it does not import through %s", ([, files]) => {
    expect(isVisited({ ...app, ...files })).toBe(true);
  });

  test.for([
    ["nothing may find it", {}],
    ["its plugins only compile", vite("@vitejs/plugin-react")],
    ["it is a script", { ...vite("file-router"), "src/routes/cart.js": "", "scripts/rates.js": `${RATE}rate();` }],
  ])("does not if %s", ([, files]) => {
    expect(isVisited({ ...app, ...files })).toBe(false);
  });

  test("reaches the partial that a component's styles use", () => {
    const files = {
      "src/main.js": 'import "./Cart.vue";',
      "src/Cart.vue":
        '<template><p /></template>\n<style lang="scss">\n@import "reset", "@/styles/sizes.scss";\n</style>',
      "src/styles/_sizes.scss": "$gap: 1px;",
      "unit/sizes.js": 'import "../src/styles/_sizes.scss";\ntest("loads", () => {});',
    };
    expect(isVisited({ ...app, ...files }, "src/styles/_sizes.scss")).toBe(true);
  });

  test("calls a plain script's function from an attribute", () => {
    const page = '<button onclick="save()"></button><script src="save.js"></script>';
    expect(isVisited({ ...app, "index.html": page, "save.js": "function save() { return 1; }" }, "save.js")).toBe(true);
  });

  test.for([
    ["netlify dev", "netlify.toml", true],
    ["vite", "netlify.toml", false],
    ["vitepress dev docs", "docs/index.md", true],
    ["vite", "docs/index.md", false],
  ])("under %s, %s counts: %s", ([command, path, counts]) => {
    expect(isVisited({ ...app, ...server(command), [path]: "port = 1" }, path)).toBe(counts);
  });
});

describe("an app whose routes are not followed", () => {
  const app = { ...common, ...server("astro dev"), "package.json": manifest("astro") };

  test.for(["src/routes/tests/+page.js", "app/routes/settings.config.js"])("has the page %s", (path) => {
    expect(
      isVisited(
        { ...app, "src/rate.js": "", [path]: "export const size = 1;", "unit/page.js": `import "../${path}";` },
        path,
      ),
    ).toBe(true);
  });

  test.for([
    ["src/data/blog/first.md", true],
    ["src/pages/changelog.md", true],
    ["README.md", false],
    ["docs/design.md", false],
  ])("shows %s: %s", ([path, counts]) => {
    expect(isVisited({ ...app, [path]: "1" }, path)).toBe(counts);
  });

  test("may be the site of the docs", () => {
    const files = Object.fromEntries(Object.entries(app).map(([path, text]) => [`docs/${path}`, text]));
    expect(isVisited(files, "docs/src/rate.js")).toBe(true);
  });
});

describe("Next.js", () => {
  const app = (body, head = "") => ({
    ...common,
    ...server("next dev"),
    "package.json": manifest("next"),
    "app/page.js": `${head}\nexport default function Page() { ${body} }`,
    "app/cart/page.js": `${RATE}export default () => rate();`,
  });

  test.for([
    ['Router.push("/cart")', 'import Router from "next/router";'],
    ['const way = useWay(); way.push("/cart")', 'import { useWay } from "ways";'],
    ["const { replace: go } = useRouter(); go(window.next)", 'import { useRouter } from "next/navigation";'],
    ['return [{ href: "/cart" }].map((item) => <a {...item} />)'],
    ['return "See the [cart](/cart) now"'],
    ['hc("/").cart.$get()', 'import { hc } from "hono/client";'],
  ])("leads on with %s", ([body, head]) => {
    expect(isVisited(app(body, head))).toBe(true);
  });

  test.for(['return window.name.replace("/cart", "")', "window.parts.push(`${window.done}/${window.all}`)"])(
    "%s leads nowhere",
    (body) => {
      expect(isVisited(app(body))).toBe(false);
    },
  );

  test.for([
    ["prisma generate && next dev", "jobs/unused.js"],
    ["dotenv -e .env -- next dev", "jobs/unused.js"],
    ["vercel dev", "components/index.js"],
    ["vercel dev", "src/setupTests.js"],
  ])("%s does not load %s", ([command, path]) => {
    expect(isVisited({ ...app(""), ...server(command), [path]: `${RATE}rate();` })).toBe(false);
  });

  test("a relative address is below a base that may have a path", () => {
    const files = { ...app(""), ...visit('await page.goto("./");') };
    expect(isVisited(files)).toBe(false);
    const config = 'export default { testDir: "e2e", use: { baseURL: "http://localhost:3000/cart/" } };';
    expect(isVisited({ ...files, "playwright.config.js": config })).toBe(true);
  });

  test.for([
    'await request.get("shop");',
    'await page.request.get("./shop");',
    'const admin = await playwright.request.newContext({ baseURL: "http://localhost/" });\nawait admin.get("shop");',
  ])("a client is given a path without a leading slash: %s", (code) => {
    const files = { ...app(""), "app/shop/route.js": `${RATE}export const GET = () => rate();` };
    expect(isVisited({ ...files, ...visit(code) })).toBe(true);
    expect(isVisited({ ...files, ...visit(code.replace('shop"', 'other"')) })).toBe(false);
  });

  test("a look-up in a file without a client is no request", () => {
    expect(isVisited({ ...app(""), ...visit("context.get(key);") })).toBe(false);
  });

  test("next-intl may give a page another path", () => {
    const middleware = 'import create from "next-intl/middleware";\nexport default create({ pathnames: {} });';
    expect(isVisited({ ...app(""), "middleware.js": middleware })).toBe(true);
  });

  test("functions beside the app are reached, and its other pages are still not", () => {
    const files = { ...app(""), "package.json": manifest("next", "convex") };
    expect(isVisited(files)).toBe(false);
    expect(isVisited({ ...files, "convex/rates.js": `${RATE}export const list = () => rate();` })).toBe(true);
  });

  test("Prisma runs its seed", () => {
    const seeded = { ...app(""), "prisma/seed.js": `${RATE}rate();` };
    expect(isVisited(seeded)).toBe(false);
    expect(isVisited({ ...seeded, ...server("prisma db seed && next dev") })).toBe(true);
    expect(
      isVisited({
        ...seeded,
        "e2e/site.spec.js": `import { execSync } from "node:child_process";\n${visit('execSync("npx prisma db seed");')["e2e/site.spec.js"]}`,
      }),
    ).toBe(true);
  });
});
