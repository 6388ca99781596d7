// The speed of `select`, warm and cold, on real packages and at scale. Name parts to run just those.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { BARE_NODE, ROOT, race, report, run, WHICHTESTS } from "./measure.mjs";
import { editor, git, networkx, repositoryOf, zod } from "./packages.mjs";

const SELECT = [...WHICHTESTS, "select", "--base", "main", "--format", "json"];
const PARSE_ALL = 'import ast, pathlib\nfor path in pathlib.Path().rglob("*.py"): ast.parse(path.read_bytes())';
const PYTHON = process.env.WHICHTESTS_TEST_PYTHON ?? "python3";

const cold = (root) => ({
  argv: SELECT,
  before: () => rmSync(join(root, ".git/whichtests"), { recursive: true, force: true }),
});
const editBridges = (root, name) =>
  editor(root, `${name}/algorithms/bridges.py`, "    multigraph = G.is_multigraph()\n", (n) => `    edit = ${n}\n`);

function warm(root, edit, peers = {}, rounds = 15) {
  edit();
  const answer = JSON.parse(run(SELECT, root).stdout);
  if (answer.verdict !== "selected" || answer.tests.length === 0) throw new Error("the edit should select some tests");
  return race(root, rounds, { ours: { argv: SELECT, before: edit }, node: { argv: BARE_NODE }, ...peers });
}

const parts = {
  networkx() {
    const root = networkx();
    const times = race(root, 3, { ours: cold(root), python: { argv: [PYTHON, "-c", PARSE_ALL] } });
    report("networkx, cold / ast.parse", times.ours, times.python, 1);
    const edit = editBridges(root, "networkx");
    const { ours, node } = warm(root, edit);
    report("networkx, warm / node -e 0", ours, node, 7);
    const commit = () => {
      edit();
      git(root, "commit", "-q", "-a", "-m", "edit");
    };
    report("networkx, base moved / cold", race(root, 5, { ours: { argv: SELECT, before: commit } }).ours, times.ours);
  },

  zod() {
    const root = zod();
    const file = "src/v4/core/util.ts";
    const edit = editor(root, file, "  const numericValues = ", (n) => `  void ${n};\n`);
    const jest = [
      process.execPath,
      `${ROOT}node_modules/jest/bin/jest.js`,
      "-c",
      "jest.peer.json",
      "--listTests",
      "--findRelatedTests",
      file,
    ];
    const vitest = [process.execPath, `${ROOT}node_modules/vitest/vitest.mjs`, "list", "--filesOnly", "--changed"];
    const warmed = warm(root, edit, { jest: { argv: jest } });
    const times = race(root, 3, { ours: cold(root), vitest: { argv: vitest } });
    report("zod, warm / node -e 0", warmed.ours, warmed.node, 7);
    report("zod, warm / jest --findRelatedTests", warmed.ours, warmed.jest, 1 / 2);
    report("zod, warm / vitest list --changed", warmed.ours, times.vitest, 1 / 20);
    report("zod, cold / vitest list --changed", times.ours, times.vitest, 1 / 3);
  },

  copies() {
    const one = networkx();
    const ten = networkx(Array.from({ length: 10 }, (_, copy) => `network${copy}`));
    const peak = 'data:text/javascript,process.on("exit", () => console.error(process.resourceUsage().maxRSS))';
    const start = performance.now();
    const kilobytes = Number(run([SELECT[0], "--import", peak, ...SELECT.slice(1)], ten).stderr);
    report("ten copies, cold / one copy", performance.now() - start, race(one, 3, { ours: cold(one) }).ours, 11);
    report("ten copies, peak MB / 1,500", kilobytes / 1024, 1500, 1);
    const { ours, node } = warm(ten, editBridges(ten, "network0"), {}, 7);
    report("ten copies, warm / node -e 0", ours, node, 20);
  },

  files() {
    const root = repositoryOf((_, write) => {
      for (let index = 0; index < 25_000; index++) {
        const folder = `app/part${index % 500}`;
        write(`${folder}/unit${index}.py`, `def value():\n    return ${index}\n`);
        if (index % 5 > 0) write(`${folder}/unit${index}.json`, `${index}\n`);
        else
          write(
            `tests/part${index % 500}/test_${index}.py`,
            `from app.part${index % 500}.unit${index} import value\n\ndef test_it():\n    assert value()\n`,
          );
      }
    });
    const { ours, status } = warm(
      root,
      editor(root, "app/part5/unit5.py", "    return", (n) => `    edit = ${n}\n`),
      { status: { argv: ["git", "status"] } },
      7,
    );
    report("50,000 files, warm / git status", ours, status, 5);
  },
};

const asked = process.argv.slice(2);
for (const [name, part] of Object.entries(parts)) if (asked.length === 0 || asked.includes(name)) part();
