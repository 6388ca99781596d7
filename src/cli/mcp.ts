import { version } from "../../package.json";
import { resourcesFor, toolsFor } from "../integrations/mcp/tools";
import { PLUGINS } from "../plugins";
import type { Command } from "./command";

export const mcp: Command = {
  name: "mcp",
  summary: "Answer a coding agent's questions over MCP",
  details: "It serves the read-only tools select, why, impact and journeys over stdio.",
  usage: "[FLAGS]",
  flags: {},
  examples: [["claude mcp add whichtests -- whichtests mcp", "Register the server with Claude Code"]],
  async run(args) {
    // A server may outlive an upgrade, which removes the bundles that it has not read yet.
    for (const language of PLUGINS.languages) language.load();
    const { serve } = await import("../integrations/mcp/server");
    serve(version, toolsFor(args.cwd), resourcesFor(args.cwd));
    return 0;
  },
};
