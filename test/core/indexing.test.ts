import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { expect, test } from "vitest";
import { demoShop, editNet, NET_TESTS } from "../support/demo-shop";
import { COMMAND, cleanEnv, scratchFolder } from "../support/repo";

/** Over 2 MB in 150 files, of two languages, with text beyond ASCII and some that do not parse. */
function largeShop() {
  const files = {};
  for (let file = 0; file < 75; file++) {
    const bodies = Array.from({ length: 30 }, (_, at) => [`part${at}`, `é${file} ${"x".repeat(500)}`]);
    const end = file % 10 === 0 ? "(" : "";
    files[`lib/part${file}.py`] = bodies.map(([name, text]) => `def ${name}():\n    return "${text}"\n`).join("") + end;
    files[`web/part${file}.js`] =
      bodies.map(([name, text]) => `export const ${name} = () => "${text}";\n`).join("") + end;
  }
  return editNet(demoShop(files));
}

/** Makes the command see a number of cores, and say when it sets V8's flags, starts a worker, and gets a file from one. */
const withCores = (cores) => `
  import os from "node:os";
  import v8 from "node:v8";
  import threads from "node:worker_threads";
  os.availableParallelism = () => ${cores};
  const { setFlagsFromString } = v8;
  v8.setFlagsFromString = (flags) => (process.stderr.write("F"), setFlagsFromString(flags));
  threads.Worker = new Proxy(threads.Worker, {
    construct: (Worker, args) => (process.stderr.write("S"), new Worker(...args)),
  });
  const receive = threads.receiveMessageOnPort;
  threads.receiveMessageOnPort = (port) => {
    const got = receive(port);
    if (got) process.stderr.write("+");
    return got;
  };`;

test.skipIf(availableParallelism() < 2)(
  "workers change no byte of the index, and V8's flags stay as they are under them",
  () => {
    const repo = largeShop();
    const indexWith = (cores) => {
      const folder = scratchFolder();
      const preload = `data:text/javascript,${encodeURIComponent(withCores(cores))}`;
      const { stderr } = spawnSync(process.execPath, ["--import", preload, COMMAND, "--format", "json"], {
        cwd: repo.root,
        env: cleanEnv({ WHICHTESTS_CACHE_DIR: folder }),
        encoding: "utf8",
      });
      return { events: stderr, bytes: readFileSync(`${folder}/index.bin`) };
    };
    const [alone, helped] = [indexWith(1), indexWith(4)];
    expect(alone.events).toMatch(/^F+$/);
    expect(helped.events).toMatch(/^F+S+\++$/);
    expect(helped.bytes.equals(alone.bytes)).toBe(true);
  },
);

test("indexing and warm runs each store their own bytecode", () => {
  const repo = largeShop();
  repo.env.XDG_CACHE_HOME = scratchFolder();
  expect(repo.selected()).toEqual(NET_TESTS);
  expect(repo.edit("shop/price.py", "def net", "def  net").selected()).toEqual(NET_TESTS);
  const stored = readdirSync(`${repo.env.XDG_CACHE_HOME}/whichtests`).sort();
  const languagesIn = (ending) =>
    stored
      .filter((name) => name.endsWith(ending))
      .join()
      .match(/python|javascript|php|unreal/g);
  expect(languagesIn(".cjs")).toEqual(["python"]);
  expect(languagesIn(".indexing")).toEqual(["javascript", "php", "python", "unreal"]);
});
