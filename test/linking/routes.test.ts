import { describe, expect, test } from "vitest";
import { Graph } from "../../src/graph/graph";
import { HOLE } from "../../src/graph/keys";
import { reach } from "../../src/graph/reach/reach";
import { GraphStore } from "../../src/graph/store";
import {
  BROWSER,
  declareMiddleware,
  declareRoute,
  linkRequest,
  linkRouteName,
  namedUrl,
  patternOfRegex,
} from "../../src/linking/routes";
import { joinRoutes } from "../../src/linking/routes/join";
import { linkString } from "../../src/linking/strings";

/** Which of the routes, each `METHOD pattern [name]`, and of two middleware a test reaches. `…` is a hole. */
function reached(routes: string[], link: (site) => void, holds = ["app"]) {
  const out = new GraphStore();
  for (const route of routes) {
    const [method, pattern, name] = route.replaceAll("…", HOLE).split(" ");
    declareRoute(out, {
      app: "app",
      methods: [method!],
      pattern: pattern!,
      name,
      id: route,
      uses: [route],
      file: "a",
      line: 1,
    });
  }
  declareMiddleware(out, { app: "app", prefix: "/admin", uses: ["guard"], line: 1 });
  out.declare("test", { kind: "test", id: "test", line: 1, print: 0 });
  for (const key of holds) out.edge("test", key, "uses", 1);
  link({ out, from: "test", line: 1, project: { named: () => [], ids: {}, memo: { idOf: () => 0, ask: () => [] } } });
  const all = (prefix) => out.keys.withPrefix(prefix).map((id) => out.keys.text(id));
  joinRoutes({ all, fresh: all }, out);
  const none = { count: 0, nameOf: () => "", manifestOf: () => undefined };
  const graph = new Graph(out, none, [{ name: "a", replaces: -1, manifest: out.endUnit() }]);
  const candidates = [...routes, "guard", "a#address cart /cart"].filter((key) => graph.find(key) >= 0);
  return candidates.filter((key) => reach(graph, [graph.find("test")], [graph.find(key)]).chains.size > 0);
}

const get =
  (url, transport: "process" | "network" | "link" = "process") =>
  (site) =>
    linkRequest(site, { method: "get", url: url?.replaceAll("…", HOLE) ?? null, transport });

describe("patterns", () => {
  test.each([
    ["/cart/{id}", "/cart/1?full=1", "/cart/1/2"],
    ["/cart/<int:id>/", "http://testserver/Cart/1", "/cart"],
    ["/cart/:id(\\d+)", "cart/1#top", "/carts/1"],
    ["/cart/:id?", "/cart", "/cart/1/2"],
    ["/cart/{id?}", "/cart/1", "/cart/1/2"],
    ["/cart{/:id}", "/cart/1", undefined],
    ["/cart/[id]", "http://localhost:…/cart/…", "/cart"],
    ["/files/{rest:path}", "/files/a/b", "/file/a"],
    ["/files/<path:rest>", "/files/a/b", "/file/a"],
    ["/files/[[...rest]]", "/files", "/file"],
    ["/files/*", "/files/a/b", "/file/a"],
    ["/café/{name}.json", "/caf%C3%A9/a.json", "/cafe/a.json"],
    ["…/items/{id}", "/api/v1/items/1", "/api/v1/items"],
    [patternOfRegex("^year/(?P<year>[0-9]{4})/$"), "/year/2020/", "/year/2020/1"],
    [patternOfRegex("^wiki/(?P<page>.+)$"), "/wiki/a/b", "/wikis/a"],
    [patternOfRegex("^feed\\.xml"), "/feed.xml", undefined],
  ])("%s", (pattern, hit, miss) => {
    const route = `GET ${pattern}`;
    expect(reached([route], get(hit))).toContain(route);
    if (miss) expect(reached([route], get(miss))).toEqual([]);
  });
});

describe("requests", () => {
  const routes = ["GET /books", "POST /books", "GET /books/{id}", "GET /books/{id}/reviews", "GET /cart cart"];

  test("a last hole is one segment or none, or more for a test that holds the rest", () => {
    expect(reached(routes, get("/books/…"))).toEqual(["GET /books", "GET /books/{id}"]);
    expect(reached(routes, get("/api/books/…"))).toEqual(["GET /books", "GET /books/{id}"]);
    expect(reached(routes, get("/books/…/reviews"))).toEqual(["GET /books/{id}/reviews"]);
    const holding = (site) => {
      get("/books/…")(site);
      linkString(site, "1/reviews");
    };
    expect(reached(routes, holding)).toEqual(["GET /books", "GET /books/{id}", "GET /books/{id}/reviews"]);
  });

  test("an unknown base matches the ends of routes", () => {
    expect(reached(routes, get("…/reviews"))).toEqual(["GET /books/{id}/reviews", "guard"]);
  });

  test("a URL that matches nothing may have gained or lost a prefix", () => {
    expect(reached(routes, get("/api/books"))).toEqual(["GET /books"]);
    expect(reached(routes, get("/1/reviews"))).toEqual(["GET /books/{id}/reviews"]);
    expect(reached(routes, get("https://api.github.com/v3/books", "network"))).toEqual([]);
  });

  test("an unreadable URL reaches every route for its method", () => {
    expect(reached(routes.slice(0, 3), get(null))).toEqual(["GET /books", "GET /books/{id}", "guard"]);
  });

  test("a test client needs the app, a link needs a browser, and the network needs neither", () => {
    expect(reached(routes, get("/books"), [])).toEqual([]);
    expect(reached(routes, get("/books", "network"), [])).toEqual(["GET /books"]);
    expect(reached(routes, get("/books", "link"))).toEqual([]);
    expect(reached(routes, get("/books", "link"), [BROWSER])).toEqual(["GET /books"]);
  });

  test("requesting a name runs the handler, and mentioning it does not", () => {
    expect(reached(routes, get(`${namedUrl("cart")}?a=1`))).toEqual(["GET /cart cart", "a#address cart /cart"]);
    expect(reached(routes, (site) => linkRouteName(site, "cart"))).toEqual(["a#address cart /cart"]);
  });

  test("middleware runs under its prefix, with or without a route", () => {
    expect(reached(routes, get("/admin/nothing"))).toEqual(["guard"]);
    expect(reached(["GET /admin/users users"], get(namedUrl("users")))).toContain("guard");
  });
});
