import { HOLE } from "../../graph/keys";
import { linkRequest } from "../../linking/routes";
import type { Site } from "../../linking/strings";

/** Reached by loading any file that adds to a router. */
export const SERVER_LOADED = "a JavaScript server";

/** For code that may run any route of the apps that its test loads. */
export function linkAnyRoute({ out, from, line }: Omit<Site, "project">): void {
  const [used, hub] = [`${from}#may request`, `${from}#any route`];
  // A gate that is open for a test's own code is not open while a module loads, so the walk leaves that phase first.
  out.edge(from, used, "may request", line, { timing: "escapes" });
  out.edge(used, hub, "may request", line, { gate: SERVER_LOADED });
  linkRequest({ out, from: hub, line }, { url: HOLE, transport: "process" });
}
