import { relativeTo } from "../../base/paths";
import type { Launch, RunRequest } from "../../graph/plugins";
import { batches, pathArgument } from "../command-line";
import { type Narrowed, narrow } from "./narrowing";
import { installed, packageScript } from "./programs";
import type { JavaScriptSettings } from "./settings";
import type { Tool } from "./tool";
import { allExpanded } from "./variables";

type Request = RunRequest<JavaScriptSettings>;

/** A command from the config replaces what the project's script says: its builds, program, flags and environment. */
export function launch(tool: Tool, request: Request): Launch[] {
  const { suite, root, files, extra } = request;
  const { settings, fullCommand, command } = suite;
  if (files === null && fullCommand) return [{ argv: [...fullCommand, ...extra] }];
  const place = { root, folder: suite.root };
  const { program, flags, builds } = settings.start;
  const head = command ?? [...installed(place, program), ...flags];
  const env = command ? {} : { ...allExpanded(settings.start.env, { ...process.env, ...suite.env }), ...suite.env };
  const building = (command ? [] : builds).map((build) => ({
    argv: "script" in build ? packageScript(place, build.script) : installed(place, build.words),
  }));
  if (files === null && !listsEveryFile(tool, request)) {
    return [...building, { argv: [...head, ...(command ? extra : tool.arguments({ settings, files, extra }))], env }];
  }
  const running = processesOf(tool, request).flatMap(({ files: paths, pattern }) => {
    const args = paths.map((path) => fileArgument(tool, suite.root, path));
    // A package manager hands the whole line to a shell as one argument, and Mocha is given each file twice.
    return batches(args, pattern === undefined ? 0.45 : 0.2).map((batch) => ({
      argv: [...head, ...tool.arguments({ settings, files: batch, extra, pattern })],
      env,
    }));
  });
  return [...building, ...running];
}

export function fileArgument(tool: Tool, root: string, path: string): string {
  return (tool.fileArgument ?? pathArgument)(relativeTo(root, path));
}

/** No shell is there to expand the globs of a script, and a runner that takes one for a filter would run nothing. */
function listsEveryFile(tool: Tool, { suite, testFiles = [] }: Request): boolean {
  const needsShell = (target: string): boolean => tool.needsFiles === true || /[*{]/.test(target);
  return testFiles.length > 0 && suite.settings.start.targets.some(needsShell);
}

function processesOf(tool: Tool, request: Request): Narrowed[] {
  const { suite, files, extra, testFiles = [] } = request;
  if (files === null) return [{ files: testFiles }];
  const whole = [{ files: files.map(({ file }) => file) }];
  const given = [...(suite.command ?? []), ...extra];
  const isFiltered = suite.settings.filtersNames || given.some((arg) => tool.flags.naming.test(arg.split("=")[0]!));
  if (!tool.naming || isFiltered) return whole;
  const processes = narrow(files, tool.naming);
  // The user's arguments may name a report, which a second process would overwrite.
  return processes.length > 1 && extra.length > 0 ? whole : processes;
}
