/** The libraries that the repository asks for. In doubt a name is none of them, so that it may be a module of its own. */
import { defineQuery } from "../../../graph/project";
import { filesEndingIn } from "../../../linking/data";
import { MANIFESTS } from "./renamed";

const LIST = /(^|\/)([^/]*requirements[^/]*|requirements\/.+)\.txt$/;
/** From a key or a heading that brings requirements in, to the end of its paragraph. */
const SECTION = /(dependencies|dependency-groups|_requires?)\b.*?(\n\s*\n|\n\[|$)/gs;
const ENTRY = /(?:^\s*|["'])([A-Za-z][\w-]*)/gm;
const PINNED = /["']([A-Za-z][\w-]*)(?:\[[^\]]*\])? ?[<>=~!]=? ?\d/g;

export const isRequired = defineQuery("python is required", (project, name: string): boolean => {
  const lists = filesEndingIn(project, ".txt").filter((path) => LIST.test(path));
  const paths = [...MANIFESTS.flatMap((manifest) => project.named(manifest)), ...lists];
  return paths.some((path) => requiredBy(project, path).includes(name.toLowerCase()));
});

const requiredBy = defineQuery("python required by", (project, path: string): string[] => {
  const text = project.text(path) ?? "";
  const sections = path.endsWith(".txt") ? [text] : (text.match(SECTION) ?? []);
  const found = [...sections.flatMap((section) => [...section.matchAll(ENTRY)]), ...text.matchAll(PINNED)];
  return found.map(([, name]) => name!.toLowerCase().replaceAll("-", "_"));
});
