/** The ways in which an imported name fails a whole module for some tests only. */
import { folderOf } from "../../../base/paths";
import { factsOf } from "../../../graph/facts";
import { type Fingerprint, fingerprintOf } from "../../../graph/fingerprint";
import { loadKey } from "../../../graph/keys";
import { defineQuery, type Project } from "../../../graph/project";
import type { Facts, Import } from "../facts";
import { outlineOf } from "../outline";
import { manifestAt, packagesAround } from "../resolve/packages";
import { resolveImport } from "../resolve/resolve";
import { JAVASCRIPT } from "../sources";
import { isInCycle } from "./cycles";
import { declareDoubt, doubtAtLoad } from "./doubts";
import type { JavaScriptFile } from "./file";
import { factoryMockKey, NATIVE_MODULES } from "./keys";
import type { Target } from "./targets";

const FILE_CALLS =
  "access|(append|copy|read|write)File|cp|l?stat|mkdir|mkdtemp|readdir|realpath|rename|rm|symlink|unlink";
/** The names that are imported most. A list, since asking this Node would make the answer turn on its version. */
const NODE_EXPORTS = new Map(
  Object.entries({
    assert: "ok|fail|match|throws|rejects|equal|strict|(strict|(deep|not|notDeep)(Strict)?)Equal",
    child_process: "(exec|execFile|spawn)(Sync)?|fork",
    crypto: "create(Hash|Hmac)|random(Bytes|Int|UUID)|timingSafeEqual",
    events: "EventEmitter|once",
    fs: `(${FILE_CALLS})(Sync)?|existsSync|create(Read|Write)Stream|promises|constants`,
    "fs/promises": FILE_CALLS,
    module: "createRequire",
    os: "EOL|homedir|tmpdir|platform|cpus",
    path: "(base|dir|ext)name|join|resolve|relative|normalize|isAbsolute|parse|sep|posix",
    test: "test|it|describe|mock|(before|after)(Each)?",
    url: "URL|fileURLToPath|pathToFileURL",
    util: "promisify|inspect|format|parseArgs",
  }).map(([module, names]) => [module, new RegExp(`^(${names})$`)]),
);

export function linkImportNames(file: JavaScriptFile, imports: Import[]): void {
  const { project, path, facts } = file;
  if (facts.format !== "module" && imports.length === 0) return;
  // A mock may leave a name out. Vitest then throws even if the value is only stored.
  for (const [specifier, names, line] of facts.readAtLoad ?? []) {
    for (const mocked of mockedAs(project, path, specifier))
      declare(file, factoryMockKey(mocked), `names of ${specifier}`, fingerprintOf(...names), line);
  }
  linkEarlyReads(file);
  if (!/\.m[jt]s$/.test(path) && !isModulePackage(project, folderOf(path))) return;
  // Node refuses a name that a package or JSON lacks, or that it cannot find in the text of a CommonJS file.
  for (const { specifier, names, line } of imports) {
    const common = resolveImport(project, path, specifier).find(
      (each) => outlineOf(project, each)?.format === "commonjs",
    );
    for (const name of names) {
      const isForeign = file.resolve([specifier, name]).some(({ kind }) => kind === "external" || kind === "data");
      const print = Number(common !== undefined && namesSeenIn(project, common).includes(name));
      if (name !== "default" && (common || (isForeign && !isInEveryNode(specifier, name))))
        declare(file, NATIVE_MODULES, `import of ${name} from ${specifier}`, print, line);
    }
  }
}

const namesSeenIn = defineQuery("js names that Node sees", (project, path: string): string[] => {
  const { exports = [], unseenExports = [] } = factsOf<Facts>(project, JAVASCRIPT, path) ?? {};
  return exports.map(([name]) => name).filter((name) => !unseenExports.includes(name));
});

/**
 * In a cycle, a module may run before the one that it imports from. Node throws on reading a name that has no value yet.
 * Vitest gives `undefined`, which throws once it is looked into.
 */
function linkEarlyReads(file: JavaScriptFile): void {
  for (const [specifier, names, line, opened] of file.facts.readAtLoad ?? []) {
    const mayLackValue = (target: Target): boolean =>
      target.kind === "symbol" &&
      !target.definition.isHoisted &&
      isInCycle(file.project, file.path) &&
      isInCycle(file.project, target.file);
    for (const name of names) {
      const targets = file.resolve([specifier, name]);
      // A copy no longer follows what is assigned later.
      if (targets.some((target) => target.kind === "symbol" && target.definition.isReassigned))
        doubtAtLoad(file, `copy of ${name}`, [specifier], line);
      if (!targets.some(mayLackValue)) continue;
      if (opened.includes(name)) doubtAtLoad(file, `early use of ${name}`, [specifier], line);
      declare(file, NATIVE_MODULES, `early read of ${name}`, 0, line);
    }
  }
}

function isInEveryNode(specifier: string, name: string): boolean {
  return NODE_EXPORTS.get(specifier.replace(/^node:/, ""))?.test(name) ?? false;
}

/** What stands for a module in a mock: its files, or the name of its package. */
export function mockedAs(project: Project, from: string, specifier: string): string[] {
  const files = resolveImport(project, from, specifier);
  return files.length > 0 ? files : [specifier.replace(/^node:/, "")];
}

/** Counts for the tests that reach `hub` and load the file. */
function declare(file: JavaScriptFile, hub: string, about: string, print: Fingerprint, line: number): void {
  file.out.edge(hub, declareDoubt(file, about, line, print), "loads", line, {
    gate: loadKey(file.path),
    confidence: 0.9,
  });
}

const isModulePackage = defineQuery(
  "js module package",
  (project, folder: string): boolean =>
    manifestAt(project, packagesAround(project, folder)[0]?.folder ?? "")?.type === "module",
);
