import type { Language } from "../../graph/plugins";
import { linkMadeNames } from "../../linking/members";
import { extract } from "./extract/extract";
import type { Facts } from "./facts";
import { javascriptFaultSites } from "./faults";
import { linkCommands } from "./link/commands";
import { JavaScriptFile } from "./link/file";
import { linkTools } from "./link/found-by-tools";
import { SPACE } from "./link/keys";
import { linkFile } from "./link/link";
import { JAVASCRIPT } from "./sources";

export const javascript: Language<Facts, JavaScriptFile> = {
  id: JAVASCRIPT,
  extract,
  open: (project, path, facts, out) => new JavaScriptFile(project, path, facts, out),
  link: linkFile,
  faultSites: javascriptFaultSites,
  linkProject(project, out) {
    linkCommands(project, out);
    linkTools(project, out);
    linkMadeNames(out, SPACE);
  },
};
