import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { nearest } from "../base/text";
import { UserError } from "../base/user-error";

export interface Flag {
  /** The placeholder of its value, such as `REF`. A flag without one is a switch. */
  value?: string;
  /** Whether it takes every word up to the next flag. */
  many?: boolean;
  short?: string;
  help: string;
  /** The heading that it stands under in the help, if not the first. */
  group?: string;
}

export type Flags = Record<string, Flag>;

export function inGroup(group: string, flags: Flags): Flags {
  return Object.fromEntries(Object.entries(flags).map(([name, flag]) => [name, { ...flag, group }]));
}

export interface Command {
  name: string;
  summary: string;
  /** What a new user must know beyond the summary. */
  details?: string;
  /** What follows the name on the usage line. */
  usage: string;
  flags: Flags;
  /** How many words it takes besides flags; none unless given. */
  operands?: number;
  /** Whether it takes arguments for a runner after `--`. */
  passesThrough?: boolean;
  /** The exit code when there is no answer, for a drop-in whose original gives 2 another meaning. */
  errorCode?: number;
  examples: [command: string, purpose: string][];
  /** Returns the exit code. */
  run(args: Arguments): Promise<number>;
}

export const GENERAL = "General";

export const COMMON_FLAGS = inGroup(GENERAL, {
  directory: { short: "C", value: "DIR", help: "Run as if started in DIR" },
  help: { short: "h", help: "Show this help" },
});

/** A command's arguments, checked against its flags. */
export class Arguments {
  readonly operands: string[] = [];
  /** What came after `--`. */
  readonly rest: string[] = [];
  private readonly values = new Map<string, string[]>();

  constructor(
    private readonly command: Command,
    argv: string[],
  ) {
    const flags = { ...command.flags, ...COMMON_FLAGS };
    const options = Object.entries(flags).map(([name, { value, short }]) => [
      name,
      { type: value ? "string" : "boolean", ...(short && { short }) },
    ]);
    const { tokens } = parseArgs({ args: argv, options: Object.fromEntries(options), strict: false, tokens: true });
    let sink = this.operands;
    for (const token of tokens) {
      if (token.kind === "option-terminator") sink = command.passesThrough ? this.rest : sink;
      else if (token.kind === "positional") sink.push(token.value);
      else {
        const flag = Object.hasOwn(flags, token.name) ? flags[token.name] : undefined;
        if (!flag) throw this.unknownFlag(token.rawName, Object.keys(flags));
        const isMissing = token.value === undefined || (!token.inlineValue && token.value.startsWith("--"));
        if (flag.value && isMissing) throw this.misuse(`${token.rawName} needs a value (${flag.value})`);
        if (!flag.value && token.value !== undefined) throw this.misuse(`${token.rawName} takes no value`);
        const values = [...(this.values.get(token.name) ?? []), token.value ?? ""];
        this.values.set(token.name, values);
        sink = flag.many ? values : this.operands;
      }
    }
    const surplus = this.operands[command.operands ?? 0];
    if (surplus !== undefined)
      throw this.misuse(
        `unexpected argument "${surplus}"${command.passesThrough ? "; the runner's arguments go after --" : ""}`,
      );
  }

  /** The folder that the command works from. */
  get cwd(): string {
    return resolve(...this.list("directory"));
  }

  has(name: string): boolean {
    return this.values.has(name);
  }

  text(name: string): string | undefined {
    return this.values.get(name)?.at(-1);
  }

  list(name: string): string[] {
    return this.values.get(name) ?? [];
  }

  number(name: string): number | undefined {
    const text = this.text(name);
    if (text !== undefined && !/^\d+$/.test(text)) throw this.misuse(`--${name} takes a whole number, not "${text}"`);
    return text === undefined ? undefined : Number(text);
  }

  /** One of the choices; the first unless given. */
  choice<Choice extends string>(name: string, choices: readonly Choice[]): Choice {
    const text = this.text(name) ?? choices[0];
    const chosen = choices.find((choice) => choice === text);
    if (!chosen) throw this.misuse(`--${name} takes one of ${choices.join(", ")}, not "${text}"`);
    return chosen;
  }

  /** Refuses more than one of these flags. */
  exclusive(...names: string[]): void {
    const [one, other] = names.filter((name) => this.has(name));
    if (other) throw this.misuse(`--${one} and --${other} cannot be used together`);
  }

  misuse(problem: string): UserError {
    return new UserError(`${problem}. See \`whichtests ${this.command.name} --help\`.`);
  }

  private unknownFlag(given: string, known: string[]): UserError {
    if (given === "--json" && known.includes("format")) return new UserError("unknown flag --json. Use --format json.");
    const meant = given.startsWith("--") ? nearest(given.slice(2), known) : undefined;
    if (meant) return new UserError(`unknown flag ${given}. Did you mean --${meant}?`);
    return this.misuse(
      `unknown flag ${given}${this.command.passesThrough ? "; the runner's arguments go after --" : ""}`,
    );
  }
}
