/** Data that is read without being named, while another test does name it or its folder. */
import { expect, test } from "vitest";
import { testEdits } from "../support/edits";
import { pytestCommand } from "../support/pytest";
import { Repo } from "../support/repo";

const PYTEST = { "pytest.ini": "[pytest]\n" };
const HEAD = "import os, subprocess, sys\nfrom pathlib import Path\nHERE = Path(__file__).parent\n";

testEdits("Files that go with a named one", {
  files: {
    ...PYTEST,
    ...Object.fromEntries(
      ["sum.in", "sum.out", "sum_log.txt", "sum.csv", "max.out"].map((name) => [`cases/${name}`, "4"]),
    ),
    "tool/rate.txt": "4",
    "test_other.py": `def test_all():
    "cases/sum.out", "cases/sum_log.txt", "cases/sum.csv", "cases/max.out", "tool/rate.txt"
`,
    "test_it.py": `${HEAD}def test_cases():
    for case in Path("cases").glob("*.in"):
        assert case.with_suffix(".out").read_text() == open(str(case).replace(".in", "_log.txt")).read()
    assert subprocess.check_output(["cat", "txt.etar"[::-1]], cwd="tool") == b"4"
`,
  },
  bystander: "test_it.py::test_cases",
  command: (context) => [...pytestCommand(context), "test_it.py"],
  harmless: ["cases/sum.csv", "cases/max.out"].map((name) => [name, "2"]),
  fatal: ["cases/sum.out", "cases/sum_log.txt", "tool/rate.txt"].map((name) => [name, "2"]),
});

const selectedAfter = (path, files) =>
  Repo.with({ ...PYTEST, [path]: "41\n", ...files })
    .edit(path, "41", "42")
    .selected();

test.for([
  ["page.pug", "include footer", true],
  ["page.hbs", "{{> footer}}", true],
  ["page.lark", "%import .footer.NUMBER", true],
  ["page.tex", "\\input{footer}", true],
  ["page.hbs", "<p>{{footer}}</p>", false],
  ["page.pug", "include footer-links", false],
] as const)("%s with %s", ([name, text, includes]) => {
  const part = `views/${name.replace("page", "footer")}`;
  const files = { [`views/${name}`]: text, "test_page.py": `def test_it(): render("views/${name}")\n` };
  expect(selectedAfter(part, { ...files, "test_part.py": `def test_it(): render("${part}")\n` })).toEqual(
    includes ? ["test_page.py", "test_part.py"] : ["test_part.py"],
  );
  expect(selectedAfter(part, files)).toEqual(["run_all:unmapped_file"]);
});

test("a file that only its folder accounts for goes with its namesakes", () => {
  const files = {
    "maps/roads.shp": "",
    "tests/test_all.py": 'def test_it(name): open(f"maps/{name}")\n',
    "tests/test_roads.py": 'def test_it(): load("maps/roads.shp")\n',
    "tests/test_rivers.py": 'def test_it(): load("maps/rivers.shp")\n',
  };
  expect(selectedAfter("maps/roads.dbf", files)).toEqual(["tests/test_all.py", "tests/test_roads.py"]);
});

const UNMAPPED = ["run_all:unmapped_file"];

test.for([
  ["tests/a.json", "HERE / name", ["tests/test_read.py"]],
  ["tests/test_cart.test_it.approved.txt", "HERE / name", ["tests/test_cart.py", "tests/test_read.py"]],
  ["tests/cassettes/test_cart/test_it.yaml", "HERE / name", UNMAPPED],
  ["tests/cassettes/test_it.yaml", 'HERE / f"{name}.yaml"', UNMAPPED],
  ["tests/data/a.json", 'HERE / "data" / name', ["tests/test_read.py"]],
  ["tests/data/a.json", 'HERE / name, "data"', ["tests/test_read.py"]],
  ["tests/data/a.json", 'HERE.rglob("*.json")', ["tests/test_read.py"]],
  ["tests/samples/shop/assets/a.txt", 'HERE / "samples" / name', ["tests/test_read.py"]],
  ["src/shop/locale/de.po", 'HERE.parent / "src"', UNMAPPED],
  ["src/shop/schema.graphql", '"/shop"', UNMAPPED],
  ["src/shop/schema.graphql", 'f"{name}/shop"', ["tests/test_read.py"]],
  ["src/shop/fast.c", '"src/shop/fast.c"', UNMAPPED],
  ["tests/data/sample.c", '"data/sample.c"', ["tests/test_read.py"]],
] as const)("%s, where a test reads %s", ([path, code, expected]) => {
  const files = {
    "src/shop/__init__.py": "",
    "tests/samples/shop/main.py": "",
    "tests/test_cart.py": "def test_it(): pass\n",
    "tests/test_read.py": `${HEAD}def test_it(name): read(${code})\n`,
  };
  expect(selectedAfter(path, files)).toEqual(expected);
});
