import { folderOf, joinPath, nameOf } from "../../base/paths";
import { fileKey, loadKey, suiteKey, wordKey } from "../../graph/keys";
import { HEARSAY } from "../../graph/model";
import type { Runner } from "../../graph/plugins";
import { manifestIn } from "../../languages/php/composer";
import { findClass } from "../../languages/php/declared";
import { classKey } from "../../languages/php/keys";
import { variablesOf } from "../../linking/environment";
import { allMembersKey, classValueKey } from "../../linking/members";
import { absentPaths, linkRefusals } from "../refusals";
import { configureSuite, isTestFile, type PhpSettings, suitesIn } from "./config";
import { junit } from "./junit";
import { launch } from "./launch";
import { essence, isManifest } from "./manifests";

/** What Pest loads before any test, in its folder of tests. */
const PEST_BOOT = /^(Pest\.php|(Helpers|Expectations|Datasets)(\.php|\/.*\.php))$/;

/** PHPUnit, and Pest, which is built on it and reads its config: https://docs.phpunit.de/en/12.5/configuration.html */
function runner(id: "phpunit" | "pest"): Runner<PhpSettings> {
  return {
    id,
    detect: (project) => suitesIn(project, id),
    configure: configureSuite,
    owns: (_project, suite, path) => isTestFile(suite.settings, path),
    isManifest,
    essence,
    launch,
    junit,
    redirecting: /^(-c|--((no-)?configuration|bootstrap|test-suffix))=/,
    snapshotOwners(project, suite, path) {
      const pestOwner = /^(.*)\.pest\/snapshots\/(.*)\/[^/]+\.snap$/.exec(path);
      const folder = folderOf(path);
      const owner = pestOwner
        ? `${pestOwner[1]}${pestOwner[2]}.php`
        : nameOf(folder) === "__snapshots__" && joinPath(folderOf(folder), `${nameOf(path).split("__")[0]}.php`);
      return owner && project.exists(owner) && isTestFile(suite.settings, owner) ? [owner] : [];
    },
    linkSuite(project, suite, out) {
      const { id: name, root, settings } = suite;
      const listed = settings.isListed ? settings.sources.map(({ path }) => path) : [];
      linkRefusals(out, suite, absentPaths(project, [...listed, ...(manifestIn(project, root)?.scanned ?? [])]));
      const tests = joinPath(root, "tests");
      const booted =
        id === "pest" ? project.under(tests).filter((path) => PEST_BOOT.test(path.slice(tests.length + 1))) : [];
      for (const path of [...settings.preloaded, ...booted]) out.edge(suiteKey(name), loadKey(path), "loads", 1);
      for (const ref of settings.extensions.flatMap((each) => findClass(project, `${root}/`, each) ?? [])) {
        out.edge(suiteKey(name), classValueKey(classKey(ref)), "uses", 1);
        out.edge(suiteKey(name), allMembersKey(classKey(ref)), "uses", 1);
      }
      for (const [variable, path] of settings.dataFiles)
        out.edge(wordKey(variable), fileKey(path), "names", 1, HEARSAY);
      for (const [variable, value] of [...settings.variables, ...variablesOf(project, suite)]) {
        const ref = value.includes("\\") ? findClass(project, `${root}/`, value) : undefined;
        if (ref) out.edge(wordKey(variable), classValueKey(classKey(ref)), "names", 1, HEARSAY);
      }
    },
  };
}

export const phpunit = runner("phpunit");
export const pest = runner("pest");
