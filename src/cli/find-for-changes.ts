import { resolve } from "node:path";
import { findForChanges as find } from "../compat/llt/find-for-changes";
import type { Command } from "./command";
import { printJson } from "./output";

export const findForChanges: Command = {
  name: "find-for-changes",
  summary: "Find the Unreal tests for some files, without git, as llt-find-for-changes does",
  usage: "--project-root DIR --files FILE... [FLAGS]",
  flags: {
    "project-root": { value: "DIR", help: "The folder of the project, the plugin or the engine" },
    files: { value: "FILE", many: true, help: "The changed files, absolute or relative to the project root" },
    "no-transitive": { help: "List only the test modules that name a changed module themselves" },
  },
  examples: [
    ["whichtests find-for-changes --project-root . --files Source/Combat/Private/Damage.cpp", "The tests for one file"],
  ],
  async run(args) {
    const root = args.text("project-root");
    if (root === undefined) throw args.misuse("--project-root is missing");
    if (!args.has("files")) throw args.misuse("--files is missing");
    const query = {
      root: resolve(args.cwd, root.replaceAll("\\", "/")),
      files: args.list("files"),
      transitive: !args.has("no-transitive"),
    };
    const envelope = find(query, new Date());
    printJson(envelope);
    return envelope.status === "error" ? 2 : 0;
  },
};
