import { folderOf, joinPath } from "../../../base/paths";
import { ANY_SCRIPT, ANY_SOURCE, fileKey, HOLE, loadKey, pathKey, ROOT, runKey } from "../../../graph/keys";
import { HEARSAY } from "../../../graph/model";
import { suitesOwning } from "../../../graph/suites";
import { linkData } from "../../../linking/data";
import { anyMemberKey, memberKey } from "../../../linking/members";
import { linkBuild, linkProcess, wordsOf } from "../../../linking/processes";
import { isWord, type Site, sourcesNamed } from "../../../linking/strings";
import { linkTestCommand, linkTestsOf } from "../../../linking/test-commands";
import { either, entryOf, isKind, optionsOf, textsOf, type Value } from "../../../linking/value";
import { componentName } from "../extract/components";
import { specifiersIn } from "../extract/opaque";
import type { Call } from "../facts";
import { JAVASCRIPT } from "../sources";
import { modulesStarted, scriptsNamed } from "./commands";
import { linkComputed, linkLoadedTests, wholeKey } from "./computed-imports";
import { declareDoubt } from "./doubts";
import type { JavaScriptFile } from "./file";
import { linkHandedObjects } from "./handed-objects";
import { canFailImport, isMissing } from "./imports";
import { globalKey, SPACE } from "./keys";
import { isTestCode, linkListed } from "./listings";
import { linkNamedFolders } from "./orphans";
import { filesGlobbed, filesMatching, packageRoot } from "./patterns";

type Rule = (file: JavaScriptFile, site: Site, args: Value[], call: Call) => void;

const RULES: [callee: RegExp, rule: Rule][] = [
  [/^(child_process\.fork|execa\.execaNode|execa\.node|zx\.node)$/, startNode],
  [
    /^(child_process\.(exec|spawn)\w*|(execa|cross-spawn|nano-spawn|tinyexec)(\.(?!ExecaError)[\w$]+)?(\(\))?|zx\.\$(\(\))?|shelljs\.exec|(Bun|bun)\.(spawn(Sync)?|\$)|Deno\.Command|node-pty\.spawn)$/,
    startProcess,
  ],
  [/^((worker_threads\.|Shared)?Worker|web-worker|jest-worker\.Worker)$/, startWorker],
  [/^(eval|Function|vm\.(run\w+|Script|compileFunction))$/, runCode],
  [/^testcontainers\.(GenericContainer\.fromDockerfile|DockerComposeEnvironment)$/, (_, site) => linkBuild(site)],
  [/^#meta\.glob(Eager)?$/, importGlob],
  [/^((vue|#imports)\.)?resolve(Dynamic)?Component$/, findComponent],
  [/^require\.context$/, importFolder],
  [/^(require|module\.createRequire\(\))\.resolve$/, findModule],
  [/^(module\.createRequire\(\)|import-fresh|jiti(\.createJiti)?\(\)(\.import)?)$/, importModule],
  [
    /^((graceful-)?fs(\/promises|-extra)?(\.promises)?|Deno|Bun)\.(read|open|createRead|cp|copy|exists|l?stat|access|glob|file)/,
    readPath,
  ],
];

/** Links what calls into Node and well-known libraries do with their arguments. */
export function linkLibraryCalls(file: JavaScriptFile): void {
  linkHandedOnStarters(file);
  for (const call of file.calls) {
    const callee = file.externalOf(call.callee);
    linkHandedObjects(file, call, callee);
    if (callee === undefined) continue;
    linkNamedFolders(file, call, callee);
    linkListed(file, call, callee);
    const rule = RULES.find(([pattern]) => pattern.test(callee))?.[1];
    if (!rule) continue;
    const args = call.args.map((argument) => file.evaluate(argument));
    file.atCall(call, (site) => rule(file, site, args, call));
  }
}

/** `const start = sync ? spawnSync : spawn` starts we know not what. In a test it is more likely a mock being checked. */
function linkHandedOnStarters(file: JavaScriptFile): void {
  const { facts, project, path } = file;
  const isStarter = (name: string | undefined): boolean => /^child_process\.(exec|spawn|fork)\w*$/.test(name ?? "");
  for (const [unit, { references = [] }] of facts.units.entries()) {
    for (const [use, line, chain] of references) {
      if (use === "probed" || !chain[0]?.endsWith("child_process")) continue;
      const [target] = file.resolve(chain);
      if (target?.kind !== "external" || !isStarter([target.name, ...target.rest].join("."))) continue;
      const isSeen = file.calls.some(
        (call) =>
          (call.unit === unit || call.parts?.includes(unit)) &&
          (isStarter(file.externalOf(call.callee)) || file.externalOf(call.callee) === "util.promisify"),
      );
      if (isSeen || suitesOwning(project, path).length > 0) continue;
      file.out.guess(file.ownerOf({ unit }), ANY_SCRIPT, "unreadable_command", line, { timing: "escapes" });
    }
  }
}

function startNode(file: JavaScriptFile, site: Site, [script = null, rest]: Value[], call: Call): void {
  startProcess(
    file,
    site,
    ["node", { kind: "list", items: [script, ...(isKind(rest, "list") ? rest.items : [])] }],
    call,
  );
}

/**
 *     execFileSync(process.execPath, [script, "--help"])
 *     execSync(`node ${cli} build`)
 */
function startProcess(file: JavaScriptFile, site: Site, args: Value[], call: Call): void {
  const [first = null, second] = args;
  // Options for a shell: `execa({ cwd })` starts nothing yet.
  if (isKind(first, "object") && !entryOf(first, "cmd")) return;
  const program = entryOf(first, "cmd") ?? first;
  const given = entryOf(second, "args") ?? second;
  const folder = args.map((each) => entryOf(each, "cwd")).find((each) => each !== undefined);
  const isLine = /\.(exec(Sync)?|execaCommand\w*)$/.test(file.externalOf(call.callee)!);
  const hasNoList = given === undefined || isLine || isKind(given, "object") || isKind(given, "function");
  const lists = hasNoList ? [[]] : optionsOf(given).map((option) => (isKind(option, "list") ? option.items : [null]));
  for (const items of lists) {
    const rest = wordsOf({ kind: "list", items });
    for (const words of wordsOf(program).flatMap((start) => rest.map((end) => [...start, ...end]))) {
      const scripts = modulesStarted(file.project, file.path, words);
      for (const script of scripts)
        site.out.edge(site.from, runKey(script), "starts", site.line, { timing: "escapes" });
      const evaluates = words.findIndex((word) => /^(-e|-p|--eval|--print)$/.test(word));
      if (evaluates >= 0) runCode(file, site, [program, ...items].slice(items.length > 0 ? 1 : 0));
      linkProcess(site, words, evaluates < 0 && startsScript(file, words));
      if (!isTestCode(file)) continue;
      linkTestCommand(site, { path: file.path, language: JAVASCRIPT }, words, folder);
      linkTestsOf(site, scripts);
    }
  }
}

/** Whether a script is named by its path, with nothing unknown before it that may be what runs. */
function startsScript({ project, path }: JavaScriptFile, words: string[]): boolean {
  const first = words.findIndex((word) => scriptsNamed(project, path, word).length > 0);
  return first >= 0 && !words.slice(0, first).includes(HOLE);
}

function startWorker(file: JavaScriptFile, site: Site, [script = null, options]: Value[]): void {
  const { project, out, from, line } = site;
  if (entryOf(options, "eval")) {
    runCode(file, site, [script]);
    return;
  }
  for (const text of textsOf(script)) {
    const paths = [...scriptsNamed(project, file.path, text), ...sourcesNamed(project, text)];
    for (const path of paths) out.edge(from, runKey(path), "starts", line, { timing: "escapes" });
    if (paths.length === 0 && text.includes(HOLE)) linkComputed(file, from, text, line);
  }
}

/** Code in a string reaches what it imports, from the file's folder or from the package's, and the members that it may call. */
function runCode(file: JavaScriptFile, { from, line }: Site, texts: Value[]): void {
  const root = packageRoot(file.project, file.path);
  for (const code of texts.flatMap(textsOf)) {
    if (code.includes(HOLE)) file.out.guess(from, anyMemberKey(SPACE), "evaluated_code", line, { timing: "escapes" });
    for (const [, name] of code.matchAll(/\.([\w$]+)/g))
      file.out.edge(from, memberKey(SPACE, name!), "uses", line, { timing: "escapes" });
    for (const [specifier] of specifiersIn(code)) {
      linkComputed(file, from, specifier, line);
      if (specifier.startsWith(".")) linkComputed(file, from, `${ROOT}/${joinPath(root, specifier)}`, line);
    }
    if (new RegExp(`\\b(require|import|from)\\W*${HOLE}`).test(code))
      file.out.guess(from, ANY_SOURCE, "computed_import", line, { timing: "unwraps" });
  }
}

function importModule(file: JavaScriptFile, { from, line }: Site, [specifier = null]: Value[]): void {
  for (const text of textsOf(specifier)) linkComputed(file, from, text, line);
}

/** `require.resolve("./worker")` throws if there is no such module. */
function findModule(file: JavaScriptFile, { out, from, line }: Site, [specifier = null]: Value[]): void {
  for (const text of textsOf(specifier).filter((each) => isMissing(file, each)))
    out.edge(from, declareDoubt(file, `missing ${text}`, line), "needs", line);
}

/** Vue's `resolveComponent("PriceCard")` finds what that tag in a template would. */
function findComponent(_file: JavaScriptFile, { out, from, line }: Site, [name = null]: Value[]): void {
  for (const text of textsOf(name).filter((each) => !each.includes(HOLE)))
    out.edge(from, globalKey(componentName(text)), "uses", line, { timing: "stored" });
}

/** `import.meta.glob("./commands/*.ts", { eager: true })` */
function importGlob(file: JavaScriptFile, site: Site, [patterns = null, options]: Value[], call: Call): void {
  const { project, path, out } = file;
  const globs = textsOf(isKind(patterns, "list") ? either(patterns.items) : patterns);
  const base = entryOf(options, "base");
  const folder =
    typeof base !== "string"
      ? folderOf(path)
      : joinPath(base.startsWith("/") ? packageRoot(project, path) : folderOf(path), base);
  const matching = (glob: string): string[] => {
    if (glob.startsWith(".")) return filesGlobbed(project, folder, glob);
    if (/^[/*]/.test(glob)) return filesGlobbed(project, packageRoot(project, path), glob.replace(/^\//, ""));
    return filesMatching(project, path, glob.replace(/\*\*\/|\*+|\{.*?\}/g, HOLE)) ?? project.under("").slice();
  };
  const left = new Set(globs.filter((glob) => glob.startsWith("!.")).flatMap((glob) => matching(glob.slice(1))));
  const isRaw = /raw|url/.test(JSON.stringify([entryOf(options, "query"), entryOf(options, "as")]));
  const isEager = entryOf(options, "eager") !== undefined || file.externalOf(call.callee)!.endsWith("Eager");
  for (const match of globs.filter((glob) => !glob.startsWith("!")).flatMap(matching)) {
    if (left.has(match) || match === path) continue;
    const key = isRaw ? fileKey(match) : wholeKey(file, match);
    const timing = call.result === "kept" ? "stored" : "unwraps";
    out.edge(site.from, key, "imports", site.line, { timing });
    if (!isRaw) linkLoadedTests(file, site.from, [match], site.line);
    const data = linkData(file, SPACE, `${ROOT}/${match}`, site.line);
    if (data) out.edge(site.from, data, "reads", site.line, { ...HEARSAY, timing });
    if (isEager && key === runKey(match))
      out.edge(loadKey(path), loadKey(match), "imports", site.line, { timing: "loads" });
    else if (isEager && !isRaw && match.endsWith(".json") && canFailImport(file, match))
      out.edge(loadKey(path), key, "imports", site.line);
  }
}

/** webpack's `require.context("./icons")`. Its pattern is not applied, so it may take any file of the folder. */
function importFolder(file: JavaScriptFile, { from, line }: Site, [folder = null]: Value[]): void {
  for (const text of textsOf(folder)) {
    linkComputed(file, from, `${text.replace(/\/$/, "")}/${HOLE}`, line);
  }
}

/** Given to the file system, even a single word or the file's own folder names what is read. */
function readPath(_file: JavaScriptFile, { out, from, line }: Site, [path = null]: Value[]): void {
  for (const text of textsOf(path)) {
    if (isWord(text) || text.startsWith(ROOT))
      out.edge(from, pathKey(isWord(text) ? `./${text}` : text), "reads", line, { confidence: 0.9 });
  }
}
