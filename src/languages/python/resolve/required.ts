/** The libraries that the repository asks for. In doubt a name is none of them, so that it may be a module of its own. */
import { nameOf } from "../../../base/paths";
import { defineQuery } from "../../../graph/project";
import { filesEndingIn } from "../../../linking/data";
import { MANIFESTS } from "./renamed";

const LIST = /(^|\/)([^/]*requirements[^/]*|requirements\/.+)\.(txt|in)$/;
/** From a key or a heading that brings requirements in, to the end of its paragraph. */
const SECTION = /(dependencies|dependency-groups|_requires?)\b.*?(\n\s*\n|\n\[|$)/gs;
const ENTRY = /(?:^\s*|["'])([A-Za-z][\w-]*)/gm;
const PINNED = /["']([A-Za-z][\w-]*)(?:\[[^\]]*\])? ?[<>=~!]=? ?\d/g;

export const isRequired = defineQuery("python is required", (project, name: string): boolean => {
  const lists = [".txt", ".in"].flatMap((ending) => filesEndingIn(project, ending)).filter((path) => LIST.test(path));
  const paths = [...[...MANIFESTS, "Pipfile"].flatMap((manifest) => project.named(manifest)), ...lists];
  return paths.some((path) => requiredBy(project, path).includes(name.toLowerCase()));
});

const requiredBy = defineQuery("python required by", (project, path: string): string[] => {
  const text = project.text(path) ?? "";
  const sections = MANIFESTS.includes(nameOf(path)) ? (text.match(SECTION) ?? []) : [text];
  const found = [...sections.flatMap((section) => [...section.matchAll(ENTRY)]), ...text.matchAll(PINNED)];
  return found.map(([, name]) => name!.toLowerCase().replaceAll("-", "_"));
});
