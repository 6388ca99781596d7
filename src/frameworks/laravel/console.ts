/** Artisan commands and the schedule, which are entry points: https://laravel.com/docs/artisan */

import { commandKey, HOLE, wordKey } from "../../graph/keys";
import { CONVENTION, type Fragment } from "../../graph/model";
import { descendsFrom, isAbstract, lineageOf, membersOf } from "../../languages/php/classes";
import { argumentOf, type Code, classNamedBy, findAll, isThis, shortName, textOf } from "../../languages/php/code";
import { isTestCode, link, type PhpClass, type PhpFile, type Site } from "../../languages/php/file";
import { classKey, kindKey } from "../../languages/php/keys";
import { typeOf } from "../../languages/php/types";
import { soleString, stringsOf } from "../../languages/php/values";
import { classValueKey } from "../../linking/members";
import type { App, Convention } from "./app";
import { doubt, reviewClass } from "./doubts";
import { OF_COMMAND } from "./inherited";
import { EVERY_MODEL } from "./models";
import { facadeOf, fileUnder, isCall, linkName, nameKey } from "./names";
import { entriesOf, isKernel, register, type Statement, startUpStatements } from "./registrations";
import { EVERY_ROUTE } from "./routes/listing";
import { isService } from "./services";
import { isSureSignature } from "./signatures";

/** Artisan starts, and makes an object of every command. */
const ARTISAN = "laravel artisan";
const SCHEDULE = kindKey("Illuminate\\Console\\Scheduling\\Schedule");
const COMMAND = /^(Illuminate\\Console|Symfony\\Component\\Console\\Command)\\\w*Command$/;
const RUNS_WHEN_MADE =
  /^(__construct|configure\w*|get(arguments|options|name|aliases|default\w+)|is(enabled|hidden)|set(laravel|application))$/;
const NAMES_COMMAND =
  /^(Symfony\\Component\\Console\\Attribute\\AsCommand|Illuminate\\Console\\Attributes\\(Signature|Aliases))$/;
const INHERITED = /^(signature|name|description|help|hidden|aliases|input|output|laravel|components)$/;
const RUNS_MIGRATIONS = ["RefreshDatabase", "LazilyRefreshDatabase", "DatabaseMigrations", "DatabaseTruncation"];

export const artisan: Convention = (file, app) => {
  for (const each of file.classes) {
    if (descendsFrom(each.lineage, COMMAND) || extendsLibraryCommand(each)) linkCommand(file, app, each);
    // Listing a command does not run it.
    if (isKernel(each))
      for (const { code } of entriesOf(each, "commands")) if (classNamedBy(code.on)) file.muted.add(code);
  }
  // A kernel's schedule is not made until something asks for it.
  for (const { member, key, line } of file.classes.filter(isKernel).flatMap(({ symbols }) => symbols)) {
    if (member!.name !== "schedule") continue;
    file.implicitRules.unshift((each) => (each.key === key ? "never" : undefined));
    file.edge(SCHEDULE, key, "is made by", line, { ...CONVENTION, gate: app.boot });
  }
  for (const statement of startUpStatements(file)) {
    const call = statement.calls[0]!;
    if (facadeOf(call) === "Artisan" && call.name === "command") declareClosure(file, app, statement);
    else if (facadeOf(call) === "Schedule" || (call.on?.kind === "variable" && call.on.name === "schedule"))
      declareScheduled(file, app, statement);
  }
  file.visitors.push((code, site) => {
    if (code.kind === "string" && /(^|artisan )[\w-]+:[\w:-]+ /.test(code.name!))
      link(site, wordKey(/[\w-]+:[\w:-]+/.exec(code.name!)![0]), "holds");
    else if (code.kind === "string" && /^schedule:\w/.test(code.name!)) link(site, SCHEDULE, "runs", CONVENTION);
    if (!isCall(code)) return;
    if (facadeOf(code) === "Schedule" && /^(events|dueEvents)$/.test(code.name ?? ""))
      link(site, SCHEDULE, "lists", CONVENTION);
    else if (code.name === "all" && isService("Artisan", code.on, site.scope)) linkName(site, "command", HOLE, "lists");
    else if (shortName(code.name ?? "") === "seed" && isTestCode(file.path)) link(site, ARTISAN, "starts");
    else if (runsCommand(code, site)) linkRun(site, argumentOf(code, 0, "command"));
    else if (/^(commands|withCommands)$/.test(code.name ?? "")) {
      for (const { on } of code.parts![0]?.parts ?? []) if (classNamedBy(on)) file.muted.add(on!);
    }
  });
};

function extendsLibraryCommand({ lineage }: PhpClass): boolean {
  return lineage.ancestors.some(
    ({ name, path }) => path === undefined && /\\(Console|Commands)\\.*Command$/.test(name),
  );
}

export function linkArtisan(out: Fragment): void {
  for (const name of RUNS_MIGRATIONS)
    out.edge(kindKey(`Illuminate\\Foundation\\Testing\\${name}`), ARTISAN, "starts", 1);
}

function runsCommand(code: Code, { file, scope }: Site): boolean {
  const { name = "", on, parts } = code;
  if (parts!.length === 0) return false;
  if (shortName(name) === "artisan") return true;
  if (name === "command") return facadeOf(code) === "Schedule" || on?.name === "schedule";
  if (!/^(call|callSilent|callSilently|queue)$/.test(name)) return false;
  const isInCommand =
    isThis(on) &&
    file.classes.some(({ lineage }) => lineage.name === scope.self?.name && descendsFrom(lineage, /Command/));
  // A closure command, a trait of commands, a seeder's `$this->command`, or a command that was handed over.
  const mayBeCommand = isThis(on)
    ? !scope.self || lineageOf(scope.project, scope.self).kind === "trait"
    : on !== undefined && (on.name === "command" || /Command$/.test(typeOf(on, scope) ?? ""));
  return isInCommand || (mayBeCommand && !isTestCode(file.path)) || isService("Artisan", on, scope);
}

function linkRun(site: Site, command: Code | undefined): void {
  link(site, ARTISAN, "starts");
  for (const text of stringsOf(command, site.scope)) {
    const name = text.trim().split(/\s/)[0]!;
    if (name.startsWith("schedule:")) link(site, SCHEDULE, "runs", CONVENTION);
    if (/^(route:(list|cache)|optimize)$/.test(name)) link(site, EVERY_ROUTE, "lists", CONVENTION);
    if (name.startsWith("model:")) link(site, EVERY_MODEL, "may use", { confidence: 0.5 });
    if (!name.includes("\\")) linkName(site, "command", name === "list" || name === "help" ? HOLE : name, "runs");
  }
}

function linkCommand(file: PhpFile, app: App, { facts, lineage, symbols }: PhpClass): void {
  if (isAbstract(lineage)) return;
  const scope = { ...file.top.pieces[0]!.scope, self: lineage };
  const setters = symbols.flatMap(({ member }) =>
    findAll(member!.code, ({ name }) => name === "setName" || name === "setAliases"),
  );
  // Naming itself does not run it.
  for (const part of setters.flatMap(({ parts }) => parts ?? []))
    if (!stringsOf(part, scope).join().includes(HOLE)) file.muted.add(part);
  const written = [
    ...setters.map(({ parts }) => parts?.[0]),
    ...symbols
      .filter(({ member }) => /^(signature|name|defaultName|aliases)$/.test(member!.name))
      .map(({ member }) => member!.code.on),
    ...facts.attributes
      .filter(({ on }) => NAMES_COMMAND.test(on!.name!))
      .map((each) => argumentOf(each, 0, "name", "signature")),
  ];
  const signatures = written.flatMap((code) => stringsOf(code, scope));
  reviewCommand(file, app, { facts, lineage, symbols }, signatures);
  const names = signatures.map(nameIn);
  const known = names.filter((name) => !name.includes(HOLE));
  const value = classValueKey(classKey(lineage));
  const entry = { kind: "command", name: known[0] ?? facts.name };
  const key = `${classKey(lineage)}#command`;
  file.add({
    key,
    id: `${facts.name}::handle`,
    kind: isTestCode(file.path) ? "variable" : "entry",
    entry,
    line: facts.line,
    pieces: [],
  });
  file.edge(key, value, "runs", facts.line);
  for (const name of known) fileCommand(file, app, name, key, facts.line);
  // A name that is inherited or computed may be any.
  const isRenamed = symbols.some(({ member }) => findAll(member!.code, renamesCommand).length > 0);
  if (known.length === 0 || known.length < names.length || isRenamed)
    file.edge(ARTISAN, key, "may run", facts.line, { gate: app.boot, confidence: 0.5 });
  for (const member of membersOf(file.project, lineage).filter(({ slot }) => RUNS_WHEN_MADE.test(slot))) {
    file.edge(ARTISAN, member.key, "makes", facts.line, { ...CONVENTION, gate: app.boot });
  }
}

/** Starting the application loads the class of every command, and starting Artisan reads its signature. */
function reviewCommand(file: PhpFile, app: App, { facts, lineage, symbols }: PhpClass, signatures: string[]): void {
  if (isTestCode(file.path)) return;
  reviewClass(file, app.boot, lineage, facts.line);
  for (const { slot, header } of membersOf(file.project, lineage))
    if (OF_COMMAND.test(slot)) doubt(file, app.boot, `${facts.name}::${slot}\n${header}`, facts.line);
  for (const { name, kind, code, modifiers, line } of symbols.map(({ member }) => member!)) {
    const isNarrowed = code.key !== undefined || modifiers.some((each) => /^(private|static|readonly)$/.test(each));
    if (kind === "property" && INHERITED.test(name) && isNarrowed) doubt(file, app.boot, `$${name}`, line);
  }
  for (const signature of signatures.filter((each) => !isSureSignature(each)))
    doubt(file, ARTISAN, signature.replaceAll(HOLE, "*").replace(/\s+/g, " "), facts.line, app.boot);
}

/** An assignment to the signature, unless it only adds options. */
function renamesCommand({ kind, name, key, on }: Code): boolean {
  const isSignature = (code: Code): boolean => code.kind === "property" && code.name === "signature" && isThis(code.on);
  if (kind !== "assign" || !isSignature(key!)) return false;
  const parts = [...(name === ".=" ? [key!] : []), ...(on!.kind === "template" ? on!.parts! : [on!])];
  return !isSignature(parts[0]!) || !/^[\s{]/.test(textOf(parts[1]) ?? "");
}

function nameIn(signature: string): string {
  return signature.trim().split(/[\s{]/)[0]!;
}

function fileCommand(file: PhpFile, app: App, name: string, key: string, line: number): void {
  fileUnder(file, "command", name, key, line);
  if (name.includes(":")) file.edge(wordKey(name), key, "names", line, { ...CONVENTION, gate: app.boot });
  file.edge(commandKey(name), key, "starts", line, { ...CONVENTION, gate: app.boot });
  // It replaces a command that Laravel runs by itself.
  if (/^(migrate|db:(seed|wipe))\b/.test(name)) file.edge(ARTISAN, key, "may run", line, CONVENTION);
}

/** `Artisan::command('inspire', fn () => …)` */
function declareClosure(file: PhpFile, app: App, statement: Statement): void {
  const signature = soleString(statement.calls[0]!.parts![0], statement.scope) ?? HOLE;
  const name = nameIn(signature);
  if (name.includes(HOLE)) return;
  if (!isSureSignature(signature)) doubt(file, statement.holder.key, signature, statement.code.line);
  const isScheduled = statement.calls.some((call) => !/^(command|purpose|describe)$/.test(call.name ?? ""));
  const symbol = register(file, app, statement, `command ${name}`, isScheduled ? [SCHEDULE] : []);
  Object.assign(symbol, { kind: "entry", entry: { kind: "command", name } });
  fileCommand(file, app, name, symbol.key, symbol.line);
}

/** `$schedule->command('digest:send')->daily()` */
function declareScheduled(file: PhpFile, app: App, statement: Statement): void {
  const task = statement.calls.find(({ name }) => /^(command|job|call|exec)$/.test(name ?? ""));
  if (!task) return;
  const first = task.parts![0];
  const [text = HOLE] = first?.kind === "new" ? [first.on!.name] : stringsOf(first, statement.scope);
  const name = text.includes(HOLE) ? task.name! : text;
  const symbol = register(file, app, statement, `schedule ${name}`, [SCHEDULE, nameKey("command", HOLE)]);
  Object.assign(symbol, { kind: "entry", entry: { kind: "schedule", name } });
}
