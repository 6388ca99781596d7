/** Helpers that pass a URL on to the test client. Each caller requests its own URL, and not those of the others. */
import { derived, groupBy } from "../../../base/collections";
import { HOLE } from "../../../graph/keys";
import { defineQuery, type Project } from "../../../graph/project";
import { callsThrough } from "../../../languages/php/callbacks";
import { type Code, childrenOf, parametersOf, shortName } from "../../../languages/php/code";
import { phpFacts, phpFiles } from "../../../languages/php/declared";
import { isTestCode } from "../../../languages/php/file";
import { type Scope, scopeIn } from "../../../languages/php/scope";
import { appOf } from "../app";
import { libraryOf } from "../library";
import { isCall } from "../names";
import { isHelper, PARAMETER, PARAMETERS, type Request, reader, requestsOf } from "./request-calls";

export function filledIn(requests: Request[], argument: (place: number) => string[]): Request[] {
  return requests.flatMap((request) => {
    const places = new Set(
      Array.from(`${request.method} ${request.url}`.matchAll(PARAMETERS), (match) => Number(match[1])),
    );
    let choices: Map<number, string>[] = [new Map()];
    for (const place of places) {
      const texts = argument(place);
      choices = choices.flatMap((choice) =>
        (choices.length * texts.length > 64 ? [HOLE] : texts).map((text) => new Map(choice).set(place, text)),
      );
    }
    return choices.map((choice) => {
      const fill = (text: string): string => text.replace(PARAMETERS, (_, place) => choice.get(Number(place))!);
      return { method: fill(request.method), url: fill(request.url) };
    });
  });
}

interface Helper {
  name: string;
  parameters: string[];
  /** Its own requests that depend on a parameter. */
  requests: Request[];
  /** Its calls that pass a parameter on. */
  calls: { name: string; args: { label?: string | undefined; texts: string[] }[] }[];
}

/** `function getAs(string $url) { return $this->jsonAs('get', $url); }` */
const helpersIn = defineQuery("laravel request helpers in", (project, path: string): Helper[] => {
  const app = appOf(project, path);
  const facts = app && phpFacts(project, path);
  if (!facts) return [];
  const routines = [
    ...facts.globals.map((member) => ({ member, self: undefined })),
    ...facts.classes.flatMap(({ name, members }) => members.map((member) => ({ member, self: { path, name } }))),
  ];
  return routines
    .filter(({ member }) => isHelper(member))
    .map(({ member, self }) => {
      const helper: Helper = {
        name: shortName(member.name).toLowerCase(),
        parameters: parametersOf(member.code).map(({ name }) => name!),
        requests: [],
        calls: [],
      };
      const visit = (code: Code, outer: Scope): void => {
        const scope = code.kind === "closure" && code !== outer.body ? scopeIn(code, outer) : outer;
        for (const call of isCall(code) ? [code, ...callsThrough(code, scope)] : []) {
          const read = reader(scope, member);
          helper.requests.push(
            ...requestsOf(call, scope, read).filter(({ method, url }) => (method + url).includes(PARAMETER)),
          );
          const args = call.parts!.map((part) => ({ label: part.label, texts: read(part) }));
          if (call.name !== undefined && args.some(({ texts }) => texts.join().includes(PARAMETER)))
            helper.calls.push({ name: shortName(call.name).toLowerCase(), args });
        }
        for (const child of childrenOf(code)) visit(child, scope);
      };
      visit(member.code, { project, path, self, body: member.code, library: libraryOf(app) });
      return helper;
    });
});

/** Helpers are matched by name, so that it does not matter how a test comes by one. */
const allHelpers = defineQuery("laravel request helpers", (project) => {
  const helpers = phpFiles(project)
    .filter(isTestCode)
    .flatMap((path) => helpersIn(project, path));
  const byName = groupBy(helpers, ({ name }) => name);
  const requestsBy = (helper: Helper, callers: Helper[]): Request[] => {
    const passed = helper.calls.flatMap(({ name, args }) =>
      (byName.get(name) ?? [])
        .filter((callee) => callee !== helper && !callers.includes(callee))
        .flatMap((callee) => {
          const argument = (place: number): string[] =>
            (
              args.find(({ label }) => label === callee.parameters[place]) ??
              (args[place]?.label ? undefined : args[place])
            )?.texts ?? [HOLE];
          return filledIn(requestsBy(callee, [...callers, helper]), argument);
        }),
    );
    return [...helper.requests, ...passed.filter(({ method, url }) => (method + url).includes(PARAMETER))];
  };
  return helpers
    .map((helper) => ({ name: helper.name, parameters: helper.parameters, requests: requestsBy(helper, []) }))
    .filter(({ requests }) => requests.length > 0);
});

const byHelperName = derived((helpers: ReturnType<typeof allHelpers>) => groupBy(helpers, ({ name }) => name));

export function helpersNamed(project: Project, name: string): ReturnType<typeof allHelpers> {
  return byHelperName(allHelpers(project)).get(name) ?? [];
}
