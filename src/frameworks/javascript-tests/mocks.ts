import { folderOf, joinPath, nameOf, stemOf } from "../../base/paths";
import { loadKey, runKey } from "../../graph/keys";
import type { Project } from "../../graph/project";
import type { Call } from "../../languages/javascript/facts";
import { linkComputed } from "../../languages/javascript/link/computed-imports";
import { chainOf } from "../../languages/javascript/link/externals";
import type { JavaScriptFile } from "../../languages/javascript/link/file";
import { mockedAs } from "../../languages/javascript/link/import-names";
import { factoryMockKey } from "../../languages/javascript/link/keys";
import { declaredIn, valueKeyOf } from "../../languages/javascript/link/targets";
import { resolveImport } from "../../languages/javascript/resolve/resolve";
import { type Expr, isTagged } from "../../linking/expression";
import { textsOf } from "../../linking/value";

const MOCKING = /(^|\.)(jest|vi|vitest)(\.\w+\(\))*\.(mock|doMock|requireMock|importMock)$/;
const AUTOMOCKING = /(^|\.)jest\.(enableAutomock|autoMockOn)$/;
/** Libraries that load a module with some of its imports replaced. */
const LOADERS =
  /^(proxyquire(\.(noCallThru|noPreserveCache)\(\))*(\.load)?|esmock(\.\w+)?|rewire|(.*\.)?jest\.createMockFromModule)$/;

/** In any file, since helpers and setup files mock too. */
export function linkMocks(file: JavaScriptFile): void {
  const { project, path, out } = file;
  for (const call of file.calls) {
    const callee = file.externalOf(call.callee) ?? "";
    if (AUTOMOCKING.test(callee)) {
      for (const mock of manualMocksUnder(project, ""))
        out.edge(loadKey(path), runKey(mock), "mocks with", call.line, { timing: "escapes", confidence: 0.9 });
    }
    const isMock = MOCKING.test(callee);
    if (!isMock && !LOADERS.test(callee)) continue;
    // `vi.mock(import("./rates"))` names the module too.
    const [imported, ...members] = chainOf(call.args[0]) ?? [];
    const specifiers = imported && members.length === 0 ? [imported] : textsOf(file.evaluate(call.args[0]));
    const modules = specifiers.flatMap((specifier) => resolveImport(project, path, specifier));
    file.atCall(call, ({ from, line }) => {
      const link = (key: string, verb: string): void =>
        out.edge(from, key, verb, line, { timing: "escapes", confidence: 0.9 });
      const hasFactory = Array.isArray(call.args[1]) && call.args[1][0] === "function";
      if (!isMock) for (const specifier of specifiers) linkComputed(file, from, specifier, line);
      const manual = isMock && !hasFactory ? modules.flatMap((module) => manualMocks(project, module)) : [];
      for (const mock of manual) link(runKey(mock), "mocks with");
      if (manual.length > 0 || (isMock && hasFactory && mayLeaveNamesOut(call, callee)))
        for (const mocked of specifiers.flatMap((each) => mockedAs(project, path, each)))
          link(factoryMockKey(mocked), "mocks");
      if (isLifted(file, call, callee) && from !== loadKey(path))
        out.edge(loadKey(path), from, "runs the mock in", line, { timing: "escapes", confidence: 0.9 });
      if (callee === "rewire")
        for (const target of modules.flatMap((module) => declaredIn(project, module)))
          link(valueKeyOf(target), "may read");
    });
  }
}

/** A factory that takes `importOriginal`, or one of Jest's that spreads something, is there to pass the other names on. */
function mayLeaveNamesOut({ args: [, factory] }: Call, callee: string): boolean {
  const [, parameters, result] = factory as Extract<Expr, { 0: "function" }>;
  const isSpread = !isTagged(result, "object") || result[1].some(([key]) => key === null);
  if (/(^|\.)jest\./.test(callee)) return !isTagged(result, "object") || !isSpread;
  return !(parameters.length > 0 && isSpread);
}

/**
 * Vitest lifts `vi.mock` out of any function to the top of the file. Jest lifts it only within its block.
 *
 *     test("offline", () => { vi.mock("./rates", factory); });
 */
function isLifted({ facts }: JavaScriptFile, { unit, deferred }: Call, callee: string): boolean {
  return /(^|\.)(vi|vitest)\.mock$/.test(callee) && (deferred || facts.units[unit]!.kind === "function");
}

/** `src/__mocks__/rates.js` stands in for `src/rates.js`. */
function manualMocks(project: Project, module: string): string[] {
  const folder = joinPath(folderOf(module), "__mocks__");
  return project.under(folder).filter((path) => folderOf(path) === folder && stemOf(nameOf(path)) === stemOf(module));
}

/** While Jest mocks every module, each of these stands in wherever its module is imported. */
export function manualMocksUnder(project: Project, folder: string): string[] {
  return project.under(folder).filter((path) => /(^|\/)__mocks__\//.test(path));
}
