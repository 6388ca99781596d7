import type { Project } from "../../graph/project";
import { SourceError } from "../../graph/source-error";
import { decodePython } from "./syntax/decode";
import { parsePython } from "./syntax/parser";
import type { Statement } from "./syntax/tree";

/** Parses a file again, for what its facts do not keep. Call it inside a query. Empty if the file does not parse. */
export function statementsOf(project: Project, path: string): Statement[] {
  try {
    return parsePython(decodePython(project.bytes(path) ?? Buffer.alloc(0))).body;
  } catch (error) {
    if (error instanceof SourceError) return [];
    throw error;
  }
}
