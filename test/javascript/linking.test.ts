import { describe, expect, test } from "vitest";
import { analyse } from "../../src/analysis/analyse";
import { ask } from "../../src/analysis/request";
import javascript from "../../src/ecosystems/javascript";
import { HOLE, ROOT } from "../../src/graph/keys";
import { exportedValue } from "../../src/languages/javascript/constants";
import { javascriptSources } from "../../src/languages/javascript/sources";
import { textsOf } from "../../src/linking/value";
import { PLUGINS } from "../../src/plugins";
import { Repo } from "../support/repo";
import { json } from "./projects";

describe("a framework that claims handlers", () => {
  /** `app.get(url, handler)` answers `request(url)`. */
  const router = {
    id: "router",
    link(file) {
      for (const call of file.calls) {
        const callee = file.externalOf(call.callee);
        const url = `url ${file.evaluate(call.args[0])}`;
        if (callee === "router().get") file.out.edge(url, file.claim(call, 1).key, "runs", call.line);
        if (callee === "router.request") file.atCall(call, ({ from, line }) => file.out.edge(from, url, "asks", line));
      }
    },
  };
  const files = {
    "package.json": json({ scripts: { test: "jest" }, devDependencies: { jest: "30", router: "1" } }),
    "handlers.js": `exports.named = () => "by name";
      exports.guard = () => { const checked = "at once"; return () => "guarded"; };`,
    "app.js": `const router = require("router");
      const { guard, named } = require("./handlers");
      exports.createApp = () => {
        const app = router();
        const greeting = "shared";
        app.get("/named", named);
        app.get("/inline", () => greeting + "inline");
        app.get("/guarded", guard());
        return app;
      };`,
    "app.test.js": `const { request } = require("router");
      const app = require("./app").createApp();
      it("named", () => request("/named", app));
      it("inline", () => request("/inline", app));
      it("guarded", () => request("/guarded", app));`,
  };

  test.for([
    ["handlers.js", "by name", ["named"]],
    ["app.js", '"inline"', ["inline"]],
    ["app.js", "shared", ["named", "inline", "guarded"]],
    ["handlers.js", "at once", ["named", "inline", "guarded"]],
  ])("selects for an edit to %s at %s", async ([path, text, expected]) => {
    const repo = Repo.with(files);
    repo.edit(path, text, text.replace(/\w/, "X"));
    const load = () => ({ ...javascript(), frameworks: [...javascript().frameworks, router] });
    const plugins = { ...PLUGINS, languages: [{ ...javascriptSources, load }] };
    const names = await ask(plugins, { cwd: repo.root, base: "HEAD" }, ({ analysis, suites }) =>
      [...suites[0].selected.keys()].map((node) => analysis.graph.symbol(node).name[0]),
    );
    expect(names).toEqual(expected);
  });
});

test("constants are worked out through imports, paths, calls and later writes", async () => {
  const repo = Repo.with({
    "web/shared.cjs": `const path = require("node:path");
      module.exports = { within: (name) => path.resolve(__dirname, name), folders: ["a", "b"] };`,
    "web/values.mjs": `import { fileURLToPath } from "node:url";
      import shared from "./shared.cjs";
      const settings = { name: "old" };
      settings.name = "new";
      const loop = () => loop();
      export const called = shared.within("src");
      export const url = fileURLToPath(new URL("../lib", import.meta.url));
      export const joined = [...shared.folders.map((name) => name + "/"), "c"].join("");
      export const written = settings.name;
      export const branches = process.env.CI ? "ci" : "local";
      export const partly = \`data/\${loop()}.json\`;`,
  });
  const names = ["called", "url", "joined", "written", "branches", "partly"];
  const values = await analyse(PLUGINS, { cwd: repo.root, base: "HEAD" }, ({ project }) =>
    names.map((name) => textsOf(exportedValue(project, "web/values.mjs", name))),
  );
  expect(values).toEqual([
    [`${ROOT}/web/src`],
    [`${ROOT}/lib`],
    ["a/b/c"],
    ["new"],
    ["ci", "local"],
    [`data/${HOLE}.json`],
  ]);
});
