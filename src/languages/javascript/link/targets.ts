import { symbolKey } from "../../../graph/keys";
import { defineQuery, type Project } from "../../../graph/project";
import { classValueKey } from "../../../linking/members";
import { externalName } from "../constants";
import { type Chain, type Definition, OWN_EXPORTS, WHOLE } from "../facts";
import { isJavaScript } from "../files";
import { outlineOf } from "../outline";
import { resolveImport } from "../resolve/resolve";

/**
 * What a chain of names leads to. `rest` are the names that are left, which are members of its value. It `isAmbiguous` if
 * another `export *` gives something else under the same name.
 */
export type Target = { rest: string[]; isAmbiguous?: true } & (
  | { kind: "symbol"; file: string; definition: Definition }
  /** A `module` is taken whole, `data` is a file's bytes, and a `program` runs apart, as a worker does. */
  | { kind: "module" | "data" | "program"; file: string }
  | { kind: "external" | "global"; name: string }
  /** An export that is only a type, or may be set in a way that is not followed. */
  | { kind: "type" | "unknown" }
  /** An export that a `module` does not have. A compiler may still make it of the others, as Babel's plugins do. */
  | { kind: "missing"; module: string }
);

export type SymbolTarget = Extract<Target, { kind: "symbol" }>;

type Step = (file: string, name: string) => Target[];

/** The node that a use of the symbol leads to. */
export function valueKeyOf({ file, definition }: SymbolTarget): string {
  const key = symbolKey(file, definition.symbol);
  return definition.shape === "class" ? classValueKey(key) : key;
}

/** Differs whenever a name means something else, for fingerprints. */
export function describeTarget(target: Target): string {
  const place =
    target.kind === "symbol" ? valueKeyOf(target) : "file" in target ? target.file : "name" in target && target.name;
  return `${target.kind} ${place} ${target.rest}`;
}

/** Sees through barrels, renames and namespaces. Other files are read through queries that keep only the answer. */
export function resolveChain(project: Project, file: string, chain: Chain): Target[] {
  return follow(project, file, chain, (path, name) => exportTargets(project, path, name));
}

/** For a chain in another file, such as the base of an imported class. */
export const resolveChainIn = defineQuery("js chain", (project, file: string, chain: string): Target[] =>
  resolveChain(project, file, JSON.parse(chain)),
);

export const exportTargets = defineQuery("js export targets", (project, path: string, name: string): Target[] => {
  const open = new Set<string>();
  const done = new Map<string, Target[]>();
  const step: Step = (file, wanted) => {
    const key = `${file}:${wanted}`;
    if (open.has(key)) return done.get(key) ?? [{ kind: "missing", module: file, rest: [] }];
    open.add(key);
    done.set(key, findExport(project, file, wanted, step));
    return done.get(key)!;
  };
  return step(path, name);
});

/** A module that is called or extended is its `module.exports`. */
export function asValues(project: Project, targets: Target[]): Target[] {
  return targets.flatMap((target) =>
    target.kind === "module" ? exportTargets(project, target.file, WHOLE) : [target],
  );
}

/** All that a module declares, exported or not, as `rewire` hands it out. */
export function declaredIn(project: Project, file: string): SymbolTarget[] {
  return [...(outlineOf(project, file)?.bindings.values() ?? [])].flatMap((definition) =>
    "alias" in definition ? [] : [{ kind: "symbol", file, definition, rest: [] }],
  );
}

function findExport(project: Project, file: string, name: string, step: Step): Target[] {
  const outline = outlineOf(project, file);
  if (!outline) return [{ kind: "data", file, rest: name === "default" ? [] : [name] }];
  if (outline.format === "opaque") {
    return [{ kind: "symbol", file, definition: { symbol: "", shape: "other" }, rest: [] }];
  }
  const isCommon = outline.format === "commonjs";
  const named = outline.exports.get(name)?.flatMap((chain) => follow(project, file, chain, step));
  if (name === "default" && isCommon) return [...(named ?? []), { kind: "module", file, rest: [] }];
  if (named) return named;
  if (name === WHOLE) return [{ kind: "module", file, rest: [] }];
  const sources = [
    ...(name === "default" ? [] : outline.stars).map((star): Chain => [star]),
    ...(outline.exports.get(WHOLE) ?? []),
  ];
  const offers = sources.map((chain) => follow(project, file, [...chain, name], step));
  const found = offers.flat();
  const real = found.filter((target) => "file" in target);
  if (real.length > 1 && !isCommon && disagree(offers)) return real.map((target) => ({ ...target, isAmbiguous: true }));
  if (real.length > 0) return real;
  const isType = outline.typeExports.has(name) || outline.typeExports.has("*");
  const lacking: Target =
    isType || isCommon
      ? { kind: isType ? "type" : "unknown", rest: [name] }
      : { kind: "missing", module: file, rest: [name] };
  return [found.find(({ kind }) => kind !== "missing") ?? lacking];
}

function disagree(offers: Target[][]): boolean {
  const meanings = offers.map((targets) =>
    targets.flatMap((target) => ("file" in target ? describeTarget(target) : [])).join(),
  );
  return new Set(meanings.filter((meaning) => meaning !== "")).size > 1;
}

function follow(project: Project, file: string, [specifier, ...names]: Chain, step: Step): Target[] {
  if (specifier === null) {
    const [name = "", ...rest] = names;
    const binding = outlineOf(project, file)?.bindings.get(name);
    if (!binding) return [{ kind: "global", name, rest }];
    if ("alias" in binding) return follow(project, file, [...binding.alias, ...rest], step);
    return [{ kind: "symbol", file, definition: binding, rest }];
  }
  let targets = specifier === OWN_EXPORTS ? [moduleTarget(file)] : modulesNamed(project, file, specifier);
  if (targets.length === 0)
    return [{ kind: "external", name: externalName(specifier, names.slice(0, 1)), rest: names.slice(1) }];
  for (const name of names) {
    targets = targets.flatMap((target) =>
      target.kind === "module" ? step(target.file, name) : [{ ...target, rest: [...target.rest, name] }],
    );
  }
  return targets.map((target) => {
    // In a function, `this.cache` may be an export, and is more likely a property of some other object.
    if (target.kind === "missing" && specifier === OWN_EXPORTS) return { kind: "unknown", rest: target.rest };
    return target.kind === "module" && !isJavaScript(project, target.file) ? { ...target, kind: "data" } : target;
  });
}

function moduleTarget(file: string): Target {
  return { kind: "module", file, rest: [] };
}

/** What a specifier loads. Vite's `?raw` makes data of any file, and `?worker` a program. */
export function modulesNamed(project: Project, from: string, specifier: string): Target[] {
  const kind = /[?&](shared)?worker\b/.test(specifier)
    ? "program"
    : /[?&](raw|url|inline)\b|raw-loader!/.test(specifier)
      ? "data"
      : "module";
  return resolveImport(project, from, specifier).map((file) => ({ kind, file, rest: [] }));
}
