import { matchesGlob } from "../../base/globs";
import { relativeTo } from "../../base/paths";
import type { FileRun, Launch, RunRequest } from "../../graph/plugins";
import { batches, pathArgument } from "../command-line";
import { outputOf } from "./compiled";
import { fitsPatterns } from "./groups";
import { type Narrowed, narrow } from "./narrowing";
import { installed, isShellPattern, withoutShell } from "./programs";
import { isJavaScriptSuite, type JavaScriptSettings, type Starts } from "./settings";
import { canStart, describeStep, launchStep, splitSteps } from "./steps";
import type { Tool } from "./tool";
import { allExpanded } from "./variables";

type Request = RunRequest<JavaScriptSettings>;

/** A command from the config replaces what the project's script says: its steps, program, flags and environment. */
export function launch(tool: Tool, request: Request): Launch[] {
  const { suite, root, files, extra } = request;
  const { fullCommand, command } = suite;
  if (files === null && fullCommand) return [{ argv: [...fullCommand, ...extra] }];
  if (command) return launchRunner(tool, mayRunOthers(command, request) ? { ...request, files: null } : request);
  const done = new Set((request.earlier ?? []).flatMap((run) => sharedStepsOf({ ...request, ...run })));
  const launches = splitByParts(request).flatMap((part) => {
    const { start, repeats = [] } = part.suite.settings;
    const steps = splitSteps(start.steps)[0].filter((step) => !done.has(JSON.stringify(step)) && canStart(root, step));
    for (const step of steps) if (step.isShared) done.add(JSON.stringify(step));
    return [
      ...steps.map((step) => launchStep(root, step, suite.env ?? {})),
      ...[start, ...repeats].flatMap((each) => launchRunner(tool, startedAs(part, { start: each }))),
    ];
  });
  return launches.map((each) => withoutShell({ root, folder: each.folder ?? suite.root }, each, suite.env));
}

function startedAs(request: Request, starts: Starts): Request {
  return { ...request, suite: { ...request.suite, settings: { ...request.suite.settings, ...starts } } };
}

/** Each part of a suite gets its own files, and the suite's script the rest. */
function splitByParts(request: Request): Request[] {
  const { parts = [] } = request.suite.settings;
  const { files, testFiles = [] } = request;
  if (parts.length === 0 || testFiles.length === 0) return [request];
  const partOf = (file: string): number =>
    parts.findIndex(({ groups }) => groups.some((each) => fitsPatterns(each, file)));
  const runs = files ?? testFiles.map((file): FileRun => ({ file, selected: null, skipped: [] }));
  const shareOf = (place: number): Request => ({
    ...request,
    files: files === null && place >= 0 ? null : runs.filter(({ file }) => partOf(file) === place),
    testFiles: testFiles.filter((file) => partOf(file) === place),
  });
  const shares = parts.map(({ start, repeats = [] }, place) => startedAs(shareOf(place), { start, repeats }));
  return [...shares, shareOf(-1)].filter((share) => share.files?.length !== 0);
}

/** Only the parts that had work have taken their steps. */
function sharedStepsOf(request: RunRequest): string[] {
  const { suite } = request;
  if (!isJavaScriptSuite(suite) || suite.command || suite.fullCommand) return [];
  return splitByParts({ ...request, suite })
    .flatMap((part) => splitSteps(part.suite.settings.start.steps)[0])
    .flatMap((step) => (step.isShared ? JSON.stringify(step) : []));
}

/** npm leaves `app/[id]/page.test.js` to a shell, which makes `app/i/page.test.js` of it if that is there. */
function mayRunOthers([program]: string[], { files, testFiles = [] }: Request): boolean {
  const patterns = /^np[mx]$/.test(program!) ? (files ?? []).map(({ file }) => file).filter(isShellPattern) : [];
  return patterns.some((pattern) => testFiles.some((other) => other !== pattern && matchesGlob(other, pattern)));
}

/** What `run` says of the steps that it leaves out. */
export function caveatOf({ id, command, settings }: Request["suite"], root: string): string | undefined {
  const leftOut = (command ? [] : [settings, ...(settings.parts ?? [])]).flatMap(({ start }) => {
    const [taken, unsafe] = splitSteps(start.steps);
    return [...taken.filter((step) => !canStart(root, step)), ...unsafe];
  });
  const steps = leftOut.map((step) => `"${describeStep(step)}"`);
  if (steps.length === 0 && !command && settings.hiddenBy !== undefined)
    return `${id} does not run as "${settings.hiddenBy}", which whichtests cannot read. If the tests need that, set "command".`;
  if (steps.length === 0) return undefined;
  return `${id} runs without ${steps.join(", ")}, which whichtests cannot safely start apart from the rest of the script. If the tests need that, run it first, or set "command".`;
}

function launchRunner(tool: Tool, request: Request): Launch[] {
  const { suite, root, files, extra } = request;
  const { settings, command } = suite;
  const { program, filters } = settings.start;
  const flags = [...settings.start.flags, ...(hasFilter(tool, extra) ? [] : filters)];
  const head = command ?? [...installed({ root, folder: suite.root }, program), ...flags];
  const env = command ? {} : { ...allExpanded(settings.start.env, { ...process.env, ...suite.env }), ...suite.env };
  const mayFindNone =
    command !== undefined ||
    extra.length > 0 ||
    !request.testFiles?.length ||
    settings.hasUnreadPatterns === true ||
    hasFilter(tool, flags);
  if (files === null && !listsEveryFile(tool, request))
    return [{ argv: [...head, ...(command ? extra : tool.arguments({ settings, files, extra, mayFindNone }))], env }];
  return processesOf(tool, request).flatMap(({ files: paths, pattern }) => {
    const args = paths.map((path) => fileArgument(tool, suite, path));
    // A package manager hands the whole line to a shell as one argument, and Mocha is given each file twice.
    return batches(args, pattern === undefined ? 0.45 : 0.2).map((batch) => ({
      argv: [...head, ...tool.arguments({ settings, files: batch, extra, pattern, mayFindNone })],
      env,
    }));
  });
}

export function fileArgument(tool: Tool, { root, settings }: Request["suite"], path: string): string {
  return (tool.fileArgument ?? pathArgument)(relativeTo(root, outputOf(settings.groups[0]?.compiled, path)));
}

/** No shell is there to expand the globs of a script, and a runner that takes one for a filter would run nothing. */
function listsEveryFile(tool: Tool, { suite, testFiles = [] }: Request): boolean {
  const needsShell = (target: string): boolean => tool.needsFiles === true || /[*{]/.test(target);
  return testFiles.length > 0 && suite.settings.start.targets.some(needsShell);
}

/** Whether something else filters by name. A filter of ours would replace that one, or be inverted with it. */
function isFiltered(tool: Tool, { suite: { command, settings }, extra }: Request): boolean {
  const inherited = (tool.flags.variable && process.env[tool.flags.variable]?.split(/\s+/)) || [];
  const given = [...(command ?? settings.start.filters), ...extra, ...inherited];
  return (
    settings.filtersNames === true ||
    (command !== undefined && settings.scriptFilters === true) ||
    hasFilter(tool, given)
  );
}

function hasFilter(tool: Tool, args: string[]): boolean {
  return args.some((arg) => tool.flags.naming.test(arg.split("=")[0]!));
}

function processesOf(tool: Tool, request: Request): Narrowed[] {
  const { files, extra, testFiles = [] } = request;
  if (files === null) return [{ files: testFiles }];
  const whole = [{ files: files.map(({ file }) => file) }];
  if (!tool.naming || isFiltered(tool, request)) return whole;
  const processes = narrow(files, tool.naming);
  // The user's arguments may name a report, which a second process would overwrite.
  return processes.length > 1 && extra.length > 0 ? whole : processes;
}
