// Reports each file's results, and has every worker load the setup file that marks where a test file begins and ends.
import { fileURLToPath } from "node:url";

const SETUP = fileURLToPath(new URL("../vitest-setup.mjs", import.meta.url));
const NODE_POOL = /^(forks|threads|vmForks|vmThreads)$/;
const OUTCOMES = { pass: "passed", fail: "failed" };
const { report, log } = process[Symbol.for("whichtests")];

function resultsOf({ tasks = [] }, names) {
  return tasks.flatMap((task) => {
    const name = [...names, task.name];
    const own = { name, outcome: OUTCOMES[task.result?.state] ?? "skipped", ms: task.result?.duration ?? 0 };
    if (task.type !== "suite") return [own];
    // A group fails by itself when one of its hooks does.
    return [...resultsOf(task, name), ...(task.result?.errors?.length ? [{ ...own, ms: 0 }] : [])];
  });
}

export default class Reporter {
  onInit(vitest) {
    this.vitest = vitest;
    for (const project of vitest.projects) {
      const { config } = project;
      if (!NODE_POOL.test(config.pool) || config.browser?.enabled) continue;
      config.setupFiles.unshift(SETUP);
      // To a test in an emulated DOM, Vite serves only the files that it is allowed to.
      (project.vite ?? project.server).config.server.fs.allow.push(SETUP.replaceAll("\\", "/"));
    }
  }

  /** Vitest 3 calls both of these, and the releases before and after it one each. */
  onFinished() {
    this.onTestRunEnd();
  }

  onTestRunEnd() {
    const { state } = this.vitest ?? {};
    this.vitest = undefined;
    for (const file of state?.getFiles() ?? []) {
      const ms = (file.result?.duration ?? 0) + (file.collectDuration ?? 0) + (file.setupDuration ?? 0);
      report(file.filepath, resultsOf(file, []), file.result?.state === "fail", ms);
    }
    if (state?.getUnhandledErrors().length) log({ flaw: "it had an error outside any test" });
  }
}
