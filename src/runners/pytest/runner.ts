import { linkDoctestFile } from "../../frameworks/pytest/doctests";
import type { Runner } from "../../graph/plugins";
import { pytestRecorder } from "../../recording/python/recorder";
import { linkRefusals } from "../refusals";
import { configureSuite, detectSuites } from "./detect";
import { launchLoadTests, launchPytest, nodeIds } from "./launch";
import { essence, isIdleStub, isManifest } from "./manifests";
import { caveatOf } from "./own-commands";
import type { PytestSettings } from "./settings";
import { linkShadows } from "./shadows";
import { isTestFile } from "./test-files";

/** Syrupy keeps a module's snapshots in one file or in one folder: https://syrupy-project.github.io/syrupy/ */
const SNAPSHOT = /^(.*\/|)__snapshots__\/([^/]+?)(?:\.ambr$|\/)/;

/** pytest, and unittest where a project has no pytest: https://docs.pytest.org/en/stable/reference/customize.html */
export const pytest: Runner<PytestSettings> = {
  id: "pytest",
  detect: detectSuites,
  configure: configureSuite,
  owns: isTestFile,
  isManifest,
  essence,
  leavesAlone: isIdleStub,
  snapshotOwners(project, suite, path) {
    const [, folder, stem] = SNAPSHOT.exec(path) ?? [];
    const owner = `${folder}${stem}.py`;
    return stem !== undefined && project.exists(owner) && isTestFile(project, suite, owner) ? [owner] : [];
  },
  linkSuite(project, suite, out) {
    linkRefusals(out, suite, suite.settings.refusals);
    linkShadows(project, suite, out);
  },
  linkFile: linkDoctestFile,
  plain: nodeIds,
  redirecting:
    /^(-c|--(config-file|rootdir|pyargs|doctest-(modules|glob|plus|rst)|nbval.*|nbmake))=|^(-o|--override-ini)=(python_|testpaths|norecursedirs|addopts)/,
  keepGoing: ["--continue-on-collection-errors", "--maxfail=0", "--tb=no"],
  launch: (request) => [...launchPytest(request), ...launchLoadTests(request)],
  caveat: caveatOf,
  record: pytestRecorder,
};
