import { nameOf } from "../../base/paths";
import { belowRoot, HOLE, ROOT } from "../../graph/keys";
import type { Evaluator } from "../../linking/evaluate";
import {
  combineTexts,
  concatenate,
  either,
  entryOf,
  isKind,
  joinPaths,
  optionsOf,
  parentPath,
  rooted,
  type Value,
  type ValueOf,
} from "../../linking/value";
import type { Constants } from "./constants";
import { BASE_URL, RESOLVE, SPREAD, WRITE } from "./facts";

/** Functions that give back their first argument, as far as a constant is concerned. */
const IDENTITY =
  /^(Object\.(freeze|seal)|Promise\.resolve|Array\.from|Set|String|structuredClone|url\.(fileURLToPath|pathToFileURL)|path\.normalize|fs\.realpathSync|slash|@hono\/zod-openapi\.createRoute|vite\.normalizePath|next\/jest(\.js)?\(\))$/;
/** `defineConfig`, `defineProject`, `defineVitestConfig`, `getViteConfig` and the like. */
const DEFINING = /\.(define\w*(Config|Project|Workspace)|getViteConfig)$/;
/** These make a client for an app, or for a URL. */
export const MAKES_CLIENT = /^(supertest|chai(-http)?\.request)(\.(agent|execute))?$/;

/** A call of something from outside the repository. One that is not known gives an external named like `vue()`. */
export function callBuiltin(constants: Constants, callee: string, args: Value[]): Value {
  const name = callee.replace(/^(pathe|upath|path[./](posix|win32))\./, "path.").replace(/^url\.URL$/, "URL");
  const [first = null, second = null] = args;
  const called = (value: Value): Value =>
    either(
      optionsOf(value).map((option) => (isKind(option, "function") ? constants.evaluator.apply(option, []) : option)),
    );
  if (IDENTITY.test(name)) return first;
  if (DEFINING.test(name)) return args.map(called).reduce((base, next) => merge(base, next, false), EMPTY);
  if (/(\.mergeConfig|^deepmerge|^lodash[./]merge)$/.test(name)) return merge(called(first), called(second), true);
  if (MAKES_CLIENT.test(name) && optionsOf(first).some((option) => typeof option === "string"))
    return object([[BASE_URL, first]], false);
  switch (name) {
    case SPREAD:
      return spread(first);
    case WRITE:
      return write(first, second, itemsOf(args[2]), itemsOf(args[3]));
    case RESOLVE:
      return resolved(constants, first, second);
    case "process.cwd":
    case "Deno.cwd":
      return constants.surroundings.cwd;
    case "path.join":
      return joinPaths(args);
    case "path.resolve":
      return joinPaths(
        typeof first === "string" && !first.startsWith(HOLE) ? [constants.surroundings.cwd, ...args] : args,
      );
    case "path.dirname":
      return parentPath(first);
    case "path.basename":
      return args.length > 1 ? null : combineTexts([first], ([text]) => nameOf(text!));
    case "URL":
      return args.length > 1
        ? combineTexts([first, second], ([relative, base]) => resolveUrl(relative!, base!))
        : first;
    case "Request":
      return merge(
        args.length > 1 ? second : EMPTY,
        object([["url", entryOf(first, "url") ?? first]], isKind(first, "object")),
        false,
      );
    case "RegExp":
      return typeof first === "string" && !first.includes(HOLE)
        ? { kind: "regex", source: first, flags: typeof second === "string" ? second : "" }
        : null;
    case "Object.assign":
      return args.reduce((base, next) => merge(base, next, false), EMPTY);
    case "Object.keys":
    case "Object.values":
    case "Object.entries":
      return isKind(first, "object") ? listEntries(first, name) : null;
    case "Object.fromEntries":
      return isKind(first, "list") ? fromEntries(first) : null;
    default:
      return { kind: "external", name: `${callee}()` };
  }
}

const EMPTY: Value = { kind: "object", entries: [] };

function itemsOf(value: Value | undefined): Value[] {
  return isKind(value, "list") ? value.items : [];
}

function list(items: Value[], open: boolean | undefined): Value {
  return open ? { kind: "list", items, open } : { kind: "list", items };
}

function object(entries: [string, Value][], open: boolean | undefined): Value {
  return open ? { kind: "object", entries, open } : { kind: "object", entries };
}

/** A file URL is kept as its path. The slash at its end decides what the next relative URL means, so it stays. */
function resolveUrl(relative: string, base: string): string {
  if (/^\w+:/.test(relative)) return relative;
  if (!base.startsWith(ROOT))
    return relative.startsWith("/") ? relative : `${HOLE}/${relative.replace(/^(\.\.?\/)+/, "")}`;
  const path = joinPaths([base.endsWith("/") ? base : parentPath(base), relative]) as string;
  return /(^|\/)\.{0,2}$/.test(relative) ? `${path}/` : path;
}

/** `...(ci ? ["a"] : [])` may add the items of any branch. */
function spread(value: Value): Value {
  if (!isKind(value, "either")) return value;
  const options = value.options.filter((option) => option !== false);
  if (options.every((option) => isKind(option, "list"))) {
    return list(
      // An item that may be absent must not pass for certain: it could be an exclusion.
      options.flatMap(({ items }) => items.map((item) => either([item, false]))),
      options.some(({ open }) => open),
    );
  }
  if (!options.every((option) => isKind(option, "object"))) return null;
  const keys = new Set(options.flatMap(({ entries }) => entries.map(([key]) => key)));
  // A key that a branch lacks keeps its earlier value, which is not known here.
  const choices = (key: string): Value => either(value.options.map((option) => entryOf(option, key) ?? null));
  return object(
    [...keys].map((key) => [key, choices(key)]),
    options.some(({ open }) => open),
  );
}

/** With `deep`, as Vite's `mergeConfig` does it: objects merge, and lists are joined. */
function merge(base: Value, next: Value, deep: boolean): Value {
  if (base === EMPTY) return next;
  if (isKind(base, "either")) return either(base.options.map((option) => merge(option, next, deep)));
  if (isKind(next, "either")) return either(next.options.map((option) => merge(base, option, deep)));
  const [left, right] = [base, next].map((side) => (isKind(side, "object") ? side : { entries: [], open: true }));
  const entries = right!.entries.map(([key, value]): [string, Value] => {
    const earlier = deep ? entryOf(base, key) : undefined;
    if (earlier === undefined) return [key, value];
    if (isKind(earlier, "list") || isKind(value, "list")) return [key, concat([earlier, value])];
    return [key, isKind(value, "object") || isKind(earlier, "object") ? merge(earlier, value, true) : value];
  });
  const kept = left!.entries.filter(([key]) => !entries.some(([other]) => other === key));
  return object([...kept, ...entries], left!.open || right!.open);
}

function concat(parts: Value[]): Value {
  const lists = parts.map(spread);
  const items = lists.flatMap((part) => (isKind(part, "list") ? part.items : [part]));
  return list(
    items,
    lists.some((part) => part === null || isKind(part, "external") || (isKind(part, "list") && part.open)),
  );
}

/** The value after `target.a.b = x` or `target.a.push(x)`. */
function write(target: Value | undefined, how: Value, keys: Value[], values: Value[]): Value {
  const [key, ...rest] = keys;
  if (key === undefined) {
    const [value = null] = values;
    if (how === "replace" || (how === "assign" && target === undefined)) return value;
    if (how === "assign") return either([target ?? null, value]);
    if (how === "append") return concat([target ?? null, list(values, false)]);
    return how === "merge" ? values.reduce((base, next) => merge(base, next, false), target ?? null) : null;
  }
  if (isKind(target, "either")) return either(target.options.map((option) => write(option, how, keys, values)));
  if (isKind(target, "list")) return list(target.items, true);
  if (!isKind(target, "object")) return isKind(target, "external") || isKind(target, "function") ? target : null;
  if (typeof key !== "string") return object(target.entries, true);
  const others = target.entries.filter(([name]) => name !== key);
  return object([...others, [key, write(entryOf(target, key), how, rest, values)]], target.open);
}

function listEntries({ entries, open }: ValueOf<"object">, name: string): Value {
  const pick = ([key, value]: [string, Value]): Value =>
    name === "Object.keys" ? key : name === "Object.values" ? value : list([key, value], false);
  return list(entries.map(pick), open);
}

function fromEntries({ items, open }: ValueOf<"list">): Value {
  const entries = items
    .map(itemsOf)
    .flatMap(([key, value]): [string, Value][] => (typeof key === "string" ? [[key, value ?? null]] : []));
  return object(entries, open || entries.length < items.length);
}

export function memberOf(value: Value, key: string): Value | undefined {
  if (typeof value === "string") return key === "pathname" || key === "href" ? value : undefined;
  return isKind(value, "list") && /^\d+$/.test(key) && !value.open ? value.items[Number(key)] : undefined;
}

export function callMethod(evaluator: Evaluator, receiver: Value, name: string, args: Value[]): Value | undefined {
  if (typeof receiver === "string") return callOnString(receiver, name, args);
  if (!isKind(receiver, "list")) return undefined;
  const { items, open } = receiver;
  const [first = null] = args;
  const mapped = (): Value[] => items.map((item, place) => evaluator.apply(first, [item, place]));
  switch (name) {
    case "concat":
      return concat([receiver, ...args]);
    case "map":
      return list(mapped(), open);
    case "flat":
    case "flatMap":
      return concat([...(name === "flat" ? items : mapped()), list([], open)]);
    case "filter": {
      if (!isKind(first, "external") || first.name !== "Boolean") return null;
      const truthy = items.map((item) => optionsOf(item).filter((option) => option !== false && option !== ""));
      return list(truthy.filter((options) => options.length > 0).map(either), open);
    }
    case "sort":
    case "toSorted":
      return receiver;
    case "join":
      return open
        ? null
        : concatenate(items.flatMap((item, place) => (place === 0 ? [item] : [args.length > 0 ? first : ",", item])));
    default:
      return undefined;
  }
}

function callOnString(text: string, name: string, args: Value[]): Value | undefined {
  const [first, second] = args;
  switch (name) {
    case "toString":
      return text;
    case "trim":
      return text.trim();
    case "concat":
      return concatenate([text, ...args]);
    case "split":
      return typeof first === "string" && !text.includes(HOLE) ? list(text.split(first), false) : null;
    case "replace":
    case "replaceAll":
      if (typeof second !== "string") return null;
      if (typeof first === "string") return text[name](first, second);
      // A pattern from the repository is not run, since it could take for ever; this one only turns backslashes.
      return isKind(first, "regex") && first.source === "\\\\" ? text.replaceAll("\\", second) : null;
    default:
      return undefined;
  }
}

/** `require.resolve("@shop/tools/cli")` in a file. The name of an installed package stays as it is. */
function resolved({ surroundings }: Constants, file: Value, specifier: Value): Value {
  if (typeof specifier !== "string" || typeof file !== "string") return specifier;
  const written = specifier.startsWith(".") ? joinPaths([parentPath(file), specifier]) : specifier;
  if (specifier.includes(HOLE) || /^\..*\.([cm]?[jt]sx?|json)$/.test(specifier)) return written;
  const paths = surroundings.resolve(belowRoot(file), specifier);
  return paths.length > 0 ? either(paths.map(rooted)) : written;
}
