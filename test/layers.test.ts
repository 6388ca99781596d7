import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";

const PLUGINS = ["languages", "frameworks", "runners", "ecosystems", "plugins"];

/** Each folder may import code from its own layer and those before it. Types may come from anywhere. */
const LAYERS = [
  ["base"],
  ["config", "git"],
  ["graph"],
  ["linking"],
  [...PLUGINS, "analysis", "changes", "selection", "recording", "report", "run"],
  ["journeys", "audit", "doctor", "compat", "integrations"],
  ["cli", "index", "worker"],
];
const NEUTRAL = ["analysis", "changes", "selection", "recording", "report", "run"];
const RECORDERS = /^recording\/(python|javascript)\//;

const folderOf = (path) => path.split("/")[0].replace(/\.ts$/, "");
const isNeutral = (path) => NEUTRAL.includes(folderOf(path)) && !RECORDERS.test(path);
const layerOf = (folder) => LAYERS.findIndex((layer) => layer.includes(folder));

const imports = readdirSync("src", { recursive: true, encoding: "utf8" })
  .map((path) => path.replaceAll("\\", "/"))
  .filter((path) => path.endsWith(".ts") && !path.endsWith(".d.ts"))
  .flatMap((path) =>
    [...readFileSync(`src/${path}`, "utf8").matchAll(/(?:^import (?!type )[^;]*? from |import\()"(\.[^"]*)"/gm)]
      .map(([, specifier]) => posix.join(posix.dirname(path), specifier))
      .filter((target) => !target.startsWith(".."))
      .map((target) => ({ path, from: folderOf(path), to: folderOf(target), text: `${path} imports ${target}` })),
  );

test("imports point down the layers", () => {
  expect(imports.length).toBeGreaterThan(0);
  expect(
    imports.filter(({ from, to }) => layerOf(from) < 0 || layerOf(to) > layerOf(from)).map(({ text }) => text),
  ).toEqual([]);
});

test("the core knows no language, framework or runner", () => {
  expect(imports.filter(({ path, to }) => isNeutral(path) && PLUGINS.includes(to)).map(({ text }) => text)).toEqual([]);
});

test("a language knows no framework or runner", () => {
  const upward = imports.filter(({ from, to }) => from === "languages" && to !== from && PLUGINS.includes(to));
  expect(upward.map(({ text }) => text)).toEqual([]);
});

test("only the list of plugins imports an ecosystem", () => {
  expect([
    ...new Set(imports.filter(({ from, to }) => to === "ecosystems" && from !== to).map(({ path }) => path)),
  ]).toEqual(["plugins.ts"]);
});
