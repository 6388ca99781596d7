import fc from "fast-check";
import { expect, test } from "vitest";
import { pytestRepo, runPytest } from "../support/pytest";
import { idsOf } from "../support/repo";

/** Function `i` adds its own number to that of a later function, which it picks by its argument. */
const SIZE = 6;
const ARGUMENTS = [0, 1];

/** How a function gets at its number, and who remembers its result. */
const SOURCES = ["literal", "constant", "default", "file", "attribute", "loaded"];
const MEMORIES = ["none", "none", "lru", "global", "object"];

const functionAt = fc.record({
  number: fc.nat(9),
  source: fc.constantFrom(...SOURCES),
  memory: fc.constantFrom(...MEMORIES),
  callees: fc.tuple(fc.nat(SIZE), fc.nat(SIZE)),
});
const place = fc.nat(SIZE - 1);
const step = fc.record({
  edit: fc.oneof(
    fc.record({ place, change: fc.record({ number: fc.integer({ min: 10, max: 99 }) }) }),
    fc.record({ place, change: fc.record({ callees: fc.tuple(fc.nat(SIZE), fc.nat(SIZE)) }) }),
    fc.record({ place, change: functionAt }),
  ),
  // Every commit mends the tests, so that whatever fails was broken by the uncommitted change.
  next: fc.constantFrom("keep", "commit", "record", "record, undo", "mend, record, commit", "mend, record, undo"),
});

function sourceOf({ number, source, memory, callees }, index) {
  const call = (pick) => (index + 1 + pick < SIZE ? `m${index + 1 + pick}.get(x)` : "0");
  const [top, own] = {
    literal: ["", number],
    constant: [`BASE = ${number}\nNUMBER = BASE`, "NUMBER"],
    default: ["", "number"],
    file: ["", `int(open("data/n${index}.txt").read())`],
    attribute: [`class Holder:\n    number = ${number}`, "Holder().number"],
    loaded: [`def make():\n    return ${number}\nMADE = make()`, "MADE"],
  }[source];
  const getter = {
    none: "def get(x):\n    return work(x)",
    lru: "@functools.lru_cache(maxsize=None)\ndef get(x):\n    return work(x)",
    global: "SEEN = {}\ndef get(x):\n    if x not in SEEN:\n        SEEN[x] = work(x)\n    return SEEN[x]",
    object:
      "class Box:\n    def __init__(self):\n        self.seen = {}\n    def fetch(self, x):\n        if x not in self.seen:\n            self.seen[x] = work(x)\n        return self.seen[x]\nBOX = Box()\ndef get(x):\n    return BOX.fetch(x)",
  }[memory];
  const imports = Array.from({ length: SIZE - index - 1 }, (_, offset) => `import m${index + 1 + offset}\n`).join("");
  const head = source === "default" ? `def work(x, number=${number}):` : "def work(x):";
  return `import functools\n${imports}${top}\n${head}\n    return ${own} + (${call(callees[0] % 3)} if x == 0 else ${call(callees[1] % 3)})\n${getter}\n`;
}

function filesOf(program) {
  const reads = (each) => each.source === "file";
  return Object.fromEntries(
    program.flatMap((each, index) => [
      [`m${index}.py`, sourceOf(each, index)],
      [`data/n${index}.txt`, reads(each) ? String(each.number) : null],
    ]),
  );
}

const CASES = [
  ["test_wide_a", "wide", "wide", 1, 0],
  ["test_wide_b", "wide", "wide", 1, 0],
  ...Array.from({ length: SIZE }, (_, index) =>
    ARGUMENTS.map((x) => [`test_${index}_${x}`, "", `m${index}.get(${x})`, index, x]),
  ).flat(),
];

function resultOf(program, index, x) {
  return index < SIZE ? program[index].number + resultOf(program, index + 1 + (program[index].callees[x] % 3), x) : 0;
}

/** Tests that pass on this program. */
function testsOf(program) {
  const imports = program.map((_, index) => `import m${index}\n`).join("");
  const tests = CASES.map(
    ([name, fixture, call, index, x]) =>
      `def ${name}(${fixture}):\n    assert ${call} == ${resultOf(program, index, x)}\n`,
  );
  return {
    "test_all.py": `import pytest\n${imports}@pytest.fixture(scope="session")\ndef wide():\n    return m1.get(0)\n${tests.join("")}`,
  };
}

const story = fc.tuple(
  fc.array(functionAt, { minLength: SIZE, maxLength: SIZE }),
  fc.array(step, { minLength: 5, maxLength: 5 }),
);

// For a longer search, set WHICHTESTS_TEST_STORIES and WHICHTESTS_TEST_SEED.
test("no sequence of edits, commits and recordings leaves out a test that fails", { timeout: 3_600_000 }, (context) => {
  const tally = { failures: 0, ruledOut: 0 };
  const holds = fc.property(story, ([start, steps]) => {
    const repo = pytestRepo(context, { ...filesOf(start), ...testsOf(start) });
    expect(runPytest(repo, ["--all", "--record"]).failed).toEqual([]);
    let [committed, program] = [start, start];
    for (const { edit, next } of steps) {
      program = program.with(edit.place, { ...program[edit.place], ...edit.change });
      repo.write(filesOf(program));
      const report = repo.select("--base", "HEAD");
      const ids = idsOf(report);
      const { failed } = runPytest(repo, ["--all"]);
      const isWhole = report.verdict === "run_all" || ids.includes("test_all.py");
      expect(failed.filter((name) => !isWhole && !ids.includes(`test_all.py::${name}`))).toEqual([]);
      tally.failures += isWhole ? 0 : failed.length;
      tally.ruledOut += report.suites[0].recording.ruled_out;

      if (next.includes("mend")) repo.write(testsOf(program));
      if (next.includes("record")) runPytest(repo, ["--record", "--base", "HEAD"]);
      if (next.includes("undo")) program = committed;
      if (next.includes("commit")) committed = program;
      repo.write({ ...filesOf(program), ...testsOf(committed) });
      if (next.includes("commit")) repo.commit();
    }
  });
  const { WHICHTESTS_TEST_STORIES: stories = 3, WHICHTESTS_TEST_SEED: seed = 1 } = process.env;
  fc.assert(holds, { numRuns: Number(stories), seed: Number(seed), endOnFailure: true });
  // Otherwise the property would hold for a selector that ignores recordings, or for edits that break nothing.
  expect(tally.failures).toBeGreaterThan(0);
  expect(tally.ruledOut).toBeGreaterThan(0);
});
