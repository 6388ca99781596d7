/** Files that are named within a longer string, while another test names them plainly. */
import { expect, test } from "vitest";
import { Repo } from "../support/repo";

const PROJECTS = {
  python: ([name, text]) => ({
    "pytest.ini": "[pytest]\n",
    [`test_${name}.py`]: `def test_it(lib): lib.run("${text}")\n`,
  }),
  javascript: ([name, text]) => ({
    "package.json": '{ "scripts": { "test": "jest" } }',
    [`${name}.test.js`]: `test("it", () => lib.run("${text}"));\n`,
  }),
  php: ([name, text]) => ({
    "phpunit.xml": '<phpunit><testsuite name="all"><directory>tests</directory></testsuite></phpunit>',
    [`tests/${name}Test.php`]: `<?php class ${name}Test extends PHPUnit\\Framework\\TestCase { function testIt() { run("${text}"); } }`,
  }),
};

for (const [language, project] of Object.entries(PROJECTS)) {
  const edited = (...tests) =>
    Repo.with(Object.assign({ "data/de.json": "41\n" }, ...tests.map(project))).edit("data/de.json", "41", "42");

  test.for([
    ["--config=data/de.json", 2],
    ["convert de.json -v", 2],
    [`fetch https://example.invalid/${"a".repeat(300)} -o de.json`, 2],
    ["sqlite:///data/de.json", 2],
    ["http://localhost:8000/data/de.json?v=1", 2],
    ["shop:data/de.json", 2],
    ["data/{{language}}.json", 2],
    ["Could not read de.json in time", 1],
    ["Run convert de.json -v first", 1],
    ["https://example.invalid/data/de.json", 1],
  ] as const)(`${language}: text %# makes the right tests read the file`, ([text, count]) => {
    expect(edited(["Plain", "data/de.json"], ["Within", text]).selected()).toHaveLength(count);
  });

  test(`${language}: a command alone does not account for the file`, () => {
    expect(edited(["Within", "convert de.json -v"]).select().verdict).toBe("run_all");
  });
}

test("a test that starts make depends on what the Makefile names", () => {
  const repo = Repo.with({
    "pytest.ini": "[pytest]\n",
    Makefile: "check:\n\tcat data/de.json\n",
    "data/de.json": "41\n",
    "test_plain.py": 'def test_it(): open("data/de.json")\n',
    "test_make.py": 'import subprocess\ndef test_it(): subprocess.run(["make", "check"])\n',
  });
  expect(repo.edit("data/de.json", "41", "42").selected()).toEqual(["test_make.py", "test_plain.py"]);
});
