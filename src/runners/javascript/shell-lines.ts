import { parse } from "shell-quote";
import { joinPath } from "../../base/paths";
import { expanded, referenceTo } from "./variables";

/** One command of a line for a shell. */
export interface Line {
  /** They may refer to variables. Redirections are left out. */
  words: string[];
  /** Whether the shell does nothing but start it: no globs, redirections, variables or built-ins. */
  isLiteral: boolean;
  /** Whether nothing but `&&` joins it to the commands before it and to the next. */
  isChained: boolean;
  /** Whether its output goes to a file that tests may load. */
  writesFile?: boolean;
}

const BUILT_IN = /^([.[{!]|source|if|for|while|case|test|set|unset|eval|exec|trap|wait|pushd|popd|umask|ulimit)$/;

/** The words of each command in a line for a shell. Variables have their defaults. */
export function splitCommands(text: string): string[][] {
  return linesIn(text).map(({ words }) => words.map((word) => expanded(word)));
}

export function linesIn(text: string): Line[] {
  const lines: Line[] = [{ words: [], isLiteral: true, isChained: !/\$\(|`|\n/.test(text) }];
  let isRedirected = false;
  for (const token of tokensOf(text)) {
    const line = lines.at(-1)!;
    if (typeof token === "string" || "pattern" in token) {
      const word = typeof token === "string" ? token : token.pattern;
      if (!isRedirected) line.words.push(word);
      else if (/\.([cm]?js|json|css)$/.test(word)) line.writesFile = true;
      line.isLiteral &&= word === token && (/^\w+=/.test(word) || (word === expanded(word) && !/^~|\{.*,/.test(word)));
    } else if ("op" in token && /[<>]/.test(token.op)) {
      if (line.words.at(-1) === "2") line.words.pop();
      line.isLiteral = false;
      isRedirected = true;
    } else {
      line.isChained &&= !("op" in token) || token.op === "&&";
      lines.push({ words: [], isLiteral: true, isChained: line.isChained });
      isRedirected = false;
    }
  }
  for (const line of lines) {
    line.words = line.words.filter((word) => expanded(word) !== "");
    line.isLiteral &&= !BUILT_IN.test(line.words[0] ?? "");
  }
  return lines.filter(({ words }) => words.length > 0);
}

function tokensOf(line: string): ReturnType<typeof parse> {
  try {
    return parse(withGlobs(line), referenceTo);
  } catch {
    // The shell would refuse the line too.
    return [];
  }
}

const FIND = /(?:\$\(|`)find ((?:[\w./][\w./*-]* )+)[^()`]*?-name ["']?([^\s"'()`]+)([^()`]*)[)`]/g;

/**
 * Paths that the shell works out, as globs that cover them.
 *
 *     mocha $(find src -name '*.spec.js') test/$DATABASE/*.js
 */
function withGlobs(line: string): string {
  const found = (_: string, folders: string, name: string, rest: string): string => {
    const names = [name, ...Array.from(rest.matchAll(/-or? -name ["']?([^\s"']+)/g), ([, other]) => other)];
    return names
      .flatMap((each) =>
        folders
          .trim()
          .split(" ")
          .map((folder) => `${joinPath(folder, "**")}/${each}`),
      )
      .join(" ");
  };
  return line.replace(FIND, found).replace(/(?<=\/)(?<!(?:^|\s)\w+=\S*)\$(\w+|\{\w+\})/g, "*");
}
