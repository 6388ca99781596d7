import { languageOf } from "../../graph/facts";
import type { Project } from "../../graph/project";
import { JAVASCRIPT } from "./facts";

/** Dialects that compile to JavaScript and have no parser here. */
export function isUnparsed(path: string): boolean {
  return /\.(mdx|coffee|g[jt]s|marko|riot)$/.test(path);
}

export function hasSourceExtension(path: string): boolean {
  return /\.([cm]?[jt]s|[jt]sx|vue|svelte|astro)$/.test(path) || isUnparsed(path);
}

export function isJavaScript(project: Project, path: string): boolean {
  return hasSourceExtension(path) || languageOf(project, path)?.id === JAVASCRIPT.id;
}
