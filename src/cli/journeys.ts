import { nearest } from "../base/text";
import { COMPARISON_FLAGS } from "./asking";
import { type Arguments, type Command, inGroup } from "./command";
import { exportMap, proposeRegistry } from "./journeys/files";
import { recordOutcome, showSummary } from "./journeys/ledger";
import { selectJourneys, verifyJourneys } from "./journeys/select";

const COMPARING = Object.keys(COMPARISON_FLAGS);

/** Each with the flags that it takes besides the shared ones. */
const SUBCOMMANDS: Record<string, [run: (args: Arguments) => Promise<number>, flags: string[]]> = {
  select: [selectJourneys, COMPARING],
  verify: [verifyJourneys, COMPARING],
  propose: [proposeRegistry, ["target", "out", "no-cache"]],
  export: [exportMap, ["out", "into-target", "no-cache"]],
  record: [recordOutcome, ["journey", "outcome", "commit", "note", "summary", "export-kb"]],
  summary: [showSummary, ["export-kb"]],
};

export const journeys: Command = {
  name: "journeys",
  summary: "Say which user journeys the change can break",
  details:
    "A journey is a named group of routes, commands or tasks, kept in a registry. Start with `journeys propose`, which drafts one.",
  usage: "[propose|export|verify|record|summary] [FLAGS]",
  operands: 2,
  passesThrough: true,
  flags: {
    ...COMPARISON_FLAGS,
    registry: { value: "FILE", help: "The journeys (default: .whichtests/journeys.json)" },
    format: { value: "FORMAT", help: "text (default) or json" },
    ...inGroup("For propose and export", {
      out: { value: "FILE", help: "Where to write the draft or the map" },
      target: { value: "NAME", help: "The repository's name in the draft" },
    }),
    ...inGroup("For record", {
      journey: { value: "ID", help: "The journey that was run" },
      outcome: { value: "OUTCOME", help: "pass, fail or skip" },
      commit: { value: "REF", help: "The commit that it ran on (default: HEAD)" },
      note: { value: "TEXT", help: "What happened" },
    }),
    ...inGroup("As in testgraph", {
      json: { help: "The same as --format json; `export --json FILE` also writes the map there as JSON" },
      repo: { value: "DIR", help: "The repository" },
      "into-target": { help: "For export: write .testgraph/journey-map.md" },
      summary: { help: "For record: show the summary" },
      "export-kb": { help: "For summary: print JSON, with the failures' notes" },
      db: { value: "FILE", help: "Accepted and ignored" },
    }),
  },
  examples: [
    ["whichtests journeys propose", "Draft a registry from the routes, commands and tasks"],
    ["whichtests journeys --base HEAD~1", "Which journeys can the last commit and my edits break?"],
    ["whichtests journeys verify -- -x", "Run the tests tagged for them, and record the outcomes"],
    ["whichtests journeys record --journey J3 --outcome fail", "Record a run by hand"],
    ["whichtests journeys summary", "Has a failing journey ever been missed?"],
    ["whichtests journeys export --out journey-map.md", "Write which journeys reach each symbol"],
  ],
  run(args) {
    const [name = "select", operand] = args.operands;
    const names = Object.keys(SUBCOMMANDS);
    if (!names.includes(name)) {
      const meant = nearest(name, names);
      throw args.misuse(`unknown subcommand "${name}"${meant ? `, perhaps for "${meant}"` : ""}`);
    }
    const [run, flags] = SUBCOMMANDS[name]!;
    const foreign = Object.values(SUBCOMMANDS)
      .flatMap(([, each]) => each)
      .find((flag) => args.has(flag) && !flags.includes(flag));
    if (foreign) throw args.misuse(`\`journeys ${name}\` does not take --${foreign}`);
    const surplus =
      (name === "export" && args.has("json") ? undefined : operand) ?? (name === "verify" ? undefined : args.rest[0]);
    if (surplus !== undefined) throw args.misuse(`unexpected argument "${surplus}"`);
    return run(args);
  },
};
