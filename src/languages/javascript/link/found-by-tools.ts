/** Files that a library reads or runs by their place, so that no import leads to them. */

import { folderOf, joinPath, stemOf } from "../../../base/paths";
import { commandKey, HOLE, loadKey, pathKey, runKey, suiteKey } from "../../../graph/keys";
import { type Fragment, HEARSAY } from "../../../graph/model";
import type { Project } from "../../../graph/project";
import { suitesOf, suitesOwning } from "../../../graph/suites";
import { isWord } from "../../../linking/strings";
import { rooted, textsOf } from "../../../linking/value";
import type { Facts } from "../facts";
import { packagesAround } from "../resolve/packages";
import { specifiersOf } from "../specifiers";
import type { JavaScriptFile } from "./file";
import { packageMockKey } from "./keys";
import { packageRoot, sourcesUnder } from "./patterns";

const MIGRATIONS = "javascript migrations";
const MIGRATION = /(^|\/)(migrations?|seeds|seeders)\//;
const MIGRATOR = /migrat|knex|sequelize|typeorm|umzug|kysely|mikro-orm|lucid/;
const SAMPLE = /(^|\/)_*(tests?|specs?|fixtures?|examples?)_*\//;
const LOADER =
  /^(require-(dir|directory|all)|requireindex|include-all|import-modules|consign|express-load|@graphql-tools\/load-files|yargs|commander)$/;
const READ_BY = [
  ["config", `config/${HOLE}`],
  ["@prisma/client", `${HOLE}.prisma`],
  ["@prisma/client", "prisma/migrations"],
  ["i18next-http-backend", `locales/${HOLE}.json`],
] as const;

/** An installed tool runs the migrations and seeds, before the tests or within them. */
export function linkMigration({ project, path, out }: JavaScriptFile): void {
  if (/(^|\/)prisma\/seed\.\w+$/.test(path)) out.edge(commandKey("prisma"), runKey(path), "may run", 1, HEARSAY);
  if (!MIGRATION.test(path) || SAMPLE.test(path)) return;
  const installed = packagesAround(project, folderOf(path)).flatMap(({ dependencies }) => dependencies);
  if (!installed.some((name) => MIGRATOR.test(name))) return;
  out.edge(MIGRATIONS, runKey(path), "may run", 1, HEARSAY);
}

/**
 * Libraries that load the modules beside their caller, or those of a folder that is named by one word.
 *
 *     module.exports = requireDirectory(module);
 *     yargs().commandDir("commands");
 */
export function linkNeighbours(file: JavaScriptFile): void {
  const { project, path, facts, out } = file;
  const loaders = specifiersOf(facts).filter((each) => LOADER.test(each));
  if (loaders.length === 0) return;
  const folder = folderOf(path);
  const texts = facts.units
    .flatMap(({ strings = [] }) => strings)
    .flatMap(([, , expr]) => textsOf(file.evaluate(expr)));
  const named = texts
    .filter(isWord)
    .flatMap((word) => [folder, packageRoot(project, path)].map((each) => joinPath(each, word)));
  const modulesOf = (loader: string): string[] => {
    // `shop install` starts `shop-install.js`.
    if (loader === "commander")
      return sourcesUnder(project, folder).filter((each) => each.startsWith(joinPath(folder, `${stemOf(path)}-`)));
    const readsFolders = loader !== "yargs" || usesMember(facts, "commandDir");
    const isToldWhere = loader === "yargs" || texts.some((text) => /\w\/|\/\w/.test(text) && text !== rooted(folder));
    return (readsFolders ? (isToldWhere ? named : [folder, ...named]) : []).flatMap((each) =>
      sourcesUnder(project, each),
    );
  };
  const modules = loaders
    .flatMap(modulesOf)
    .filter((each) => each !== path && suitesOwning(project, each).length === 0);
  const found = `${path}#neighbours`;
  if (modules.length > 0) out.edge(loadKey(path), found, "may load", 1, { timing: "escapes", confidence: 0.5 });
  for (const module of modules) out.edge(found, runKey(module), "loads", 1, HEARSAY);
}

function usesMember({ units }: Facts, member: string): boolean {
  return units.some(
    ({ members = [], references = [] }) =>
      members.some(([, , name]) => name === member) || references.some(([, , chain]) => chain.includes(member)),
  );
}

export function linkTools(project: Project, out: Fragment): void {
  for (const { id } of suitesOf(project)) out.edge(suiteKey(id), MIGRATIONS, "may be prepared by", 1);
  for (const [name, pattern] of READ_BY) out.edge(packageMockKey(name), pathKey(pattern), "reads", 1, HEARSAY);
}
