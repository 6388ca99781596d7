import { COMMON_FLAGS, type Command } from "./command";

const WIDTH = 80;

export function overview(commands: Command[]): string {
  return [
    "whichtests says which tests a change can break, shows why, and runs just those.",
    "",
    "Usage: whichtests [COMMAND] [FLAGS]",
    "",
    "Commands:",
    ...table(commands.map(({ name, summary }) => [name, summary])),
    "",
    "Examples:",
    ...table([
      ["whichtests", "What does my branch need to run?"],
      ["whichtests run", "Run it"],
      ["whichtests run --help", "The flags and examples of one command"],
    ]),
    "",
  ].join("\n");
}

export function helpFor({ name, summary, usage, flags, examples }: Command): string {
  const rows = Object.entries({ ...flags, ...COMMON_FLAGS }).map(
    ([flag, { short, value, many, help }]): [string, string] => [
      `${short ? `-${short}, ` : ""}--${flag}${value ? ` ${value}${many ? "..." : ""}` : ""}`,
      help,
    ],
  );
  return [
    ...wrap(`${summary}.`, WIDTH),
    "",
    `Usage: whichtests ${name} ${usage}`,
    "",
    "Flags:",
    ...table(rows),
    "",
    "Examples:",
    ...examples.flatMap(([command, purpose]) => [`  # ${purpose}`, `  ${command}`]),
    "",
  ].join("\n");
}

function table(rows: [string, string][]): string[] {
  const indent = Math.max(...rows.map(([left]) => left.length)) + 4;
  return rows.flatMap(([left, right]) =>
    wrap(right, WIDTH - indent).map((line, index) => (index === 0 ? `  ${left}` : "").padEnd(indent) + line),
  );
}

function wrap(text: string, width: number): string[] {
  const lines = [""];
  for (const word of text.split(" ")) {
    const last = lines.at(-1)!;
    if (last !== "" && last.length + word.length >= width) lines.push(word);
    else lines[lines.length - 1] = last === "" ? word : `${last} ${word}`;
  }
  return lines;
}
