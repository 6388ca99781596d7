/**
 * A job runs wherever its class is used, because `handle` comes with the class. So only a dispatch whose job is not
 * written out needs an edge, and that leads to every job: https://laravel.com/docs/queues
 */
import { descendsFrom, isAbstract, membersOf } from "../../../languages/php/classes";
import { type Code, isThis } from "../../../languages/php/code";
import { firstLineOf, guess, isTestCode, type PhpClass, type PhpFile } from "../../../languages/php/file";
import { classKey } from "../../../languages/php/keys";
import type { Scope } from "../../../languages/php/scope";
import { typeOf } from "../../../languages/php/types";
import { classValueKey } from "../../../linking/members";
import type { Convention } from "../app";
import { facadeOf, isCall } from "../names";
import { areNamedJobs, isNamedJob, isString } from "./proofs";

export const EVERY_JOB = "laravel every job";
export const UNFOLLOWABLE_DISPATCH = "unfollowable_dispatch";

const DISPATCHES = /^dispatch(Sync|Now|AfterResponse|ToQueue)?$/;
/** The place of the job among the arguments. */
const QUEUE_METHODS: Record<string, number> = { push: 0, bulk: 0, pushOn: 1, later: 1, laterOn: 2 };

export const jobs: Convention = (file) => {
  for (const each of file.classes) {
    if (isJob(file, each)) file.edge(EVERY_JOB, classValueKey(classKey(each.lineage)), "may be", each.facts.line);
  }
  file.visitors.push((code, site) => {
    if (isCall(code) && !isFollowable(code, site.scope))
      guess({ ...site, line: firstLineOf(code) }, EVERY_JOB, UNFOLLOWABLE_DISPATCH);
  });
};

/** The bus also runs a plain class that has `handle` or `__invoke`. */
function isJob(file: PhpFile, { lineage }: PhpClass): boolean {
  if (lineage.kind !== "class" || isAbstract(lineage) || isTestCode(file.path)) return false;
  if (!membersOf(file.project, lineage).some(({ slot }) => slot === "handle" || slot === "__invoke")) return false;
  if (
    /\\Jobs\\/.test(lineage.name) ||
    descendsFrom(lineage, /^Illuminate\\(Foundation\\(Bus\\Dispatchable|Queue\\Queueable)|Bus\\\w+)$/)
  )
    return true;
  const hasOtherRole = /\\(Http|Controllers|Middleware|Listeners|Console)\\|(Controller|Middleware|Listener)$/.test(
    lineage.name,
  );
  return !hasOtherRole && lineage.ancestors.every(({ name, path }) => path !== undefined || /Queue/.test(name));
}

function isFollowable(call: Code, scope: Scope): boolean {
  const { kind, name = "", on, parts } = call;
  const first = parts![0];
  if (!first || !/^(dispatch|chain$|batch$|withChain$|push|later|bulk$)/.test(name)) return true;
  const type = kind === "method" ? (typeOf(on!, scope) ?? "") : "";
  const isBus = facadeOf(call) === "Bus" || /^Illuminate\\(Contracts\\)?Bus\\\w*Dispatcher$/.test(type);
  if (kind === "call" ? /^dispatch(_sync|_now)?$/.test(name) : DISPATCHES.test(name) && (isBus || isThis(on))) {
    return isNamedJob(first, scope) || isString(first, scope);
  }
  if ((isBus && (name === "chain" || name === "batch")) || (kind === "static" && name === "withChain"))
    return areNamedJobs(first, scope);
  if (name === "chain" && kind === "method" && /^(dispatch|new)/.test(on!.name ?? on!.kind))
    return areNamedJobs(first, scope);
  const job =
    facadeOf(call) === "Queue" && Object.hasOwn(QUEUE_METHODS, name) ? parts![QUEUE_METHODS[name]!] : undefined;
  return !job || job.kind === "string" || areNamedJobs(job, scope);
}
