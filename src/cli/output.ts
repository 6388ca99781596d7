import { fstatSync, writeFileSync } from "node:fs";
import { isatty } from "node:tty";
import { clock } from "../base/clock";
import { grouped } from "../base/text";
import { messageOf, UserError } from "../base/user-error";
import { printable, styleFor } from "../report/style";
import type { TextOptions } from "../report/text";
import { widthOf, wrapText } from "../report/wrap";
import type { Arguments } from "./command";

/** Results go to stdout. */
export function print(text: string): void {
  if (!fstatSync(1).isFile()) {
    write(process.stdout, text);
    return;
  }
  // Node's stream passes over a short write to a file, and half a selection looks like a whole one.
  try {
    writeFileSync(1, text);
  } catch (error) {
    throw new UserError(`cannot write the output (${messageOf(error)}). Make room, or send it elsewhere.`);
  }
}

/** A reader that has seen enough, such as `head`, closes the pipe; that is no error of ours. */
function write(stream: NodeJS.WriteStream, text: string): void {
  if (stream.listenerCount("error") === 0) stream.on("error", () => {});
  stream.write(text);
}

export function printJson(value: unknown): void {
  print(jsonText(value));
}

/** Progress and notes go to stderr. */
export function note(line: string): void {
  write(process.stderr, `${line}\n`);
}

export function warn(message: string): void {
  const text = wrapText(`warning: ${printable(message)}`, widthOf(process.stderr), "", "  ");
  note(text.replace("warning", styleFor(process.stderr).yellow));
}

export function textOptions(args: Arguments, stream: NodeJS.WriteStream = process.stdout): TextOptions {
  return { style: styleFor(stream), verbose: args.has("verbose"), width: widthOf(stream) };
}

const QUIET_MS = 1000;
const REDRAW_MS = 100;
const BAR = 24;

export interface Progress {
  update(done: number, total: number): void;
  clear(): void;
}

/** A bar on a terminal, for work that turns out to take over a second. */
export function progressBar(label: string): Progress {
  let due = clock() + QUIET_MS;
  let shown = false;
  return {
    update(done, total) {
      if (clock() < due) return;
      due = isatty(2) ? clock() + REDRAW_MS : Number.POSITIVE_INFINITY;
      if (!isatty(2)) return;
      shown = true;
      const bar = "#".repeat(Math.round((BAR * done) / total)).padEnd(BAR, ".");
      process.stderr.write(`\r${label} [${bar}] ${grouped(done)} of ${grouped(total)}\u001b[K`);
    },
    clear() {
      if (shown) process.stderr.write("\r\u001b[K");
      shown = false;
    },
  };
}

export function jsonText(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
