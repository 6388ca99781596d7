import { expect, test } from "vitest";
import { Repo } from "../support/repo";

const API = `const BASE = process.env.API;
export async function send(method, path, options = {}) {
  const url = BASE + path;
  return (await fetch(url, { ...options, method })).json();
}
export const load = (path) => request("GET", path);
export function request(method, path) { return send(method, \`/\${path.slice(1)}\`); }
export function reassigned(path) { path = path.toLowerCase(); return fetch(path); }
export function shadowed(path) { return JSON.parse(process.env.PATHS).map((path) => fetch(path)); }
export function twice(path) { fetch(path); return fetch(process.env.NEXT); }
export function overwritten(options) { options.url = process.env.NEXT; return fetch(options); }
export function later(path) { return () => send("GET", path); }
`;
const CLIENT = `import { send } from "./api.js";
export const get = (path) => send("GET", path);
export const second = (path) => third(path);
export const third = (path) => fourth(path);
export const fourth = (path) => send("GET", path);
export const remove = (path) => send("DELETE", path);
`;

/** Each is the body of a test. The handler of `GET /rate` changes. */
const REACHES = [
  `send("GET", "/rate")`,
  `get("rate")`,
  `api.send("GET", "/rate")`,
  `get(process.env.NEXT)`,
  `send(...JSON.parse(process.env.CALL), "/health")`,
  `await get("/health"); await Promise.all(paths.map(get))`,
  `const fetcher = get; await get("/health"); await paths.map(fetcher)`,
  `await send("GET", "/health"); await send.apply(null, paths)`,
  `await api.send("GET", "/health"); await api.send(paths[0], paths[1])`,
  `await get("/health"); await get()`,
  `await get("/health"); await barrel[paths[0]](paths[1])`,
  `await get("/health"); await eval(paths[0])`,
  `api.load(paths[0])`,
  `reassigned("/health")`,
  `shadowed("/health")`,
  `twice("/health")`,
  `overwritten({ url: "/health" })`,
  `later("rate")()`,
  `second("rate")`,
];
const SPARED = [`send("GET", "/health")`, `get("/health")`, "get(`/users/${paths[0]}`)", `remove(process.env.NEXT)`];

test("a wrapper's request is its caller's, unless the wrapper is used in a way that cannot be seen", () => {
  const bodies = [...REACHES, ...SPARED];
  const tests = bodies.map((body, place) => [
    `t${place}.test.js`,
    `import { test } from "vitest";
import * as api from "./api.js";
import { later, overwritten, reassigned, send, shadowed, twice } from "./api.js";
import * as barrel from "./barrel.js";
import { get, remove, second } from "./barrel.js";
test("asks", async ({ paths }) => { await fetch("/health"); ${body}; });
`,
  ]);
  const repo = Repo.with({
    "package.json": '{ "type": "module", "scripts": { "test": "vitest" }, "dependencies": { "express": "5" } }',
    "server.js": `import express from "express";
const app = express();
app.get("/rate", (req, res) => res.json(20));
app.get("/health", (req, res) => res.json("ok"));
app.get("/users/:id", (req, res) => res.json({}));
app.listen(3000);
`,
    "api.js": API,
    "client.js": CLIENT,
    "barrel.js": 'export { get, remove, second } from "./client.js";\n',
    ...Object.fromEntries(tests),
  });
  const selected = repo.edit("server.js", "20", "21").selected("--base", "main");
  expect(bodies.filter((_, place) => selected.some((id) => id.startsWith(`t${place}.`)))).toEqual(REACHES);
});
