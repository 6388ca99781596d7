/** The scripts of a page run in a browser, and not in a test that only renders the page. */

import { joinPath } from "../../base/paths";
import { languageOf } from "../../graph/facts";
import { fileKey, HOLE, pathKey, runKey } from "../../graph/keys";
import { CONVENTION } from "../../graph/model";
import { defineQuery } from "../../graph/project";
import { shortName } from "../../languages/php/code";
import { holePattern } from "../../languages/php/declared";
import { isTestCode, link } from "../../languages/php/file";
import { stringsOf } from "../../languages/php/values";
import { BROWSER } from "../../linking/routes";
import { rooted } from "../../linking/value";
import type { Convention } from "./app";
import { facadeOf, isCall } from "./names";
import { linkView } from "./views";

const pagesNamed = defineQuery("inertia pages named", (project, root: string, page: string): string[] => {
  const pattern = holePattern(`${HOLE}ages/${page}.${HOLE}`);
  return project.under(joinPath(root, "resources/js")).filter((path) => pattern.test(path));
});

export const assets: Convention = (file, app) => {
  file.visitors.push((code, site) => {
    if (!isCall(code)) return;
    const name = shortName(code.name ?? "");
    if (name === "@vite" && code.parts![0]) {
      for (const text of stringsOf(code.parts![0], site.scope).filter((each) => !each.includes(HOLE))) {
        const path = joinPath(app.root, text);
        link(site, languageOf(file.project, path) ? runKey(path) : fileKey(path), "loads", {
          ...CONVENTION,
          gate: BROWSER,
        });
      }
      file.muted.add(code.parts![0]);
    } else if (name === "inertia" || (facadeOf(code) === "Inertia" && name === "render")) {
      linkView(site, "app");
      // A test may insist that the page has a file.
      const pages = stringsOf(code.parts![facadeOf(code) === "Route" ? 1 : 0], site.scope);
      for (const path of pages.flatMap((page) => pagesNamed(file.project, app.root, page)))
        link(site, pathKey(rooted(path)), "renders", CONVENTION);
    } else if (isTestCode(file.path) && (name === "browse" || (name === "visit" && code.kind === "call")))
      link(site, BROWSER, "drives");
  });
};
