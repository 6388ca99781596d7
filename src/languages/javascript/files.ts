import { languageOf } from "../../graph/facts";
import type { Project } from "../../graph/project";
import { JAVASCRIPT } from "./facts";

export function hasSourceExtension(path: string): boolean {
  return /\.([cm]?[jt]s|[jt]sx|vue|svelte|astro)$/.test(path);
}

export function isJavaScript(project: Project, path: string): boolean {
  return hasSourceExtension(path) || languageOf(project, path)?.id === JAVASCRIPT.id;
}
