/** How a package's app gets at its code, as far as its dependencies and configs tell. */
import { objectIn } from "../../base/objects";
import { joinPath } from "../../base/paths";
import { factsOf } from "../../graph/facts";
import { defineQuery, type Project } from "../../graph/project";
import type { Facts } from "../../languages/javascript/facts";
import { firstIn, namesOf } from "../../languages/javascript/resolve/configs";
import { manifestAt, packageAt } from "../../languages/javascript/resolve/packages";
import { JAVASCRIPT } from "../../languages/javascript/sources";
import { specifiersOf } from "../../languages/javascript/specifiers";

const FOLLOWED_SERVER = /^(express|fastify|hono)$/;
const USER_INTERFACE = /^(react-dom|vue|svelte|preact|solid-js|lit|jquery|alpinejs|@hotwired\/\w+|webpack|parcel)$/;
/** Frameworks that find an app's code by conventions of their own. */
const UNFOLLOWED =
  /^(nuxt|astro|gatsby|honox|@sveltejs\/kit|@angular\/core|@remix-run\/\w+|@react-router\/dev|@solidjs\/start|@tanstack\/\w+-start|@builder\.io\/qwik|expo|electron|ember-source|@nestjs\/core|koa|@hapi\/hapi|h3|nitropack|elysia|restify|@adonisjs\/core|@strapi\/strapi)$/;
/** Tools that bundle entry points of their own, or run functions beside the app. */
const FINDS_CODE =
  /^(webpack|@rspack\/core|@rsbuild\/core|convex|wrangler|firebase-functions|@netlify\/functions|@vercel\/node|@trigger\.dev\/sdk)$/;
const SHOWS_MARKDOWN =
  /^(astro|gatsby|nextra|velite|(next-)?contentlayer2?|fumadocs-mdx|@nuxt\/content|@content-collections\/core|mdsvex)$/;
/** What a Vite config may import that only compiles or checks the modules that the app imports. */
const ONLY_COMPILES =
  /^(\.|node:|(path|url|fs|process|dotenv|vite|tailwindcss|autoprefixer)$|vitest\/|@(vitejs|tailwindcss|preact|sentry|codecov|rolldown)\/|@sveltejs\/vite-plugin-svelte$|vite-tsconfig-paths$|rollup-plugin-visualizer$|vite-plugin-(solid|svgr|checker|eslint\d?|dts|inspect|istanbul|mkcert|compression\d?|vue-devtools)$)/;
/** Programs whose way to the code is followed, or that run none. */
const KNOWN_PROGRAM =
  /^(vite|next|node|nodemon|tsx|ts-node|bun|deno|serve|http-server|sirv|python3?|uvicorn|flask|php|tsc|prisma|drizzle-kit|echo|rm|rimraf|mkdir|cp|sleep|wait-on|)$/;

function needs(project: Project, folder: string, pattern: RegExp): boolean {
  return packageAt(project, folder)?.dependencies.some((name) => pattern.test(name)) ?? false;
}

export function kindOf(project: Project, folder: string): "page" | "routes" | "unfollowed" | undefined {
  if (needs(project, folder, UNFOLLOWED)) return "unfollowed";
  if (project.exists(joinPath(folder, "index.html"))) return "page";
  if (needs(project, folder, /^next$/)) return "routes";
  if (needs(project, folder, USER_INTERFACE)) return "unfollowed";
  return needs(project, folder, FOLLOWED_SERVER) ? "routes" : undefined;
}

/** Whether something in the package may load code that nothing imports. A server of no known kind starts from such code. */
export const findsCode = defineQuery("app finds code", (project, folder: string): boolean => {
  const { dev, start } = objectIn(manifestAt(project, folder)?.scripts);
  const isOtherServer = kindOf(project, folder) === undefined && (dev ?? start) !== undefined;
  return isOtherServer || needs(project, folder, FINDS_CODE) || pluggedConfigOf(project, folder) !== undefined;
});

/** The package's Vite config, if it has a plugin that is not known. */
export const pluggedConfigOf = defineQuery("plugged vite config", (project, folder: string): string | undefined => {
  const config = firstIn(project, folder, namesOf("vite.config"));
  const facts = config === undefined ? undefined : factsOf<Facts>(project, JAVASCRIPT, config);
  return facts && specifiersOf(facts).some((each) => !ONLY_COMPILES.test(each)) ? config : undefined;
});

export function showsMarkdown(project: Project, folder: string): boolean {
  return needs(project, folder, SHOWS_MARKDOWN);
}

export function isUnknownProgram(program: string): boolean {
  return !KNOWN_PROGRAM.test(program);
}
