/** Files that a library reads or runs by their place, so that no import leads to them. */
import { HOLE, loadKey, pathKey, runKey, suiteKey } from "../../../graph/keys";
import { type Fragment, HEARSAY } from "../../../graph/model";
import type { Project } from "../../../graph/project";
import { suitesOf } from "../../../graph/suites";
import type { JavaScriptFile } from "./file";
import { packageMockKey } from "./keys";

const MIGRATIONS = "javascript migrations";
const MIGRATION = /(^|\/)(migrations?|seeds|seeders)\//;
const SAMPLE = /(^|\/)_*(tests?|specs?|fixtures?|examples?)_*\//;
const READ_BY = [
  ["config", `config/${HOLE}`],
  ["@prisma/client", `${HOLE}.prisma`],
] as const;

/** Some tool runs the migrations and seeds that nothing imports, before the tests or within them. */
export function linkMigration({ path, out }: JavaScriptFile): void {
  if (!MIGRATION.test(path) || SAMPLE.test(path)) return;
  const found = `${path}#found`;
  out.edge(MIGRATIONS, found, "may run", 1, { unless: loadKey(path), confidence: 0.5 });
  out.edge(found, runKey(path), "runs", 1, HEARSAY);
}

export function linkTools(project: Project, out: Fragment): void {
  for (const { id } of suitesOf(project)) out.edge(suiteKey(id), MIGRATIONS, "may be prepared by", 1);
  for (const [name, pattern] of READ_BY) out.edge(packageMockKey(name), pathKey(pattern), "reads", 1, HEARSAY);
}
