import { version } from "../../package.json";
import { resourcesFor, toolsFor } from "../integrations/mcp/tools";
import type { Command } from "./command";

export const mcp: Command = {
  name: "mcp",
  summary: "Serve select, why, impact and journeys to a coding agent",
  usage: "[FLAGS]",
  flags: {},
  examples: [["claude mcp add whichtests -- whichtests mcp", "Register the server, which speaks MCP over stdio"]],
  async run(args) {
    const { serve } = await import("../integrations/mcp/server");
    serve(version, toolsFor(args.cwd), resourcesFor(args.cwd));
    return 0;
  },
};
