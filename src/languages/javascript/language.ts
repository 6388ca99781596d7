import type { Language } from "../../graph/plugins";
import { extract } from "./extract/extract";
import { type Facts, JAVASCRIPT } from "./facts";
import { javascriptFaultSites } from "./faults";
import { hasSourceExtension } from "./files";
import { linkCommands } from "./link/commands";
import { JavaScriptFile } from "./link/file";
import { linkFile } from "./link/link";

export const javascript: Language<Facts, JavaScriptFile> = {
  id: JAVASCRIPT.id,
  owns: hasSourceExtension,
  ownsScript: (_path, text) => /^#!.*\b(node|nodejs|tsx|ts-node|bun|deno|zx)\b/.test(text),
  consults: (path) => /(^|\/)(package|[jt]sconfig[^/]*)\.json$/.test(path),
  extract,
  open: (project, path, facts, out) => new JavaScriptFile(project, path, facts, out),
  link: linkFile,
  faultSites: javascriptFaultSites,
  linkProject: linkCommands,
};
