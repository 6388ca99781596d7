import { unique } from "../../base/collections";
import { filesTagged } from "../../graph/facts";
import { HOLE, loadKey, symbolKey, wordKey } from "../../graph/keys";
import type { Framework } from "../../graph/plugins";
import { defineQuery } from "../../graph/project";
import { importTag } from "../../languages/python/extract/extract";
import { chainOf, type PythonSymbol, parentOf, receiverOf, type Step, tailOf } from "../../languages/python/facts";
import { argument, type PythonFile } from "../../languages/python/file";
import { attributeKey } from "../../languages/python/keys";
import { STARTS_PROCESS } from "../../languages/python/link/known";
import { outlineOf } from "../../languages/python/resolve/outline";
import {
  declarationsOf,
  detach,
  isMadeBy,
  isTestCode,
  keyword,
  type Site,
  sitesOf,
} from "../../languages/python/sites";
import { wordsOf } from "../../linking/processes";
import { isWord } from "../../linking/strings";
import { textOf } from "../python-web/registrations";
import { openFile, START_UP } from "../python-web/routing";
import { CLICK, reviewCommand } from "./start-up";

/** Opens every command of the groups that a test reaches: it runs one that it does not spell. */
const ANY_COMMAND = "click commands";
/** Any command line. It stands in for the group of Flask's commands, which is an attribute of the app. */
const COMMAND_LINE = "click command line";
const TYPER = /^typer\.(main\.)?Typer$/;
const GROUP = /^((rich_|async)?click\.(core\.)?Group|flask\.cli\.AppGroup)$/;

/** Opens every command of a group with this name: the word after it is missing, or cannot be read. */
function afterKey(word: string): string {
  return `click after ${word}`;
}

/** Leads to a command for tests that spell one of its own names. */
function byNameKey(key: string): string {
  return `${key}#by name`;
}

function openKey(group: string): string {
  return `${group}#open`;
}

/** Leads to the groups that a group is in, whose callbacks run before its commands. */
function aboveKey(group: string): string {
  return `${group}#above`;
}

/** Click and Typer: https://click.palletsprojects.com/en/stable/commands-and-groups/ */
export const click: Framework<PythonFile> = {
  id: "click",
  link(file) {
    if (!["click", "typer", "flask"].some((name) => filesTagged(file.project, importTag(name)).length > 0)) return;
    for (const site of sitesOf(file)) {
      if (site.isDecorator && /^(result_)?callback$/.test(site.name)) linkCallback(file, site);
      else if (site.isDecorator) declareCommand(file, site);
      else if (site.name === "add_command") linkAddition(file, site);
      else if (site.name === "add_typer" || site.name === "Typer") linkTyperName(file, site);
      else linkCommandLine(file, site);
    }
  },
  linkProject(project, out) {
    if (!["click", "typer"].some((name) => filesTagged(project, importTag(name)).length > 0)) return;
    for (const name of ["commands", "list_commands", "get_command", "registered_commands"]) {
      out.edge(attributeKey(name), ANY_COMMAND, "may run", 0, { confidence: 0.3 });
    }
  },
};

/**
 * A group gets a command for tests that spell its name.
 *
 *     @cli.command()
 *     def add_note(text):
 */
function declareCommand(file: PythonFile, site: Site): void {
  const { symbol, step, call, name, receiver } = site;
  if ((name !== "command" && name !== "group") || symbol.kind !== "function") return;
  const isFlasks =
    tailOf(receiver) === "cli" &&
    receiverOf(receiver) !== "" &&
    !groupAt(file, symbol, receiver) &&
    !file.external(receiver);
  const group = isFlasks ? COMMAND_LINE : groupAt(file, symbol, receiver);
  if (!group && !CLICK.test(file.external({ expr: call.callee }) ?? "")) return;
  if (isFlasks && filesTagged(file.project, importTag("flask")).length === 0) return;
  const { out, path } = file;
  const { line } = call;
  const own = file.keyOf(symbol);
  const names = namesOf(file, site);
  const isOnly = isOnlyCommand(file, site);
  const entry = name === "group" ? own : `${own}#command`;
  if (group) linkAbove(file, name === "group" ? own : entry, group, line);
  if (name === "group") for (const word of names) out.edge(afterKey(word), openKey(own), "opens", line);
  else {
    const shown = { kind: "command", name: names[0]!.replaceAll(HOLE, "*") };
    out.declare(entry, { kind: "entry", id: file.idOf(symbol), line, print: Number(isOnly), entry: shown });
    const around = isFlasks ? file.keysOf(["name", receiver]) : (group ?? []);
    const outer = symbol.local ? file.keyOf({ name: parentOf(symbol.name) }) : [];
    for (const used of [own, around, aboveKey(entry), outer, START_UP].flat()) out.edge(entry, used, "runs", line);
    out.edge(entry, loadKey(path), "loads", line, { timing: "loads" });
  }
  for (const word of names)
    out.edge(byNameKey(own), entry, "runs", line, word.includes(HOLE) ? {} : { gate: wordKey(word) });
  for (const each of symbol.steps ?? []) {
    if (each === step || each.role === "header" || CLICK.test(file.external(each.callee ?? "") ?? ""))
      file.claimed.set(each, "inert");
  }
  reviewCommand(file, site, isMadeBy(file, symbol, receiver, TYPER));
  if (!group) return;
  if (symbol.local) detach(file, file.symbol(parentOf(symbol.name))!, [`=${symbol.name}:`]);
  linkMember(file, group, isOnly ? entry : byNameKey(own), entry, line);
}

function linkCallback(file: PythonFile, { symbol, call, receiver }: Site): void {
  const group = groupAt(file, symbol, receiver);
  if (group) file.out.edge(aboveKey(group), file.keyOf(symbol), "runs", call.line);
}

function linkAbove({ out, path }: PythonFile, member: string, group: string, line: number): void {
  for (const to of [group, aboveKey(group)]) out.edge(aboveKey(member), to, "is in", line);
  out.edge(aboveKey(member), loadKey(path), "loads", line, { timing: "loads" });
}

function linkMember({ out }: PythonFile, group: string, named: string, entry: string, line: number): void {
  out.edge(group, named, "has the command", line, { timing: "stored", confidence: 0.9 });
  out.edge(group, entry, "has the command", line, { timing: "stored", confidence: 0.9, gate: openKey(group) });
  out.edge(ANY_COMMAND, openKey(group), "opens", line);
}

/** The node of a group that finds its commands by their exact names. One with a class of its own may accept any word. */
function groupAt(file: PythonFile, symbol: PythonSymbol, chain: string): string | undefined {
  const [target, other] = declarationsOf(file, chain);
  if (!target || other) return undefined;
  const isPlain =
    target.kind === "variable"
      ? isMadeBy(file, symbol, chain, TYPER) || isMadeBy(file, symbol, chain, GROUP)
      : decoratorsOf(file, chain).includes("group");
  return isPlain && !hasOwnClass(file.project, target.file, target.name)
    ? symbolKey(target.file, target.name)
    : undefined;
}

const hasOwnClass = defineQuery("click group class", (project, path: string, name: string): boolean => {
  const file = openFile(project, path);
  const isCustom = ({ call, callee, role }: Step): boolean =>
    call !== undefined &&
    (keyword(call, "cls") !== undefined ||
      keyword(call, "chain") !== undefined ||
      JSON.stringify(file.evaluate(keyword(call, "context_settings"))).includes("token_normalize_func") ||
      (role === "value" && !file.external(callee ?? "")));
  return file.symbol(name)?.steps?.some(isCustom) ?? false;
});

function decoratorsOf(file: PythonFile, chain: string | undefined): string[] {
  return declarationsOf(file, chain)
    .flatMap((target) => outlineOf(file.project, target.file).symbols.get(target.name)?.decorators ?? [])
    .map(tailOf);
}

/** Click 8.2 drops a suffix such as `_cmd`, and versions before 7 keep underscores. */
function namesOf(file: PythonFile, { symbol, call }: Site): string[] {
  const given = argument(call, 0, "name");
  const names = given === undefined ? [] : [textOf(file, symbol, given)];
  const dashed = tailOf(symbol.name).toLowerCase().replaceAll("_", "-");
  if (given === undefined) names.push(dashed.replace(/-(command|cmd|group|grp)$/, ""), dashed, tailOf(symbol.name));
  return unique(names.map((name) => (isWord(name) ? name : HOLE)));
}

/** A Typer app with one command runs it without its name. */
function isOnlyCommand(file: PythonFile, { symbol, receiver }: Site): boolean {
  const siblings = sitesOf(file).filter(
    (each) => each.receiver === receiver && /^(command|callback|add_typer)$/.test(each.name),
  );
  return siblings.length === 1 && isMadeBy(file, symbol, receiver, TYPER);
}

/** `cli.add_command(sync)` */
function linkAddition(file: PythonFile, { symbol, step, call, receiver, isOwn }: Site): void {
  const chain = chainOf(argument(call, 0, "cmd"));
  const group = groupAt(file, symbol, receiver);
  const [target] = declarationsOf(file, chain);
  const kind = decoratorsOf(file, chain).find((name) => name === "command" || name === "group");
  if (group && target && kind) {
    const member = symbolKey(target.file, target.name);
    linkAbove(file, kind === "group" ? member : `${member}#command`, group, call.line);
  }
  const isDeclared = target && kind && declaresCommand(file.project, target.file, target.name);
  if (!group || !isDeclared || !step || !isOwn || argument(call, 1, "name") !== undefined) return;
  const key = symbolKey(target.file, target.name);
  file.claimed.set(step, "inert");
  file.quiet.add(symbol);
  // A node of its own, so that taking the command out of the group is a change.
  const membership = `${file.path}#command ${group} ${key}`;
  file.out.declare(membership, { kind: "variable", id: file.idOf(symbol), line: call.line, print: 0, quiet: true });
  file.out.edge(key, membership, "is added by", call.line);
  linkMember(file, group, byNameKey(key), kind === "group" ? key : `${key}#command`, call.line);
}

const declaresCommand = defineQuery("click command", (project, path: string, name: string): boolean => {
  const file = openFile(project, path);
  return (
    file
      .symbol(name)
      ?.steps?.some(({ callee = "" }) => /^\w*click\.(command|group)$/.test(file.external(callee) ?? "")) ?? false
  );
});

/** `app.add_typer(users, name="users")` and `users = typer.Typer(name="users")`. */
function linkTyperName(file: PythonFile, { symbol, call, name, receiver }: Site): void {
  const group = groupAt(file, symbol, name === "Typer" ? symbol.name : (chainOf(call.args[0]) ?? ""));
  const outer = name === "Typer" ? undefined : groupAt(file, symbol, receiver);
  if (group && outer) linkAbove(file, group, outer, call.line);
  const given = keyword(call, "name");
  if (group && given !== undefined)
    file.out.edge(afterKey(textOf(file, symbol, given)), openKey(group), "opens", call.line);
}

/** `runner.invoke(cli, ["cache", "clear"])`, or a process that a test starts. */
function linkCommandLine(file: PythonFile, { symbol, call, name, receiver }: Site): void {
  const isProcess = isTestCode(file) && STARTS_PROCESS.test(file.external({ expr: call.callee }) ?? "");
  if (
    !isProcess &&
    (name !== "invoke" || /ctx|context/.test(receiver) || !(isTestCode(file) || /runner/i.test(receiver)))
  )
    return;
  const from = file.keyOf(symbol);
  const given = argument(call, isProcess ? 0 : 1, "args");
  file.out.edge(from, COMMAND_LINE, "runs", call.line);
  for (const line of given === undefined ? [[]] : wordsOf(file.evaluate(given, symbol))) {
    const words = line.filter((word) => !word.startsWith("-"));
    const known = words.filter(isWord);
    for (const word of known) file.out.edge(from, wordKey(word), "holds", call.line);
    // An option's value may stand between a group and its command, so every word before a gap counts.
    const gap = words.findLastIndex((word) => word.includes(HOLE));
    for (const word of [...words.slice(0, Math.max(0, gap)), ...words.slice(-1)])
      file.out.edge(from, afterKey(word), "runs", call.line);
    const isVague = isProcess
      ? words.at(-1)?.includes(HOLE) || line.includes("--help")
      : !isWord(line[0] ?? "") && (gap >= 0 || known.length === 0);
    if (isVague) file.out.guess(from, ANY_COMMAND, "unreadable_command", call.line);
  }
}
