import { isatty } from "node:tty";
import { grouped } from "../base/text";
import { printable, styleFor } from "../report/style";
import type { TextOptions } from "../report/text";
import type { Arguments } from "./command";

/** Results go to stdout. */
export function print(text: string): void {
  // A reader that has seen enough, such as `head`, closes the pipe; that is no error of ours.
  if (process.stdout.listenerCount("error") === 0) process.stdout.on("error", () => {});
  process.stdout.write(text);
}

export function printJson(value: unknown): void {
  print(`${JSON.stringify(value, null, 2)}\n`);
}

/** Progress and notes go to stderr. */
export function note(line: string): void {
  process.stderr.write(`${line}\n`);
}

export function warn(message: string): void {
  note(`${styleFor(process.stderr).yellow("warning")}: ${printable(message)}`);
}

export function textOptions(args: Arguments): TextOptions {
  return { style: styleFor(process.stdout), verbose: args.has("verbose") };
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
  let due = performance.now() + QUIET_MS;
  let shown = false;
  return {
    update(done, total) {
      if (performance.now() < due) return;
      due = isatty(2) ? performance.now() + REDRAW_MS : Number.POSITIVE_INFINITY;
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
