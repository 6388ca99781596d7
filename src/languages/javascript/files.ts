import { languageOf } from "../../graph/facts";
import type { Project } from "../../graph/project";
import { hasSourceExtension, JAVASCRIPT } from "./sources";

export function isJavaScript(project: Project, path: string): boolean {
  return hasSourceExtension(path) || languageOf(project, path)?.id === JAVASCRIPT;
}

export const STORIES = /\.stor(y|ies)\.\w+$/;
