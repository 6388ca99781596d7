import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { COMMAND, cleanEnv, idsOf, Repo } from "../support/repo";
import { changedShop } from "../support/shop";

async function connect(repo) {
  const client = new Client({ name: "test", version: "1" });
  const args = [COMMAND, "mcp", "-C", repo.root];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env: cleanEnv(repo.env) }));
  onTestFinished(() => client.close());
  // With the list in hand, the client checks each answer against its tool's output schema.
  const { tools } = await client.listTools();
  const call = async (name, input = {}) => {
    const { content, structuredContent, isError } = await client.callTool({ name, arguments: input });
    if (isError) return { error: content[0].text };
    expect(JSON.parse(content[0].text)).toEqual(structuredContent);
    return structuredContent;
  };
  return { client, tools, call };
}

test("a client lists and calls every tool", async () => {
  const repo = changedShop();
  const { tools, call } = await connect(repo);
  expect(tools.map(({ name }) => name)).toEqual(["select", "why", "impact", "journeys"]);
  for (const tool of tools) expect(tool).toMatchObject({ annotations: { readOnlyHint: true }, outputSchema: {} });

  const selection = await call("select");
  expect(selection).toMatchObject({ verdict: "selected", untested: ["shop.price:legacy_rate"] });
  expect(selection.tests).toEqual(repo.select().tests);

  const { tests } = await call("why", { test: "tests/test_cart.py::test_total" });
  expect(tests[0].chain.map(({ file, line }) => `${file}:${line}`)).toEqual([
    "tests/test_cart.py:5",
    "shop/cart.py:5",
    "shop/price.py:1",
  ]);

  const impact = await call("impact", { target: "shop.cart:size" });
  expect(impact.callers).toMatchObject([{ file: "tests/test_cart.py" }]);
  expect(idsOf(impact.selection)).toEqual(["tests/test_cart.py::test_size"]);

  expect(await call("journeys")).toMatchObject({ status: "OK", journeys: [{ id: "J1", name: "check out" }] });
  expect(repo.git("status", "--porcelain")).toBe("M shop/price.py");
});

test("a client reads the graph's statistics and entry points", async () => {
  const { client } = await connect(changedShop());
  const { resources } = await client.listResources();
  const [stats, entries] = await Promise.all(
    resources.map(async ({ uri }) => JSON.parse((await client.readResource({ uri })).contents[0].text)),
  );
  expect(stats).toMatchObject({ suites: [{ id: "pytest", tests: 5 }], blind_spots: [{ file: "shop/plugins.py" }] });
  expect(entries.entry_points).toMatchObject([{ name: "POST /checkout", symbol: "shop.web:checkout" }]);
});

test("a long answer is cut short, and its command still runs all of the selection", async () => {
  const names = Array.from({ length: 300 }, (_, index) => `checks/${index}.bats`);
  const config = '[[suites]]\nrunner = "custom"\ninclude = ["checks/*"]\ncommand = ["echo"]\n';
  const repo = Repo.with({ "whichtests.toml": config });
  repo.write(Object.fromEntries(names.map((name) => [name, name])));
  const { call } = await connect(repo);
  const answer = await call("select", { base: "HEAD" });
  expect(answer).toMatchObject({ summary: "300 of 300 tests, in 300 files", omitted: { tests: 280 } });
  expect(JSON.stringify(answer).length).toBeLessThan(4000);
  const ran = execFileSync("sh", ["-c", answer.command], { cwd: repo.root, env: cleanEnv(repo.env), stdio: "pipe" });
  expect(String(ran).trim().split(" ").sort()).toEqual(names.sort());
  expect((await call("select", { limit: 300 })).tests).toHaveLength(300);
});

test("a bad question gets an error, and the next answer sees new edits", async () => {
  const repo = changedShop();
  const { call } = await connect(repo);
  expect((await call("select", { base: "nowhere" })).error).toContain('"nowhere" names no commit');
  expect((await call("why", { test: "test_totl" })).error).toContain('Did you mean "test_total"?');
  expect((await call("select", { bsae: "main" })).error).toContain("bsae");
  repo.git("checkout", "shop/price.py");
  expect((await call("select")).tests).toEqual([]);
});

test("only `mcp` reads the server's bundle", () => {
  const folder = join(COMMAND, "..");
  const mentions = (name) =>
    name.endsWith(".cjs") && readFileSync(join(folder, name), "utf8").includes("notifications/initialized");
  expect(readdirSync(folder).filter(mentions)).toEqual([expect.stringMatching(/^server-/)]);
});
