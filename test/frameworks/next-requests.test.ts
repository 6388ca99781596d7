import { testEdits } from "../support/edits";

const page = (body, head = "") => `${head}\nexport default function Page() { return ${body}; }\n`;
const site = (files, steps) => ({
  "package.json": JSON.stringify({ dependencies: { next: "16" }, devDependencies: { "@playwright/test": "1" } }),
  "playwright.config.js": 'export default { testDir: "e2e", webServer: { command: "next dev" } };\n',
  "app/terms/page.js": page('"terms"'),
  "e2e/terms.spec.js": 'import { test } from "@playwright/test";\ntest("reads", ({ page }) => page.goto("/terms"));\n',
  "e2e/site.spec.js": `import { test } from "@playwright/test";\ntest("visits", async ({ page }) => { ${steps} });\n`,
  ...files,
});
const bystander = "e2e/site.spec.js::visits";
const terms = ["app/terms/page.js", '"terms"', '"rules"'];

testEdits("Clients that know their own paths", {
  files: site(
    {
      "app/page.js": page(
        "[signIn, httpBatchLink({ url: '/api/trpc' }), new ApolloClient({ uri: '/api/graph' })]",
        `import { signIn } from "next-auth/react";
import { httpBatchLink } from "@trpc/client";
import { ApolloClient } from "@apollo/client";`,
      ),
      "app/api/auth/[...nextauth]/route.js": "export const POST = () => 1;\n",
      "app/api/trpc/[trpc]/route.js": "export const GET = () => 1;\n",
      "app/api/graph/route.js": "export const POST = () => 1;\n",
      "app/api/stock/route.js": "export const GET = () => 1;\n",
    },
    'await page.goto("/");',
  ),
  bystander,
  harmless: [terms, ["app/api/stock/route.js", "1", "2"]],
  fatal: ["auth/[...nextauth]", "trpc/[trpc]", "graph"].map((folder) => [`app/api/${folder}/route.js`, "1", "2"]),
});

testEdits("Ways in which Next.js sends a request on", {
  files: site(
    {
      "next.config.js": 'import { moved } from "./moved";\nexport default { redirects: async () => moved };\n',
      "moved.js": `export const moved = [
  { source: "/old/:rest*", destination: "/new", permanent: true },
  { source: "/legal", destination: "/terms", permanent: true },
];`,
      "middleware.js": `import { NextResponse } from "next/server";
export function middleware(request) {
  const url = request.nextUrl.clone();
  url.pathname = "/door";
  return NextResponse.redirect(url);
}`,
      "pages/account.js": page(
        "null",
        'export const getServerSideProps = () => ({ redirect: { destination: "/sign-in", permanent: false } });',
      ),
      "app/out/route.js":
        'export const GET = () => new Response("", { status: 302, headers: { Location: "/bye" } });\n',
      ...Object.fromEntries(["new", "door", "sign-in", "bye"].map((name) => [`app/${name}/page.js`, page("1")])),
    },
    'await page.goto("/old/1"); await page.goto("/account"); await page.goto("/out");',
  ),
  bystander,
  harmless: [terms],
  fatal: ["new", "door", "sign-in", "bye"].map((name) => [`app/${name}/page.js`, "1", "2"]),
});

for (const [form, table, rules] of [
  ["JSON", { "moved.json": '[{ "source": "/old", "destination": "/new", "permanent": true }]' }, "moved"],
  [
    "pairs",
    { "moved.js": 'module.exports = [["/old", "/new"]];' },
    "moved.map(([source, destination]) => ({ source, destination, permanent: true }))",
  ],
]) {
  const config = `const moved = require("./moved");\nmodule.exports = { redirects: async () => ${rules} };\n`;
  testEdits(`Redirects that the config takes from ${form}`, {
    files: site({ ...table, "next.config.js": config, "app/new/page.js": page("1") }, 'await page.goto("/old");'),
    bystander,
    harmless: [terms],
    fatal: [["app/new/page.js", "1", "2"]],
  });
}

testEdits("Files that Next.js and its plugins load by name", {
  files: site(
    {
      "app/page.js": page("1"),
      "app/terms/page.js": page('["terms", brand, words]', 'import { brand, words } from "../../shared";'),
      "shared.js": 'export { brand } from "./tokens";\nexport { words } from "./words";\n',
      "tokens.js": "export const brand = 1;\n",
      "words.js": "export const words = 1;\n",
      "tailwind.config.js":
        'import { brand } from "./tokens";\nexport default { content: ["./app/**/*.js"], brand };\n',
      "i18n/request.js": 'import { words } from "../words";\nexport default () => words;\n',
      "app/icon.js": "export const size = 1;\n",
      "app/sitemap.js": "export default () => 1;\n",
    },
    'await page.goto("/");',
  ),
  bystander,
  harmless: [terms, ["app/sitemap.js", "1", "2"]],
  fatal: ["tokens.js", "words.js", "app/icon.js"].map((file) => [file, "= 1", "= 2"]),
});

testEdits("A page in MDX", {
  files: site(
    {
      "app/page.mdx": "[Help](/help)\n",
      "app/help/page.js": page("1"),
      "mdx-components.js": "export const useMDXComponents = () => 1;\n",
    },
    'await page.goto("/"); await page.click("a");',
  ),
  bystander,
  harmless: [["app/help/page.js", "// A remark."]],
  fatal: ["app/help/page.js", "mdx-components.js"].map((file) => [file, "1", "2"]),
});

testEdits("Jest under next/jest", {
  files: {
    "package.json": JSON.stringify({ scripts: { test: "jest" }, dependencies: { next: "16" } }),
    "jest.config.js": 'module.exports = require("next/jest")({ dir: "./" })({});\n',
    "next.config.js": 'module.exports = { transpilePackages: require("./packages") };\n',
    "packages.js": 'module.exports = ["one"];\n',
    "app/page.js": page("1"),
    "sum.test.js": 'test("adds", () => {});\n',
  },
  bystander: "sum.test.js::adds",
  harmless: [["app/page.js", "1", "2"]],
  fatal: [
    ["next.config.js", "transpilePackages", "serverExternalPackages"],
    ["packages.js", "one", "two"],
  ],
});

const ONWARD = ["assigned", "constant", "fallback", "pushed"];
testEdits("Addresses that a page keeps in names, or goes to by itself", {
  files: site(
    {
      "routes.js": 'export const HOME = "/constant";\nexport const NEXT = "/pushed";\n',
      "app/page.js": page(
        `[location.href = "/assigned", signIn({ redirectTo: HOME }), signIn({ callbackUrl: from() || "/fallback" }),
          nav.push(NEXT), new XMLHttpRequest().open("GET", "/api/stock")]`,
        'import { useRouter } from "next/navigation";\nimport { HOME, NEXT } from "../routes";\nconst nav = useRouter();',
      ),
      ...Object.fromEntries(ONWARD.map((name) => [`app/${name}/page.js`, page("1")])),
      "app/api/stock/route.js": "export const GET = () => 1;\n",
    },
    'await page.goto("/");',
  ),
  bystander,
  harmless: [terms],
  fatal: [...ONWARD.map((name) => [`app/${name}/page.js`, "1", "2"]), ["app/api/stock/route.js", "1", "2"]],
});

testEdits("What Next.js refuses", {
  files: site(
    {
      "actions.js": '"use server";\nexport async function save() {}\nexport async function clear() {}\n',
      "parts.js": 'import { useMemo } from "react";\nexport const Title = () => null;\n',
      "app/books/[id]/page.js": page(
        "[save, Title]",
        'import { save } from "../../../actions";\nimport { Title } from "../../../parts";',
      ),
    },
    'await page.goto("/books/1");',
  ),
  bystander,
  harmless: [
    ["actions.js", "export async function archive() {}"],
    ["parts.js", "useMemo", "useId, useMemo"],
    ["parts.js", 'export const later = () => import("react-dom");'],
    ["app/books/[id]/reviews/page.js", page("1")],
  ],
  fatal: [
    ["actions.js", "export const EMPTY = { error: null };"],
    ["actions.js", "async function clear", "function clear"],
    ["parts.js", "useMemo", "useMemo, useState"],
    ["parts.js", 'export const later = () => import("./gone");'],
    ["parts.js", 'export const later = () => import("fs");'],
    ["app/books/[slug]/reviews/page.js", page("1")],
    ["app/books/[id]/route.js", "export const POST = () => 1;"],
  ],
});

testEdits("Addresses that are given to elements and libraries", {
  files: site(
    {
      "app/page.js": page(
        '[<Chat runtimeUrl="/api/chat" />, <User afterSignOut="/bye" />, <Menu model={[{ url: "/cart" }]} />, <b onClick={save} />]',
        `import { Chat, Menu, User } from "widgets";
function save({ target }) {
  target.href = "/api/export";
  target.setAttribute("href", "/receipt");
  navigator.sendBeacon("/api/seen");
}`,
      ),
      ...Object.fromEntries(["bye", "cart", "receipt"].map((name) => [`app/${name}/page.js`, page("1")])),
      ...Object.fromEntries(
        ["chat", "seen"].map((name) => [`app/api/${name}/route.js`, "export const POST = () => 1;\n"]),
      ),
      "app/api/export/route.js": "export const GET = () => 1;\n",
    },
    'await page.goto("/"); await page.click("b");',
  ),
  bystander,
  harmless: [terms],
  fatal: [
    ...["bye", "cart", "receipt"].map((name) => [`app/${name}/page.js`, "1", "2"]),
    ...["chat", "seen", "export"].map((name) => [`app/api/${name}/route.js`, "1", "2"]),
  ],
});

testEdits("A page that a library is given, for a test that acts on nothing", {
  files: site({ "app/page.js": page('<Menu model={[{ url: "/terms" }]} />') }, 'await page.goto("/");'),
  bystander,
  harmless: [terms],
  fatal: [["app/page.js", "Menu", "List"]],
});
