/** What a program that a test starts may run, while other tests reach the change directly. Only the selection is checked. */
import { expect, test } from "vitest";
import { Repo } from "../support/repo";

const PROJECT = {
  "pytest.ini": "[pytest]\n",
  "package.json": '{ "scripts": { "test": "jest" } }',
  "tax.py": "def rate(): return 41\n",
  "src/fee.js": "exports.fee = () => 41;\n",
  "test_tax.py": "import tax\ndef test_it(): tax.rate()\n",
  "fee.test.js": 'test("it", () => require("./src/fee").fee());\n',
};

function selects(files, edited, testFile) {
  const repo = Repo.with({ ...PROJECT, ...files }).edit(edited, "41", "42");
  const report = repo.select();
  expect(report.verdict).toBe("selected");
  return report.tests.some(({ file }) => file === testFile);
}

const started = (args) => ({ "test_it.py": `import subprocess\ndef test_it(tmp_path): subprocess.run(${args})\n` });

test.for([
  ['["any-server", "tax"]', {}, true],
  ['["git", "checkout", "tax"]', {}, false],
  ['["supervisord", "-c", "jobs.conf"]', { "jobs.conf": "[program:a]\ncommand=python -m tax\n" }, true],
  ['["supervisord", "-c", "jobs.conf"]', { "jobs.conf": "[program:a]\ncommand=sleep 1\n" }, false],
  ['["docker", "compose", "up"]', { "compose.yaml": "services:\n  a:\n    command: python -m tax\n" }, true],
  ['["dbt", "build"]', { "dbt_project.yml": "" }, true],
  ['["locust", "--headless"]', { "locustfile.py": "" }, true],
  ['["snakemake"]', { Snakefile: "" }, true],
  ['["dbt", "build"], cwd="models"', { "models/dbt_project.yml": "" }, true],
  ['["python", "-m", "pytest", "-q"]', {}, true],
  ['["python", "-m", "pytest", "fee.test.js"]', {}, false],
  ['["dbt", "build"]', {}, false],
  ['["dbt", "--version"]', { "dbt_project.yml": "" }, false],
  ['["dbt", "build"], cwd=tmp_path', { "dbt_project.yml": "" }, false],
  ['["shop"]', { "shop.toml": "", "pyproject.toml": '[project]\nname = "shop"\n' }, false],
] as const)("%s with %o", ([args, files, expected]) => {
  expect(selects({ ...files, ...started(args) }, "tax.py", "test_it.py")).toBe(expected);
});

test.for([
  ['["node", "src/fee"]', true],
  ['["node", "dist/fee.js"]', true],
  [`["node", "-e", "require('./src/fee').fee()"]`, true],
  ['["node", "other.js"]', false],
] as const)("Python starts %s", ([args, expected]) => {
  expect(selects(started(args), "src/fee.js", "test_it.py")).toBe(expected);
});

test.for([
  ['connect({ command: "python", args: ["-m", "tax"] })', true],
  ['require("child_process").execSync("npx hardhat compile")', true],
  ['require("child_process").execSync("npx hardhat compile", { cwd: scratch() })', false],
] as const)("JavaScript calls %s", ([code, expected]) => {
  const files = { "hardhat.config.js": "", "it.test.js": `test("it", () => ${code});\n` };
  expect(selects(files, "tax.py", "it.test.js")).toBe(expected);
});

test("a word of a command may name a folder of deployment files", () => {
  const files = { "charts/values.yaml": "port: 41\n" };
  expect(selects({ ...files, ...started('["helm", "lint", "charts"]') }, "charts/values.yaml", "test_it.py")).toBe(
    true,
  );
  expect(selects({ ...files, ...started('["helm", "list"]') }, "charts/values.yaml", "test_it.py")).toBe(false);
});
