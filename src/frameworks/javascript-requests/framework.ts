import { factsOf } from "../../graph/facts";
import { HOLE, loadKey } from "../../graph/keys";
import type { Framework } from "../../graph/plugins";
import { defineQuery } from "../../graph/project";
import type { Facts } from "../../languages/javascript/facts";
import type { JavaScriptFile } from "../../languages/javascript/link/file";
import { SPACE } from "../../languages/javascript/link/keys";
import { resolveImport } from "../../languages/javascript/resolve/resolve";
import { isUnparsed, JAVASCRIPT } from "../../languages/javascript/sources";
import { specifiersOf } from "../../languages/javascript/specifiers";
import { memberKey } from "../../linking/members";
import { BROWSER, linkRequest } from "../../linking/routes";
import { textsOf } from "../../linking/value";
import { linkAnyRoute } from "../javascript-servers/any-route";
import { hasServers } from "../javascript-servers/mounts";
import { lastName, methodCalled } from "../javascript-servers/registrations";
import { linkApps } from "./apps";
import { opensPage } from "./calls";
import { linkHosts, linkImportedPages } from "./hosts";
import { linkClientLibraries } from "./libraries";
import { INTERACTION, linkClickable, shownBy } from "./links";
import { isGeneratedClient, isTestFile, madeBy, withoutPlaceholders } from "./made";
import { isOffline, linkSignsOfServer, linkSuitesWithServer } from "./offline";
import { linkImportedByApp } from "./unimported";
import { linkWrappers } from "./wrappers/callers";

/** What a test can do to a page that may lead to another. */
const ACTIONS =
  "click dblclick tap press pressSequentially type fill check uncheck setChecked selectOption submit dispatchEvent evaluate getAttribute down dragTo setInputFiles";

/**
 * Requests from tests, from front-end code and from handlers, to routes in any language.
 * https://developer.mozilla.org/docs/Web/API/Fetch_API
 */
export const javascriptRequests: Framework<JavaScriptFile> = {
  id: "javascript-requests",
  link(file) {
    const gates = linkWrappers(file);
    const requesting = new Set<number>();
    for (const call of file.calls) {
      const made = madeBy(file, call);
      if (!made) continue;
      requesting.add(call.unit);
      const { url, method, transport } = made;
      file.atCall(call, (site) => {
        if (opensPage(call)) site.out.edge(site.from, BROWSER, "drives", site.line, { timing: "escapes" });
        if (transport === "click") linkClickable(site, url);
        else if (transport === "link") linkRequest({ ...site, from: shownBy(site) }, { url, method, transport });
        else linkRequest(site, { url, method, transport, gate: gates.get(call), offline: isOffline(file) });
      });
    }
    linkSignsOfServer(file);
    linkClientLibraries(file);
    linkHosts(file);
    linkImportedPages(file);
    linkImportedByApp(file);
    if (isUnparsed(file.path)) linkClickable({ out: file.out, from: loadKey(file.path), line: 1 }, HOLE);
    if (isGeneratedClient(file)) linkOperations(file, requesting);
    if (isTestFile(file) && requesting.size === 0 && hasServers(file.project)) linkUnseenClient(file);
  },
  linkProject(project, out) {
    for (const action of ACTIONS.split(" ")) out.edge(memberKey(SPACE, action), INTERACTION, "is", 1);
    linkApps(project, out);
    linkSuitesWithServer(project, out);
  },
};

/** Some generators put an operation's path in a variable, and hand that to the client's core. */
function linkOperations(file: JavaScriptFile, requesting: Set<number>): void {
  for (const [unit, { strings = [] }] of file.facts.units.entries()) {
    for (const [, line, expr] of requesting.has(unit) ? [] : strings) {
      for (const text of textsOf(withoutPlaceholders(file.evaluate(expr))).filter((each) => /^\/\w/.test(each))) {
        linkRequest(file.site(file.ownerOf({ unit }), line), { url: HOLE + text, transport: "network" });
      }
    }
  }
}

/** A test file in which no request is seen may use a client that we do not know, on any app that it loads. */
function linkUnseenClient({ project, path, facts, out }: JavaScriptFile): void {
  const imported = specifiersOf(facts).flatMap((specifier) => resolveImport(project, path, specifier));
  if (imported.some((helper) => isTestClient(project, helper))) return;
  linkAnyRoute({ out, from: loadKey(path), line: 1 });
}

/** Whether a file makes requests that only a test would. */
const isTestClient = defineQuery("js test client", (project, path: string): boolean =>
  (factsOf<Facts>(project, JAVASCRIPT, path)?.calls ?? []).some((call) => {
    const [receiver, name = ""] = methodCalled(call) ?? [];
    return (
      /^(inject|goto)$/.test(name) ||
      (/^(get|post|put|patch|delete)$/.test(name) &&
        /^(supertest|request|agent)\b/.test(lastName(receiver)) &&
        Array.isArray(receiver) &&
        receiver[0] === "call")
    );
  }),
);
