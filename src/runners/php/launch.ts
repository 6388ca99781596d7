import { existsSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { textOf } from "../../base/files";
import { relativeTo } from "../../base/paths";
import { decodeText } from "../../base/text";
import type { FileRun, Launch, RunRequest } from "../../graph/plugins";
import { pathArgument } from "../command-line";
import { isTestFile, type PhpSettings } from "./config";
import { type FilteredFile, filtersFor } from "./filter";

const DECLARED =
  /^(?:<\?php )?(?:(?:abstract|final|readonly) )*(?:function|class|trait|interface|enum|const) (\w+)|\b(?:function_exists|define)\(['"](\w+)/gm;

export function launch(request: RunRequest<PhpSettings>): Launch[] {
  if (hasRunAbove(request)) return [];
  const env = withoutCachedConfig(request);
  return commandsFor(request).map((argv) => ({ argv, ...(env && { env }) }));
}

/** A package of a monorepo has a config for when it is published alone. Here only the monorepo's own can run its tests. */
function hasRunAbove({ suite, root, files, testFiles = [], earlier = [] }: RunRequest<PhpSettings>): boolean {
  if (suite.command || suite.fullCommand || existsSync(join(root, suite.settings.binFolder))) return false;
  const wanted = files ?? testFiles.map((file) => ({ file, selected: null }));
  const workOf = ({ file, selected }: Pick<FileRun, "file" | "selected">): string => JSON.stringify([file, selected]);
  return earlier.some(({ suite: outer, files: ran }) => {
    if (outer.runner !== suite.runner || wanted.length === 0) return false;
    const done = new Set(ran?.map(workOf));
    return wanted.every((run) => (ran ? done.has(workOf(run)) : isTestFile(outer.settings as PhpSettings, run.file)));
  });
}

/** A cached config overrides `phpunit.xml`, so Laravel's tests would empty the development database. */
function withoutCachedConfig({ suite, root, scratch }: RunRequest<PhpSettings>): Launch["env"] {
  const isCached = existsSync(join(root, suite.root, "bootstrap/cache/config.php"));
  if (!isCached || (suite.env?.APP_CONFIG_CACHE ?? process.env.APP_CONFIG_CACHE)) return undefined;
  // Laravel takes a path that does not start with a slash for a relative one.
  return { APP_CONFIG_CACHE: relative(join(root, suite.root), join(scratch, "config.php")) };
}

function commandsFor(request: RunRequest<PhpSettings>): string[][] {
  const { suite, root, files } = request;
  const { command, extra } = commandFor(request);
  const { isListed, sources } = suite.settings;
  const folder = isListed ? [] : [pathArgument(relativeTo(suite.root, sources[0]!.path))];
  if (files === null) return [[...(suite.fullCommand ?? [...command, ...folder]), ...extra]];

  const isPest = suite.runner === "pest";
  const read = files.map(({ file, selected, skipped }) => ({
    path: relativeTo(suite.root, file),
    text: decodeText(readFileSync(join(root, file))),
    skipped: selected === null ? [] : skipped,
  }));
  // A filter finds only classes, and only those in the folders that the runner searches.
  const alone = read.filter(
    ({ path, text }) => suite.include || !path.endsWith(".php") || !(isPest || /\bextends\b/i.test(text)),
  );
  const together = read.filter((file) => !alone.includes(file));
  const isApart = together.length === 1 && standsAlone(request, together[0]!);
  const place = isApart ? [pathArgument(together[0]!.path)] : folder;
  return [
    ...filtersFor(together, isPest).map((filter) => [`--filter=${filter}`, ...place]),
    ...alone.map((file) => [
      ...(file.skipped.length > 0 ? [`--filter=${filtersFor([file], isPest)[0]}`] : []),
      pathArgument(file.path),
    ]),
  ].map((args) => [...command, ...extra, ...args]);
}

/** Given a path, the runner loads no other test file, so their helpers are missing. It also ignores `--testsuite`. */
function standsAlone(
  { suite, root, testFiles = [], extra }: RunRequest<PhpSettings>,
  { path, text }: FilteredFile,
): boolean {
  if (extra.some((word) => /^--(exclude-)?testsuite/.test(word))) return false;
  const words = new Set(text.toLowerCase().split(/\W+/));
  return !testFiles
    .filter((file) => relativeTo(suite.root, file) !== path)
    .flatMap((file) => [...(textOf(join(root, file)) ?? "").matchAll(DECLARED)])
    .some(([, declared, guarded]) => words.has((declared ?? guarded)!.toLowerCase()));
}

/** PHPUnit itself has no `--parallel`: that takes `artisan test`, or else ParaTest. */
function commandFor({ suite, root, extra }: RunRequest<PhpSettings>): { command: string[]; extra: string[] } {
  if (suite.command) return { command: suite.command, extra };
  const installed = (name: string): string[] => {
    const path = `${suite.settings.binFolder}/${name}`;
    return existsSync(join(root, path)) ? ["php", pathArgument(relativeTo(suite.root, path))] : [name];
  };
  if (suite.runner === "pest" || !extra.includes("--parallel"))
    return { command: [...installed(suite.runner), ...suite.settings.flags], extra };
  if (existsSync(join(root, suite.root, "artisan"))) return { command: ["php", "artisan", "test"], extra };
  return { command: installed("paratest"), extra: extra.filter((arg) => arg !== "--parallel") };
}
