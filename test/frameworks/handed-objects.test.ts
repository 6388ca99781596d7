/** A library that is not known may call any method of an object that it gets. */
import { describe, expect, test } from "vitest";
import { json } from "../javascript/projects";
import { Repo } from "../support/repo";

describe("Python", () => {
  const selected = (code) =>
    Repo.with({
      "shop.py": `import watcher\nclass Listener:\n    def changed(self): return 1\n${code}\n`,
      "test_start.py": "from shop import start\ndef test_start(): start(None)\n",
      "test_unit.py": "from shop import Listener\ndef test_unit(): Listener().changed()\n",
    })
      .edit("shop.py", "return 1", "return 2")
      .selected();

  test.for([
    "def watch(listener): watcher.watch(listener)\ndef start(app): watch(Listener())",
    "from watcher import drive\nclass Own(Listener):\n    def run(self): drive(model=self)\ndef start(app): Own().run()",
    "def start(app): watcher.Machine.__init__(app, model=Listener())",
    "import scipy\ndef start(app): scipy.solve(Listener())",
    'def start(app): app.add_route("/", Listener())',
    "def start(app):\n    layers = [Listener()]\n    watcher.App(middleware=layers)",
    "def make(): return Listener()\ndef start(app): watcher.watch(watcher.ALL, make())",
    "LAYERS = [Listener()]\ndef start(app): watcher.App(middleware=LAYERS)",
    "class Own(Listener):\n    def run(self): watcher.watch(self)\ndef start(app): Own().run()",
    "class Page(watcher.View):\n    guards = [Listener]\ndef start(app): Page().show()",
    "class Page(watcher.View):\n    def get_guards(self): return [Listener()]\ndef start(app): Page().show()",
  ])("%j hands it over", (code) => {
    expect(selected(code)).toEqual(["test_start.py", "test_unit.py"]);
  });

  test.for([
    "def check(listener): return isinstance(listener, str)\ndef start(app): check(Listener())",
    "class Cart:\n    def add_item(self, item): pass\ndef start(cart): cart.add_item(Listener())",
    "def run(listener, step): step(listener)\ndef start(app): run(Listener(), app)",
    "class Own(Listener):\n    def show(self): return object.__repr__(self)\ndef start(app): Own().show()",
    "from django.db import models\nclass Order(models.Model):\n    def get_helper(self): return Listener()\ndef start(app): Order()",
    "def start(items): items.append(Listener())",
    "class Page:\n    guards = [Listener]\ndef start(app): Page()",
  ])("%j does not", (code) => {
    expect(selected(code)).toEqual(["test_unit.py"]);
  });
});

describe("JavaScript", () => {
  const spec = (name, body) => `import { ${name} } from "./shop.js";\ntest("works", () => { ${body} });\n`;
  const selected = (code) =>
    Repo.with({
      "package.json": json({ scripts: { test: "jest" } }),
      "shop.js": `import { watch } from "watcher";\nexport class Listener { changed() { return 1; } }\n${code}\n`,
      "start.test.js": spec("start", "start()"),
      "unit.test.js": spec("Listener", "new Listener().changed()"),
    })
      .edit("shop.js", "return 1", "return 2")
      .selected();

  test.for([
    "export function start(consumer) { consumer.apply(Listener); }",
    "export function start() { globalThis.WebSocket = Listener; }",
    'export function start() { vi.stubGlobal("ResizeObserver", Listener); }',
    'export function start() { Object.defineProperty(window, "localStorage", { value: new Listener() }); }',
    'Object.defineProperty(window, "localStorage", { value: new Listener() });\nexport function start() {}',
    "export function start() { watch(() => new Listener()); }",
    "function make() { return new Listener(); }\nexport function start() { watch({ useFactory: make }); }",
    "export function start() { const it = new Listener(); show(it, '<b>{{ it.changed() }}</b>'); }",
    'export function start() { const it = new Listener(); show(it, `<b @click="it.changed"></b>`); }',
    "export function start(source) { const listener = new Listener(); source.pipe().subscribe(listener); }",
    "class JWTListener extends Listener {}\nexport function start(consumer) { consumer.apply(JWTListener); }",
    "class App { run() { this.server.addPlugin(new Listener()); } }\nexport const start = () => new App().run();",
    "class Own extends Listener { run() { watch({ on: this }); } }\nexport const start = () => new Own().run();",
    "class Own extends Listener { run() { watch({ a: [{ b: { c: { on: this } } }] }); } }\nexport const start = () => new Own().run();",
    "const make = () => new Listener();\nexport function start() { watch(make()); }",
    "const options = { inner: { on: new Listener() } };\nexport function start() { watch({ ...options.inner }); }",
    "function make() { const made = new Listener(); made.size = 1; return { made }; }\nexport function start() { const { made } = make(); watch(made); }",
    "class Own extends Listener { static create() { return new Own(); } }\nexport const start = () => watch(Own.create());",
    "class Own extends Listener { static instance = new Own(); }\nexport const start = () => watch(Own.instance);",
    "export function start() { const all = []; all.push(new Listener()); for (const one of all) watch(one); }",
    "export const start = () => watch(Object.freeze(new Listener()));",
    "const listener = new Listener();\nexport function start(app) { app.useLogger(listener); }",
    "class Own extends watch { constructor() { super({ on: new Listener() }); } }\nexport const start = () => new Own();",
    "class Own extends watch {}\nexport const start = () => Own.registerAsync({ useClass: Listener });",
    'import { Provider } from "store";\nconst store = new Listener();\nexport const start = () => <Provider store={store} />;',
    "export function start() { const source = new watch.Source(); source.logger = new Listener(); }",
    "const source = watch();\nsource.options.logger = new Listener();\nexport const start = () => source.run();",
    "export function start() { const listener = new Listener(); watch.defaults.logger ??= listener; }",
    "let source;\nexport function start() { source = watch(); Object.assign(source, { logger: new Listener() }); }",
    "export async function start() { const source = await watch(); const one = new Listener(); source.all.push(one); }",
    "export function start() { class Own extends Listener {} watch({ logger: new Own() }); }",
    "export const start = () => watch(new (class extends Listener {})());",
    "export function start() { const held = watch(); held.current = new Listener(); }",
    "function open(size, on) { watch({ on }); }\nexport const start = () => open(1, new Listener());",
    "function open({ on }) { const all = [on]; watch(all); }\nexport const start = () => open({ on: new Listener() });",
    "function open(on = new Listener()) { watch(on); }\nexport const start = () => open();",
    "class App { on = new Listener(); run() { watch(this.on); } }\nexport const start = () => new App().run();",
    "class App { constructor(on) { this.on = on; } run() { const { on } = this; watch(on); } }\nclass Shop extends App {}\nexport const start = () => new Shop(new Listener()).run();",
    "class App { plug(on) { watch(on); } }\nexport function start() { const app = new App(); app.plug(new Listener()); }",
    "class Own extends watch { constructor() { super(); this.on = new Listener(); } }\nexport const start = () => new Own();",
    "class App extends watch {}\nclass Own extends App { on = [new Listener()]; }\nexport const start = () => new Own();",
    "class Own extends watch { make() { return new Listener(); } }\nexport const start = () => new Own();",
    "class Own extends watch { constructor() { super(); this.plug(new Listener()); } }\nexport const start = () => new Own();",
    "class Own extends watch { constructor(on) { super({ on }); } }\nexport const start = () => new Own(new Listener());",
    "class Own extends watch {}\nexport const start = () => new Own({ on: new Listener() });",
  ])("%j hands it over", (code) => {
    expect(selected(code)).toEqual(["start.test.js", "unit.test.js"]);
  });

  test.for([
    "export class Cart { addItem() {} }\nexport function start(cart) { cart.addItem(new Listener()); }",
    "export function start(items) { items.push(new Listener()); }",
    "const make = () => ({});\nexport function start() { const own = make(); own.logger = new Listener(); }",
    'import express from "express";\nexport function start() { const app = express(); app.locals.on = new Listener(); }',
    'import { useRef } from "react";\nexport function start() { const held = useRef(); held.current = new Listener(); }',
    "function open(size, on) { watch(size); }\nexport const start = () => open(1, new Listener());",
    "class App { on = new Listener(); run() { const { size } = this; watch(size); } }\nexport const start = () => new App().run();",
    "class Own extends watch { #on = new Listener(); }\nexport const start = () => new Own();",
    'import Emitter from "node:events";\nclass Own extends Emitter { on = new Listener(); }\nexport const start = () => new Own();',
    "export function start() { class Own extends Listener {} return new Own(); }",
    "const listener = new Listener();\nexport const start = () => watch(listener.size);",
    "const options = { size: 1, on: new Listener() };\nexport const start = () => watch(options.size);",
    "const Own = () => null;\nconst store = new Listener();\nexport const start = () => <Own store={store} />;",
    "class Own extends Listener { run(next) { next.apply(this); } }\nexport const start = () => new Own().run();",
  ])("%j does not", (code) => {
    expect(selected(code)).toEqual(["unit.test.js"]);
  });
});

test.for([
  ["vitest.setup.js", true],
  ["publish.js", false],
] as const)("a global of any name that %s sets stands in for the platform's: %s", ([file, reaches]) => {
  const repo = Repo.with({
    "package.json": json({ scripts: { test: "vitest" } }),
    [file]: "export class Fake { observe() { return 1; } }\nwindow.ResizeObserver = Fake;\n",
    "slider.test.js": `import "./${file}";\ntest("slides", () => {});\n`,
    "unit.test.js": `import { Fake } from "./${file}";\ntest("observes", () => new Fake().observe());\n`,
  });
  expect(repo.edit(file, "1", "2").selected().includes("slider.test.js")).toBe(reaches);
});
