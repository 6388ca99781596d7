/** Modules that nothing imports, and that a library of which nothing is known may load by itself. */

import { isBuiltin } from "node:module";
import { unique } from "../../../base/collections";
import { isFurniture } from "../../../base/furniture";
import { folderOf, joinPath } from "../../../base/paths";
import { loadKey, runKey } from "../../../graph/keys";
import { type Fragment, HEARSAY } from "../../../graph/model";
import { suitesOwning } from "../../../graph/suites";
import { type Expr, isTagged } from "../../../linking/expression";
import { isWord } from "../../../linking/strings";
import { type Call, WHOLE } from "../facts";
import { valuesIn } from "../outline";
import { UNDERSTOOD } from "../resolve/namesakes";
import { isExternal } from "../resolve/resolve";
import { specifiersOf } from "../specifiers";
import type { JavaScriptFile } from "./file";
import { packageMockKey } from "./keys";
import { sourcesIn } from "./paths";
import { packageRoot, sourcesUnder } from "./patterns";

const ASIDE =
  /(^|\/)_*(tests?|specs?|fixtures?|mocks|examples?|samples?|demos?|scripts?|bench\w*|tools)_*\/|\.(config|stories)\.\w+$|\.([jt]sx|vue|svelte)$/;
const ENTRY = /(^|\/)(src\/index|main|server|app|cli)\.\w+$/;
const HANDLER = /^(default|handler|GET|POST|PUT|PATCH|DELETE)$/;
const FOLDER_OPTION = /dir|folder|path|root/i;

/** A package's scope, or its name without the last words: a tool and its test kit share that. */
function familyOf(specifier: string): string | undefined {
  const name = /^@?\w[\w-]*/.exec(specifier)?.[0];
  return name === undefined || isBuiltin(specifier) || isBuiltin(name) || UNDERSTOOD.test(name)
    ? undefined
    : `javascript library ${name.replace(/^@|-.*/g, "")}`;
}

/**
 * A default export that builds on a library's function or class, or a handler with its types, is there for it to find.
 *
 *     export default defineHandler(listOrders);
 */
export function linkLibraryUse(file: JavaScriptFile): void {
  const { project, path, facts, out } = file;
  const libraries = unique(specifiersOf(facts)).filter((each) => familyOf(each) && isExternal(project, path, each));
  if (libraries.length === 0) return;
  for (const each of libraries) out.edge(packageMockKey(each), familyOf(each)!, "is part of", 1);
  if (ASIDE.test(path) || isFurniture(path) || suitesOwning(project, path).length > 0) return;
  const isHandler = !ENTRY.test(path) && facts.exports.some(([name]) => HANDLER.test(name));
  const typed = isHandler ? facts.imports.filter(({ kind }) => kind === "type" || kind === "unused") : [];
  const hosts = [...foundationsOf(file), ...typed.map(({ specifier }) => specifier)].map(familyOf);
  for (const family of unique(libraries.map(familyOf))) if (hosts.includes(family)) linkOrphan(out, family!, path);
}

/** The libraries' names that the default export calls or extends. */
function foundationsOf(file: JavaScriptFile): string[] {
  return file.facts.exports
    .flatMap(([name, chain]) => (name === "default" || name === WHOLE ? [chain] : []))
    .flatMap((chain) => {
      const value = chain[0] === null ? valuesIn(file.facts).get(chain[1]!) : undefined;
      if (isTagged(value, "call")) return file.externalOf(value) ?? [];
      return file
        .resolve(chain)
        .flatMap((target) =>
          target.kind === "symbol" && target.file === file.path && target.definition.base
            ? file.resolve(target.definition.base)
            : [],
        )
        .flatMap((target) => (target.kind === "external" ? target.name : []));
    });
}

/** `new Server({ routesDir: "handlers" })` */
export function linkNamedFolders(file: JavaScriptFile, call: Call, callee: string): void {
  const { project, path } = file;
  const words = call.args
    .flatMap(optionsIn)
    .flatMap(([key, value]) => (typeof value === "string" && FOLDER_OPTION.test(String(key)) ? value : []))
    .filter(isWord);
  if (words.length === 0 || familyOf(callee) === undefined) return;
  const folders = words.flatMap((word) =>
    [folderOf(path), packageRoot(project, path)].map((each) => joinPath(each, word)),
  );
  const modules = folders
    .flatMap((folder) => sourcesUnder(project, folder))
    .filter((module) => suitesOwning(project, module).length === 0);
  if (modules.length === 0) return;
  const named = `${path}#folder ${words}`;
  for (const module of unique(modules)) linkOrphan(file.out, named, module);
  for (const module of folders.flatMap((folder) => sourcesIn(file, folder)))
    file.out.edge(named, runKey(module), "may load", 1, { ...HEARSAY, timing: "escapes" });
  file.atCall(call, ({ out, from, line }) => out.edge(from, named, "names", line));
}

function optionsIn(expr: Expr): [Expr, Expr][] {
  return isTagged(expr, "object") ? expr[1].flatMap((entry) => [entry, ...optionsIn(entry[1])]) : [];
}

function linkOrphan(out: Fragment, from: string, module: string): void {
  const found = `${module}#found`;
  out.edge(from, found, "may find", 1, { unless: loadKey(module), confidence: 0.5, timing: "escapes" });
  out.edge(found, runKey(module), "loads", 1, HEARSAY);
}
