import { derived } from "../../../base/collections";
import { folderOf, nameOf } from "../../../base/paths";
import { HOLE } from "../../../graph/keys";
import { defineQuery, type Project } from "../../../graph/project";
import { type Dialect, Evaluator, type Keywords, type Scope } from "../../../linking/evaluate";
import { type Expr, isTagged } from "../../../linking/expression";
import { namedUrl } from "../../../linking/routes";
import {
  combineTexts,
  either,
  isKind,
  joinPaths,
  optionsOf,
  parentPath,
  rooted,
  textsOf,
  type Value,
} from "../../../linking/value";
import { type PythonFacts, type PythonSymbol, parentOf, type Uses } from "../facts";
import { isInit } from "../sources";
import { classInfo, memberOf } from "./classes";
import { findModule, moduleName } from "./modules";
import { type Resolution, resolve } from "./names";
import { pythonFacts, symbolsByName } from "./outline";

/** What the evaluator needs of a symbol: a variable's value, a function's result, or a class's fields. */
const definitionOf = defineQuery("python constant", (project, file: string, name: string) => {
  const facts = pythonFacts(project, file);
  const { value, result, parameters, fields } = (facts && symbolsByName(facts).get(name)) ?? {};
  const isWritten = facts !== undefined && value !== undefined && writtenNames(facts).has(name);
  return { value, result, parameters: result === undefined ? undefined : parameters, fields, isWritten };
});

/** The names of a module that its own code fills, or assigns to under `global`. */
const writtenNames = derived(({ symbols }: PythonFacts) => {
  const names = new Set<string>();
  const note = ({ refs }: Uses): void => {
    if (refs) for (const ref of refs) if (ref[1] === "write") names.add(ref[0].split(".", 1)[0]!);
  };
  for (const symbol of symbols) {
    note(symbol);
    symbol.steps?.forEach(note);
  }
  return names;
});

/** What a variable may hold once code has written to it: another string, or a list with a further item. */
function afterWrites(initial: Value): Value {
  return either(
    optionsOf(initial).flatMap((option): Value[] => {
      if (isKind(option, "list")) return [{ ...option, items: [...option.items, null] }];
      return typeof option === "string" ? [option, null] : [option];
    }),
  );
}

const SAME_PATH =
  /^(str|os\.fspath|os\.path\.(abspath|realpath|normpath|expanduser)|glob\.i?glob|importlib[._]resources\.as_file|list|tuple|sorted|set|frozenset)$/;
const JOINS_PATHS = /^(os\.path\.join|posixpath\.join|pathlib\.\w*Path|py\.path\.local)$/;
export const PACKAGE_FOLDER =
  /^(importlib[._]resources\.(files|contents|path|open_\w+|read_\w+)|pkgutil\.get_data|pkg_resources\.resource_\w+)$/;
export const URL_BY_NAME =
  /^((django\.urls(\.base)?|rest_framework\.reverse|django\.shortcuts)\.reverse(_lazy)?|flask\.(helpers\.)?url_for)$/;
/** Bounds the work for one value, which variables that are defined by each other could otherwise multiply. */
const MOST_OPEN = 12;

/** Python for the constant evaluator. */
class PythonDialect implements Dialect {
  readonly evaluator: Evaluator = new Evaluator(this);
  private readonly open = new Set<string>();

  constructor(private readonly project: Project) {}

  lookup(file: string, name: string): Value {
    if (name === "__file__") return rooted(file);
    if (name === "__path__") return { kind: "list", items: [rooted(folderOf(file))] };
    if (name === "__name__") return moduleName(this.project, file);
    if (name === "__package__") return moduleName(this.project, `${folderOf(file)}/__init__.py`);
    return either(resolve(this.project, file, name).map((resolution) => this.valueOf(resolution)));
  }

  member(object: Value, key: string): Value | undefined {
    if (typeof object === "string") return this.ofPath(object, key);
    if (isKind(object, "external")) return object.name === "sys" && key === "executable" ? "python" : undefined;
    if (!isKind(object, "symbol")) return undefined;
    if (object.name === "")
      return this.lookup(object.file, key.startsWith("__") ? key : `${isInit(object.file) ? ".:" : ""}${key}`);
    return this.field(object.file, object.name, key);
  }

  call(callee: Value, args: Value[], keywords: Keywords): Value | undefined {
    if (!isKind(callee, "external")) return undefined;
    const { name } = callee;
    const [first = null, ...rest] = args;
    if (SAME_PATH.test(name)) return first;
    // Flask's `.show` is relative to the blueprint that serves the request.
    if (URL_BY_NAME.test(name)) return namedUrl(combineTexts([first], ([text]) => text!.replace(/^\./, `${HOLE}.`)));
    if (JOINS_PATHS.test(name)) return joinPaths(args);
    if (name === "os.path.dirname") return parentPath(first);
    if (name === "os.getenv" || name === "os.environ.get") return either([null, ...rest.slice(0, 1)]);
    if (name === "shlex.split" || name === "shutil.which" || name === "textwrap.dedent") return first;
    if (name === "urllib.parse.urljoin")
      return combineTexts(args, ([base, path]) => (path?.startsWith("/") ? path : `${base}${path}`));
    if (!PACKAGE_FOLDER.test(name)) return undefined;
    const anchor = first ?? keywords.find(([key]) => key === "package" || key === "anchor")?.[1] ?? null;
    return joinPaths([this.packageFolder(anchor), ...rest.slice(0, 1)]);
  }

  method(receiver: Value, name: string, args: Value[], keywords: Keywords): Value | undefined {
    if (isKind(receiver, "object"))
      return name === "get" ? either([this.evaluator.member(receiver, args[0] ?? null), ...args.slice(1)]) : undefined;
    if (name === "joinpath" || name === "glob")
      return joinPaths([receiver, ...args.slice(0, name === "glob" ? 1 : undefined)]);
    if (name === "rglob") return joinPaths([receiver, "**", args[0] ?? null]);
    if (name === "with_name") return joinPaths([parentPath(receiver), args[0] ?? null]);
    if (typeof receiver !== "string") return undefined;
    if (["resolve", "absolute", "as_posix", "expanduser", "strip", "split"].includes(name))
      return args.length === 0 ? receiver : null;
    if (name === "with_suffix") return combineTexts(args, ([suffix]) => receiver.replace(/\.[^./]*$/, "") + suffix);
    if (name === "format") return format(receiver, args, keywords);
    const [items] = args;
    return name === "join" && isKind(items, "list")
      ? combineTexts(items.items, (texts) => texts.join(receiver))
      : undefined;
  }

  binary(operator: string, left: Value, right: Value): Value | undefined {
    if (operator === "/") return joinPaths([left, right]);
    if (operator === "%" && typeof left === "string") {
      const values = isKind(right, "list") ? right.items : [right];
      return combineTexts(values, (texts) =>
        left.replace(/%(\(\w+\))?[-\d.]*[sdr]/g, (_, key) => (key ? HOLE : (texts.shift() ?? HOLE))),
      );
    }
    if (operator !== "+" || !(isKind(left, "list") || isKind(right, "list"))) return undefined;
    const sides = [left, right].flatMap(optionsOf);
    return { kind: "list", items: sides.flatMap((side) => (isKind(side, "list") ? side.items : [null])) };
  }

  valueOf({ target, rest }: Resolution): Value {
    let value: Value = null;
    if (target.kind === "external") value = { kind: "external", name: target.name };
    else if (target.kind === "module")
      value = { kind: "symbol", file: target.file || `${target.folder}/__init__.py`, name: "" };
    else if (target.kind !== "missing") value = this.symbol(target.kind, target.file, target.name);
    return rest.reduce<Value>((object, key) => this.evaluator.member(object, key), value);
  }

  private symbol(kind: PythonSymbol["kind"], file: string, name: string): Value {
    const itself: Value = { kind: "symbol", file, name };
    if (kind === "class") return itself;
    const { value, result, parameters, isWritten } = definitionOf(this.project, file, name);
    if (result !== undefined)
      return { kind: "function", file, parameters: parameters!.map((each) => `$${each.replace("=", "")}`), result };
    const initial = kind === "variable" ? this.guarded(`${file}:${name}`, value, { file }) : null;
    return (isWritten ? afterWrites(initial) : initial) ?? itself;
  }

  /** A field of a class, or of the class that a variable is an instance of: `settings.API_PREFIX`. */
  private field(file: string, name: string, key: string): Value {
    const { value } = definitionOf(this.project, file, name);
    const maker = isTagged(value, "call") ? this.guarded(`${file}:${name}()`, value[1], { file }) : undefined;
    const holder = isKind(maker, "symbol") ? maker : { file, name };
    const info = classInfo(this.project, holder.file, holder.name);
    const member = memberOf(info, key);
    if (!member) return null;
    if (member.kind !== "field")
      return member.kind === "unset" ? null : this.symbol(member.kind, member.file, member.symbol);
    const owner = info.order[member.owner]!;
    const initial = definitionOf(this.project, owner.file, owner.name).fields?.findLast(
      ([field]) => field === key,
    )?.[1];
    const local = (other: string): Value | undefined =>
      other.startsWith("$") ? this.field(owner.file, owner.name, other.slice(1)) : undefined;
    return this.guarded(`${owner.file}:${member.symbol}`, initial, { file: owner.file, local });
  }

  guarded(key: string, expr: Expr | undefined, scope: Scope): Value {
    if (this.open.has(key) || this.open.size >= MOST_OPEN) return null;
    this.open.add(key);
    try {
      return this.evaluator.evaluate(expr, scope);
    } finally {
      this.open.delete(key);
    }
  }

  private ofPath(path: string, key: string): Value | undefined {
    if (key === "parent") return parentPath(path);
    if (key === "name") return nameOf(path);
    if (key === "stem") return nameOf(path).replace(/\.[^.]*$/, "");
    if (key !== "parents") return undefined;
    const items = [parentPath(path)];
    while (items.length < 8) items.push(parentPath(items.at(-1)!));
    return { kind: "list", items };
  }

  private packageFolder(name: Value): Value {
    if (isKind(name, "symbol")) return rooted(folderOf(name.file));
    const modules = textsOf(name).flatMap((text) => findModule(this.project, "", text));
    return either(
      modules.map((module) => (module.kind === "module" ? rooted(module.folder ?? folderOf(module.file)) : null)),
    );
  }
}

function format(template: string, args: Value[], keywords: Keywords): Value {
  const fields = [...template.matchAll(/\{(\w*)[^{}]*\}/g)];
  const values = fields.map(
    ([, name], index) =>
      (/^\d*$/.test(name!) ? args[name ? Number(name) : index] : keywords.find(([key]) => key === name)?.[1]) ?? null,
  );
  return combineTexts(values, (texts) => template.replace(/\{\w*[^{}]*\}/g, () => texts.shift()!));
}

const dialectOf = derived((project: Project) => new PythonDialect(project));

/** Evaluates an expression of a symbol, with that symbol's locals and those of the functions around it. */
export function evaluate(
  project: Project,
  file: string,
  facts: PythonFacts | undefined,
  owner: PythonSymbol | undefined,
  expr: Expr | undefined,
): Value {
  const dialect = dialectOf(project);
  const local = (name: string): Value | undefined => {
    if (!name.startsWith("$")) return undefined;
    for (
      let symbol = owner;
      symbol;
      symbol = symbol.local && facts ? symbolsByName(facts).get(parentOf(symbol.name)) : undefined
    ) {
      const values = symbol.locals?.filter(([each]) => each === name).map(([, value]) => value) ?? [];
      if (values.length > 0)
        return dialect.guarded(`${file}:${symbol.name}${name}`, ["either", values], { file, local });
    }
    return null;
  };
  return dialect.evaluator.evaluate(expr, { file, local });
}

/** The value of a module-level name. */
export const constantOf = defineQuery(
  "python value",
  (project, file: string, name: string): Value => new PythonDialect(project).lookup(file, name),
);
