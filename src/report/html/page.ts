import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Review } from "../../integrations/review";
import type { Selection } from "../../selection/model";
import { collectPage } from "./collect";

/** One page that needs nothing else. Names reach it only as JSON, and its script sets them only as text. */
export function renderPage(selection: Selection, review: Review): string {
  const data = collectPage(selection, review);
  // The build puts both beside the bundle.
  const [script, style] = ["report.js", "report.css"].map((name) => readFileSync(join(__dirname, name), "utf8"));
  const hash = (text: string): string => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src ${hash(script!)}; style-src ${hash(style!)}">
<title>whichtests</title>
<style>${style}</style>
</head>
<body>
<header>
  <div><p class="brand">whichtests</p><h1 id="summary"></h1><p id="detail"></p></div>
  <div id="meter" aria-hidden="true"><div id="share"></div></div>
  <button id="theme" type="button"></button>
</header>
<noscript>This report draws itself with JavaScript. <code>--format markdown</code> needs none.</noscript>
<div id="warnings" class="notes"></div>
<main>
  <section id="spread" aria-label="How the change spreads"><div id="diagram"></div></section>
  <section id="tests" aria-label="Tests">
    <div class="bar">
      <input id="search" type="search" placeholder="Search tests, files and symbols" aria-label="Search">
      <button id="filter" type="button" title="Show all tests" hidden></button>
      <span id="count" aria-live="polite"></span>
    </div>
    <div id="list" role="listbox" aria-label="Selected tests" tabindex="0"><div id="rows"></div></div>
  </section>
  <section id="chain" aria-label="Why it is selected" aria-live="polite"></section>
</main>
<div id="notes" class="notes"></div>
<script id="data" type="application/json">${JSON.stringify(data).replaceAll("<", "\\u003c")}</script>
<script>${script}</script>
</body>
</html>
`;
}
