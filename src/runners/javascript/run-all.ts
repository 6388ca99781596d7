/** `run-s`, `run-p` and `npm-run-all`: https://github.com/mysticatea/npm-run-all/blob/master/docs/npm-run-all.md */
import { matchesGlob } from "../../base/globs";

export interface Listed {
  name: string;
  args: string[];
  isParallel: boolean;
  /** It watches, or another's end is meant to stop it. */
  mayNotEnd: boolean;
}

/**
 * The scripts that such a command starts, in order.
 *
 *     npm-run-all build --parallel test:* "lint -- --quiet"
 */
export function scriptsListed([program = "", ...words]: string[], scripts: Map<string, string>): Listed[] {
  if (!/^(run-[sp]|npm-run-all2?)$/.test(program)) return [];
  const asPath = (name: string): string => name.replaceAll(":", "/");
  const isRace = words.some((word) => /^(-[a-z]*r[a-z]*|--race)$/.test(word));
  let isParallel = program === "run-p";
  return words.slice(0, words.includes("--") ? words.indexOf("--") : undefined).flatMap((word) => {
    if (/^(-[a-z]*p[a-z]*|--parallel)$/.test(word)) isParallel = true;
    else if (program !== "run-p" && /^(-[a-z]*s[a-z]*|--serial|--sequential)$/.test(word)) isParallel = false;
    const [pattern = "", ...args] = word.split(" ").filter((each) => each !== "--" && !/^\{.*\}$/.test(each));
    return [...scripts.keys()]
      .filter((name) => !pattern.startsWith("-") && matchesGlob(asPath(name), asPath(pattern)))
      .map((name) => ({
        name,
        args,
        isParallel,
        mayNotEnd: isRace || /watch|serve|\s-w\s*$/.test(`${name} ${scripts.get(name)} ${args}`),
      }));
  });
}
