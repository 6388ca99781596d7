import { unique } from "../base/collections";
import { filesTagged } from "../graph/facts";
import { HEARSAY } from "../graph/model";
import type { Framework } from "../graph/plugins";
import { defineQuery } from "../graph/project";
import { importTag } from "../languages/python/extract/extract";
import type { PythonFile } from "../languages/python/file";
import { linkNameInData } from "../languages/python/link/strings";
import { filesEndingIn, scalarsIn } from "../linking/data";
import { isDottedName } from "../linking/strings";

const ANY_TARGET = "hydra targets";
const RESOLVING = /^hydra(_zen|\.utils)\.(instantiate|call|get_(class|method|static_method|object))$/;

/**
 * Hydra: https://hydra.cc/docs/advanced/instantiate_objects/overview/. Its configs are composed as it runs, so code that
 * instantiates one reaches what any of them names.
 */
export const hydra: Framework<PythonFile> = {
  id: "hydra",
  link(file) {
    const { project, facts, out } = file;
    if (["hydra", "hydra_zen"].every((name) => filesTagged(project, importTag(name)).length === 0)) return;
    const places = facts.symbols.flatMap((symbol) =>
      [symbol, ...(symbol.steps ?? [])]
        .flatMap(({ refs = [] }) => refs)
        .filter(([chain]) => RESOLVING.test(file.external(chain) ?? ""))
        .map(([, , line]) => ({ from: file.keyOf(symbol), line })),
    );
    if (places.length === 0) return;
    for (const { from, line } of places) out.guess(from, ANY_TARGET, "computed_import", line, HEARSAY);
    for (const name of targetNames(project)) linkNameInData({ file, from: ANY_TARGET, line: 1 }, name);
  },
};

const targetNames = defineQuery("hydra targets", (project): string[] => {
  const paths = [".yaml", ".yml"].flatMap((ending) => filesEndingIn(project, ending));
  project.prefetch(paths);
  return unique(paths.flatMap((path) => scalarsIn(project.text(path) ?? "").filter(isDottedName))).sort();
});
