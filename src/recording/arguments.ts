/** Flags of the runners that choose, schedule or report tests, and leave what each test does as it is. */
const HARMLESS = new RegExp(
  `^(${[
    "-([xqvsli]+|[nrkmtw].*)",
    "--(numprocesses|dist|maxprocesses|max-?[wW]orkers|min-?[wW]orkers|runInBand|(no-)?file-?[pP]arallelism|test-concurrency|shard|test-shard)",
    "--(pool.*|sequence.*|(no-)?isolate|(experimental-)?test-isolation|workerThreads|forked|randomly-seed|random-order.*|basetemp|strict.*|assert)",
    "--(verbose|quiet|silent|(no-)?colou?rs?|tb|durations.*|showlocals|capture|no-header|no-summary|disable-warnings|log-.*|ci|run)",
    "--(junit.*|html|json|outputFile.*|reporters?|report-log|test-reporter.*|(no-)?cov.*|maxfail|exitfirst|bail|timeout|test-?[tT]imeout|reruns.*)",
    "--(deselect|ignore.*|lf|last-failed|ff|failed-first|test-?[nN]ame-?[pP]attern|passWithNoTests|cache-clear|no-cache|forceExit)",
  ].join("|")})$`,
);

/** The arguments after `--` that may change what a test executes, such as an option of the project's own `conftest.py`. */
export function tellingArguments(args: string[]): string[] {
  let isTelling = false;
  return args.filter((arg, place) => {
    // pytest's `-p` loads a plugin, and `-p no:NAME` leaves one out.
    const dropsPlugin = /^-p ?no:/.test(`${arg} ${args[place + 1]}`);
    if (arg.startsWith("-")) isTelling = !dropsPlugin && !HARMLESS.test(arg.split("=")[0]!);
    return isTelling;
  });
}
