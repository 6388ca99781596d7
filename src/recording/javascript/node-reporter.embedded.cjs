// A reporter for node:test that writes one line for each test. A test's result comes after those of its subtests.
module.exports = async function* reporter(events) {
  const names = [];
  // By depth: the time of the tests that have ended, which is also part of their parent's.
  const spent = [];
  for await (const { type, data } of events) {
    if (type === "test:start") names.splice(data.nesting, names.length, data.name);
    if (type !== "test:pass" && type !== "test:fail") continue;
    const { file, nesting, name, skip, todo, details } = data;
    const ms = Math.max(0, details.duration_ms - (spent.splice(nesting + 1)[0] ?? 0));
    spent[nesting] = (spent[nesting] ?? 0) + details.duration_ms;
    const hasFailed = type === "test:fail" && !todo && details.error?.failureType !== "subtestsFailed";
    if (details.type === "suite" && !hasFailed && !skip) continue;
    const outcome = hasFailed ? "failed" : skip || todo ? "skipped" : "passed";
    yield `${JSON.stringify({ file, name: [...names.slice(0, nesting), name], outcome, ms })}\n`;
  }
};
