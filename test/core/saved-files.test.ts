import { expect, test } from "vitest";
import { demoShop, editLabel, LABEL_TESTS } from "../support/demo-shop";

const REGISTRY = ".whichtests/journeys.json";

const SAVED_AS = {
  "UTF-8 with a BOM": (text) => `\ufeff${text}`,
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  "UTF-16, as by PowerShell": (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le"),
  "big-endian UTF-16": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  "Latin-1": (text) => Buffer.from(text, "latin1"),
};

test.for(Object.entries(SAVED_AS))("a config, a runner's config and a registry read the same in %s", ([, save]) => {
  const journey = { name: "café", entries: [{ name: "label" }] };
  const repo = demoShop({
    "whichtests.toml": save('ignore = [\n  "données",\n]\n'),
    "pytest.ini": save("[pytest]\npython_files =\n  test_*.py\n  vérifie_*.py\n"),
    "tests/vérifie_label.py": "from shop.price import label\n\ndef test_label():\n    label(1)\n",
    [REGISTRY]: save(JSON.stringify({ approved: true, journeys: { J1: journey } }, null, 2)),
  });
  editLabel(repo).write({ "données/a.bin": "1" });
  expect(repo.selected()).toEqual([...LABEL_TESTS, "tests/vérifie_label.py"]);
  expect(repo.json(["journeys"]).journeys).toMatchObject([{ name: "café" }]);
});

test.for([
  ["whichtests.toml", [], "\nmax-depth =\u00a012\n", /whichtests.toml:2: .* \(the line has a no-break space\)/],
  ["whichtests.toml", [], "base = \u201cmain\u201d\n", /whichtests.toml:1: .* \(the line has a curly quote\)/],
  ["package.json", [], '{\n"whichtests": {\n"max-depth": NaN\n}\n}\n', /package.json:3: Unexpected token 'N'\. /],
  ["package.json", [], '{\n"whichtests": {\n"base": "main",\n}\n}\n', /package.json:4: Expected [^\d]+$/],
  [REGISTRY, ["journeys"], '{\n"approved": true,\n// Ours\n"journeys": {}\n}\n', /journeys.json:3: /],
  [REGISTRY, ["journeys"], '{\n"target": "shop,\n"journeys": {}\n}\n', /journeys.json:2: /],
  [REGISTRY, ["journeys"], '{\n"journeys": {}\n\n', /journeys.json:2: /],
  [REGISTRY, ["journeys"], "", /journeys.json: the file is empty/],
  ["x.json", ["--changed", "x.json"], '{\n"schema": 1\n}\n{\n}\n', /x.json:4: /],
  [".claude/settings.json", ["hooks", "install", "guard"], '{\n"a":\u200b 1\n}', /json:2: .*an invisible character/],
])("a fault in %s is named with its line (%#)", ([file, args, text, message]) => {
  const { status, stderr } = demoShop()
    .write({ [file]: text })
    .whichtests(args);
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
});
