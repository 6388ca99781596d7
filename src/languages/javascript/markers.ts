import { TESTS_TAG } from "./sources";

/** Tags that runners and frameworks go by, so that finding suites and routers reads no file again. */
export const MARKERS = {
  tests: TESTS_TAG,
  rootHooks: "javascript:root-hooks",
  hooks: "javascript:hooks",
  inSource: "javascript:in-source-tests",
  nodeTest: "javascript:node-test",
  bun: "javascript:bun-test",
  deno: "javascript:deno-test",
  tooling: "javascript:tooling",
  readsManifest: "javascript:reads-manifest",
  server: "javascript:server",
  mounts: "javascript:mounts",
  findsServer: "javascript:finds-server",
  generatedClient: "javascript:generated-client",
};

export const MOCHA_HOOK = "(before|after|beforeEach|afterEach|setup|teardown|suiteSetup|suiteTeardown)";

/** Text is enough: a false match only makes a test file of a file that is named like one, or widens a selection. */
const PATTERNS: [tag: string, pattern: RegExp][] = [
  [MARKERS.tests, /^[ \t]*(await )?(describe|suite|context|it|test|Deno\.test)(\.\w+)*[(`]/m],
  [MARKERS.rootHooks, new RegExp(`^${MOCHA_HOOK}\\(`, "m")],
  [MARKERS.hooks, new RegExp(`\\b${MOCHA_HOOK}\\(`)],
  [
    MARKERS.server,
    /\b(from|require\()\s*["'](express|fastify|fastify-plugin|@fastify\/autoload|(jsr:@hono\/)?hono|hono\/(tiny|quick|factory)|@hono\/zod-openapi)["']/,
  ],
  [MARKERS.mounts, /\.(use|route|register)\(/],
  [
    MARKERS.findsServer,
    /\/\/(localhost|127\.|0\.0\.0\.0|\[::1\])|\benv[.["']+\w*(URL|URI|HOST|PORT|ORIGIN|ENDPOINT|API|BACKEND)|["':](child_process|execa|testcontainers)["']/,
  ],
  [MARKERS.generatedClient, /^[\s\S]{0,800}?\bgenerated (by|using|via)\b.{0,40}(openapi|swagger|orval|kubb)/i],
  [MARKERS.readsManifest, /npm_package_|["'](read-(pkg|package)[\w-]*|pkginfo|meow)["']/],
  [MARKERS.inSource, /import\.meta\.vitest/],
  [MARKERS.nodeTest, /["']node:test["']/],
  [MARKERS.bun, /["']bun:test["']/],
  [MARKERS.deno, /\bDeno\.test\b|["'](jsr:)?@std\/testing/],
];

/** Linters, formatters, and docs and release tools, with their plugins: packages that cannot change what a test does. */
const TOOLS = [
  String.raw`(@[\w.-]+/)?(eslint|prettier|stylelint|markdownlint|commitlint|typedoc|cspell|remark-lint)(-[\w.-]+)?`,
  String.raw`@(eslint|eslint-community|typescript-eslint|stylistic|biomejs|oxlint|oxfmt|commitlint|cspell|dprint)/[\w.-]+`,
  String.raw`@(changesets|semantic-release|release-it|docusaurus|arethetypeswrong)/[\w.-]+`,
  "typescript-eslint|biome|oxlint|oxfmt|dprint|xo|standard|neostandard|knip|publint|jsdoc|vitepress|vuepress",
  "editorconfig-checker|husky|lint-staged|lefthook|simple-git-hooks|semantic-release|release-it|standard-version",
].join("|");
const TOOL = new RegExp(`^(${TOOLS})$`);
/** An import of a tool, or a command that starts one. */
const TOOL_USE = new RegExp(
  String.raw`(from|import|require|resolve|exec\w*|spawn\w*)[\s(]+["'\x60](npx )?(${TOOLS})[/"'\x60 ]`,
);

export function isTooling(name: string): boolean {
  return TOOL.test(name);
}

export function markersIn(text: string): string[] {
  const tags = PATTERNS.filter(([, pattern]) => pattern.test(text)).map(([tag]) => tag);
  return TOOL_USE.test(text) ? [...tags, MARKERS.tooling] : tags;
}
