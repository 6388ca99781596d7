import { defineQuery } from "../../graph/project";
import { isTooling } from "../../languages/javascript/markers";
import { JAVASCRIPT } from "../../languages/javascript/sources";
import { type Tooling, usesTooling } from "../tooling";

/** The settings that linters and formatters keep in files of their own. */
export const TOOL_CONFIG =
  /^(\.(eslint|prettier|stylelint|markdownlint|commitlint|oxlint|oxfmt)(rc|ignore)?(\.[\w.]+)?|(eslint|prettier|stylelint|commitlint|knip|cspell)\.config\.\w+|(biome|knip|cspell|typedoc)\.jsonc?)$/;

export const TOOLING: Tooling = {
  language: JAVASCRIPT,
  isTool: (name) => isTooling(/^(npm:)?((@[^/]*\/)?[^/@]*)/.exec(name)![2]!),
  importsIn: (text) =>
    [...text.matchAll(/\b(?:from|import|require|resolve)[\s(]{0,80}["'`]([^"'`\s]+)/g)].map(([, name]) => name!),
};

/** Whether the project's code uses a tool, or its tests are a tool's findings, as under `jest-runner-eslint`. */
export const toolingIsUsed = defineQuery("javascript tools are used", (project): boolean => {
  const manifests = [...project.named("package.json")];
  project.prefetch(manifests);
  const runners = manifests.flatMap((path) => [...(project.text(path) ?? "").matchAll(/"jest-runner-([\w-]+)"/g)]);
  return runners.some(([, name]) => isTooling(name!)) || usesTooling(project, TOOLING);
});
