/** Relative paths that only some systems or loaders accept: in the wrong case, with backslashes, or escaped as in a URL. */
import { unique } from "../../../base/collections";
import { foldersAbove, joinPath } from "../../../base/paths";
import { defineQuery } from "../../../graph/project";
import { moduleFiles } from "./files";

export const filesSpeltLike = defineQuery(
  "javascript spelt like",
  (project, folder: string, specifier: string): string[] => {
    const path = joinPath(folder, unescaped(specifier).replaceAll("\\", "/"));
    const home = foldersAbove(path).find((each) => project.under(each).length > 0) ?? "";
    const stem = path.replace(/\.[cm]?jsx?$/, "");
    const wanted = stem.toLowerCase();
    const stems = project.under(home).map((each) => each.slice(0, stem.length));
    return unique(stems.filter((each) => each.toLowerCase() === wanted)).flatMap((each) =>
      moduleFiles(project, each + path.slice(stem.length)),
    );
  },
);

function unescaped(specifier: string): string {
  try {
    return decodeURIComponent(specifier);
  } catch {
    return specifier;
  }
}
