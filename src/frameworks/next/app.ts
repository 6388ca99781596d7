import type { Fragment } from "../../graph/model";
import type { Project } from "../../graph/project";

export interface App {
  project: Project;
  out: Fragment;
  root: string;
  /** What the config puts in front of every path. */
  prefix: string;
  /** The files that its routes use, as they are found. */
  used: Set<string>;
}

export function servedBy({ root }: App): { app: string; ungated: true; line: number } {
  return { app: `next app ${root}`, ungated: true, line: 1 };
}
