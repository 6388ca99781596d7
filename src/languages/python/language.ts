import type { Language } from "../../graph/plugins";
import { linkMadeNames } from "../../linking/members";
import { linkEntryPoints } from "./entry-points";
import { extractPython } from "./extract/extract";
import type { PythonFacts } from "./facts";
import { pythonFaultSites } from "./faults";
import { PythonFile } from "./file";
import { ANY_OVERRIDDEN, attributeKey } from "./keys";
import { linkPython } from "./link/link";
import { PYTHON } from "./sources";

/** Python 3.8 to 3.14: https://docs.python.org/3/reference/ */
export const python: Language<PythonFacts, PythonFile> = {
  id: PYTHON,
  extract: extractPython,
  open: (project, path, facts, out) => new PythonFile(project, path, facts, out),
  link: linkPython,
  faultSites: pythonFaultSites,
  linkProject(project, out) {
    linkEntryPoints(project, out);
    linkMadeNames(out, PYTHON);
    for (const name of ["__mro__", "mro", "__bases__", "__base__"])
      out.edge(attributeKey(name), ANY_OVERRIDDEN, "may call", 1);
  },
};
