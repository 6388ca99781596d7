/** Click checks a command's options as it is declared, and Typer goes through all signatures to run any one command. */
import { type Call, calleeName, tailOf } from "../../languages/python/facts";
import type { PythonFile } from "../../languages/python/file";
import { callIn, keyword, type Site, sitesOf } from "../../languages/python/sites";
import { type Expr, isTagged } from "../../linking/expression";
import { Doubts, type Parameters } from "../python-doubts/doubts";
import { type Parameter, signaturesOf } from "../python-doubts/signatures";
import { basesOf, genericOf, libraryName, runsCode, unaliased, type Written } from "../python-doubts/written";

export const CLICK = /^(rich_|async)?click\./;

const COMMAND: Parameters = {
  names: ["name"],
  required: 0,
  options:
    /^((short_)?help|hidden|epilog|deprecated|no_args_is_help|context_settings|invoke_without_command|with_appcontext|rich_help_panel)$/,
};
const COMMON = "default|type|callback|metavar|envvar|required|is_eager|expose_value";
const SHOWN = "help|hidden|show_default|show_envvar|show_choices";
const ARGUMENT = new RegExp(`^(${COMMON})$`);
const OPTION = new RegExp(`^(${COMMON}|${SHOWN}|prompt|hide_input|confirmation_prompt|is_flag)$`);
const TYPER_PARAMETER = new RegExp(
  `^(default|callback|metavar|envvar|is_eager|${SHOWN}|min|max|exists|(file|dir)_okay|case_sensitive|rich_help_panel)$`,
);
const TYPES: Record<string, Parameters> = {
  Choice: { names: ["choices", "case_sensitive"], required: 1 },
  IntRange: { names: ["min", "max"], required: 0, options: /^clamp$/ },
  FloatRange: { names: ["min", "max"], required: 0 },
  File: { names: ["mode", "encoding"], required: 0 },
  Path: {
    names: ["exists"],
    required: 0,
    options: /^((file|dir)_okay|(writ|read)able|resolve_path|allow_dash|path_type)$/,
  },
};
const SCALAR = /^(str|int|float|bool|pathlib\.Path|uuid\.UUID|datetime\.datetime|typer\.File(Text|Binary)\w*)$/;

/** For a command whose decorators and header have been taken out of its module's load. */
export function reviewCommand(file: PythonFile, site: Site, isTyper: boolean): void {
  const { symbol, call } = site;
  const doubts = new Doubts(file);
  doubts.arguments(call, COMMAND);
  for (const other of sitesOf(file)) {
    const name = other.symbol === symbol && other.isDecorator ? (file.external(other.step!.callee ?? "") ?? "") : "";
    if (other !== site && CLICK.test(name)) reviewDecorator(doubts, tailOf(name), other);
  }
  if (!isTyper) doubts.defaults(symbol);
  else
    for (const { parameters } of signaturesOf(file.project, file.path, symbol.name))
      for (const parameter of parameters) reviewParameter(doubts, parameter);
  doubts.link(site);
}

function reviewDecorator(doubts: Doubts, name: string, { call, step }: Site): void {
  if (!step!.call && /^pass_(context|obj)$/.test(name)) return;
  if (!step!.call || (name !== "option" && name !== "argument")) {
    doubts.doubt(name, doubts.written(["call", call.callee, call.args, call.keywords ?? []]));
    return;
  }
  const names = call.args.filter((arg) => !isFlag(arg));
  const isNamed = name === "option" ? names.length < call.args.length && names.length < 2 : call.args.length === 1;
  if (!isNamed || !names.every((each) => typeof each === "string" && /^[a-z_][\w-]*$/i.test(each)))
    doubts.doubt(name, ...call.args.map((arg) => doubts.written(arg)));
  reviewOptions(doubts, call, name === "option" ? OPTION : ARGUMENT);
}

function isFlag(expr: Expr): boolean {
  return typeof expr === "string" && /^--?[a-z][\w-]*(\/--[a-z][\w-]*)?$/i.test(expr);
}

/** Whether one of the other keywords passes turns on the rest, as with `multiple=True, default=1`. */
function reviewOptions(doubts: Doubts, call: Call, plain: RegExp): void {
  const { keywords = [] } = call;
  const made = callIn(keyword(call, "type"), 0);
  const isKnown = made && CLICK.test(doubts.file.external({ expr: made.callee }) ?? "");
  const parameters = isKnown && Object.hasOwn(TYPES, calleeName(made)) ? TYPES[calleeName(made)] : undefined;
  if (parameters) doubts.arguments(made!, parameters);
  const others = keywords.filter(([name]) => !(parameters && name === "type"));
  for (const [name, value] of others) if (runsCode(value)) doubts.doubt(name, doubts.written(value));
  if (others.some(([name]) => !plain.test(name)))
    doubts.doubt(
      JSON.stringify(others.filter(([name]) => name !== "help").map(([name, value]) => [name, sortOf(value)])),
    );
}

function sortOf(value: Expr): Expr {
  if (typeof value === "string") return "";
  return isTagged(value, "list") ? value[1].length : value;
}

function reviewParameter(doubts: Doubts, { annotation, initial }: Parameter): void {
  const declared = unaliased(doubts.written(annotation));
  const generic = genericOf(declared);
  const [type = declared, ...notes] = generic?.name === "Annotated" ? generic.args : [];
  if (annotation !== undefined && libraryName(type) !== "typer.Context" && !isSureType(type))
    doubts.doubt("type", type);
  const value = unaliased(doubts.written(initial));
  const markers = [...notes, value].filter((each) => each !== value || callIn(value.expr, 0));
  if (runsCode(initial) && !markers.includes(value)) doubts.doubt("default", value);
  for (const marker of markers) {
    const call = callIn(marker.expr, 0);
    const kind = /^typer\.(Option|Argument)$/.exec(libraryName({ ...marker, expr: call?.callee }))?.[1];
    // Without `Annotated`, the default comes first.
    const flags = call?.args.slice(marker === value ? 1 : 0) ?? [];
    const isSure =
      kind !== undefined &&
      markers.length === 1 &&
      flags.every((flag) => kind === "Option" && isFlag(flag)) &&
      !call!.args.some(runsCode) &&
      call!.keywords!.every(
        ([name, given]) => TYPER_PARAMETER.test(name) && !runsCode(given) && (name !== "default" || marker === value),
      );
    if (!isSure) doubts.doubt(`parameter ${markers.length}`, { ...marker, expr: withoutHelp(call) ?? marker.expr });
  }
}

function withoutHelp(call: Call | undefined): Expr | undefined {
  const keywords = call?.keywords?.filter(([name, value]) => name !== "help" || runsCode(value));
  return call && ["call", call.callee, call.args, keywords ?? []];
}

/** https://typer.tiangolo.com/tutorial/parameter-types/ */
function isSureType(given: Written, around: string[] = []): boolean {
  const written = unaliased(given);
  const generic = genericOf(written);
  if (!generic) return SCALAR.test(libraryName(written)) || basesOf(written).some((base) => base.startsWith("enum."));
  const [only, other] = generic.args.filter((each) => libraryName(each) !== "None");
  const mayWrap = /^(Optional|Union)$/.test(generic.name)
    ? around.length === 0
    : /^[lL]ist$/.test(generic.name) && !around.some((name) => /^[lL]ist$/.test(name));
  return mayWrap && only !== undefined && other === undefined && isSureType(only, [...around, generic.name]);
}
