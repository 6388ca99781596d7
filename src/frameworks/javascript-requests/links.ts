import { linkRequest } from "../../linking/routes";
import type { Site } from "../../linking/strings";
import type { Value } from "../../linking/value";

/** Leads from the members with which a test acts on a page. A test that only opens pages follows no link. */
export const INTERACTION = "an interaction with a page";

/** What a module puts on a page while it loads is still there when the test runs, and only then are a browser's gates open. */
export function shownBy({ out, from, line }: Omit<Site, "project">): string {
  const key = `${from}#shown`;
  out.edge(from, key, "shows", line, { timing: "escapes" });
  return key;
}

/** A link or a form, which a test follows if it drives a browser and acts on a page. */
export function linkClickable(site: Omit<Site, "project">, url: Value): void {
  const { out, from, line } = site;
  const hub = `${from}#links`;
  out.edge(shownBy(site), hub, "shows", line, { gate: INTERACTION });
  linkRequest({ out, from: hub, line }, { url, transport: "link" });
}
