import { writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { escapeRegExp } from "../base/text";
import type { Suite } from "../graph/plugins";
import pytestPlugin from "./whichtests_journeys.py";

export interface TaggedResult {
  journey: string;
  /** A test is `unfinished` if the run stopped before its end, as under `-x`. */
  outcome: "pass" | "fail" | "skip" | "flaky" | "unfinished";
}

export interface TagRequest {
  suite: Suite;
  selected: string[];
  registered: string[];
  /** The runner leaves its results here, as `RESULTS`. */
  folder: string;
}

/** How one runner's tests say which journey they test. */
interface Tagging {
  /** Text that a project with such tests must hold. */
  prefix: string;
  prepare(request: TagRequest): { args: string[]; env: Record<string, string> };
  read(results: unknown): TaggedResult[];
}

export const RESULTS = "results.json";

/** `@pytest.mark.tg_J1` */
const pytest: Tagging = {
  prefix: "tg_",
  prepare({ suite, selected, registered, folder }) {
    writeFileSync(join(folder, "whichtests_journeys.py"), pytestPlugin);
    writeFileSync(join(folder, "journeys.json"), JSON.stringify({ selected, registered }));
    const path = [suite.env?.PYTHONPATH ?? process.env.PYTHONPATH, folder].filter(Boolean).join(delimiter);
    return { args: ["-p", "whichtests_journeys"], env: { PYTHONPATH: path } };
  },
  read: (results) => results as TaggedResult[],
};

interface PlaywrightSuite {
  suites?: PlaywrightSuite[];
  specs?: { tags: string[]; tests: PlaywrightTest[] }[];
}

interface PlaywrightTest {
  status: keyof typeof PLAYWRIGHT_OUTCOMES;
  expectedStatus: string;
}

const PLAYWRIGHT_OUTCOMES = { expected: "pass", unexpected: "fail", flaky: "flaky", skipped: "skip" } as const;

/** Playwright also reports the tests that it did not get to as skipped. */
function playwrightOutcome({ status, expectedStatus }: PlaywrightTest): TaggedResult["outcome"] {
  return status === "skipped" && expectedStatus !== "skipped" ? "unfinished" : PLAYWRIGHT_OUTCOMES[status];
}

/** `test("pays", { tag: "@tg:J1" }, …)`, or the tag in a title. */
const playwright: Tagging = {
  prefix: "@tg:",
  prepare({ selected, folder }) {
    const grep = `@tg:(${selected.map(escapeRegExp).join("|")})(?!\\S)`;
    const file = join(folder, RESULTS);
    return {
      args: [`--grep=${grep}`, "--reporter=list,json", "--pass-with-no-tests"],
      env: { PLAYWRIGHT_JSON_OUTPUT_FILE: file, PLAYWRIGHT_JSON_OUTPUT_NAME: file },
    };
  },
  read(results) {
    const { suites = [], specs = [] } = results as PlaywrightSuite;
    const own = specs.flatMap(({ tags, tests }) =>
      tags
        .flatMap((tag) => /^@?tg:(.+)/.exec(tag)?.[1] ?? [])
        .flatMap((journey) => tests.map((test) => ({ journey, outcome: playwrightOutcome(test) }))),
    );
    return [...own, ...suites.flatMap(playwright.read)];
  },
};

/** By the runner's id. */
export const TAGGINGS = new Map([
  ["pytest", pytest],
  ["playwright", playwright],
]);
