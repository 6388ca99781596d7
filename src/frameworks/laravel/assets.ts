/** The scripts of a page run in a browser, and not in a test that only renders the page. */

import { joinPath } from "../../base/paths";
import { languageOf } from "../../graph/facts";
import { fileKey, HOLE, runKey } from "../../graph/keys";
import { CONVENTION } from "../../graph/model";
import { defineQuery } from "../../graph/project";
import { shortName } from "../../languages/php/code";
import { isTestCode, link } from "../../languages/php/file";
import { stringsOf } from "../../languages/php/values";
import { BROWSER } from "../../linking/routes";
import type { Convention } from "./app";
import { facadeOf, isCall } from "./names";
import { linkView } from "./views";

const pagesNamed = defineQuery("inertia pages named", (project, root: string, page: string): string[] =>
  project.under(joinPath(root, "resources")).filter((path) => path.replace(/\.\w+$/, "").endsWith(`ages/${page}`)),
);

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
    } else if (name === "inertia" || (facadeOf(code) === "Inertia" && name === "render")) linkView(site, "app");
    else if (name === "component" && isTestCode(file.path)) {
      // `assertInertia` fails if the page has no file. The edge leads nowhere, but the test differs without it.
      for (const page of stringsOf(code.parts![0], site.scope))
        for (const path of pagesNamed(file.project, app.root, page))
          link(site, fileKey(path), "needs", { timing: "never" });
    } else if (isTestCode(file.path) && (name === "browse" || (name === "visit" && code.kind === "call")))
      link(site, BROWSER, "drives");
  });
};
