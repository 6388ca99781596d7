import { unique } from "../../../base/collections";
import { objectIn } from "../../../base/objects";
import { defineQuery } from "../../../graph/project";
import { JSX_FACTORIES } from "../facts";
import { stringsIn } from "../resolve/json";
import { jsonAt } from "../resolve/packages";
import { tsconfigsAround } from "../resolve/tsconfig";

/** The factories that a tsconfig names for JSX, such as `Dom.make`, apart from those that extraction knows. */
export const jsxFactoriesIn = defineQuery("js jsx factories", (project, folder: string): string[] => {
  const names = tsconfigsAround(project, folder)
    .flatMap((configs) => configs.flatMap(({ files }) => files))
    .map((path) => objectIn(jsonAt(project, path)?.compilerOptions))
    .flatMap(({ jsxFactory, jsxFragmentFactory }) => [jsxFactory, jsxFragmentFactory].flatMap(stringsIn));
  return unique(names).filter((name) => !JSX_FACTORIES.includes(name.split(".")[0]!));
});
