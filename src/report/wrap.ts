/** Joins the parts with spaces into lines of at most `width` columns. A part is never broken, so paths stay whole. */
export function wrap(parts: string[], width: number): string[] {
  const lines: string[] = [];
  for (const part of parts) {
    const last = lines.at(-1);
    if (last === undefined || last.length + part.length >= width) lines.push(part);
    else lines[lines.length - 1] = `${last} ${part}`;
  }
  return lines;
}

/** A sentence that starts after `first` and goes on after `rest`. */
export function wrapText(text: string, width: number, first = "", rest = first): string {
  const lines = wrap(text.split(" "), width - Math.max(first.length, rest.length));
  return first + lines.map((line) => line.trim()).join(`\n${rest}`);
}

/** Text for a pipe or a log keeps each sentence on one line, where a search can find it. */
export function widthOf(stream: { isTTY?: boolean; columns?: number }): number {
  return (stream.isTTY && stream.columns) || Number.POSITIVE_INFINITY;
}

/** Sections of lines as one text, with a blank line between those that are not empty. */
export function paragraphs(sections: string[][]): string {
  const blocks = sections.filter((lines) => lines.length > 0).map((lines) => lines.join("\n"));
  return `${blocks.join("\n\n")}\n`;
}
