import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parseXml } from "@rgrove/parse-xml";
import { cleanEnv, scratchFolder } from "./repo";
import { lacks, need } from "./tools";

const PEST = "pestphp/pest/bin/pest";
/** What a new application's `.env` and `phpunit.xml` would set. */
const SETTINGS = {
  APP_ENV: "testing",
  APP_KEY: "0123456789abcdef0123456789abcdef",
  DB_DATABASE: ":memory:",
  CACHE_STORE: "array",
  SESSION_DRIVER: "array",
};

/** Adds the project's own `autoload` sections to the shared class loader. */
const AUTOLOAD = `<?php
$loader = require getenv('SHARED_VENDOR').'/autoload.php';
$root = dirname(__DIR__);
$manifest = is_file("$root/composer.json") ? json_decode(file_get_contents("$root/composer.json"), true) : [];
foreach (['autoload', 'autoload-dev'] as $section) {
    foreach ($manifest[$section]['psr-4'] ?? [] as $prefix => $folder) $loader->addPsr4($prefix, "$root/$folder");
    foreach ($manifest[$section]['files'] ?? [] as $file) require_once "$root/$file";
}
return $loader;
`;

/** The `vendor` folder of WHICHTESTS_TEST_VENDOR, which has what `test/fixtures/laravel` asks for. */
export function sharedVendor(context) {
  const vendor = process.env.WHICHTESTS_TEST_VENDOR;
  if (!vendor) lacks(context, "Laravel and Pest (set WHICHTESTS_TEST_VENDOR)");
  need(context, "PHP with SQLite", ["php", "--ri", "pdo_sqlite"]);
  return vendor;
}

/** Stands in for `composer install`, and makes the folders that Laravel writes to, empty. */
function install(repo, vendor, required) {
  for (const folder of ["vendor", "bootstrap/cache", "storage/framework/views", "storage/framework/cache"]) {
    rmSync(repo.path(folder), { recursive: true, force: true });
    mkdirSync(repo.path(folder), { recursive: true });
  }
  const read = (file) => readFileSync(join(vendor, file), "utf8");
  // Laravel starts each package that is listed here.
  const packages = JSON.parse(read("composer/installed.json")).packages.filter(({ name }) => required.includes(name));
  repo.write({
    ".git/info/exclude": "/vendor\n/bootstrap/cache\n/storage\n",
    "vendor/autoload.php": AUTOLOAD,
    "vendor/composer/installed.json": JSON.stringify({ packages }),
    "vendor/pest-plugins.json": read("pest-plugins.json"),
    // Pest finds the project by the place of its own script.
    [`vendor/${PEST}`]: read(PEST),
  });
}

/** Runs the whole suite, with Pest if the project requires it. Gives the tests that passed, as `file::name`. */
export function runPhpTests(repo, vendor, args = []) {
  const manifest = existsSync(repo.path("composer.json")) ? repo.read("composer.json") : "";
  install(repo, vendor, manifest);
  const log = join(scratchFolder(), "junit.xml");
  const script = manifest.includes("pestphp/pest") ? `vendor/${PEST}` : join(vendor, "bin/phpunit");
  const { status, stdout, stderr } = spawnSync("php", [script, "--log-junit", log, "--do-not-cache-result", ...args], {
    cwd: repo.root,
    env: cleanEnv({ ...SETTINGS, SHARED_VENDOR: vendor, APP_BASE_PATH: repo.root }),
  });
  const text = existsSync(log) ? readFileSync(log, "utf8") : "";
  const cases = text.includes("</testsuites>") ? casesIn(parseXml(text)) : [];
  const failed = cases.filter(({ hasPassed }) => !hasPassed).map(({ id }) => id);
  return {
    status,
    output: `${stdout}${stderr}`,
    passed: cases.map(({ id }) => id).filter((id) => !failed.includes(id)),
  };
}

function casesIn({ name, attributes, children = [] }) {
  if (name !== "testcase") return children.flatMap(casesIn);
  const title = attributes.name.replace(/ with data set .*/s, "").replace(/`(.*?)` → /g, "$1::");
  const hasPassed = !children.some((child) => /^(failure|error|skipped)$/.test(child.name));
  return [{ id: comparable(`${attributes.classname.split(".").at(-1)}.php::${title}`), hasPassed }];
}

/** A log has a test's class and not its path, and Pest writes `test_net_price` there as `Net price`. */
export function comparable(id) {
  const [file, ...names] = id.toLowerCase().split("::");
  return [file.split("/").at(-1), ...names.map((name) => name.replace(/^test|[\W_]/g, ""))].join("::");
}
