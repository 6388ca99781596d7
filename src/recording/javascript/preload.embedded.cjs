// Loaded into every Node process and thread of a recorded run. It logs the functions that V8 saw run, the files that
// were read and the processes that were started, in stretches: one for each test file, and others between them.
const childProcess = require("node:child_process");
const { createHash, randomUUID } = require("node:crypto");
const fs = require("node:fs");
const Module = require("node:module");
const net = require("node:net");
const path = require("node:path");
const { fileURLToPath } = require("node:url");
const vm = require("node:vm");
const { isMainThread } = require("node:worker_threads");

const { root, runner, tracing, services } = require("./plan.json");

const SOURCE = /\.[cm]?[jt]sx?$/;
const PLUMBING = /graceful-fs|\(node:fs|node:internal\/fs\/|\(<anonymous>\)/;
const LOADER = /node:internal\/|node_modules.(@jest|jest-|@?vite|source-map|tsx|ts-node|@babel|pirates|v8-compile)/;

// Tests replace these, and fake the clock.
const { appendFileSync, existsSync, readFileSync, writeFileSync } = fs;
const clock = process.hrtime.bigint;
const now = () => Number(clock() / 1000n) / 1000;

const id = randomUUID();
const [parent, lineage] = process.env.WHICHTESTS_RECORDING?.split(" ") ?? [];
const isUnderTest = lineage === "test";
process.env.WHICHTESTS_RECORDING = `${id} ${lineage ?? "runner"}`;

const environment = process.env;
const listening = new Set(services);
let stretch = newStretch();
let owner;
let isBusy = false;
let isCoverageShared = Boolean(process.env.NODE_V8_COVERAGE);
let post;

function newStretch() {
  return { from: now(), read: new Set(), listed: new Set(), spawns: 0, unrecorded: false };
}

function log(entry) {
  try {
    appendFileSync(path.join(__dirname, `log-${id}.jsonl`), `${JSON.stringify(entry)}\n`);
  } catch {
    // The run is over, and its folder removed.
  }
}

function repositoryPath(name) {
  const text = String(name);
  const relative = path.relative(root, text.startsWith("file:") ? fileURLToPath(text) : text).split(path.sep);
  return relative[0] === ".." || relative.includes("node_modules") ? undefined : relative.join("/");
}

function callers() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, { prepareStackTrace: undefined, stackTraceLimit: 30 });
  const { stack } = new Error();
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return stack.split("\n").filter((line, index) => index > 0 && !line.includes(__filename) && !PLUMBING.test(line));
}

/** A proxy keeps the function's own properties, such as the one for `promisify`. */
function watch(holder, name, listener) {
  if (typeof holder[name] !== "function") return;
  const tell = (receiver, args) => {
    try {
      if (!isBusy) listener.apply(receiver, args);
    } catch {
      stretch.unrecorded = true;
    }
  };
  holder[name] = new Proxy(holder[name], {
    apply(target, receiver, args) {
      tell(receiver, args);
      return Reflect.apply(target, receiver, args);
    },
    construct(target, args, newTarget) {
      tell(undefined, args);
      return Reflect.construct(target, args, newTarget);
    },
  });
}

function watchFiles() {
  const note = (kind) => (name) => {
    const isPath = typeof name === "string" || name?.href || Buffer.isBuffer(name);
    const file = isPath ? repositoryPath(name) : undefined;
    if (file !== undefined && !(SOURCE.test(file) && LOADER.test(callers()[0] ?? ""))) stretch[kind].add(file);
  };
  for (const [kind, names] of [
    ["read", ["readFile", "open", "createReadStream", "copyFile", "cp", "openAsBlob"]],
    ["listed", ["readdir", "opendir"]],
  ]) {
    for (const name of names) {
      watch(fs, name, note(kind));
      watch(fs, `${name}Sync`, note(kind));
      watch(fs.promises, name, note(kind));
    }
  }
}

function watchProcesses() {
  const note = (program) => {
    // Between test files, the runner starts workers and compilers of its own.
    if (!owner && !isUnderTest && !callers().some((line) => line.includes(root) && !line.includes("node_modules")))
      return;
    if (/(^|[\\/])node(\.exe)?$/.test(program)) stretch.spawns++;
    else stretch.unrecorded = true;
  };
  watch(childProcess.ChildProcess.prototype, "spawn", ({ file }) => note(file));
  for (const name of ["spawnSync", "execFileSync", "execSync"]) watch(childProcess, name, note);
  process.on("worker", () => note("node"));

  // A server that this process does not run may be the project's own.
  watch(net.Server.prototype, "listen", function () {
    this.prependOnceListener("listening", () => listening.add(this.address()?.port));
  });
  watch(net.Socket.prototype, "connect", (...args) => {
    const [target] = args.flat();
    const port = Number(target?.port ?? target);
    if (port && !listening.has(port)) note("server");
  });
}

function startCoverage() {
  const { Session } = require("node:inspector");
  const session = new Session();
  const { post: send } = session;
  session.connect();
  post = (method, params) => {
    let answer;
    send.call(session, method, params, (_, result) => {
      answer = result;
    });
    return answer;
  };
  // V8 has one set of counters, and reading it resets it.
  watch(Session.prototype, "post", (method) => {
    isCoverageShared ||= /PreciseCoverage/.test(method);
  });
  post("Profiler.enable");
  // Counting stops V8 from optimising, but without it a function is reported once only, and Jest's workers go on.
  post("Profiler.startPreciseCoverage", { callCount: runner === "jest", detailed: false });
}

/** What the runner has compiled of the repository in this stretch, by length and file. */
const compiled = new Map();

/** Spares asking the debugger for a text, which first hashes every script in the process. */
function watchCompiling() {
  const note = (text, options) => {
    const file = scriptFile(options?.filename);
    if (file === undefined || typeof text !== "string") return;
    // Two parts of one file may be equally long, and then only the debugger can tell which is which.
    const key = `${text.length} ${file}`;
    compiled.set(key, compiled.has(key) && compiled.get(key) !== text ? undefined : text);
  };
  watch(vm, "runInThisContext", note);
  watch(vm, "compileFunction", (text, _, options) => note(text, options));
  watch(vm, "Script", note);
}

function scriptFile(url) {
  const isFile = typeof url === "string" && (url.startsWith("file:") || path.isAbsolute(url));
  return isFile ? repositoryPath(url.replace(/\?.*/, "")) : undefined;
}

function sourceFromDebugger(scriptId) {
  post("Debugger.enable");
  return post("Debugger.getScriptSource", { scriptId })?.scriptSource ?? "";
}

const lengths = new Map();

/** Saves the text that V8 ran, where it is not the file as it is on disk, and returns the name of the copy. */
function saveSource(file, { scriptId, url }, length) {
  const onDisk = path.join(root, file);
  if (!lengths.has(file)) lengths.set(file, existsSync(onDisk) ? readFileSync(onDisk, "utf8").length : -1);
  if (lengths.get(file) === length) return undefined;
  const name = `source-${createHash("sha1").update(`${length} ${url}`).digest("hex")}`;
  const copy = path.join(__dirname, name);
  if (!existsSync(copy)) writeFileSync(copy, compiled.get(`${length} ${file}`) ?? sourceFromDebugger(scriptId));
  return name;
}

const scripts = new Map();

function takeScripts() {
  const taken = (post("Profiler.takePreciseCoverage")?.result ?? []).flatMap((script) => {
    const file = scriptFile(script.url);
    if (file === undefined) return [];
    const ranges = script.functions.map(({ ranges: [{ startOffset, endOffset, count }] }) => [
      startOffset,
      endOffset,
      count > 0 ? 1 : 0,
    ]);
    // A later stretch does not report the top level again, which alone tells the length.
    if (!scripts.has(script.scriptId)) scripts.set(script.scriptId, saveSource(file, script, ranges[0][1]));
    return [{ file, source: scripts.get(script.scriptId), ranges }];
  });
  post("Debugger.disable");
  compiled.clear();
  return taken;
}

/** Ends a stretch, and begins one for the given test file or for none. */
function turnTo(next) {
  isBusy = true;
  const { read, listed, ...rest } = stretch;
  const entry = { ...rest, id, parent, owner, read: [...read], listed: [...listed], scripts: [] };
  try {
    if (post && !isCoverageShared) entry.scripts = takeScripts();
  } catch {
    entry.unrecorded = true;
  }
  log({ stretch: { ...entry, isCoverageShared } });
  stretch = newStretch();
  own(next);
  isBusy = false;
}

function own(file) {
  // The test files of a runner that a test starts are not the suite's.
  if (isUnderTest) return;
  owner = file && repositoryPath(file);
  environment.WHICHTESTS_RECORDING = `${id} ${file ? "test" : "runner"}`;
}

/** Jest calls its `testRunner` once for each file, in a worker or in band, and gets the file's results from it. */
function watchJest() {
  const load = Module._load;
  const wrap =
    (run) =>
    async (...args) => {
      const file = args[4];
      turnTo(file);
      let outcome;
      try {
        outcome = await run(...args);
        return outcome;
      } finally {
        const outcomes = { passed: "passed", failed: "failed" };
        const results = (outcome?.testResults ?? []).map(({ ancestorTitles, title, status, duration }) => ({
          name: [...ancestorTitles, title],
          outcome: outcomes[status] ?? "skipped",
          ms: duration ?? 0,
        }));
        report(file, results, !outcome || Boolean(outcome.testExecError), now() - stretch.from);
        turnTo(undefined);
      }
    };
  Module._load = function (request, ...rest) {
    const exported = load.call(this, request, ...rest);
    return /jest-(circus.(build.)?runner|jasmine2.build.index)\.js$/.test(request)
      ? wrap(exported.default ?? exported)
      : exported;
  };
}

function report(file, results, failed, ms) {
  if (!isUnderTest) log({ file: { file: repositoryPath(file), results, failed, ms } });
}

if (tracing) {
  try {
    if (!isCoverageShared) startCoverage();
  } catch {
    // The process that `node --test` itself runs in has no inspector, and no tests either.
    stretch.unrecorded = isUnderTest || Boolean(process.env.NODE_TEST_CONTEXT);
  }
  watchFiles();
  watchProcesses();
  watchCompiling();
  Module.syncBuiltinESMExports();
}
if (runner === "jest") watchJest();
process[Symbol.for("whichtests")] = { own, turnTo, report, log };

const isNodeTest = isMainThread && process.env.NODE_TEST_CONTEXT && !isUnderTest && process.argv[1];
if (isNodeTest) own(process.argv[1]);
// Wrapping `emit` puts this after every listener of the program's own.
const { emit } = process;
process.emit = function (event, ...args) {
  try {
    return emit.call(this, event, ...args);
  } finally {
    if (event === "exit") {
      if (isNodeTest) report(process.argv[1], [], Boolean(process.exitCode ?? args[0]), process.uptime() * 1000);
      turnTo(undefined);
    }
  }
};
