import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { Repo } from "../support/repo";

test("every command's help fits 80 columns, has examples, and names only flags that the reference has", () => {
  const folder = new Repo();
  const overview = folder.whichtests(["--help"]).stdout;
  const [own, dropIns] = overview.split("Stand in for another tool");
  const namesIn = (text) => [...text.split("Examples:")[0].matchAll(/^ {2}([a-z-]+) /gm)].map(([, name]) => name);
  const pages = new Map(namesIn(overview).map((name) => [name, folder.whichtests([name, "--help"]).stdout]));
  expect([overview, ...pages.values()].flatMap((page) => page.split("\n")).filter((line) => line.length > 80)).toEqual(
    [],
  );
  for (const [name, page] of pages) expect(page, name).toMatch(/\nExamples:\n {2}# /);

  const reference = readFileSync(resolve(import.meta.dirname, "../../docs/commands.md"), "utf8");
  const flags = namesIn(own).flatMap((name) => pages.get(name).match(/(?<=^ {2}(-\w, )?)--[a-z-]+/gm));
  expect(flags).toContain("--shard");
  expect(
    [...namesIn(own + dropIns), ...flags].filter((word) => !new RegExp(`[\` ]${word}[\` ]`).test(reference)),
  ).toEqual([]);
});
