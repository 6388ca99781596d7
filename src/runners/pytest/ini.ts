/** A config that pytest would refuse, and the line at fault. */
export class ConfigError extends Error {
  constructor(
    message: string,
    readonly line = 1,
  ) {
    super(message);
  }
}

export type IniSections = Map<string, Map<string, string>>;

/** Reads Python's dialect of INI, in which an indented line continues a value. The npm parsers read PHP's. */
export function parseIni(text: string): IniSections {
  const sections: IniSections = new Map();
  let section: Map<string, string> | undefined;
  let name: string | undefined;
  text.split("\n").forEach((line, index) => {
    const content = line.trim();
    if (content === "" || /^[#;]/.test(content)) return;
    const header = /^\[([^#;]+)\]\s*(?:[#;].*)?$/.exec(line)?.[1];
    const pair = /^([^\s=:][^=:]*)[=:](.*)$/.exec(line);
    if (header !== undefined) {
      if (sections.has(header)) throw new ConfigError(`the section [${header}] comes twice`, index + 1);
      section = new Map();
      sections.set(header, section);
      name = undefined;
    } else if (section && name !== undefined && /^[\s[]/.test(line)) {
      section.set(name, `${section.get(name)}\n${content}`.trimStart());
    } else if (section && pair) {
      name = pair[1]!.trim();
      if (section.has(name)) throw new ConfigError(`the option "${name}" comes twice`, index + 1);
      section.set(name, pair[2]!.trim());
    } else throw new ConfigError("expected a [section], or a name and a value inside one", index + 1);
  });
  return sections;
}

/** Splits like Python's `shlex`: `-m "not slow"` is two words. */
export function splitWords(text: string): string[] {
  const words = text.match(/(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^\s"'\\])+|\S/gs) ?? [];
  if (words.some((word) => /^["'\\]$/.test(word))) throw new ConfigError(`a quote is not closed in: ${text}`);
  return words.map((word) =>
    word.replace(
      /"((?:\\.|[^"\\])*)"|'([^']*)'|\\(.)/gs,
      (_, double?: string, single?: string, escaped?: string) =>
        double?.replace(/\\(["\\])/g, "$1") ?? single ?? escaped ?? "",
    ),
  );
}
