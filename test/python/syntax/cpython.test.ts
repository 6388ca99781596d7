import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { askCPython, disagreement, requireCPython } from "./cpython";
import { BROKEN, VALID } from "./snippets";

test("valid snippets have CPython's trees", (context) => {
  const { minor } = requireCPython(context);
  const sources = VALID.filter(([, since]) => since <= minor).map(([source]) => source);
  const results = askCPython(sources).map((verdict, index) => [
    sources[index],
    verdict.error ?? disagreement(sources[index], verdict),
  ]);
  expect(results.filter(([, problem]) => problem)).toEqual([]);
});

test("CPython rejects the broken snippets too", (context) => {
  requireCPython(context);
  const verdicts = askCPython(BROKEN);
  expect(BROKEN.filter((_, index) => !verdicts[index].error)).toEqual([]);
});

test("the standard library has CPython's trees", (context) => {
  const { library } = requireCPython(context);
  // The top-level modules and asyncio are a third of the library, which keeps this to seconds.
  const paths = [library, join(library, "asyncio")].flatMap((folder) =>
    readdirSync(folder)
      .filter((name) => name.endsWith(".py"))
      .map((name) => join(folder, name)),
  );
  const files = paths.map((path) => readFileSync(path));
  const results = askCPython(files).map((verdict, index) => [paths[index], disagreement(files[index], verdict)]);
  expect(results.length).toBeGreaterThan(100);
  expect(results.filter(([, problem]) => problem)).toEqual([]);
});
