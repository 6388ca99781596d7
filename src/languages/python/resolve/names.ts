import { addTo, derived, unique, uniqueBy } from "../../../base/collections";
import { folderOf, joinPath } from "../../../base/paths";
import { defineQuery, type Project } from "../../../graph/project";
import type { Chain } from "../facts";
import { isInit } from "../sources";
import { type ExternalTarget, findModule, type ModuleTarget, moduleAt } from "./modules";
import { outlineOf } from "./outline";
import { BUILTINS, IMPLICIT_NAMES, MODULE_ATTRIBUTES } from "./standard";

export type SymbolTarget = {
  kind: "function" | "method" | "class" | "variable";
  file: string;
  name: string;
  /** Set if the way to it leads through a module that has the name only under `if TYPE_CHECKING`. */
  typing?: boolean;
};
/** A name that a module does not bind. The module may still get it at run time. */
export type MissingTarget = { kind: "missing"; file: string; name: string };
export type Target = SymbolTarget | ModuleTarget | ExternalTarget | MissingTarget;

/** Where a chain leads, and the attributes that are left once it reaches something other than a module. */
export interface Resolution {
  target: Target;
  rest: string[];
}

/** For each name that star imports bring into a module, the modules that bind it. */
const starredQuery = defineQuery("python stars", (project, path: string) => {
  const offers = new Map<string, Map<string, string[]>>();
  const offered = (file: string): Map<string, string[]> => {
    let names = offers.get(file);
    if (names) return names;
    names = new Map();
    offers.set(file, names);
    const { all, bindings } = outlineOf(project, file);
    const inherited = gather(file);
    for (const name of all ??
      [...bindings.keys(), ...inherited.keys(), ...importedSubmodules(project, file)].filter(
        (each) => !each.startsWith("_"),
      )) {
      names.set(name, bindings.has(name) || !inherited.has(name) ? [file] : inherited.get(name)!);
    }
    return names;
  };
  const gather = (file: string): Map<string, string[]> => {
    const names = new Map<string, string[]>();
    for (const source of starSources(project, file)) {
      for (const [name, files] of offered(source))
        for (const each of files) if (!names.get(name)?.includes(each)) addTo(names, name, each);
    }
    return names;
  };
  offers.set(path, new Map());
  return [...gather(path)];
});

const NOTHING = new Map<string, string[]>();
const indexStarred = derived((entries: [string, string[]][]) => new Map(entries));

function starred(project: Project, path: string): Map<string, string[]> {
  return outlineOf(project, path).stars.length > 0 ? indexStarred(starredQuery(project, path)) : NOTHING;
}

/** Importing `.dag` in a package's `__init__.py` also gives the package the name `dag`. */
function importedSubmodules(project: Project, file: string): string[] {
  const { folder } = packageOf(file);
  if (folder === undefined) return [];
  const { stars, bindings } = outlineOf(project, file);
  const modules = [...stars, ...[...bindings.values()].flat().map((chain) => chain.split(":")[0]!)];
  const names = new Set(modules.flatMap((module) => module.split(".")).filter((name) => /^\w+$/.test(name)));
  return [...names].filter((name) => moduleAt(project, joinPath(folder, name)));
}

function starSources(project: Project, file: string): string[] {
  const modules = outlineOf(project, file).stars.flatMap((name) => findModule(project, folderOf(file), name));
  return modules.flatMap((module) => (module.kind === "module" && module.file ? module.file : []));
}

/** Every name that a module has. */
export function namesOf(project: Project, path: string): string[] {
  return unique([...outlineOf(project, path).bindings.keys(), ...starred(project, path).keys()]);
}

/** Follows names through imports, to the declarations behind any number of barrels. */
class Resolver {
  private open: Set<string> | undefined;

  /** With `shared`, a module's attributes come from a query, so that all users of a barrel share one answer. */
  constructor(
    private readonly project: Project,
    private readonly shared: boolean,
  ) {}

  /** Bindings in different branches, and a star import beside a binding, may each be the one in force. */
  name(file: string, name: string): Target[] {
    this.open ??= new Set();
    const { project, open } = this;
    const key = `${file}:${name}`;
    if (open.has(key)) return [];
    open.add(key);
    const own = (outlineOf(project, file).bindings.get(name) ?? []).flatMap((chain) =>
      this.chain(file, chain).map(({ target }) => target),
    );
    const inherited = (starred(project, file).get(name) ?? []).flatMap((source) =>
      this.attribute(packageOf(source), name),
    );
    open.delete(key);
    return distinct([...own, ...inherited]);
  }

  attribute(module: ModuleTarget, name: string): Target[] {
    if (this.shared) return attributeOf(this.project, module.file, module.folder ?? NO_FOLDER, name);
    let bound = module.file ? this.name(module.file, name) : [];
    if (bound.length > 0 && outlineOf(this.project, module.file).typingOnly.includes(name))
      bound = bound.map(forTyping);
    const submodule = module.folder === undefined ? undefined : moduleAt(this.project, joinPath(module.folder, name));
    const found = distinct([...bound, ...(submodule ? [submodule] : [])]);
    return found.length > 0 ? found : [{ kind: "missing", file: module.file, name }];
  }

  chain(file: string, chain: Chain): Resolution[] {
    const colon = chain.indexOf(":");
    const tail = chain.slice(colon + 1);
    const attributes = tail === "" ? [] : tail.includes(".") ? tail.split(".").filter((name) => name !== "") : [tail];
    const found = this.root(file, colon < 0 ? attributes.shift()! : chain.slice(0, colon + 1));
    return found.length === 1
      ? this.descend(found[0]!, attributes)
      : found.flatMap((target) => this.descend(target, attributes));
  }

  private root(file: string, root: string): Target[] {
    const { project } = this;
    if (root.startsWith("=")) {
      const name = root.slice(1, -1);
      const kind = outlineOf(project, file).symbols.get(name)?.kind;
      return kind ? [{ kind: kind as SymbolTarget["kind"], file, name }] : [];
    }
    if (root.endsWith(":")) {
      const modules = findModule(project, folderOf(file), root.slice(0, -1));
      return modules.length > 0 ? modules : [{ kind: "missing", file: "", name: root }];
    }
    const found = this.shared ? globalOf(project, file, root) : this.name(file, root);
    if (found.length > 0) return found;
    return BUILTINS.has(root) || MODULE_ATTRIBUTES.has(root) || IMPLICIT_NAMES.has(root)
      ? [{ kind: "external", name: root }]
      : [{ kind: "missing", file, name: root }];
  }

  private descend(target: Target, attributes: string[]): Resolution[] {
    const name = attributes[0];
    if (name === undefined) return [{ target, rest: attributes }];
    if (target.kind === "external")
      return [{ target: { kind: "external", name: [target.name, ...attributes].join(".") }, rest: [] }];
    if (target.kind !== "module") return [{ target, rest: attributes }];
    const next = this.attribute(target, name);
    if (MODULE_ATTRIBUTES.has(name) && next[0]!.kind === "missing") return [{ target, rest: attributes }];
    const rest = attributes.slice(1);
    return next.length === 1 ? this.descend(next[0]!, rest) : next.flatMap((each) => this.descend(each, rest));
  }
}

function forTyping(target: Target): Target {
  return target.kind === "module" || target.kind === "external" || target.kind === "missing"
    ? target
    : { ...target, typing: true };
}

function packageOf(file: string): ModuleTarget {
  return isInit(file) ? { kind: "module", file, folder: folderOf(file) } : { kind: "module", file };
}

function distinct<Item>(items: Item[]): Item[] {
  return items.length < 2 ? items : uniqueBy(items, (item) => JSON.stringify(item));
}

/** A reading that finds nothing is dropped where another finds something: a namespace package is split over folders. */
function best(resolutions: Resolution[]): Resolution[] {
  if (resolutions.length < 2) return resolutions;
  const found = distinct(resolutions);
  const inRepository = found.filter(({ target }) => target.kind !== "missing" && target.kind !== "external");
  if (inRepository.length === 0)
    return found.filter(({ target }) => target.kind !== "missing" || target.file !== "" || !externalName(found));
  return found.filter(({ target }) => target.kind !== "missing");
}

const NO_FOLDER = "/";

/** Most chains of a file start with the same few imports, and builtins need no look-up at all. */
function globalOf(project: Project, file: string, name: string): Target[] {
  const outline = outlineOf(project, file);
  const chains = outline.bindings.get(name);
  if (!chains && outline.stars.length === 0) return [];
  if (chains?.length === 1 && chains[0] === `=${name}:` && outline.stars.length === 0) {
    return [{ kind: outline.symbols.get(name)!.kind as SymbolTarget["kind"], file, name }];
  }
  return importedName(project, file, name);
}

const importedName = defineQuery("python name", (project, file: string, name: string) =>
  new Resolver(project, true).name(file, name),
);

const attributeOf = defineQuery("python attribute", (project, file: string, folder: string, name: string): Target[] =>
  new Resolver(project, false).attribute(
    folder === NO_FOLDER ? { kind: "module", file } : { kind: "module", file, folder },
    name,
  ),
);

/** What a chain stands for in a file. A parameter or local variable stands for nothing. */
export function resolve(project: Project, file: string, chain: Chain): Resolution[] {
  return chain === "" || chain.startsWith("$") ? [] : best(new Resolver(project, true).chain(file, chain));
}

/** The full name of the thing outside the repository that a chain stands for: `os.path.join`, `getattr`. */
export function externalName(resolutions: Resolution[]): string | undefined {
  for (const { target } of resolutions) if (target.kind === "external") return target.name;
  return undefined;
}

/** As `resolve`, and through variables that only rename: `Base = models.Model`. */
export function resolveAliased(project: Project, file: string, chain: Chain, hops = 4): Resolution[] {
  return resolve(project, file, chain).flatMap((resolution) => {
    const { target, rest } = resolution;
    const alias =
      target.kind === "variable" ? outlineOf(project, target.file).symbols.get(target.name)?.alias : undefined;
    if (!alias || hops === 0 || target.kind !== "variable") return [resolution];
    return resolveAliased(project, target.file, [alias, ...rest].join("."), hops - 1);
  });
}
