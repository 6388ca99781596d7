import { describe, expect, test } from "vitest";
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
