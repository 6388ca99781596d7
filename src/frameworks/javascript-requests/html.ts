import { unique } from "../../base/collections";
import { joinPath } from "../../base/paths";
import { fileKey, HOLE, runKey } from "../../graph/keys";
import { type Fragment, HEARSAY } from "../../graph/model";
import { defineQuery, type Project } from "../../graph/project";
import { addressesIn } from "../../languages/javascript/extract/addresses";
import { specifiersIn } from "../../languages/javascript/extract/opaque";
import { isJavaScript } from "../../languages/javascript/files";
import { globalKey } from "../../languages/javascript/link/keys";
import { resolveImport } from "../../languages/javascript/resolve/resolve";
import { INLINE_SCRIPT } from "../../linking/markup";
import { linkRequest } from "../../linking/routes";
import { linkClickable } from "./links";

const HANDLER = /\s(?:on[a-z]+|x-[\w:.-]+|@[\w.-]+)=(["'])(.*?)\1/gs;

const outlineOfPage = defineQuery("html page", (project, path: string) => {
  const text = project.text(path) ?? "";
  const code = [...text.matchAll(INLINE_SCRIPT)].map(([, script]) => script).join("\n");
  const allCode = [code, ...Array.from(text.matchAll(HANDLER), ([, , body]) => body!)].join(" ");
  return {
    addresses: addressesIn(text),
    imports: specifiersIn(code).map(([specifier]) => specifier),
    /** Inline scripts and handlers are not parsed. */
    names: unique(allCode.match(/[A-Za-z_$][\w$]*/g) ?? []),
    hasBoundLinks: /\s(:|\[(attr\.)?)(href|action)\]?=/.test(text),
    requests: /\b(fetch|XMLHttpRequest|axios|ajax|location)\b/.test(allCode),
  };
});

/** Links an HTML file to the scripts that it loads and the addresses that it names, and returns the key for showing it. */
export function linkPage(project: Project, out: Fragment, path: string): string {
  const site = { out, from: `${path}#page`, line: 1 };
  const { addresses, imports, names, requests, hasBoundLinks } = outlineOfPage(project, path);
  const loaded = addresses.filter(({ isLoaded }) => isLoaded).map(({ url }) => url);
  const fromFolder = loaded.map((url) => `./${joinPath(url)}`);
  for (const script of [...imports, ...loaded, ...fromFolder].flatMap((specifier) =>
    resolveImport(project, path, specifier),
  )) {
    out.edge(site.from, isJavaScript(project, script) ? runKey(script) : fileKey(script), "loads", 1, {
      confidence: 0.9,
    });
  }
  out.edge(site.from, fileKey(path), "is", 1);
  // `onclick="save()"` may mean a function of any plain script on the page.
  for (const name of names) out.edge(site.from, globalKey(name), "may use", 1, { ...HEARSAY, timing: "escapes" });
  for (const { url, isLoaded } of addresses) {
    if (isLoaded) linkRequest(site, { method: "GET", url, transport: "link" });
    else linkClickable(site, url);
  }
  if (hasBoundLinks) linkClickable(site, HOLE);
  if (requests) linkRequest(site, { url: HOLE, transport: "link" });
  return site.from;
}
