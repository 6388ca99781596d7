import { groupBy } from "../base/collections";
import { wrap, wrapText } from "../report/wrap";
import { COMMON_FLAGS, type Command, type Flag, GENERAL } from "./command";

const WIDTH = 80;

/** A command that is in none of these stands under the first heading. */
const SECTIONS: Record<string, string[]> = {
  "Ask about a change": [],
  "Check and set up": ["doctor", "audit", "hooks", "guard", "mcp"],
  "Stand in for another tool": ["changed-symbols", "impacted-tests", "affected-tests", "find-for-changes"],
};

type Row = [left: string, right: string];

export function overview(commands: Command[]): string {
  const titles = Object.keys(SECTIONS);
  const byTitle = groupBy(commands, ({ name }) => titles.find((title) => SECTIONS[title]!.includes(name)) ?? titles[0]);
  return page([
    "whichtests says which tests a change can break, shows why, and runs just those.",
    "Usage: whichtests [COMMAND] [FLAGS]",
    ...tables(titles.map((title) => [title, byTitle.get(title)!.map(({ name, summary }): Row => [name, summary])])),
    ...tables([
      [
        "Examples",
        [
          ["whichtests", "What does my branch need to run?"],
          ["whichtests run", "Run it"],
          ["whichtests doctor", "Does whichtests understand this repository?"],
          ["whichtests run --help", "The flags and examples of one command"],
          ["whichtests --version", "Which version is this?"],
        ],
      ],
    ]),
  ]);
}

export function helpFor({ name, summary, details, usage, flags, examples }: Command): string {
  const groups = groupBy(Object.entries({ ...flags, ...COMMON_FLAGS }), ([, { group }]) => group ?? "Flags");
  const rank = (title: string): number => (title === "Flags" ? 0 : title === GENERAL ? 2 : 1);
  const sorted = [...groups].sort(([one], [other]) => rank(one) - rank(other));
  return page([
    wrapText(`${summary}.${details ? ` ${details}` : ""}`, WIDTH),
    `Usage: ${wrap(`whichtests ${name} ${usage}`.split(/ (?=[[-])/), WIDTH - 7).join("\n         ")}`,
    ...tables(sorted.map(([title, inGroup]) => [title, inGroup.map(flagRow)])),
    ["Examples:", ...examples.flatMap(exampleLines)].join("\n"),
  ]);
}

function flagRow([name, { short, value, many, help }]: [string, Flag]): Row {
  return [`${short ? `-${short}, ` : ""}--${name}${value ? ` ${value}${many ? "..." : ""}` : ""}`, help];
}

/** A long command goes on before a flag, as a shell allows. */
function exampleLines([command, purpose]: Row): string[] {
  return [wrapText(purpose, WIDTH, "  # "), `  ${wrap(command.split(/ (?=--\w)/), WIDTH - 6).join(" \\\n    ")}`];
}

/** Tables under headings, with their second columns in line. */
function tables(sections: [title: string, rows: Row[]][]): string[] {
  const indent = Math.max(...sections.flatMap(([, rows]) => rows.map(([left]) => left.length))) + 4;
  const line = ([left, right]: Row): string => wrapText(right, WIDTH, `  ${left}`.padEnd(indent), " ".repeat(indent));
  return sections.map(([title, rows]) => [`${title}:`, ...rows.map(line)].join("\n"));
}

function page(blocks: string[]): string {
  return `${blocks.join("\n\n")}\n`;
}
