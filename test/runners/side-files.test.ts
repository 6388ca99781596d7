import { describe, expect, test } from "vitest";
import { Repo } from "../support/repo";

const ALL = ["run_all:unmapped_file"];
const json = JSON.stringify;

describe("a Python stub", () => {
  const afterEdit = (files) =>
    Repo.with({
      "shop/__init__.py": "def total(): return 1\n",
      "shop/__init__.pyi": "def total() -> int: ...\n",
      "tests/test_a.py": "import shop\ndef test_a(): shop.total()\n",
      ...files,
    })
      .edit("shop/__init__.pyi", "int", "float")
      .selected();

  test("selects nothing", () => {
    expect(afterEdit({ "noxfile.py": 'def types(session): session.run("mypy")\n' })).toEqual([]);
  });

  test("selects the test that names it", () => {
    const reader = 'def test_b(): open("shop/__init__.pyi")\n';
    expect(afterEdit({ "tests/test_b.py": reader })).toEqual(["tests/test_b.py"]);
  });

  test.for([
    { "shop/lazy.py": "import lazy_loader\n__getattr__, __dir__, _ = lazy_loader.attach_stub(__name__, __file__)\n" },
    { "shop/signatures.py": 'def stub_of(path): return path.with_suffix(".pyi")\n' },
    { "tests/test_types.py": "from mypy import api\n" },
    { "tests/test_types.py": 'import os\nos.system("stubtest shop")\n' },
    { "tests/test_types.py": 'import subprocess\nsubprocess.run(["house-checker"])\n' },
    { "requirements-test.txt": "pytest-mypy-plugins\n" },
  ])("runs everything with %j", (files) => {
    expect(afterEdit(files)).toEqual(ALL);
  });
});

describe.for(["cart.stories.tsx", "cart.bench.ts", "cart.test-d.ts"])("%s", (name) => {
  const path = `src/${name}`;
  const manifest = (more) => ({ "package.json": json({ scripts: { test: "vitest run" }, ...more }) });
  const spec = (code) => `${code}\ntest("works", () => {});\n`;
  const afterEdit = (files) =>
    Repo.with({
      ...manifest(),
      "src/cart.ts": "export const total = () => 1;\n",
      [path]: 'import { total } from "./cart";\nexport const sample = () => total() + 1;\n',
      "src/cart.test.ts": spec('import { total } from "./cart";\ntotal();'),
      ...files,
    })
      .edit(path, "+ 1", "+ 2")
      .selected();
  const ending = name.slice("cart".length);

  test("selects nothing", () => {
    const others = {
      ".storybook/main.ts": `export default { stories: ["../src/*${ending}"] };`,
      [`src/tax${ending}`]: "export const rate = 1;\n",
      "src/tax.test.ts": spec(`import { rate } from "./tax${ending}";\nconsole.log(rate);`),
    };
    expect(afterEdit(others)).toEqual([]);
  });

  test("selects the test that imports it", () => {
    const user = spec(`import { sample } from "./${name}";\nsample();`);
    expect(afterEdit({ "src/sample.test.ts": user })).toEqual(["src/sample.test.ts"]);
  });

  test("still counts for a suite that drives a browser", () => {
    const files = { "playwright.config.ts": "export default { testDir: 'e2e' };", "e2e/a.spec.ts": spec("") };
    expect(afterEdit(files)).not.toEqual([]);
  });

  test.for([
    manifest({ scripts: { pretest: "tsc", test: "vitest run" } }),
    manifest({ scripts: { test: "house-scripts test" }, devDependencies: { vitest: "4" } }),
    manifest({ devDependencies: { "@storybook/addon-storyshots": "7" } }),
    { "src/all.test.ts": spec(`import { find } from "finder";\nfind(/\\${ending}$/);`) },
    { "src/build.test.ts": spec('import { execSync } from "node:child_process";\nexecSync("npm run compile");') },
    { "src/types.test.ts": spec('import ts from "typescript";\nts.createProgram();') },
  ])("is unmapped with %j", (files) => {
    expect(afterEdit(files)).toEqual(ALL);
  });
});

test("a manifest that a test names counts for the source beside it, unless only its version changes", () => {
  const repo = Repo.with({
    "package.json": json({ scripts: { test: "vitest run" } }),
    "lib/package.json": json({ version: "1.0.0", type: "module" }),
    "lib/cart.js": "export const total = () => 1;\n",
    "cart.test.js": 'import { total } from "./lib/cart.js";\ntest("adds", () => total());\n',
    "version.test.js":
      'import { readFileSync } from "node:fs";\ntest("is set", () => readFileSync("lib/package.json"));\n',
  });
  expect(repo.edit("lib/package.json", "1.0.0", "1.0.1").selected()).toEqual(["version.test.js"]);
  expect(repo.edit("lib/package.json", "module", "commonjs").selected()).toEqual(["cart.test.js", "version.test.js"]);
});
