import { unique } from "../../base/collections";
import { loadKey, runKey, symbolKey } from "../../graph/keys";
import type { Framework } from "../../graph/plugins";
import { suitesOwning } from "../../graph/suites";
import { type Call, MODULE, STORE } from "../../languages/javascript/facts";
import type { JavaScriptFile } from "../../languages/javascript/link/file";
import { type Expr, isTagged } from "../../linking/expression";
import { declareMiddleware, declareRoute } from "../../linking/routes";
import { linkAnyRoute, SERVER_LOADED } from "./any-route";
import { linkDoubts } from "./doubts";
import { hasServers, mountedDefinitions, placesOf } from "./mounts";
import { methodCalled, type Registration, registrationOf } from "./registrations";
import { linkRewrites } from "./rewrites";
import { isCertain, moduleNamed, routersOf, targetsOf } from "./routers";
import { linkStaticFiles } from "./static-files";

/** Libraries that do no more with an app than serve it, or whose requests are followed. */
const SERVING =
  /^(supertest|superagent|chai|light-my-request|(https?|http2)\.create\w*Server|@hono\/node-server|(Deno|Bun)\.serve|console|express|fastify|@fastify|hono(\/(tiny|quick))?\.Hono)\b/;
/** Members through which a test gets at an app's routes without a request. */
const INTERNAL = /^(handle|routing|routes|_?router|printRoutes|hasRoute|findRoute|swagger)$/;

/**
 * Express, Fastify and Hono. A handler is claimed from the code that registers it, so that a test reaches it only by a
 * request. The rest of that code, paths and order included, is reached by every test of the app.
 * https://expressjs.com/en/guide/routing
 */
export const javascriptServers: Framework<JavaScriptFile> = {
  id: "javascript-servers",
  link(file) {
    if (!hasServers(file.project)) return;
    // The routes of an app that a test file makes for itself are that file's ordinary code.
    const isTest = suitesOwning(file.project, file.path).length > 0;
    for (const call of file.calls) {
      const registration = registrationOf(file, call);
      if (!registration) linkHandedApp(file, call);
      else if (!isTest) declare(file, call, registration);
      if (!isTest && startsServer(file, call)) {
        declareMiddleware(file.out, { app: loadKey(file.path), uses: [runKey(file.path)], line: call.line });
      }
    }
    if (isTest) linkDirectUses(file);
    else linkRewrites(file);
  },
};

/** Leads to the routes of a router, and of those mounted on it. */
function routesKey(definition: string): string {
  return `${definition}#routes`;
}

function declare(file: JavaScriptFile, call: Call, { routers, paths, methods, handlers }: Registration): void {
  const { project, path, out } = file;
  const { line } = call;
  const owner = file.ownerOf(call);
  const claimed = handlers.flatMap((place) => file.claim(call, place) ?? []);
  linkDoubts(file, call, handlers);
  const uses = claimed.map(({ key }) => key);
  out.edge(loadKey(path), SERVER_LOADED, "loads", 1, { timing: "escapes" });
  for (const router of routers) {
    for (const { root, prefix, isKnown, through } of placesOf(project, router.id, router.origin)) {
      const app = loadKey(root.slice(0, root.indexOf(":")));
      // Only a test that loads this file can run its routes in its own process, but a plugin may be loaded unseen.
      const served = { app, gate: loadKey(path), ungated: !isKnown && router.origin === "given", line };
      declareMiddleware(out, { ...served, uses: unique([app, loadKey(path), owner]) });
      for (const pattern of paths.map((own) =>
        `${prefix}/${router.base}/${own}`.replace(/\/+/g, "/").replace(/(.)\/$/, "$1"),
      )) {
        const id = claimed.at(-1)?.id ?? owner.replace(/:$/, "");
        const keys = methods
          ? declareRoute(out, {
              ...served,
              hidden: true,
              methods: methods.length > 0 ? methods : undefined,
              pattern,
              id,
              uses,
              file: path,
            })
          : uses;
        if (!methods) declareMiddleware(out, { ...served, prefix: pattern, uses });
        linkStaticFiles(file, call, served, pattern);
        for (const definition of through)
          for (const key of keys) out.edge(routesKey(definition), key, "holds", line, { timing: "escapes" });
      }
    }
  }
}

function startsServer(file: JavaScriptFile, call: Call): boolean {
  return (
    methodCalled(call)?.[1] === "listen" ||
    /^(@hono\/node-server|Deno|Bun)\.serve$/.test(file.externalOf(call.callee) ?? "")
  );
}

/**
 * An app that is called, or handed to a library that we do not know, may get any request.
 *
 *     export const handler = serverless(app);
 *     const client = testClient(app);
 */
function linkHandedApp(file: JavaScriptFile, call: Call): void {
  const isApp = (expr: Expr | undefined): boolean =>
    routersOf(file, expr, call.unit).some(
      (router) =>
        isCertain(router) ||
        (router.origin === "returned" && placesOf(file.project, router.id, "returned").some(({ isKnown }) => isKnown)),
    );
  const library = file.externalOf(call.callee);
  if (library === STORE) return;
  const isHanded =
    library !== undefined && !SERVING.test(library) && !/^(.*\.)?expect\b/.test(library) && call.args.some(isApp);
  // Hono's typed clients spell no URL, and may be given the app's own `request` to fetch with.
  const [, options] = call.args;
  const isTypedClient =
    library === "hono/testing.testClient" ||
    (library === "hono/client.hc" && isTagged(options, "object") && options[1].some(([key]) => key === "fetch"));
  if (isHanded || isTypedClient || (!methodCalled(call) && routersOf(file, call.callee, call.unit).some(isCertain))) {
    linkAnyRoute(file.site(file.ownerOf(call), call.line));
  }
}

/**
 * A test that takes a router for itself, or reaches into an app, can run any of its routes.
 *
 *     express().use("/", ordersRouter)
 *     express().use("/", fresh("../routes/orders"))
 *     app.handle(request, response)
 */
function linkDirectUses(file: JavaScriptFile): void {
  const { project, path, out } = file;
  const mounted = new Set(mountedDefinitions(project));
  for (const [unit, { references = [], members = [], strings = [] }] of file.facts.units.entries()) {
    const names = [...members, ...references.map(([use, line, chain]) => [use, line, chain.at(-1)] as const)];
    const internal = names.find(([, , name]) => INTERNAL.test(name ?? ""));
    if (internal) linkAnyRoute(file.site(file.ownerOf({ unit }), internal[1]));
    const take = (expr: Expr | undefined, line: number): void => {
      for (const target of expr ? targetsOf(project, path, expr) : []) {
        const key = target.kind === "symbol" ? symbolKey(target.file, target.definition.symbol) : "";
        if (mounted.has(key))
          out.edge(file.ownerOf({ unit }), routesKey(key), "may request", line, { confidence: 0.5 });
      }
    };
    for (const [use, line, [module, ...rest]] of references) {
      if (use === "probed") continue;
      const start: Expr = ["name", module === null ? rest.shift()! : MODULE + module];
      take(
        rest.reduce((object: Expr, key): Expr => ["member", object, key], start),
        line,
      );
    }
    for (const [, line, text] of strings) take(moduleNamed(text), line);
  }
}
