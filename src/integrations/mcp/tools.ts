import type * as v from "valibot";
import { analyse } from "../../analysis/analyse";
import { ask, type Request, repositoryPath } from "../../analysis/request";
import { UserError } from "../../base/user-error";
import { surveyOf } from "../../doctor/survey";
import { openRepository } from "../../git/repository";
import { answerFields, logAnswer, questionAbout } from "../../journeys/answer";
import { entryPointsOf } from "../../journeys/entries";
import { rankJourneys } from "../../journeys/ranking";
import { loadRegistry } from "../../journeys/registry";
import { PLUGINS } from "../../plugins";
import { findImpact } from "../../report/impact";
import { toReport } from "../../report/report";
import { summaryLine } from "../../report/text";
import type { Report } from "../../report/types";
import { explain } from "../../report/why";
import { ownCommand } from "../own-command";
import { quoteWord } from "../quote";
import { INPUTS, OUTPUTS } from "./schemas";
import type { Json, Resource, Tool } from "./server";

type Input<Name extends keyof typeof INPUTS> = v.InferOutput<(typeof INPUTS)[Name]>;

export function toolsFor(cwd: string): Tool[] {
  return [
    tool(
      "select",
      "Which tests can the current change break, and why? Ask before running tests or committing, then run the `command` of the answer: `tests` may be cut short.",
      (input) =>
        ask(PLUGINS, requestFor(cwd, input), (selection) => ({
          command: runCommand(selection.analysis.repository.root, input),
          ...brief(toReport(selection)),
        })),
    ),
    tool(
      "why",
      "The chain from a test to the change, with file and line for each hop, or why the test is skipped.",
      ({ test, ...input }) =>
        ask(PLUGINS, requestFor(cwd, input), (selection) => ({
          tests: explain(selection, test, (given) => repositoryPath(selection.analysis.repository, given)),
        })),
    ),
    tool(
      "impact",
      "What depends on a file or symbol: its callers, the entry points and the tests that reach it. Ask before editing.",
      ({ target, imports = false }) =>
        analyse(PLUGINS, { cwd, base: "HEAD" }, async (analysis) => {
          const path = repositoryPath(analysis.repository, target);
          const { schema: _, selection, ...found } = await findImpact(analysis, { text: target, path, imports });
          return { ...found, selection: brief(selection) };
        }),
    ),
    tool(
      "journeys",
      "Which registered user journeys can the change break, in the order to test them?",
      async (input) => {
        const question = await questionAbout(await openRepository(cwd), "mcp", input.head);
        const registry = loadRegistry(question.repository);
        const { report, fields } = await analyse(PLUGINS, requestFor(cwd, input), async (analysis) => {
          const report = await rankJourneys(analysis, registry, question.head);
          return { report, fields: answerFields(analysis, report) };
        });
        logAnswer(question, fields);
        return { ...report };
      },
    ),
  ];
}

export function resourcesFor(cwd: string): Resource[] {
  return [
    {
      name: "stats",
      uri: "whichtests://graph/stats",
      description: "The size of the graph, the suites, the files that do not parse, and every blind spot",
      read: () => analyse(PLUGINS, { cwd, base: "HEAD" }, surveyOf),
    },
    {
      name: "entry-points",
      uri: "whichtests://graph/entry-points",
      description: "Every route, command and task, with its handler",
      read: () =>
        analyse(PLUGINS, { cwd, base: "HEAD" }, ({ graph }) => ({
          entry_points: entryPointsOf(graph).map(({ entry, id, file, line }) => ({ ...entry, symbol: id, file, line })),
        })),
    },
  ];
}

function tool<Name extends keyof typeof INPUTS>(
  name: Name,
  description: string,
  answer: (input: Input<Name>) => Promise<Json>,
): Tool {
  const call = async (input: Json): Promise<Json> => {
    const omitted: Record<string, number> = {};
    const short = shortened(await answer(input as Input<Name>), input.limit as number, omitted);
    return Object.keys(omitted).length > 0 ? { ...short, omitted } : short;
  };
  return { name, description, input: INPUTS[name], output: OUTPUTS[name], call };
}

/** Cuts each list of an answer, and counts what is left off. The items themselves stay whole. */
function shortened(answer: Json, limit: number, omitted: Record<string, number>): Json {
  const shorten = (key: string, value: unknown): unknown => {
    if (!Array.isArray(value)) return value instanceof Object ? shortened(value as Json, limit, omitted) : value;
    if (value.length > limit) omitted[key] = value.length - limit;
    return value.slice(0, limit);
  };
  return Object.fromEntries(Object.entries(answer).map(([key, value]) => [key, shorten(key, value)]));
}

function brief(report: Report): Json {
  const { schema: _schema, stats: _stats, ...rest } = report;
  return { summary: summaryLine(report), ...rest };
}

function requestFor(cwd: string, { base, head, staged, files, suite }: Partial<Input<"select">>): Request {
  if (head !== undefined && staged) throw new UserError("`head` and `staged` cannot be used together. Pass one.");
  if (base !== undefined && files) throw new UserError("`base` and `files` cannot be used together. Pass one.");
  return { cwd, base, head, staged, files: files?.length ? files : undefined, suite };
}

function runCommand(root: string, { base, head, staged, files = [], suite }: Input<"select">): string {
  const flags = Object.entries({ base, head, suite }).flatMap(([name, value]) => (value ? `--${name}=${value}` : []));
  const words = [...flags, ...(staged ? ["--staged"] : []), ...files.map((file) => `--files=${file}`)];
  return [...ownCommand(root), "run", ...words].map(quoteWord).join(" ");
}
