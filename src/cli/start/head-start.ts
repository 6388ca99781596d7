import { STATUS, WHEREABOUTS } from "../../git/questions";
import { type Started, startGit } from "../../git/start";

const ANALYSING = /^(select|run|changes|why|impact)$|^-/;
const ELSEWHERE = /^(-[ChV]|--(directory|head|help|version))/;

/** Starts git for a command that is going to compare this folder's working tree, so that it works while the rest loads. */
export function headStart(argv: string[]): Started[] {
  if (!ANALYSING.test(argv[0] ?? "select") || argv.some((word) => ELSEWHERE.test(word))) return [];
  try {
    return [STATUS, WHEREABOUTS].map((args) => startGit(process.cwd(), args));
  } catch {
    // The folder is gone, which the command itself will report.
    return [];
  }
}
