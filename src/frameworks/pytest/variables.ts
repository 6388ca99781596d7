import { joinPath } from "../../base/paths";
import { wordKey } from "../../graph/keys";
import { type Fragment, HEARSAY } from "../../graph/model";
import type { Project } from "../../graph/project";
import { suitesOf } from "../../graph/suites";
import { PythonFile } from "../../languages/python/file";
import { linkNameInData } from "../../languages/python/link/strings";
import { qualifiedVariablesIn, variablesOf } from "../../linking/environment";
import { isDottedName } from "../../linking/strings";
import { isPytestSuite } from "../../runners/pytest/settings";

/** Code that spells `BACKEND` gets what `BACKEND=shop.storage.Disk` names. A library may read the variable too. */
export function linkVariables(project: Project, out: Fragment): void {
  for (const suite of suitesOf(project).filter(isPytestSuite)) {
    const own = suite.settings.options.flatMap(([option, text]) =>
      option === "env" ? qualifiedVariablesIn(text) : [],
    );
    // The names are resolved as they would be in a file at the suite's root.
    const file = new PythonFile(
      project,
      joinPath(suite.root, "conftest.py"),
      { symbols: [], bindings: [], stars: [] },
      out,
    );
    for (const [name, value] of [...own, ...variablesOf(project, suite)].filter(([, each]) => isDottedName(each))) {
      const from = `python variable ${name}`;
      out.edge(wordKey(name), from, "names", 0, HEARSAY);
      linkNameInData({ file, from, line: 0 }, value);
    }
  }
}
