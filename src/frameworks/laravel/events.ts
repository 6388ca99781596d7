/** Listeners and observers run when an object of their event or model is made: https://laravel.com/docs/events */

import { isWithin, joinPath } from "../../base/paths";
import { HOLE } from "../../graph/keys";
import { CONVENTION } from "../../graph/model";
import { defineQuery } from "../../graph/project";
import { type Lineage, membersOf } from "../../languages/php/classes";
import { argumentOf, type Code, findAll, parametersOf } from "../../languages/php/code";
import { findClass, phpFacts } from "../../languages/php/declared";
import { isTestCode, type PhpClass, type PhpFile } from "../../languages/php/file";
import { kindKey } from "../../languages/php/keys";
import { methodRun } from "../../languages/php/link/targets";
import type { Scope } from "../../languages/php/scope";
import { soleString, stringsOf } from "../../languages/php/values";
import type { App, Convention } from "./app";
import { reviewClass } from "./doubts";
import { isModel } from "./models";
import { facadeOf } from "./names";
import { entriesOf, isProvider, type Registration, register, startUpStatements } from "./registrations";

const MODEL_EVENT = /^(observe|addGlobalScope|retrieved|(creat|updat|sav|delet|restor|forceDelet)(ing|ed))$/;

export const events: Convention = (file, app) => {
  for (const statement of startUpStatements(file)) {
    const call = statement.calls[0]!;
    if (facadeOf(call) === "Event" && call.name === "listen")
      listen(file, app, statement, eventsOf(argumentOf(call, 0, "events"), statement.scope));
    else if (facadeOf(call) && MODEL_EVENT.test(call.name ?? "")) observe(file, app, statement, call.on!.name!);
  }
  for (const each of file.classes) {
    if (isProvider(each)) {
      for (const entry of entriesOf(each, "listen")) listen(file, app, entry, stringsOf(entry.code.key, entry.scope));
      for (const entry of entriesOf(each, "observers"))
        observe(file, app, entry, soleString(entry.code.key, entry.scope) ?? "");
    }
    if (!isTestCode(file.path)) discover(file, app, each);
  }
  // A subscriber names its methods in ways of its own.
  file.implicitRules.push(({ kind, modifiers }, lineage) => {
    return kind === "method" && modifiers.length === 0 && isSubscriber(file, lineage) ? "always" : undefined;
  });
};

/** `function subscribe($events)` */
function isSubscriber({ project }: PhpFile, lineage: Lineage): boolean {
  const takes = membersOf(project, lineage).find(({ slot }) => slot === "subscribe")?.takes;
  if (!takes || takes.length > 1 || isModel(lineage) || /Controller$/.test(lineage.name)) return false;
  return takes.flat().every((type) => type.endsWith("Dispatcher"));
}

/** `Event::listen(function (OrderPaid $event) {})` names its event by the parameter's type. */
function eventsOf(first: Code | undefined, scope: Scope): string[] {
  if (first?.kind !== "closure") return stringsOf(first, scope);
  return parametersOf(first)[0]?.key?.parts?.map(({ name }) => name!) ?? [];
}

/** An event of Laravel's or a package's may be fired at any time, and so may one that is only a string. */
function triggerOf(file: PhpFile, app: App, event: string): string {
  return findClass(file.project, file.path, event) ? kindKey(event) : app.boot;
}

function listen(file: PhpFile, app: App, statement: Registration, names: string[]): void {
  if (names.length === 0 || names.some((name) => name.includes(HOLE))) return;
  const triggers = names.map((name) => triggerOf(file, app, name));
  register(file, app, statement, `listeners of ${names.join(", ")}`, triggers);
}

function observe(file: PhpFile, app: App, statement: Registration, name: string): void {
  const model = findClass(file.project, file.path, name);
  if (!model) return;
  const { line } = register(file, app, statement, `observer of ${name}`, [kindKey(name)]);
  // Observing a model boots it.
  reviewClass(file, statement.holder.key, model, line);
  for (const { slot, key } of membersOf(file.project, model)) {
    if (/^(boot|initialize|__construct)/.test(slot)) file.edge(app.boot, key, "boots", line, CONVENTION);
  }
}

/** The names of the folders that listeners are looked for in: `->withEvents(discover: [app_path('Domain/Handlers')])`. */
const listenerFolders = defineQuery("laravel listener folders", (project, root: string): string[] => {
  const [script, provider] = ["bootstrap/app.php", "app/Providers/EventServiceProvider.php"].map((path) =>
    phpFacts(project, joinPath(root, path)),
  );
  const lists = [
    ...(script ? findAll(script.code, ({ name }) => name === "withEvents").flatMap(({ parts = [] }) => parts) : []),
    ...(provider?.classes ?? []).flatMap(({ members }) =>
      members.flatMap(({ name, code }) => (name === "discoverEventsWithin" ? code : [])),
    ),
  ];
  const paths = lists.flatMap((list) => findAll(list, ({ kind }) => kind === "string"));
  return ["Listener", "Listeners", ...paths.flatMap(({ name }) => name!.match(/\w+/g)?.at(-1) ?? [])];
});

/** `class GrantPoints { function handle(MemberJoined $event) {} }` needs no registration. */
function discover(file: PhpFile, app: App, { facts, lineage }: PhpClass): void {
  const isListener = listenerFolders(file.project, app.root).some((name) => `/${file.path}`.includes(`/${name}/`));
  if (lineage.kind !== "class" || lineage.modifiers.includes("abstract")) return;
  // Discovery loads every class there.
  if (isWithin(file.path, joinPath(app.root, "app/Listeners"))) reviewClass(file, app.boot, lineage, facts.line);
  for (const { slot, takes } of membersOf(file.project, lineage)) {
    if (!/^(handle|__invoke)/.test(slot)) continue;
    for (const event of (takes?.[0] ?? []).filter((name) => isListener || /Event/.test(name))) {
      for (const key of methodRun(file, facts.name, slot)) {
        file.edge(triggerOf(file, app, event), key, "is heard by", facts.line, { ...CONVENTION, gate: app.boot });
      }
    }
  }
}
