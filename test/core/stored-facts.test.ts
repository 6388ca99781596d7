// Facts that come from the cache or from a worker have been JSON, which drops what is `undefined`.
// Each repository here is too small for workers, so its other side is linked from facts as they were made.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { analyse } from "../../src/analysis/analyse";
import { groupBy } from "../../src/base/collections";
import { PLUGINS } from "../../src/plugins";
import { Repo } from "../support/repo";
import { loadScenario, scenarioNames } from "../support/scenario";
import { python } from "../support/tools";

const throughJson = {
  ...PLUGINS,
  languages: PLUGINS.languages.map((known) => {
    const { language, ...rest } = known.load();
    const extract = (path, bytes) => JSON.parse(JSON.stringify(language.extract(path, bytes)));
    return { ...known, load: () => ({ ...rest, language: { ...language, extract } }) };
  }),
};

async function expectSameGraph(files) {
  const { root } = Repo.with(files);
  const graphWith = (plugins) =>
    analyse(plugins, { cwd: root, base: "main", cache: false }, ({ graph, failure }) => ({
      failure,
      symbols: graph.allSymbols(),
      edges: Object.values(graph.columns).map(String),
    }));
  const fresh = await graphWith(PLUGINS);
  expect(fresh.failure).toBeUndefined();
  expect(fresh.symbols).not.toEqual([]);
  expect(await graphWith(throughJson)).toEqual(fresh);
}

test.for([...groupBy(scenarioNames(), (name) => name.split("/")[0])])(
  "the scenarios of %s link alike from stored facts",
  async ([, names]) => {
    const files = names.flatMap((name) =>
      loadScenario(name).files.flatMap(({ step, path, text }) => (step === "base" ? [[`${name}/${path}`, text]] : [])),
    );
    await expectSameGraph(Object.fromEntries(files));
  },
);

test("so do modules of Python's library", async (context) => {
  const script = "import sysconfig; print(sysconfig.get_path('stdlib'))";
  const folder = execFileSync(python(context, ["sysconfig"]), ["-c", script], { encoding: "utf8" }).trim();
  const modules = ["calendar", "dataclasses", "enum", "ipaddress", "random", "statistics", "tarfile", "uuid"];
  await expectSameGraph(
    Object.fromEntries(modules.map((name) => [`lib/${name}_.py`, readFileSync(join(folder, `${name}.py`))])),
  );
});
