/** Plugins that add tests or set-up files which a Vitest config does not list. */
import { matchesGlob } from "../../base/globs";
import { defineQuery, type Project } from "../../graph/project";
import { globIn, NEVER_TESTS, SOURCE } from "./groups";
import type { TestGroup } from "./settings";

interface Configured {
  root: string;
  files: string[];
  listedIn?: string[];
}

const mentions = defineQuery("vitest config mentions", (project, path: string, name: string): boolean =>
  (project.text(path) ?? "").includes(name),
);

function uses(project: Project, { files, listedIn = [] }: Configured, ...names: string[]): boolean {
  return [...files, ...listedIn].some((path) => names.some((name) => mentions(project, path, name)));
}

function filesIn(project: Project, root: string, globs: string[]): string[] {
  return project.under(root).filter((path) => globs.some((glob) => matchesGlob(path, globIn(root, glob))));
}

/** The `nuxt` environment starts the app before each test file: https://nuxt.com/docs/getting-started/testing */
export function nuxtStartUp(project: Project, own: Configured): string[] {
  if (!uses(project, own, "@nuxt/test-utils")) return [];
  const names = [`plugins/*.${SOURCE}`, `plugins/*/index.${SOURCE}`, `middleware/*.global.${SOURCE}`, "app.config.*"];
  return filesIn(
    project,
    own.root,
    names.map((name) => `{,app/,src/,layers/*/,layers/*/app/}${name}`),
  );
}

export function playsStories(project: Project, own: Configured): boolean {
  return uses(project, own, "@storybook/addon-vitest", "@storybook/experimental-addon-test");
}

/** Storybook's own config says which stories there are, so all may be: https://storybook.js.org/docs/writing-tests */
export function storyGroups(
  project: Project,
  own: Configured,
  groupOf: (globs: string[], exclusions: string[]) => TestGroup,
): TestGroup[] {
  if (!playsStories(project, own)) return [];
  const group = groupOf([globIn(own.root, `**/*.{stories,story}.{${SOURCE},svelte}`)], NEVER_TESTS);
  return [{ ...group, setup: [...group.setup, ...filesIn(project, own.root, [`**/.storybook/preview.${SOURCE}`])] }];
}
