// A reporter for node:test that writes one line for each test. A test's result comes after those of its subtests.
module.exports = async function* reporter(events) {
  const names = [];
  for await (const { type, data } of events) {
    if (type === "test:start") names.splice(data.nesting, names.length, data.name);
    if (type !== "test:pass" && type !== "test:fail") continue;
    const { file, nesting, name, skip, todo, details } = data;
    const hasFailed = type === "test:fail" && !todo && details.error?.failureType !== "subtestsFailed";
    if (details.type === "suite" && !hasFailed && !skip) continue;
    const outcome = hasFailed ? "failed" : skip || todo ? "skipped" : "passed";
    yield `${JSON.stringify({ file, name: [...names.slice(0, nesting), name], outcome, ms: details.duration_ms })}\n`;
  }
};
