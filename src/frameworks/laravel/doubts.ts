/**
 * A registration is taken out of start-up, but the calls that make it still run there, and one that throws fails every
 * test. A doubt is a part of it that is not known to pass.
 */

import { anyWord } from "../../base/text";
import { defineQuery, type Project } from "../../graph/project";
import { isAbstract, lineageOf, type Member, membersOf } from "../../languages/php/classes";
import { type Code, chainOf } from "../../languages/php/code";
import { findClass } from "../../languages/php/declared";
import type { PhpFile } from "../../languages/php/file";
import { type ClassRef, libraryCallKey } from "../../languages/php/keys";
import { faultsOf } from "../../languages/php/link/class-faults";
import { MODEL_PROPERTY, OF_COMPONENT } from "./inherited";
import { facadeOf } from "./names";

/** The names of the methods that need no argument, of those that need one, and so on. */
export type Methods = RegExp[];

export function methods(...lists: string[]): Methods {
  return lists.map(anyWord);
}

/** https://laravel.com/docs/scheduling#schedule-frequency-options */
const SCHEDULING = methods(
  `every(Second|Minute|OddHour) every(Two|Five|Ten|Fifteen|Twenty|Thirty)Seconds every(Two|Three|Four|Six)Hours
   every(Two|Three|Four|Five|Ten|Fifteen|Thirty)Minutes hourly daily twiceDaily(At)? weekly (month|quarter|year)ly(On)?
   twiceMonthly lastDayOfMonth week(day|end)s (mon|tues|wednes|thurs|fri|satur|sun)days withoutOverlapping onOneServer
   runInBackground evenInMaintenanceMode`,
  `command job call exec cron at (hourly|daily)At weeklyOn days timezone environments when skip name description before
   after then on(Success|Failure) (send|append|email)OutputTo ping(Before|OnSuccess|OnFailure) thenPing purpose describe`,
  "between unlessBetween",
);
const REGISTERING = methods(
  `web api statefulApi throttleApi throttleWithRedis trust(Hosts|Proxies) encryptCookies validateCsrfTokens trimStrings
   authenticateSessions convertEmptyStringsToNull stop`,
  `(bind|singleton|scoped)(If)? listen observe addGlobalScope retrieved (creat|updat|sav|delet|restor|forceDelet)(ing|ed)
   component include append prepend remove use alias priority redirect(Guests|Users)To view
   (render|report)(able)? respond shouldRenderJsonWhen`,
  `define policy for macro extend (after|before)?[Rr]esolving composer creator directive if alias(Include|Component) model
   channel replace group (append|prepend)ToGroup middlewareGroup (push|prepend)MiddlewareToGroup aliasMiddleware`,
);
const FACADE = anyWord(
  `App Artisan Auth Blade Broadcast Bus Cache Config Cookie Crypt DB Date Event File Gate Hash Http Lang Log Mail Notification
   Password Process Queue RateLimiter Redirect Request Response Route Schedule Schema Session Storage URL Validator View Vite`,
);
const MACROABLE =
  /^(Str|Arr|Illuminate\\(Support\\(Str|Stringable|Arr|Collection|Carbon)|Http\\(Request|UploadedFile)|Testing\\TestResponse|Database\\(Eloquent|Query)\\Builder))$/;
const LABEL = /^(append|prepend|remove|replace|except|at|guests|users|uri|action|middleware)$/;
const TAKES_SCALARS = /^(redirect|view|defaults|block|listen|validateCsrfTokens|(bind|singleton|scoped)(If)?)$/;
/** The bases that ask nothing of a class. */
const PLAIN_BASE =
  /^Illuminate\\(Console\\Command|Routing\\Controller|Foundation\\\w+(\\\w+)?\\\w+(Requests|Jobs)|Contracts\\(Queue|Events)\\Should\w+|Queue\\(InteractsWithQueue|SerializesModels)|Support\\Traits\\\w+|(Bus|Foundation\\Queue)\\Queueable|Foundation\\Bus\\Dispatchable|Database\\Eloquent\\(Model|SoftDeletes|Factories\\HasFactory|Concerns\\\w+)|Foundation\\Auth\\User|Notifications\\Notifiable)$/;

/**
 * Equal doubts are one node, so a registration changes nothing by repeating what another in its file has got away with.
 * Users see only the first line of `about`.
 */
export function doubt(file: PhpFile, from: string, about: string, line: number, gate?: string): string {
  const key = `${file.path}#doubt ${from} ${about}`;
  file.out.declare(key, {
    kind: "variable",
    id: `${file.path}:(${about.split("\n")[0]})`,
    line,
    print: 0,
    quiet: true,
  });
  file.edge(from, key, "is started with", line, gate === undefined ? undefined : { gate });
  return key;
}

/** Doubts a facade that is not imported, and the calls that are not listed, lack an argument, or have a scalar for a name or a callback. */
export function reviewCalls(file: PhpFile, from: string, calls: Code[], known: Methods): void {
  for (const call of calls) {
    const { name = "", on, parts, line } = call;
    if (facadeOf(call) !== undefined && mayBeWrongClass(file, call)) doubt(file, from, on!.name!, line);
    const labels = parts!.flatMap(({ label }) => (label === undefined || LABEL.test(label) ? [] : label));
    const scalars =
      TAKES_SCALARS.test(name) || known === SCHEDULING ? [] : parts!.filter(isScalar).map(({ kind }) => kind);
    if (labels.length + scalars.length === 0 && known.slice(0, parts!.length + 1).some((names) => names.test(name)))
      continue;
    const key = doubt(file, from, `${name} with ${[parts!.length, ...labels, ...scalars].join(" ")}`, line);
    file.edge(key, libraryCallKey(name), "may call", line);
  }
}

function isScalar({ kind }: Code): boolean {
  return kind === "number" || kind === "keyword";
}

/** Without its import, `Gate` is a class of the file's own namespace. An editor may offer the class behind the facade. */
function mayBeWrongClass({ project, path }: PhpFile, { on, name }: Code): boolean {
  const named = on!.name!;
  if (FACADE.test(named.replace(/^Illuminate\\Support\\Facades\\/, "")) || findClass(project, path, named))
    return false;
  return !/^(self|static|parent)$/.test(named) && !(name === "macro" && MACROABLE.test(named));
}

export function reviewRegistration(file: PhpFile, from: string, code: Code): void {
  const calls = chainOf(code);
  const names = calls.map(({ name }) => name ?? "");
  const isScheduled = names.some((name) => /^(command|job|call|exec)$/.test(name));
  reviewCalls(file, from, calls, isScheduled ? SCHEDULING : REGISTERING);
  // A closure must have its name before it is given a lock.
  const lock = names.findIndex((name) => /^(withoutOverlapping|onOneServer)$/.test(name));
  const isUnnamed = lock >= 0 && !names.slice(0, lock).some((name) => /^(name|description)$/.test(name));
  if ((names.includes("call") && isUnnamed) || (names.includes("runInBackground") && /call|job/.test(names.join())))
    doubt(file, from, names.join("->"), code.line);
}

/** For a class that Laravel loads as it starts, whether or not a test uses it. */
export function reviewClass(file: PhpFile, from: string, { path, name }: ClassRef, line: number): void {
  for (const about of loadDoubts(file.project, path, name)) doubt(file, from, about, line);
}

const loadDoubts = defineQuery("laravel load doubts", (project: Project, path: string, name: string): string[] => {
  const { ancestors } = lineageOf(project, { path, name });
  const foreign = ancestors.filter((each) => each.path === undefined && !PLAIN_BASE.test(each.name));
  const members = membersOf(project, { path, name });
  const inherited = ancestors.flatMap((each) => (each.path ? membersOf(project, { ...each, path: each.path }) : []));
  const isComponent = foreign.some((each) => each.name === "Livewire\\Component");
  const overrides = members.flatMap((member) => {
    const unlike = inherited.filter((each) => each.slot === member.slot && mayNotFit(member, each));
    const isTaken = isComponent && OF_COMPONENT.test(member.slot);
    const detail = [member, ...unlike].map(({ signature, modifiers }) => [signature, modifiers]);
    return unlike.length > 0 || isTaken ? `${name}::${member.name} as an override\n${detail}` : [];
  });
  const lacking = members.filter(isAbstract);
  // A library's constant is unknown too, but no fault.
  const isOurs = (fault: string): boolean => !fault.includes("\\") || fault.startsWith(`${name.split("\\")[0]}\\`);
  const faults = [{ path, name }, ...ancestors].flatMap((each) =>
    (each.path === undefined ? [] : faultsOf(project, each.path, each.name))
      .filter(isOurs)
      .map((fault) => `${each.name} with ${fault}`),
  );
  // Eloquent's own properties have no type, and must keep it so.
  const retyped = members.filter(
    ({ kind, name: own, signature, modifiers }) =>
      kind === "property" &&
      ancestors.some((each) => /\\(Eloquent\\Model|Auth\\User)$/.test(each.name)) &&
      MODEL_PROPERTY.test(own) &&
      (signature[1] !== 0 || modifiers.includes("private")),
  );
  return [
    ...foreign.map((each) => each.name),
    ...lacking.map((each) => `${name} without ${each.name}`),
    ...overrides,
    ...faults,
    ...retyped.map((each) => `${name}::${each.slot}\n${each.signature} ${each.modifiers}`),
  ];
});

/** An override is sure to fit if it repeats the types. A method may add a result's type, and be more visible. */
function mayNotFit(member: Member, replaced: Member): boolean {
  const { key, slot, modifiers, signature } = replaced;
  if (key === member.key || slot === "__construct" || modifiers.includes("private")) return false;
  const has = (word: string): boolean => member.modifiers.includes(word);
  const isHidden = has("private") || (has("protected") && !modifiers.includes("protected"));
  const [[parameters, type], [ownParameters, ownType]] = [signature, member.signature];
  const isTyped = type === ownType || (type === 0 && member.kind === "method");
  const isAlike = parameters === ownParameters && isTyped && has("static") === modifiers.includes("static");
  return !isAlike || isHidden || modifiers.includes("final");
}
