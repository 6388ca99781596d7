import { describe, expect, test } from "vitest";
import { testEdits } from "../support/edits";
import { Repo } from "../support/repo";

const PROJECT = {
  "prices.csv": "4\n",
  "empty.txt": "",
  "test_it.py": `def test_index():\n    assert open("index.txt")\n\ndef test_other():\n    assert open("empty.txt")\n`,
};

describe.each([
  ["is in UTF-16", { "index.txt": Buffer.from("\ufeffprices.csv\r\n", "utf16le") }],
  ["has the attribute -diff", { "index.txt": "prices.csv\n", ".gitattributes": "*.txt -diff\n" }],
  ["has the attribute binary", { "index.txt": "prices.csv\n", ".gitattributes": "index.txt binary\n" }],
])("a data file that names a changed one and %s", (_, files) => {
  test("selects its readers, on each side that can be compared", () => {
    const repo = Repo.with({ ...PROJECT, ...files }).write({ "prices.csv": "5\n" });
    expect(repo.selected()).toEqual(["test_it.py::test_index"]);
    repo.git("add", "-A");
    expect(repo.selected("--staged")).toEqual(["test_it.py::test_index"]);
    repo.commit();
    expect(repo.selected("--base", "HEAD~", "--head", "HEAD")).toEqual(["test_it.py::test_index"]);
  });
});

describe.each([
  ["has too many words", { "cases/a.json": JSON.stringify(Array.from({ length: 5001 }, (_, n) => `word${n}`)) }],
  ["is too large", { "cases/a.json": JSON.stringify(" ".repeat(2 ** 20)) }],
  ["is in too many files", Object.fromEntries(Array.from({ length: 501 }, (_, n) => [`cases/${n}.json`, "[]"]))],
  ["spells it in UTF-16", { "cases/a.json": Buffer.from('\ufeff["double"]\r\n', "utf16le") }],
])("data that %s", (_, files) => {
  test("may name the method that a test looks up", () => {
    const calc = (factor) => `class Calc:\n    def double(self, x): return x * ${factor}\n`;
    const repo = Repo.with({
      ...files,
      "calc.py": `${calc(2)}def use(): Calc().double(1)\n`,
      "test_it.py": `from calc import Calc
def test_cases(): getattr(Calc(), read("cases/*.json"))(1)
def test_other(name): getattr(Calc(), name)
`,
    }).write({ "calc.py": `${calc(3)}def use(): Calc().double(1)\n` });
    expect(repo.selected()).toEqual(["test_it.py::test_cases"]);
  });
});

describe.each([
  ["is large", { "cases/a.json": JSON.stringify([" ".repeat(2 ** 20), "steps.double"]) }],
  ["is too large to read", { "cases/a.json": JSON.stringify([" ".repeat(2 ** 24), "steps.double"]) }],
  [
    "is in many files",
    Object.fromEntries(Array.from({ length: 501 }, (_, n) => [`cases/${n}.json`, n ? "[]" : '["steps.double"]'])),
  ],
])("data that %s", (_, files) => {
  test("may name the function that a test calls", () => {
    const repo = Repo.with({
      ...files,
      "steps.py": "def double(x): return x * 2\n",
      "test_it.py": 'import steps\ndef test_cases(): run("cases/*.json")\ndef test_other(): pass\n',
    }).write({ "steps.py": "def double(x): return x * 3\n" });
    expect(repo.selected()).toEqual(["test_it.py::test_cases"]);
  });
});

testEdits("Prose that data mentions", {
  files: {
    "pyproject.toml": '[project]\nreadme = "README.md"\n[tool.pytest.ini_options]\n',
    ".vscode/settings.json": '{ "files.exclude": ["NOTES.md"] }',
    "layout.Dockerfile": "COPY README.md .",
    "words.json": '["settings"]',
    "layout.html": '{% include "footer.html" %}',
    "footer.html": '{% include "TERMS.md" %}',
    ...Object.fromEntries(["README.md", "NOTES.md", "TERMS.md", "docs/index.md"].map((name) => [name, "Text.\n"])),
    "app.py": `import os
from pathlib import Path
from fastapi import FastAPI
app = FastAPI(docs_url="/docs", redoc_url=f"{os.environ['PREFIX']}/docs")
def read(name): return (Path(__file__).parent / name).read_text()
`,
    "test_it.py": 'from app import app, read\ndef test_one(): app, read("words.json"), render("layout")\n',
  },
  bystander: "test_it.py::test_one",
  harmless: ["README.md", "NOTES.md", "docs/index.md", ".mcp.json", ".markdownlint-cli2.yaml"].map((name) => [
    name,
    "More.",
  ]),
  fatal: [["TERMS.md", "More."]],
});

testEdits("Files that are read on the way to something else", {
  files: {
    "pytest.ini": "[pytest]\n",
    "page.tpl": "include TERMS.md\n",
    ...Object.fromEntries(["README.md", "TERMS.md", "docs/url.txt"].map((name) => [name, "Text.\n"])),
    "app.py": `from pathlib import Path
from fastapi import FastAPI
app = FastAPI(docs_url=open("docs/url.txt").read())
def show(name): return render((Path(__file__).parent / name).read_text())
`,
    "test_it.py": "from app import app, show\ndef test_one(name): app, show(name)\n",
  },
  bystander: "test_it.py::test_one",
  harmless: [["README.md", "More."]],
  fatal: ["TERMS.md", "docs/url.txt"].map((name) => [name, "More."]),
});

test("a link to a document on some site does not name the repository's", () => {
  const selected = (link) =>
    Repo.with({ ...PROJECT, "index.txt": link, "CHANGELOG.md": "1\n" })
      .write({ "CHANGELOG.md": "2\n" })
      .selected();
  expect(selected("https://example.com/shop/CHANGELOG.md")).toEqual([]);
  expect(selected("CHANGELOG.md")).toEqual(["test_it.py::test_index"]);
});

test("a URL does not name a folder of page templates, but a word may", () => {
  const repo = Repo.with({
    "templates/tags/list.html": "tags",
    "test_pages.py": `def test_url(client): client.get("/tags")
def test_tags(render): render("tags/list.html")
def test_word(render, page): render("/".join(["tags", page]))
`,
  });
  expect(repo.edit("templates/tags/list.html", "tags", "all").selected()).toEqual([
    "test_pages.py::test_tags",
    "test_pages.py::test_word",
  ]);
});

test("each file of a large change is judged as it would be alone", () => {
  const names = Array.from({ length: 100 }, (_, index) => `table${index}.csv`);
  const isRead = (name) => name.includes("7");
  const opens = (list) => list.map((name) => `open("${name}")`).join(", ");
  const repo = Repo.with({
    "reader.py": `def used(): ${opens(names.filter(isRead))}\ndef idle(): ${opens(names.filter((name) => !isRead(name)))}\n`,
    "test_it.py": "import reader\ndef test_it(): reader.used()\n",
  }).write(Object.fromEntries(names.map((name) => [name, "1"])));
  const unmapped = repo.select().reasons.map(({ file }) => file);
  expect(unmapped.toSorted()).toEqual(names.filter((name) => !isRead(name)).sort());
});

test.for([
  ["the only file of its folder", {}, ["unmapped_file"]],
  ["beside another file", { "out/README.md": "Output\n" }, []],
])("a placeholder that is gone and was %s", ([, files, reasons]) => {
  const repo = Repo.with({ ...PROJECT, "out/.gitkeep": "", ...files });
  repo.git("rm", "-q", "out/.gitkeep");
  expect(repo.select().reasons.map(({ code }) => code)).toEqual(reasons);
});

test("a test that lists its own folder depends on the data there", () => {
  const repo = Repo.with({
    "cases/test_all.py": "from pathlib import Path\ndef test_all(): list(Path(__file__).parent.iterdir())\n",
    "test_one.py": 'def test_one(): open("cases/new.json")\n',
  });
  expect(repo.write({ "cases/new.json": "[]" }).selected()).toContain("cases/test_all.py");
});

const moved = (from, to) => (repo) => {
  repo.git("mv", from, to);
  return repo.edit("src/main.js", from.replace("src", "."), to.replace("src", "."));
};

describe("source that is gone", () => {
  const shop = (listed) =>
    Repo.with({
      "package.json": '{"scripts": {"test": "node --test"}}',
      "src/main.js":
        'module.exports = [require("./pay/card.js"), require("./pay/index.js"), require("./ship/index.js")];\n',
      "src/pay/card.js": "exports.card = 1;\n",
      "src/pay/index.js": "exports.pay = 1;\n",
      "src/ship/index.js": "exports.ship = 1;\n",
      "parts.json": JSON.stringify([listed]),
      "test/main.test.js": 'require("node:test")("loads", () => require("../src/main.js"));\n',
      "test/parts.test.js": `const fs = require("node:fs");
require("node:test")("exist", () => JSON.parse(fs.readFileSync("parts.json")).forEach((part) => fs.statSync(part)));\n`,
    });

  test.for([
    ["src/pay/card.js", "src/pay/card.js", true],
    ["./pay/card.js", "src/pay/card.js", true],
    ["src\\pay\\card.js", "src/pay/card.js", true],
    ["@/pay/card.js", "src/pay/card.js", true],
    ["see [the code](../src/pay/card.js#L1)", "src/pay/card.js", true],
    ["card.js", "src/pay/card.js", true],
    ["src/pay/index.js", "src/pay/index.js", true],
    ["src/ship/index.js", "src/pay/index.js", false],
    ["index.js", "src/pay/index.js", false],
    ["src/pay/giftcard.js", "src/pay/card.js", false],
    ["src/pay/card.json", "src/pay/card.js", false],
  ])("data that lists %s, when %s moves, selects its reader: %s", ([listed, from, isSelected]) => {
    const others = moved(
      from,
      "src/pay/other.js",
    )(shop(listed))
      .selected()
      .filter((id) => !id.startsWith("test/main"));
    expect(others).toEqual(isSelected ? ["test/parts.test.js"] : []);
  });
});
