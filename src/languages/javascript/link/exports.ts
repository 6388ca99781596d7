import { extensionOf, folderOf, nameOf, stemOf } from "../../../base/paths";
import { ANY_SOURCE, exportsKey, loadKey, runKey, symbolKey } from "../../../graph/keys";
import { suitesOwning } from "../../../graph/suites";
import { allMembersKey, memberKey } from "../../../linking/members";
import { pascalCase } from "../extract/components";
import { type Chain, JSX, WHOLE } from "../facts";
import { outlineOf } from "../outline";
import { resolveImport } from "../resolve/resolve";
import { COMPONENT_EXTENSIONS } from "../sources";
import type { JavaScriptFile } from "./file";
import { linkMigration, linkNeighbours } from "./found-by-tools";
import { globalKey, mockedPackageOf, overrideKey, packageMockKey, SPACE } from "./keys";
import { OwnNode } from "./nodes";
import { linkLibraryUse } from "./orphans";
import { keyOf, linkTarget } from "./references";
import { exportTargets, valueKeyOf } from "./targets";

const GUESSED = { confidence: 0.5 } as const;

/** The node for the module as a value, which changes when an export comes, goes or means something else. */
export function linkExports(file: JavaScriptFile): OwnNode {
  const { path, facts, out } = file;
  const node = new OwnNode(file, exportsKey(path), { kind: "variable", id: `${path}:*`, line: 1, minor: true });
  const chains = [...facts.exports, ...facts.stars.map((star): [string, Chain] => ["*", [star]])];
  for (const [name, chain] of chains) {
    node.print.text(name);
    for (const target of file.resolve(chain)) linkTarget(file, node, target, "exports", 1, "runs");
  }
  linkAddedProperties(file);
  if (facts.format === "commonjs") linkOverrides(file);
  // Awaiting a module, as `import()` does, calls this one.
  for (const [, chain] of facts.exports.filter(([name]) => name === "then"))
    for (const key of file.resolve(chain).flatMap((target) => keyOf(target) ?? []))
      out.edge(loadKey(path), key, "is awaited through", 1, { timing: "escapes" });
  // Whoever loads a file by its path may use what it exports, and call any method of those classes.
  const classes = facts.exports
    .flatMap(([, chain]) => file.resolve(chain))
    .flatMap((target) =>
      target.kind === "symbol" && target.definition.shape === "class"
        ? allMembersKey(symbolKey(target.file, target.definition.symbol))
        : [],
    );
  for (const key of [node.key, ...classes]) out.edge(runKey(path), key, "may use", 1, { timing: "escapes" });
  if (facts.format === "opaque") node.edge(loadKey(path), "is", 1, "runs");
  return node;
}

/**
 * An export beside a whole one is a property of that value, which may read it through `this`.
 *
 *     module.exports = new Pool();
 *     module.exports.size = 4;
 */
function linkAddedProperties(file: JavaScriptFile): void {
  const keysOf = (chain: Chain): string[] =>
    file.resolve(chain).flatMap((target) => (target.kind === "symbol" ? valueKeyOf(target) : []));
  const { exports } = file.facts;
  for (const [, whole] of exports.filter(([name]) => name === WHOLE)) {
    const owners = file.resolve(whole).filter((target) => target.kind === "symbol");
    for (const { file: path, definition } of owners) {
      const gate = symbolKey(path, definition.symbol);
      for (const [name, chain] of exports.filter(([each]) => each !== WHOLE))
        for (const key of keysOf(chain)) file.out.edge(memberKey(SPACE, name), key, "reaches", 1, { ...GUESSED, gate });
    }
  }
}

/**
 * An export that is called on a barrel finds the barrel's names on `this`, whichever module gave them.
 *
 *     module.exports = { ...require("./totals"), ...require("./rates") };
 */
function linkOverrides({ project, path, facts, out }: JavaScriptFile): void {
  for (const module of facts.stars.flatMap((star) => resolveImport(project, path, star))) {
    for (const name of outlineOf(project, module)?.exports.keys() ?? []) {
      for (const target of exportTargets(project, path, name))
        if (target.kind === "symbol" && target.file !== module)
          out.edge(overrideKey(module, name), valueKeyOf(target), "may be", 1, GUESSED);
    }
  }
}

/** Makes the file reachable in the ways that need no import. */
export function linkConventions(file: JavaScriptFile): void {
  const { project, path, out } = file;
  if (suitesOwning(project, path).length === 0 || file.facts.exports.length > 0) {
    out.edge(ANY_SOURCE, runKey(path), "may load", 1, { confidence: 0.3 });
    linkGlobals(file);
    linkMigration(file);
    linkNeighbours(file);
  }
  linkLibraryUse(file);
  if (/^jsx-(dev-)?runtime$/.test(moduleNameOf(path))) out.edge(globalKey(JSX), runKey(path), "loads", 1, GUESSED);
  // Jest puts a mock of a package in its place without being asked.
  const mocked = mockedPackageOf(path);
  if (mocked !== undefined) out.edge(packageMockKey(mocked), runKey(path), "is mocked by", 1, { confidence: 0.9 });
}

function moduleNameOf(path: string): string {
  return stemOf(path) === "index" ? nameOf(folderOf(path)) : stemOf(path);
}

/** A name that no scope declares may be an auto-import, or a global from a plain script. */
function linkGlobals(file: JavaScriptFile): void {
  const { path, facts, out } = file;
  const isScript = facts.format === "commonjs" && facts.exports.length === 0 && !facts.units.some(({ loads }) => loads);
  const offered = isScript ? facts.bindings.map(([name]): [string, Chain] => [name, [null, name]]) : facts.exports;
  for (const [name, chain] of offered) {
    if (chain[0] !== null) continue;
    for (const global of name === "default" || name === WHOLE ? defaultNames(path) : [name]) {
      for (const target of file.resolve(chain)) {
        const key = target.kind === "global" ? undefined : keyOf(target);
        if (key === undefined) continue;
        out.edge(globalKey(global), key, "may be", 1, GUESSED);
        // A script's names are also properties of the `vm` context or the window that it runs in.
        if (isScript) out.edge(exportsKey(path), key, "may use", 1, { ...GUESSED, gate: memberKey(SPACE, name) });
      }
      out.edge(globalKey(global), loadKey(path), "may load", 1, { timing: "loads", confidence: 0.9 });
    }
  }
}

/** A default export goes by its file's name. Nuxt puts the folders below `components` in front of a component's. */
function defaultNames(path: string): string[] {
  const name = pascalCase(moduleNameOf(path).replace(/\.(client|server|global)$/, ""));
  if (!COMPONENT_EXTENSIONS.includes(extensionOf(path))) return [name, name.charAt(0).toLowerCase() + name.slice(1)];
  const folders = /(?:^|\/)components\/(.*)\/[^/]*$/.exec(path)?.[1]?.split("/") ?? [];
  // Folders that the name repeats are left out.
  return [name, ...folders.map((_, last) => pascalCase(folders.slice(0, last + 1).join("-")) + name)];
}
