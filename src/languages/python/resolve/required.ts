/** The libraries that the repository asks for. In doubt a name is none of them, so that it may be a module of its own. */
import { nameOf } from "../../../base/paths";
import { defineQuery } from "../../../graph/project";
import { MANIFESTS } from "./renamed";

export const REQUIREMENTS = /(^|\/)([^/]*(requirements|constraints)[^/]*|requirements\/.+)\.(txt|in|pip)$/;
/** From a key or a heading that brings requirements in, to the end of its paragraph. */
const SECTION = /(dependencies|dependency-groups|_requires?)\b.*?(\n\s*\n|\n\[|$)/gs;
const ENTRY = /(?:^\s*|["'])([A-Za-z][\w-]*)/gm;
const PINNED = /["']([A-Za-z][\w-]*)(?:\[[^\]]*\])? ?[<>=~!]=? ?\d/g;

export const requirementsFiles = defineQuery("python requirements files", (project): string[] =>
  project.under("").filter((path) => REQUIREMENTS.test(path)),
);

export const isRequired = defineQuery("python is required", (project, name: string): boolean => {
  const manifests = [...MANIFESTS, "Pipfile"].flatMap((manifest) => project.named(manifest));
  const paths = [...manifests, ...requirementsFiles(project)];
  return paths.some((path) => requiredBy(project, path).includes(name.toLowerCase()));
});

const requiredBy = defineQuery("python required by", (project, path: string): string[] => {
  const text = project.text(path) ?? "";
  const sections = MANIFESTS.includes(nameOf(path)) ? (text.match(SECTION) ?? []) : [text];
  const found = [...sections.flatMap((section) => [...section.matchAll(ENTRY)]), ...text.matchAll(PINNED)];
  return found.map(([, name]) => name!.toLowerCase().replaceAll("-", "_"));
});
