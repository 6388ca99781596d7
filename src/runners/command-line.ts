/** Below the limits of Windows (32,767 characters; 8,191 through `cmd`) and of macOS (1 MB with the environment). */
const LONGEST_LINE = process.platform === "win32" ? 7_000 : 120_000;

/** Splits arguments into runs that each fit on one command line, or on this share of one. */
export function batches(args: string[], share = 1): string[][] {
  const runs: string[][] = [[]];
  let length = 0;
  for (const arg of args) {
    const size = Buffer.byteLength(arg) + 3;
    if (length > 0 && length + size > LONGEST_LINE * share) {
      runs.push([]);
      length = 0;
    }
    runs.at(-1)!.push(arg);
    length += size;
  }
  return runs;
}

/** A relative path as an argument that no runner takes for a flag or an argument file. */
export function pathArgument(path: string): string {
  return /^[-@]/.test(path) ? `./${path}` : path;
}
