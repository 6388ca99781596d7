/** Test code that runs other tests, which do not come with their module or their class. */
import { folderOf } from "../../../base/paths";
import { HOLE, loadKey, testsKey } from "../../../graph/keys";
import { wordsOf } from "../../../linking/processes";
import type { Site } from "../../../linking/strings";
import { linkTestCommand, linkTestsOf, linkTestsUnder, testFilesUnder } from "../../../linking/test-commands";
import { isKind, optionsOf, textsOf } from "../../../linking/value";
import { calleeName, chainOf } from "../facts";
import { argument } from "../file";
import { findModule } from "../resolve/modules";
import { isTestCode } from "../sites";
import { PYTHON } from "../sources";
import type { CallPlace } from "./calls";
import { chainOfDottedName } from "./strings";

const LOADER = /^(loadTestsFrom(TestCase|Module|Names?)|makeSuite|findTestCases)$/;

/**
 * What a module does as a script is left out: whoever starts it by name gets its tests anyway.
 *
 *     pytest.main(["tests/unit"])
 *     loader.loadTestsFromTestCase(CartTest)
 */
export function linkTestRun(place: CallPlace, external: string | undefined): void {
  const { file, symbol, call } = place;
  const name = calleeName(call);
  const isLoader = LOADER.test(name) || external === "unittest.main";
  if (!isLoader && name !== "discover" && external !== "pytest.main") return;
  if (symbol.kind === "main" || !isTestCode(file)) return;
  if (isLoader) linkLoaded(place);
  else if (name === "discover") linkDiscovered(place, external);
  else
    for (const words of wordsOf(file.evaluate(argument(call, 0, "args"), symbol)))
      linkPythonCommand(place, ["pytest", ...words]);
}

/** unittest and Django are given dotted names, and so is pytest after `--pyargs`. */
export function linkPythonCommand(place: CallPlace, words: string[]): void {
  const { file, symbol, call } = place;
  const folder = call.keywords?.find(([name]) => name === "cwd")?.[1];
  const given = folder === undefined ? undefined : file.evaluate(folder, symbol);
  linkTestCommand(siteOf(place), { path: file.path, language: PYTHON }, words, given);
  const start = words.findIndex((word) => /^(unittest|test|--pyargs)$/.test(word));
  for (const word of start < 0 ? [] : words.slice(start + 1)) linkDotted(place, word);
}

function linkLoaded(place: CallPlace): void {
  const { file, from, line, symbol, call } = place;
  const given = call.args[0] ?? call.keywords?.find(([name]) => /^(module|names?|testCaseClass)$/.test(name))?.[1];
  if (given === undefined) return;
  const owners = file
    .resolve(chainOf(given) ?? "")
    .flatMap(({ target }) => (target.kind === "class" || target.kind === "module" ? target.file : []));
  linkTestsOf(siteOf(place), owners);
  if (owners.length > 0) return;
  const values = optionsOf(file.evaluate(given, symbol)).flatMap((each) =>
    isKind(each, "list") ? each.items : [each],
  );
  const names = values.flatMap(textsOf);
  for (const name of names) linkDotted(place, name);
  if (!names.some((name) => name.includes(HOLE))) return;
  for (const path of testFilesUnder(file.project, ""))
    file.out.guess(from, testsKey(path), "computed_import", line, { gate: loadKey(path), timing: "escapes" });
}

/** `discover` is a common name, so one of unknown origin counts only for a folder of tests. */
function linkDiscovered(place: CallPlace, external: string | undefined): void {
  const { file, symbol, call } = place;
  const isLoader = /loader/i.test(external ?? JSON.stringify(call.callee));
  for (const start of textsOf(file.evaluate(argument(call, 0, "start_dir"), symbol))) {
    if (isLoader && (start === "." || start.includes(HOLE)))
      linkTestsOf(siteOf(place), testFilesUnder(file.project, ""));
    else linkTestsUnder(siteOf(place), file.path, start);
    if (isLoader) linkDotted(place, start);
  }
}

function linkDotted(place: CallPlace, name: string): void {
  const { project, path } = place.file;
  const module = /^[\w.]+$/.test(name) ? chainOfDottedName(place.file, name)?.split(":")[0] : undefined;
  for (const found of module === undefined ? [] : findModule(project, folderOf(path), module)) {
    if (found.kind === "module")
      linkTestsOf(siteOf(place), found.folder === undefined ? [found.file] : testFilesUnder(project, found.folder));
  }
}

function siteOf({ file: { project, out }, from, line }: CallPlace): Site {
  return { project, out, from, line };
}
