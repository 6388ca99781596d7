import type { Fragment } from "../../graph/model";
import { linkRequest } from "../../linking/routes";
import type { Value } from "../../linking/value";

/** Leads from the members with which a test acts on a page. A test that only opens pages follows no link. */
export const INTERACTION = "an interaction with a page";

/** A link or a form, which a test follows if it drives a browser and acts on a page. */
export function linkClickable(site: { out: Fragment; from: string; line: number }, url: Value): void {
  const { out, from, line } = site;
  const hub = `${from}#links`;
  out.edge(from, hub, "shows", line, { gate: INTERACTION });
  linkRequest({ out, from: hub, line }, { url, transport: "link" });
}
