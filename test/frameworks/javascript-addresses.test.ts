/** Routes and requests that are not written in the plainest way. Each handler answers with its name, and runs for real. */
import { expect, test } from "vitest";
import { json } from "../javascript/projects";
import { testEdits } from "../support/edits";
import { holds, Repo } from "../support/repo";

const answer = (name) => [`"at ${name}"`, '"elsewhere"'];

/** `checks` may use `assert` and `app`. A second test makes a plain request, so that the file's clients seem known. */
function testRoutes(name, { files, head, checks, plain, fatal }) {
  const edit = (route) => [Object.keys(files).find((path) => files[path].includes(`"at ${route}"`)), ...answer(route)];
  testEdits(name, {
    files: {
      "package.json": json({ scripts: { test: "node --test" } }),
      "app.test.js": `const assert = require("node:assert");
const { test } = require("node:test");
const app = require("./app");
${head}
test("plain", async () => { await ${plain}; });
test("asks", async () => { ${checks} });`,
      ...files,
    },
    bystander: "app.test.js::asks",
    command: () => [process.execPath, "--test"],
    harmless: [edit("unused")],
    fatal: fatal.map(edit),
  });
}

const sending = (name) => `(request, response) => response.send("at ${name}")`;
const router = (name) => `module.exports = require("express").Router().get("/${name}", ${sending(name)});`;
testRoutes("Express", {
  files: {
    "listed.js": router("listed"),
    "looped.js": router("looped"),
    "app.js": `const express = require("express");
const listed = require("./listed");
const looped = require("./looped");
const STATUS = { found: 302 };
const app = express();
const guarded = [express.json(), listed];
app.use("/v1", [listed], looped);
app.use("/v2", guarded);
[{ path: "/v3", router: looped }].forEach(({ path, router }) => app.use(path, router));
app.get("/old", (request, response) => response.redirect(STATUS.found, "/moved"));
app.get("/older", (request, response) => response.status(302).set("Location", "/headed").end());
${["chosen", "moved", "headed", "unused"].map((name) => `app.get("/${name}", ${sending(name)});`).join("\n")}
module.exports = app;`,
  },
  head: 'const request = require("supertest");',
  plain: 'request(app).get("/")',
  checks: `await request(app).get("/v2/listed").expect("at listed");
    await request(app).get("/v3/looped").expect("at looped");
    await request(app).get("/old").redirects(1).expect("at moved");
    await request(app).get("/older").redirects(1).expect("at headed");
    for (const [method, url] of [["get", "/chosen"]]) await request(app)[method](url).expect("at chosen");`,
  fatal: ["listed", "looped", "moved", "headed", "chosen"],
});

testRoutes("supertest with a base URL", {
  files: {
    "client.js":
      'exports.clientOf = (server) => require("supertest").agent("http://127.0.0.1:" + server.address().port + "/v3/");',
    "app.js": `const app = require("express")();
app.get("/users", ${sending("unused")});
${["v1", "v2", "v3"].map((name) => `app.get("/${name}/users", ${sending(name)});`).join("\n")}
module.exports = app;`,
  },
  head: 'const request = require("supertest");\nconst { clientOf } = require("./client");\nlet api;',
  plain: 'request(app).get("/")',
  checks: `const server = app.listen(0, "127.0.0.1").unref();
    await require("node:events").once(server, "listening");
    const origin = "http://127.0.0.1:" + server.address().port;
    api = request(origin + "/v2");
    await request(origin + "/v1").get("/users").expect("at v1");
    await api.get("/users").expect("at v2");
    await clientOf(server).get("users").expect("at v3");`,
  fatal: ["v1", "v2", "v3"],
});

const FRESH = "const fresh = (path) => { delete require.cache[require.resolve(path)]; return require(path); };";
testRoutes("Routers that a helper loads", {
  files: {
    "twice.js": router("twice"),
    "alone.js": router("alone"),
    "unused.js": router("unused"),
    "app.js": `${FRESH}
const app = require("express")();
app.use("/v1", require("./twice"), require("./alone"), require("./unused"));
app.use("/v2", fresh("./twice"));
module.exports = app;`,
  },
  head: `const request = require("supertest");\n${FRESH}`,
  plain: 'request(app).get("/")',
  checks: `await request(app).get("/v2/twice").expect("at twice");
    await request(require("express")().use(fresh("./alone"))).get("/alone").expect("at alone");`,
  fatal: ["twice", "alone"],
});

testRoutes("Fastify", {
  files: {
    "app.js": `const app = require("fastify")();
async function routes(api) {
  async function adminRoutes(admin) { admin.get("/users", async () => "at inner"); }
  async function stockRoutes(stock) { stock.get("/stock", async () => "at called"); }
  api.register(adminRoutes, { prefix: "/admin" });
  api.register(stockRoutes, { prefix: "/v1" });
  await stockRoutes(api);
  api.get("/users", async () => "at unused");
}
app.register(routes, { prefix: "/api" });
module.exports = app;`,
  },
  head: "",
  plain: 'app.inject("/")',
  checks: `assert.equal((await app.inject("/api/admin/users")).body, "at inner");
    assert.equal((await app.inject("/api/stock")).body, "at called");`,
  fatal: ["inner", "called"],
});

testRoutes("Hono", {
  files: {
    "users.js": `const { Hono } = require("hono");
exports.createUsers = function () { const users = new Hono(); users.get("/one", (c) => c.text("at alone")); return users; };`,
    "app.js": `const { Hono } = require("hono");
const app = new Hono();
app.route("/users", require("./users").createUsers());
app.use("/shelf", (c, next) => next()).get((c) => c.text("at chained"));
app.get("/unused", (c) => c.text("at unused"));
module.exports = app;`,
  },
  head: 'const { createUsers } = require("./users");\nconst textOf = async (response) => (await response).text();',
  plain: 'app.request("/")',
  checks: `assert.equal(await textOf(createUsers().request("/one")), "at alone");
    assert.equal(await textOf(app.request("/shelf")), "at chained");`,
  fatal: ["alone", "chained"],
});

/** Model-labelled: these need Express 4, method-override, or a client whose types are not checked here. */
test.for([
  ['get("/files/:path(*)"', 'request(app).get("/files/a/b")'],
  ['get("^/$|/index(.html)?"', 'request(app).get("/")'],
  ['get("/users/:id?.:format?"', 'request(app).get("/users")'],
  ['delete("/users"', 'request(app).post("/users?_method=DELETE")'],
  ['post("/users"', "(await signIn()).post(process.env.URL)"],
  ['post("/users"', 'require("axios").postForm("/users")'],
  ['get("/users"', '((given) => require("hono/testing").testClient(given))(app).users.$get()'],
])("the route %s is reached by %s", ([route, asking]) => {
  const repo = Repo.with({
    "package.json": json({ scripts: { test: "mocha" } }),
    "app.js": `const app = require("express")();\napp.get("/health", () => {});\napp.${route}, ${sending("it")});\nmodule.exports = app;`,
    "test/app.js": `const request = require("supertest");\nconst app = require("../app");
it("plain", () => request(app).get("/health"));\nit("asks", async () => ${asking});`,
  });
  const selected = repo.edit("app.js", ...answer("it")).selected();
  expect(selected.some((id) => holds(id, "test/app.js::asks"))).toBe(true);
});
