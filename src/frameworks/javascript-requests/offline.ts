/** Front-end code is unit-tested in an emulated DOM, with no back end running. These are the signs that a test has one. */

import { folderOf } from "../../base/paths";
import { traitsOf } from "../../graph/facts";
import { loadKey, suiteKey } from "../../graph/keys";
import type { Fragment } from "../../graph/model";
import { defineQuery, type Project } from "../../graph/project";
import { suitesOf, suitesOwning } from "../../graph/suites";
import type { JavaScriptFile } from "../../languages/javascript/link/file";
import { MARKERS } from "../../languages/javascript/markers";
import { packagesAround } from "../../languages/javascript/resolve/packages";
import { BROWSER, SERVER } from "../../linking/routes";
import { SERVER_LOADED } from "../javascript-servers/any-route";

const EMULATOR = /^(jsdom|happy-dom|jest-environment-jsdom|@happy-dom\/jest-environment|react-scripts)$/;
const OPENS = { timing: "escapes" } as const;

const emulatesDom = defineQuery("js emulates dom", (project, folder: string): boolean =>
  packagesAround(project, folder).some(({ dependencies }) => dependencies.some((name) => EMULATOR.test(name))),
);

/** A test's own requests are meant to arrive. */
export function isOffline({ project, path }: JavaScriptFile): boolean {
  return emulatesDom(project, folderOf(path)) && suitesOwning(project, path).length === 0;
}

/** The file spells a local address, takes one from the environment, or starts processes. */
export function linkSignsOfServer({ project, path, out }: JavaScriptFile): void {
  if (traitsOf(project, path)?.tags?.includes(MARKERS.findsServer))
    out.edge(loadKey(path), SERVER, "may find", 1, OPENS);
}

export function linkSuitesWithServer(project: Project, out: Fragment): void {
  const others = suitesOf(project).filter(
    ({ runner, root }) => !/^(vitest|jest)$/.test(runner) || !emulatesDom(project, root),
  );
  for (const from of [BROWSER, SERVER_LOADED, ...others.map(({ id }) => suiteKey(id))])
    out.edge(from, SERVER, "may find", 1, OPENS);
}
