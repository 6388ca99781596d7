/** Python code that starts programs. */
import { folderOf, joinPath, nameOf } from "../../../base/paths";
import { commandKey, HOLE, moduleCommandKey, runKey } from "../../../graph/keys";
import { linkSearch } from "../../../linking/listings";
import { linkBuild, linkMentioned, linkProcess, wordsOf } from "../../../linking/processes";
import { MODULE_OPTION } from "../extract/collector";
import { calleeName, chainOf } from "../facts";
import { argument } from "../file";
import { findModule } from "../resolve/modules";
import { isTestCode } from "../sites";
import { PYTHON } from "../sources";
import type { CallPlace } from "./calls";
import type { Place } from "./references";
import { linkPythonCommand } from "./test-runs";

const STARTS = /^(run|spawn|popen|Popen|Command|exec|execute|shell|start|call)(_\w+)?$/;
const BUILDS_IMAGE = /^testcontainers\..*\.Docker(Image|Compose)$/;

/** `python -m package` runs its `__main__`. Returns whether the module is known, in the repository or not. */
export function linkModuleRun({ file, from, line }: Place, name: string): boolean {
  if (name.includes(HOLE)) return false;
  for (const module of findModule(file.project, folderOf(file.path), name)) {
    if (module.kind !== "module") continue;
    const path = module.folder === undefined ? module.file : joinPath(module.folder, "__main__.py");
    file.out.edge(from, runKey(path), "starts", line, { timing: "escapes" });
  }
  return true;
}

export function linkStart(place: CallPlace, external: string): void {
  const { file, from, line, symbol, call } = place;
  const isSpread = /create_subprocess_exec|os\.(exec|spawn)/.test(external);
  const command = isSpread
    ? file.evaluate(["list", call.args], symbol)
    : file.evaluate(argument(call, 0, "args"), symbol);
  for (const words of wordsOf(command)) {
    const flag = words.findIndex((word) => word === "-m" || word === "-c");
    const isPython = flag > 0 && /python|^py$|coverage/.test(words.slice(0, flag).join(" "));
    const operand = words[flag + 1] ?? HOLE;
    if (isPython && words[flag] === "-c") place.linkCode(operand.replaceAll(HOLE, "_"));
    const understood =
      isPython &&
      (words[flag] === "-m" ? linkModuleRun(place, operand) && operand !== "pytest" : !operand.includes(HOLE));
    const site = { project: file.project, out: file.out, from, line };
    linkProcess(site, words, understood);
    if (isTestCode(file) && symbol.kind !== "main") linkPythonCommand(place, words);
    else if (isTestCode(file)) linkSearch(site, { path: file.path, language: PYTHON }, words);
    // Python runs a folder by its `__main__.py`.
    if (/python|^py$/.test(words[0] ?? "") && /^\w+$/.test(words[1] ?? "")) linkModuleRun(place, words[1]!);
  }
}

/**
 * A command may be handed to any library that starts it.
 *
 *     StdioServerParameters(command="python", args=["-m", "shop.server"])
 */
export function linkModuleOption({ file: { project, out }, from, line }: Place, text: string): void {
  linkMentioned({ project, out, from, line }, [moduleCommandKey(text.slice(MODULE_OPTION.length))]);
}

/**
 * A test may start an installed command through a library or a fixture.
 *
 *     script_runner.run(["shop", "--help"])
 *     sh.shop("--help")
 */
export function linkPossibleStart(place: CallPlace, external: string | undefined): void {
  const { file, from, line, symbol, call } = place;
  const site = { project: file.project, out: file.out, from, line };
  if (BUILDS_IMAGE.test(external ?? "")) linkBuild(site);
  const program = /^sh\.(\w+)$/.exec(external ?? "")?.[1];
  if (program) linkMentioned(site, [program, program.replaceAll("_", "-")].map(commandKey));
  if (!STARTS.test(calleeName(call)) || !isTestCode(file)) return;
  if (external === undefined && !chainOf(call.callee)?.startsWith("$")) return;
  const programs = wordsOf(file.evaluate(call.args[0], symbol)).flatMap(([first = HOLE]) =>
    first.includes(HOLE) ? [] : nameOf(first),
  );
  linkMentioned(site, programs.map(commandKey));
}
