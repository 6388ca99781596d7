import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { toStandardJsonSchema } from "@valibot/to-json-schema";
import type { GenericSchema } from "valibot";

// This file is a bundle of its own, so it takes what it serves as data and imports none of the analysis.

export type Json = Record<string, unknown>;

export interface Tool {
  name: string;
  description: string;
  input: GenericSchema<Json>;
  output: GenericSchema<Json>;
  /** What it throws reaches the model as the tool's error. */
  call(input: Json): Promise<Json>;
}

export interface Resource {
  name: string;
  uri: string;
  description: string;
  read(): Promise<unknown>;
}

/** Serves until the client closes the standard input. */
export function serve(version: string, tools: Tool[], resources: Resource[]): void {
  serveStdio(() => {
    const server = new McpServer({ name: "whichtests", version });
    for (const { name, description, input, output, call } of tools) {
      const schemas = { inputSchema: toStandardJsonSchema(input), outputSchema: toStandardJsonSchema(output) };
      const annotations = { readOnlyHint: true, openWorldHint: false };
      server.registerTool(name, { description, ...schemas, annotations }, async (given) => {
        const answer = await call(given);
        return { content: [{ type: "text", text: JSON.stringify(answer) }], structuredContent: answer };
      });
    }
    for (const { name, uri, description, read } of resources) {
      const mimeType = "application/json";
      server.registerResource(name, uri, { description, mimeType }, async () => ({
        contents: [{ uri, mimeType, text: JSON.stringify(await read()) }],
      }));
    }
    return server;
  });
}
