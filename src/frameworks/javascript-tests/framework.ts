import type { Framework } from "../../graph/plugins";
import { suitesOwning } from "../../graph/suites";
import type { JavaScriptFile } from "../../languages/javascript/link/file";
import { declareTests } from "./declarations";
import { linkLoadedTests } from "./loaded-tests";
import { linkMocks } from "./mocks";

/** The conventions that Vitest, Jest, node:test, Mocha, Playwright, Bun and Deno share: https://jestjs.io/docs/api */
export const javascriptTests: Framework<JavaScriptFile> = {
  id: "javascript-tests",
  link(file) {
    if (suitesOwning(file.project, file.path).length > 0) declareTests(file);
    linkLoadedTests(file);
    linkMocks(file);
  },
};
