import { defineQuery, type Project } from "../../graph/project";
import type { Call, Chain, PythonSymbol } from "../../languages/python/facts";
import { resolve } from "../../languages/python/resolve/names";
import { pythonFacts } from "../../languages/python/resolve/outline";

export const FIXTURE = /(^|[.:])(yield_|async_|trio_)?fixture$/;

export function mayBeAutomatic({ keywords = [] }: Call): boolean {
  return keywords.some(([name, value]) => name === "**" || (name === "autouse" && value !== false));
}

/**
 * What is known of a project's own decorator for fixtures.
 *
 *     session_fixture = pytest.fixture(scope="session")
 *     def shared(function): return pytest.fixture(function, autouse=True)
 */
export function fixtureMaker(project: Project, path: string, callee: Chain): { autouse: boolean } | undefined {
  const makers = resolve(project, path, callee).flatMap(({ target, rest }) =>
    (target.kind === "variable" || target.kind === "function") && rest.length === 0
      ? makersIn(project, target.file).filter(([name]) => name === target.name)
      : [],
  );
  return makers.length > 0 ? { autouse: makers.some(([, autouse]) => autouse) } : undefined;
}

const makersIn = defineQuery("pytest fixture makers", (project, path: string): [name: string, autouse: boolean][] => {
  const symbols = pythonFacts(project, path)?.symbols ?? [];
  return symbols.flatMap((symbol): [string, boolean][] => {
    // A top-level function's own decorator makes it a fixture, and not a maker of them.
    const stretches = [symbol, ...(symbol.steps ?? []).filter(({ role }) => symbol.local || role !== "decorator")];
    if (!stretches.some(({ refs }) => refs?.some(([chain]) => FIXTURE.test(chain)))) return [];
    // A function's `**options` are those of its callers, which are read there.
    const calls = callsOf(symbol).map((call) =>
      symbol.kind === "variable"
        ? call
        : { ...call, keywords: (call.keywords ?? []).filter(([name]) => name !== "**") },
    );
    return [[symbol.name.split(".")[0]!, calls.some(mayBeAutomatic)]];
  });
});

function callsOf({ calls = [], steps = [] }: PythonSymbol): Call[] {
  return [...calls, ...steps.flatMap((step) => [...(step.calls ?? []), ...(step.call ? [step.call] : [])])];
}
