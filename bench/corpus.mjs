// Published packages that ship their tests. A file in corpus/ holds none of their code. It has the `source` to fetch, an
// `overlay` of config files, the ids of the `tests`, and `cases`: for a function drawn at random, where to `insert` a
// throw, the indexes of the tests that a probed run saw `executed`, and how many a `peer` that goes by files selects.
import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { gunzipSync } from "node:zlib";
import { ROOT } from "./measure.mjs";
import { condaEnvironment, condaPackage, npmPackage, repositoryOf } from "./packages.mjs";

const DATA = join(ROOT, "bench/corpus");
/** What the Python packages' tests import. */
const PYTHON_PACKAGES =
  "python=3.13 pytest pytest-subtests pytest-benchmark numpy scipy pandas flexcache flexparser platformdirs typing_extensions";

export const CORPUS = readdirSync(DATA).map((file) => file.replace(".json.gz", ""));

export function readCorpus(name) {
  if (!CORPUS.includes(name)) throw new Error(`There is no package "${name}". They are ${CORPUS.join(", ")}.`);
  return JSON.parse(gunzipSync(readFileSync(join(DATA, `${name}.json.gz`))));
}

/** The package as a git repository. */
export function layOut({ source, overlay }) {
  const folder = (source.kind === "npm" ? npmPackage : condaPackage)(source.package, source.version);
  return repositoryOf((root, write) => {
    for (const path of source.dirs)
      cpSync(join(folder, path), join(root, path), {
        recursive: true,
        filter: (each) => !each.endsWith("__pycache__"),
      });
    for (const [path, text] of Object.entries(overlay)) write(path, text);
  });
}

/** Installs what the package's tests need, and returns the variables under which they run. */
export function makeRunnable({ source }, root) {
  if (source.kind === "npm") {
    execFileSync("npm", ["install", "--silent", "--no-package-lock", "--ignore-scripts"], { cwd: root });
    return {};
  }
  const programs = join(condaEnvironment("corpus-python", PYTHON_PACKAGES.split(" ")), "bin");
  // A suite's cache in the home folder would point at the copy of an earlier run.
  const XDG_CACHE_HOME = join(root, ".git", "user-cache");
  return {
    XDG_CACHE_HOME,
    PATH: programs + delimiter + process.env.PATH,
    VIRTUAL_ENV: undefined,
    CONDA_PREFIX: undefined,
  };
}
