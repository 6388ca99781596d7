/** The values of a log with one on each line. A process that was killed leaves half a line, which is passed over. */
export function jsonLines<Value>(text: string): Value[] {
  return text.split("\n").flatMap((line) => {
    try {
      return [JSON.parse(line)];
    } catch {
      return [];
    }
  });
}
