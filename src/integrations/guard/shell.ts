/**
 * Reads a command line as far as needed to tell which programs it starts. It is written here because the guard has
 * about ten milliseconds, and the small libraries know neither here-documents nor command substitution, which is
 * where a commit message that mentions `pytest` usually stands.
 */

export type Dialect = "posix" | "powershell";

/** Stands in a word for a part that only running the line would tell, such as `$FILES`. */
export const UNKNOWN = "\0";

/** A command's words, assignments included and redirections left out, or the commands of a subshell. */
export type ShellNode = { words: string[] } | { subshell: ShellNode[] };

/** Gives nothing for a line that a shell would refuse, such as one with an open quote. */
export function parseShell(line: string, dialect: Dialect = "posix"): ShellNode[] {
  try {
    return new Parser(line.replaceAll("\r\n", "\n"), dialect, 0).list("");
  } catch (error) {
    if (error instanceof Refused) return [];
    throw error;
  }
}

class Refused extends Error {}

const DEEPEST = 50;
const REDIRECTION = /(?:\d+|&|\*)?(<<<|<<-?|>>|[<>]&|<>|>\||[<>])[ \t]*/y;
const PARAMETER = /\$(?:[A-Za-z_]\w*|[\d@*#?$!-])/y;
const WORD_END = " \t\n;&|()<>";
/** These stand before a command without being one. */
const KEYWORD = /^(if|then|elif|else|fi|while|until|do|done|!|\{|\})$/;
const C_ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r" };

class Parser {
  private at = 0;
  /** The here-documents whose bodies start on the next line. */
  private documents: { end: string; indented: boolean }[] = [];
  private readonly escape: string;

  constructor(
    private readonly text: string,
    private readonly dialect: Dialect,
    private depth: number,
  ) {
    this.escape = dialect === "posix" ? "\\" : "`";
  }

  /** The commands up to `)`, or up to the end for the empty string. */
  list(closer: ")" | ""): ShellNode[] {
    if (++this.depth > DEEPEST) throw new Refused();
    const nodes: ShellNode[] = [];
    let words: string[] = [];
    let openCases = 0;
    const finish = (): void => {
      if (words[0] === "case") openCases++;
      else if (words[0] === "esac") openCases--;
      else if (words.length > 0) nodes.push({ words });
      words = [];
    };
    for (let next = this.skipBlanks(); next !== ""; next = this.skipBlanks()) {
      if (next === "#") this.skipLine();
      else if (/^[<>]\(/.test(this.text.slice(this.at, this.at + 2))) words.push(this.substitution(nodes, 2));
      else if (this.redirection(nodes)) continue;
      else if (next === "(") {
        this.at++;
        const inside = this.list(")");
        // After a word, brackets hold an array or mark a function, and neither runs anything yet.
        if (words.length === 0 || words[0] === "time") nodes.push({ subshell: inside });
        else if (inside.length === 0) this.skipFunctionBody();
        words = [];
      } else if (next === ")") {
        this.at++;
        const isPattern = words[0] === "case" || (openCases > 0 && words[0] !== "esac");
        if (isPattern && words[0] !== "case") words = [];
        finish();
        if (isPattern) continue;
        if (closer === "") throw new Refused();
        this.depth--;
        return nodes;
      } else if (WORD_END.includes(next)) {
        this.at++;
        finish();
        if (next === "\n") this.skipDocuments();
      } else {
        const word = this.word(nodes);
        if (words.length > 0 || !KEYWORD.test(word)) words.push(word);
      }
    }
    if (closer !== "") throw new Refused();
    finish();
    return nodes;
  }

  /** Returns the next character, or the empty string at the end. */
  private skipBlanks(): string {
    for (;;) {
      const next = this.text.charAt(this.at);
      if (next === " " || next === "\t") this.at++;
      else if (next === this.escape && this.text[this.at + 1] === "\n") this.at += 2;
      else return next;
    }
  }

  private skipLine(): string {
    const start = this.at;
    const end = this.text.indexOf("\n", start);
    this.at = end < 0 ? this.text.length : end;
    return this.text.slice(start, this.at);
  }

  private skipFunctionBody(): void {
    const end = /[\s;]\}(?=[\s;]|$)/g;
    end.lastIndex = this.at;
    if (this.skipBlanks() === "{") this.at = end.test(this.text) ? end.lastIndex : this.text.length;
  }

  private skipDocuments(): void {
    for (const { end, indented } of this.documents.splice(0)) {
      while (this.at < this.text.length) {
        const line = this.skipLine();
        this.at++;
        if ((indented ? line.replace(/^\t+/, "") : line) === end) break;
      }
    }
  }

  private redirection(nodes: ShellNode[]): boolean {
    const operator = this.take(REDIRECTION)?.[1];
    if (operator === undefined) return false;
    const target = this.word(nodes);
    if (operator === "<<" || operator === "<<-") this.documents.push({ end: target, indented: operator === "<<-" });
    return true;
  }

  /** One word without its quotes. The commands that it substitutes go to `nodes`. */
  private word(nodes: ShellNode[]): string {
    let word = "";
    while (this.at < this.text.length && !WORD_END.includes(this.text[this.at]!)) {
      const pair = this.text.slice(this.at, this.at + 2);
      if (this.dialect === "powershell" && /^@['"]$/.test(pair)) word += this.until(`\n${pair[1]}@`, 2);
      else if (pair[0] === "'") word += this.until("'", 1);
      else if (pair === "$'") word += this.cString();
      else if (pair[0] === '"') word += this.doubleQuoted(nodes);
      else if (pair[0] === this.escape) {
        word += pair[1] === "\n" ? "" : (pair[1] ?? pair);
        this.at += 2;
      } else word += this.character(nodes);
    }
    return word;
  }

  private doubleQuoted(nodes: ShellNode[]): string {
    let text = "";
    for (this.at++; this.text[this.at] !== '"'; ) {
      if (this.at >= this.text.length) throw new Refused();
      const escaped = this.text[this.at] === this.escape ? this.text.charAt(this.at + 1) : "";
      if (escaped !== "" && '"\\$`\n'.includes(escaped)) {
        text += escaped === "\n" ? "" : escaped;
        this.at += 2;
      } else text += this.character(nodes);
    }
    this.at++;
    return text;
  }

  private cString(): string {
    const body = this.take(/\$'((?:[^'\\]|\\[\s\S])*)'/y)?.[1];
    if (body === undefined) throw new Refused();
    return body.replace(/\\([\s\S])/g, (_, letter: string) => C_ESCAPES[letter] ?? letter);
  }

  /** A plain character, or an expansion. */
  private character(nodes: ShellNode[]): string {
    const pair = this.text.slice(this.at, this.at + 2);
    if (pair === "$(") return this.substitution(nodes, 2);
    if (pair === "${") {
      this.until("}", 2);
      return UNKNOWN;
    }
    if (pair[0] === "`" && this.dialect === "posix") {
      nodes.push({ subshell: new Parser(this.until("`", 1), this.dialect, this.depth).list("") });
      return UNKNOWN;
    }
    // PowerShell's `$env:NAME = "text"` reads on as the assignment `NAME=text`.
    const assigned = this.dialect === "powershell" ? this.take(/\$env:(\w+)\s*=\s*/iy) : undefined;
    if (assigned) return `${assigned[1]}=`;
    return this.take(PARAMETER) ? UNKNOWN : this.text[this.at++]!;
  }

  private substitution(nodes: ShellNode[], opener: number): string {
    this.at += opener;
    nodes.push({ subshell: this.list(")") });
    return UNKNOWN;
  }

  private until(closer: string, opener: number): string {
    const start = this.at + opener;
    const end = this.text.indexOf(closer, start);
    if (end < 0) throw new Refused();
    this.at = end + closer.length;
    return this.text.slice(start, end);
  }

  private take(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.text);
    if (match) this.at = pattern.lastIndex;
    return match ?? undefined;
  }
}
