import type { Runner } from "../../graph/plugins";
import { javascriptRecorder } from "../../recording/javascript/recorder";
import { configureSuite, detectSuites } from "./detect";
import { isInGroup } from "./groups";
import { caveatOf, fileArgument, launch } from "./launch";
import { linkSuite, snapshotCandidates } from "./link";
import { essence, isManifest } from "./manifests";
import type { JavaScriptSettings } from "./settings";
import { isSideFile } from "./side-files";
import type { Tool } from "./tool";

export function javascriptRunner(tool: Tool): Runner<JavaScriptSettings> {
  const owns: Runner<JavaScriptSettings>["owns"] = (project, { settings }, path) =>
    settings.groups.some((group) => isInGroup(project, group, path));
  return {
    id: tool.id,
    wholeFiles: tool.naming === undefined,
    endToEnd: tool.endToEnd ?? false,
    detect: (project) => detectSuites(project, tool),
    configure: (project, root) => configureSuite(project, tool, root),
    owns,
    isManifest,
    essence,
    leavesAlone: (project, suite, path) => !tool.endToEnd && isSideFile(project, suite, path),
    snapshotOwners: (project, suite, path) =>
      snapshotCandidates(path).filter((owner) => project.exists(owner) && owns(project, suite, owner)),
    linkSuite,
    plain: (suite, files) => files.map(({ file }) => (tool.plainArgument ?? String)(fileArgument(tool, suite, file))),
    launch: (request) => launch(tool, request),
    caveat: caveatOf,
    redirecting: tool.flags.redirecting,
    record: javascriptRecorder(tool),
  };
}
