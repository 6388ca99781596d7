import { folderOf, joinPath, nameOf, stemOf } from "../../../base/paths";
import { traitsOf } from "../../../graph/facts";
import { exportsKey, loadKey, moduleCommandKey, runKey, symbolKey, wordKey } from "../../../graph/keys";
import { HEARSAY } from "../../../graph/model";
import { suitesOwning } from "../../../graph/suites";
import { declareOrder, orderKey } from "../../../linking/order";
import type { PythonFile } from "../file";
import {
  ANY_IMPORT,
  ANY_MODULE,
  ANY_UNIMPORTED,
  attributeKey,
  generatedKey,
  lookupKey,
  submodulesKey,
  topLevelKey,
  valueKey,
} from "../keys";
import { namesOf, type Target } from "../resolve/names";
import { isInit } from "../sources";

/** Links the ways in which a module's names are got without being written as code. */
export function linkExports(file: PythonFile): void {
  const { project, path, facts, out } = file;
  const exported = exportsKey(path);
  const lookup = lookupKey(path);
  // Past a barrel's hundreds of names, "any of them" would mean the whole library.
  const isBarrel = facts.stars.length > 0;
  out.edge(exported, generatedKey(path), "exports", 1);
  out.edge(exported, loadKey(path), "exports", 1, { timing: facts.opaque ? "runs" : "loads" });
  if (!isBarrel) out.edge(lookup, exported, "exports", 1);
  for (const name of namesOf(project, path)) {
    for (const { target } of file.resolve(name)) {
      const key = keyOf(target, path);
      if (key === undefined) {
        // Whoever holds this module gets one that it has imported only by naming it: `shop.mail.send()`.
        if (target.kind === "module" && target.file)
          out.edge(exported, exportsKey(target.file), "exports", 1, { gate: attributeKey(name), confidence: 0.5 });
        continue;
      }
      out.edge(exported, key, "exports", 1);
      if (!isBarrel) continue;
      out.edge(lookup, key, "exports", 1, { gate: wordKey(name) });
      if (target.kind === "function") out.edge(lookup, key, "exports", 1, { unless: key });
    }
  }
  linkAsAttribute(file);
  const isTest = suitesOwning(project, path).length > 0 && /test/.test(path);
  const defined = facts.bindings.flatMap(([name, [first]]) => (first!.chain.startsWith("=") ? name : []));
  declareOrder(
    out,
    loadKey(path),
    file.module,
    1,
    isTest ? defined.filter((name) => !name.startsWith("test")) : defined,
  );
  out.edge(exported, orderKey(loadKey(path)), "has", 1);
  for (const symbol of isTest ? [] : facts.symbols) {
    const { name, kind, line } = symbol;
    if (name.includes(".") || (kind !== "function" && kind !== "class" && kind !== "variable")) continue;
    out.edge(topLevelKey(name), valueKey({ kind, file: path, name }), "names", line, { confidence: 0.5 });
    if (kind === "class") out.edge(ANY_MODULE, topLevelKey(name), "may have", line, { gate: wordKey(name) });
    out.edge(topLevelKey(name), loadKey(path), "names", line, { timing: "loads", confidence: 0.9 });
  }
  if (!isInit(path)) out.edge(runKey(path), exported, "runs", 1, { timing: "escapes" });
  out.edge(runKey(path), symbolKey(path, "__main__"), "runs", 1, { timing: "escapes" });
  if (isTest || nameOf(path) === "conftest.py") return;
  linkAsImportable(file);
  out.edge(ANY_UNIMPORTED, runKey(path), "runs", 1, { unless: loadKey(path) });
  // A command may start in any folder.
  const parts = file.module.replace(/\.__main__$/, "").split(".");
  const isLoose = !project.exists(joinPath(folderOf(path), "__init__.py"));
  for (let first = 0; first < (isLoose ? parts.length : 1); first++)
    out.edge(moduleCommandKey(parts.slice(first).join(".")), runKey(path), "runs", 1, HEARSAY);
  if (isInit(path)) out.edge(moduleCommandKey(file.module), exported, "runs", 1, { ...HEARSAY, timing: "escapes" });
}

/** Whoever imports a submodule makes it an attribute of its package, for all who hold that. */
function linkAsAttribute({ project, path, out }: PythonFile): void {
  const own = isInit(path) ? folderOf(path) : path;
  const holder = joinPath(folderOf(own), "__init__.py");
  if (holder === path || !project.exists(holder)) return;
  const hub = `${path}#attribute`;
  out.edge(submodulesKey(holder), hub, "has", 1, { gate: attributeKey(stemOf(own)), confidence: 0.5 });
  for (const to of [exportsKey(path), ...(isInit(path) ? [submodulesKey(path)] : [])])
    out.edge(hub, to, "is", 1, { gate: loadKey(path) });
}

/** An import of which nothing is known gets a module whose name the test spells, or one that nothing else imports. */
function linkAsImportable({ project, path, out }: PythonFile): void {
  const name = isInit(path) ? nameOf(folderOf(path)) : stemOf(path);
  const isTopPackage = isInit(path) && !project.exists(`${folderOf(folderOf(path))}/__init__.py`);
  // A project's own name is spelt for many other reasons.
  if (!isTopPackage) out.edge(ANY_IMPORT, exportsKey(path), "imports", 1, { gate: wordKey(name) });
  if (!traitsOf(project, path)?.script && !/(^|\/)(docs?|tests?)\//.test(path))
    out.edge(ANY_IMPORT, exportsKey(path), "imports", 1, { unless: loadKey(path) });
}

function keyOf(target: Target, holder: string): string | undefined {
  if (target.kind === "external" || target.kind === "missing") return undefined;
  if (target.kind !== "module") return valueKey(target);
  // A package offers its submodules. Any other module has imported one for its own use.
  return isInit(holder) && target.file.startsWith(folderOf(holder)) ? exportsKey(target.file) : undefined;
}
