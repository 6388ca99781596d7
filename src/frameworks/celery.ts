import { filesTagged } from "../graph/facts";
import { HOLE, loadKey, pathKey, symbolKey, wordKey } from "../graph/keys";
import type { Framework } from "../graph/plugins";
import { importTag } from "../languages/python/extract/extract";
import { chainOf, type PythonSymbol, type Step, tailOf } from "../languages/python/facts";
import { argument, type PythonFile } from "../languages/python/file";
import { linkImport } from "../languages/python/link/references";
import { detach, isMadeBy, isTestCode, keyword, partsOf, type Site, sitesOf } from "../languages/python/sites";
import { isPathLike, isWord } from "../linking/strings";
import { textsOf } from "../linking/value";
import { Doubts } from "./python-doubts/doubts";
import { textOf } from "./python-web/registrations";
import { START_UP } from "./python-web/routing";

const ANY_TASK = "celery tasks";
/** The apps that a worker may be started from, for a task that belongs to none in particular. */
const ANY_APP = "celery apps";
/** The classes that apps make all their tasks from. */
const TASK_BASES = "celery task bases";
const APP = /^celery\.(app\.(base\.)?)?Celery$/;
const SCHEDULE = /beat_?schedule$/i;

/** Celery: https://docs.celeryq.dev/en/stable/userguide/tasks.html. A task is reached by its function, or by its name. */
export const celery: Framework<PythonFile> = {
  id: "celery",
  link(file) {
    if (filesTagged(file.project, importTag("celery")).length === 0) return;
    for (const site of sitesOf(file)) {
      if (site.isDecorator && isTaskDecorator(file, site)) declareTask(file, site);
      else if (/^(send_task|signature|subtask)$/.test(site.name)) linkSending(file, site);
      else if (site.name === "Celery") linkApp(file, site);
    }
    for (const symbol of file.facts.symbols) {
      for (const uses of [symbol, ...(symbol.steps ?? [])]) {
        // `app.tasks[name]`
        for (const [chain, , line] of uses.refs ?? []) {
          const app = /^(.*)\.tasks(\.\w+)?$/.exec(chain)?.[1];
          if (app && isApp(file, symbol, app)) file.out.guess(file.keyOf(symbol), ANY_TASK, "computed_task", line);
        }
      }
      if (isTestCode(file) && readsTasksOfFixture(symbol))
        file.out.guess(file.keyOf(symbol), ANY_TASK, "computed_task", symbol.line);
      for (const step of symbol.steps ?? []) {
        if (isSchedule(symbol, step)) declareSchedule(file, symbol, step);
        if (step.writes?.some((place) => place.endsWith(".Task")))
          file.out.edge(TASK_BASES, file.keyOf(symbol), "is set by", step.line, { gate: loadKey(file.path) });
      }
    }
  },
};

function isApp(file: PythonFile, symbol: PythonSymbol, chain: string): boolean {
  return file.external(chain) === "celery.current_app" || isMadeBy(file, symbol, chain, APP);
}

function readsTasksOfFixture({ members = [], parameters = [] }: PythonSymbol): boolean {
  const names = members.map(([name]) => name);
  return names.includes("tasks") && [...names, ...parameters].some((name) => /celery|worker|^conf$/.test(name));
}

function isTaskDecorator(file: PythonFile, { symbol, call, name, receiver }: Site): boolean {
  if (name === "task" && isApp(file, symbol, receiver)) return true;
  return /^celery\.(app\.)?shared_task$/.test(file.external(chainOf(call.callee) ?? "") ?? "");
}

function declareTask(file: PythonFile, { symbol, step, call, receiver }: Site): void {
  const { path, out } = file;
  const given = keyword(call, "name");
  const name = given === undefined ? `${file.module}.${tailOf(symbol.name)}` : textOf(file, symbol, given);
  const key = `${file.keyOf(symbol)}#task`;
  const { line } = call;
  out.declare(key, {
    kind: "entry",
    id: file.idOf(symbol),
    line,
    print: 0,
    entry: { kind: "task", name: name.replaceAll(HOLE, "*") },
  });
  for (const used of [file.keyOf(symbol), START_UP, ANY_APP]) out.edge(key, used, "runs", line);
  out.edge(key, loadKey(path), "loads", line, { timing: "loads" });
  out.edge(ANY_TASK, key, "may run", line, { timing: "stored" });
  out.edge(file.keyOf(symbol), TASK_BASES, "runs as", line, { timing: "stored" });
  // The app's settings decide how the task runs.
  for (const app of file.resolve(receiver)) {
    if (app.target.kind === "variable")
      out.edge(file.keyOf(symbol), symbolKey(app.target.file, app.target.name), "runs in", line);
  }
  // A name that no string's node spells is left to the language, which ties the task to its app or module.
  if (name.includes(HOLE) || !(isWord(name) || isPathLike(name))) return;
  out.edge(isWord(name) ? wordKey(name) : pathKey(name), key, "names", line, { timing: "stored", confidence: 0.9 });
  file.claimed.set(step!, "inert");
  const doubts = new Doubts(file);
  doubts.arguments(call, { names: [], required: 0, options: /^\w+$/ });
  doubts.link({ symbol, step, call });
}

/** `Celery("post", include=["post.tasks"])` imports those modules, and calls nothing in them. */
function linkApp(file: PythonFile, { symbol, step, call }: Site): void {
  if (!isTestCode(file)) {
    file.out.edge(ANY_APP, file.keyOf(symbol), "runs in", call.line);
    file.out.edge(ANY_APP, loadKey(file.path), "loads", call.line, { timing: "loads" });
  }
  if (keyword(call, "task_cls") !== undefined)
    file.out.edge(TASK_BASES, file.keyOf(symbol), "is set by", call.line, { gate: loadKey(file.path) });
  const names = partsOf(keyword(call, "include")).texts;
  detach(file, step ?? symbol, names);
  for (const name of names) linkImport(file, file.keyOf(symbol), [name, [], call.line]);
}

function linkSending(file: PythonFile, { symbol, call, name, receiver }: Site): void {
  const isCelerys =
    name === "send_task" ||
    isApp(file, symbol, receiver) ||
    file.external({ expr: call.callee })?.startsWith("celery.");
  const names = isCelerys ? textsOf(file.evaluate(argument(call, 0, "name"), symbol)) : [];
  if (names.some((each) => each.includes(HOLE)))
    file.out.guess(file.keyOf(symbol), ANY_TASK, "computed_task", call.line);
}

/** `app.conf.beat_schedule = {…}`, `CELERY_BEAT_SCHEDULE = {…}` and `app.conf.update(beat_schedule={…})`. */
function isSchedule({ name }: PythonSymbol, { writes = [], call }: Step): boolean {
  return [name, ...writes, ...(call?.keywords ?? []).map(([each]) => each)].some((each) => SCHEDULE.test(each));
}

function declareSchedule(file: PythonFile, symbol: PythonSymbol, step: Step): void {
  // A test runs a scheduled task by sending the name that it has read, which reaches every task.
  for (const [name, line] of (step.strings ?? []).filter(([text]) => /^\w+(\.\w+)+$/.test(text))) {
    if (!step.call) detach(file, step, [name]);
    const key = `${file.keyOf(symbol)}#schedule ${name}`;
    file.out.declare(key, {
      kind: "entry",
      id: file.idOf(symbol),
      line,
      print: symbol.print,
      entry: { kind: "schedule", name },
    });
    file.out.edge(key, pathKey(name), "schedules", line);
  }
}
