import { HOLE, loadKey, symbolKey, wordKey } from "../../graph/keys";
import { chainOf, parentOf, tailOf } from "../../languages/python/facts";
import type { PythonFile } from "../../languages/python/file";
import { attributeKey } from "../../languages/python/keys";
import { classValueKey } from "../../linking/members";
import { textsOf } from "../../linking/value";
import { ANY_FIXTURE, fixtureKey } from "./keys";
import { namesIn, requestsIn } from "./requests";

const FIXTURE_REFERENCES = new Set(["getfixturevalue", "lazy_fixture", "lf", "lfc", "fixture_ref"]);
const ADDS_FIXTURES = /\.(usefixtures|fixturenames\.(append|insert|extend))$/;

/**
 * Fixtures that are asked for by a string.
 *
 *     request.getfixturevalue("workspace")
 *     request.getfixturevalue(request.param)
 *     item.fixturenames.append("database")
 */
export function linkFixtureNames(file: PythonFile): void {
  const { project, path, out } = file;
  for (const [name, { fixture, wants }] of requestsIn(project, path)) {
    if (!fixture) continue;
    const hub = fixtureKey(fixture.name);
    const line = file.symbol(name)!.line;
    file.runnerOwned.add(name);
    out.edge(hub, symbolKey(path, name), "is", line, { confidence: 0.5 });
    for (const wanted of wants) out.edge(hub, fixtureKey(wanted), "asks for", line, { confidence: 0.9 });
    // Outside a class of tests, an automatic fixture acts once an instance is registered as a plugin.
    if (fixture.autouse && name.includes(".") && !/Test/.test(parentOf(name))) {
      const plugin = classValueKey(symbolKey(path, parentOf(name)));
      for (const key of [symbolKey(path, name), ...wants.map(fixtureKey)])
        out.edge(plugin, key, "provides", line, { timing: "stored" });
    }
    out.edge(ANY_FIXTURE, hub, "may ask for", line, { gate: loadKey(path) });
    out.edge(wordKey(fixture.name), hub, "names", line, { gate: attributeKey("getfixturevalue"), confidence: 0.9 });
  }
  // A fixture that a factory makes is in no scope that we can read, so it asks for others by name.
  for (const symbol of file.facts.symbols) {
    if (!symbol.local || !symbol.steps?.some(({ callee }) => callee?.endsWith("fixture"))) continue;
    for (const name of symbol.parameters ?? [])
      out.edge(file.keyOf(symbol), fixtureKey(name), "asks for", symbol.line, { timing: "stored", confidence: 0.5 });
  }
  for (const { call, symbol, step } of file.calls()) {
    const callee = chainOf(call.callee) ?? "";
    const isAdded = step === undefined && ADDS_FIXTURES.test(callee);
    if (!isAdded && !FIXTURE_REFERENCES.has(tailOf(callee))) continue;
    const names = isAdded
      ? namesIn(file.evaluate(["list", call.args], symbol))
      : textsOf(file.evaluate(call.args[0], symbol));
    for (const name of names) {
      if (!name.includes(HOLE))
        out.edge(file.keyOf(symbol), fixtureKey(name), "asks for", call.line, { timing: "stored" });
      else if (name !== HOLE) out.guess(file.keyOf(symbol), ANY_FIXTURE, "computed_fixture", call.line);
    }
  }
}
