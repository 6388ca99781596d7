import { extensionOf, folderOf } from "../../base/paths";
import { factsOf } from "../../graph/facts";
import { defineQuery, type Project } from "../../graph/project";
import { type Dialect, Evaluator } from "../../linking/evaluate";
import type { Expr } from "../../linking/expression";
import { either, isKind, rooted, type Value } from "../../linking/value";
import { callBuiltin, callMethod, memberOf } from "./builtins";
import { type Chain, type Facts, IMPORT_META, MODULE, OWN_EXPORTS, WHOLE } from "./facts";
import { expressionOf, outlineOf } from "./outline";
import { resolveUnaliased } from "./resolve/resolve";
import { JAVASCRIPT } from "./sources";

export interface Surroundings {
  /** The repository files that a specifier may mean. */
  resolve(from: string, specifier: string): string[];
  /** What `process.cwd()` gives. */
  cwd: Value;
  /** Whether callers that are not known may hand the code their options, as they do not to a config. */
  hasCallers?: boolean;
  /** The expressions of the file in hand, which need no query. */
  own?: { path: string; values: Map<string, Expr> };
}

/**
 * The value of an export; `default` also covers `module.exports`. It follows no aliases, because those come
 * from the configs that this reads. Anything from a package is `external`, named like `path.join`, or
 * `@vitejs/plugin-vue()` for what a call gave. A function comes back as it is: `calledValue` gives its result.
 */
export const exportedValue = defineQuery("js export", (project, path: string, name: string): Value => {
  const constants = configConstants(project, path);
  return constants.plain(constants.evaluator.member(constants.module(path), name));
});

/** Like `exportedValue`, but a function is called with unknown arguments, as tools do with a config. */
export const calledValue = defineQuery("js called export", (project, path: string, name: string): Value => {
  const value = exportedValue(project, path, name);
  const constants = configConstants(project, path);
  return isKind(value, "function") ? constants.plain(constants.evaluator.apply(value, [])) : value;
});

export function configConstants(project: Project, path: string): Constants {
  const resolve = (from: string, specifier: string): string[] =>
    resolveUnaliased(project, folderOf(from), specifier).slice(0, 1);
  return new Constants(project, { resolve, cwd: rooted(folderOf(path)) });
}

/** The name of something from a package. A default import is the package itself. */
export function externalName(specifier: string, names: readonly string[]): string {
  return [specifier.replace(/^node:/, ""), ...(names[0] === "default" ? names.slice(1) : names)].join(".");
}

/**
 * Takes the known entries of an open object for defaults, which what is not known of it may replace.
 *
 *     const settings = { driver: "memory", ...options };
 */
class OverridingEvaluator extends Evaluator {
  override member(object: Value, key: Value): Value {
    const value = super.member(object, key);
    return isKind(object, "object") && object.open ? either([value, null]) : value;
  }
}

/** JavaScript's side of the constant evaluator, for one question. */
export class Constants implements Dialect {
  readonly evaluator: Evaluator;
  /** An entry is unknown while it is being worked out, which ends cycles. */
  private readonly known = new Map<string, Value>();

  constructor(
    private readonly project: Project,
    readonly surroundings: Surroundings,
  ) {
    this.evaluator = surroundings.hasCallers ? new OverridingEvaluator(this) : new Evaluator(this);
  }

  lookup(file: string, name: string): Value {
    return this.once(`${file}:${name}`, () => {
      if (name.startsWith(MODULE)) return this.follow(file, [name.slice(MODULE.length)]);
      const { own } = this.surroundings;
      const binding = outlineOf(this.project, file)?.bindings.get(name);
      if (!binding && name.lastIndexOf("#") <= 0) return this.global(file, name);
      const expr = own?.path === file ? (own.values.get(name) ?? null) : expressionOf(this.project, file, name);
      if (binding && "alias" in binding && expr === null) return this.follow(file, binding.alias);
      return this.evaluator.evaluate(expr, { file });
    });
  }

  member(object: Value, key: string): Value | undefined {
    if (isKind(object, "external") && object.name === "process" && key === "execPath") return "node";
    if (!isKind(object, "symbol")) return memberOf(object, key);
    return this.once(`${object.file}#${key}`, () => this.exported(object.file, key));
  }

  call(callee: Value, args: Value[]): Value | undefined {
    if (isKind(callee, "symbol")) {
      const whole = this.plain(callee);
      return isKind(whole, "function") ? this.evaluator.apply(whole, args) : undefined;
    }
    // `next/jest` gives a function that gives the config, and the config stands for both.
    if (isKind(callee, "object") && args.length === 0) return callee;
    if (!isKind(callee, "external")) return undefined;
    return callBuiltin(
      this,
      callee.name,
      args.map((value) => this.plain(value)),
    );
  }

  method(receiver: Value, name: string, args: Value[]): Value | undefined {
    return callMethod(this.evaluator, receiver, name, args);
  }

  /** A module stays a symbol until it is needed whole, so that reading one export does not read them all. */
  module(path: string): Value {
    if (extensionOf(path) !== ".json") return { kind: "symbol", file: path, name: "" };
    return jsonValue(this.project, path);
  }

  /** A module as the object of its exports, and any other value as it is. */
  plain(value: Value): Value {
    if (!isKind(value, "symbol")) return value;
    const { file } = value;
    return this.once(`${file}#`, () => {
      const outline = outlineOf(this.project, file);
      if (!outline || (outline.exports.size === 0 && outline.stars.length === 0)) return null;
      const names = [...outline.exports.keys()].filter((name) => name !== WHOLE);
      const entries = names.map((name): [string, Value] => [name, this.plain(this.member(value, name) ?? null)]);
      const whole = outline.exports.get(WHOLE)?.map((chain) => this.plain(this.follow(file, chain)));
      if (whole && (entries.length === 0 || !isKind(whole[0], "object"))) return either(whole);
      const bases = [...outline.stars.map((star) => this.plain(this.follow(file, [star]))), ...(whole ?? [])];
      const inherited = bases.flatMap((base) => (isKind(base, "object") ? base.entries : []));
      const open = bases.some((base) => !isKind(base, "object") || base.open) || writesExports(this.project, file);
      return { kind: "object", entries: [...inherited, ...entries], ...(open && { open }) };
    });
  }

  private exported(file: string, name: string): Value {
    const outline = outlineOf(this.project, file);
    if (!outline) return null;
    const chains = outline.exports.get(name);
    if (chains) return either(chains.map((chain) => this.follow(file, chain)));
    if (name === "default") return outline.format === "commonjs" ? this.module(file) : null;
    const sources = [...outline.stars.map((star): Chain => [star]), ...(outline.exports.get(WHOLE) ?? [])];
    const found = sources.map((chain) => this.follow(file, [...chain, name])).filter((value) => value !== null);
    return found.find((value) => !isKind(value, "external")) ?? found[0] ?? null;
  }

  private follow(file: string, [specifier, ...names]: Chain): Value {
    const take = (start: Value, keys: string[]): Value =>
      keys.reduce((value, key) => this.evaluator.member(value, key), start);
    if (specifier === null) return take(this.lookup(file, names[0]!), names.slice(1));
    const paths = specifier === OWN_EXPORTS ? [file] : this.surroundings.resolve(file, specifier);
    if (paths.length === 0)
      return specifier.startsWith(".") ? null : { kind: "external", name: externalName(specifier, names) };
    const isData = (path: string): boolean => extensionOf(path) === ".json" && names[0] === "default";
    return either(paths.map((path) => take(this.module(path), isData(path) ? names.slice(1) : names)));
  }

  private global(file: string, name: string): Value {
    if (name === "__filename") return rooted(file);
    if (name === "__dirname") return rooted(folderOf(file));
    if (name !== IMPORT_META) return { kind: "external", name };
    const entries: [string, Value][] = [
      ...["url", "filename", "path"].map((key): [string, Value] => [key, rooted(file)]),
      ...["dirname", "dir"].map((key): [string, Value] => [key, rooted(folderOf(file))]),
    ];
    return { kind: "object", entries };
  }

  private once(key: string, compute: () => Value): Value {
    if (!this.known.has(key)) {
      this.known.set(key, null);
      this.known.set(key, compute());
    }
    return this.known.get(key)!;
  }
}

/** Whether code other than a plain top-level assignment touches `module.exports`. */
const writesExports = defineQuery("js writes exports", (project, path: string): boolean =>
  (factsOf<Facts>(project, JAVASCRIPT, path)?.units ?? []).some(
    ({ into, references }) =>
      into?.[0][0] === OWN_EXPORTS ||
      references?.some(([use, , chain]) => use === "written" && chain[0] === OWN_EXPORTS),
  ),
);

const jsonValue = defineQuery("js json", (project, path: string): Value => {
  const convert = (data: unknown): Value => {
    if (Array.isArray(data)) return { kind: "list", items: data.map(convert) };
    if (typeof data !== "object" || data === null) return data as Value;
    return { kind: "object", entries: Object.entries(data).map(([key, value]) => [key, convert(value)]) };
  };
  try {
    return convert(JSON.parse(project.text(path) ?? ""));
  } catch {
    return null;
  }
});
