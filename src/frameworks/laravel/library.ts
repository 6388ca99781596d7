import { joinPath } from "../../base/paths";
import { HOLE } from "../../graph/keys";
import type { Library } from "../../languages/php/scope";
import { namedUrl } from "../../linking/routes";
import { combineTexts, concatenate, either, joinPaths, rooted } from "../../linking/value";
import type { App } from "./app";

const FOLDERS: Record<string, string> = {
  base_path: "",
  app_path: "app",
  config_path: "config",
  database_path: "database",
  lang_path: "lang",
  public_path: "public",
  resource_path: "resources",
  storage_path: "storage",
};

/** `app()->langPath()` is `lang_path()`. */
const FOLDER_METHOD = /^(?:app\(\)|(?:.*\\)?App|Illuminate\\.*\\Application)::(\w+)path$/;
const NAMES_ROUTE = /^(route|(url\(\)|(.*\\)?URL)::(route|signedroute|temporarysignedroute))$/;
const IS_URL = /^(url|secure_url|(url\(\)|(.*\\)?URL)::(to|secure|query))$/;

/** Laravel's helpers for paths and URLs, as the evaluator sees them. */
export function libraryOf({ root }: App): Library {
  return (name, [first, extra]) => {
    const helper = name.endsWith("path") ? name.replace(FOLDER_METHOD, "$1_path") : "";
    if (Object.hasOwn(FOLDERS, helper))
      return joinPaths([rooted(joinPath(root, FOLDERS[helper]!)), first === undefined ? "" : concatenate([first])]);
    if (NAMES_ROUTE.test(name)) return namedUrl(first ?? null);
    // The slash that is dropped matters to what is appended: `url('/books/1/') . '-copy'`.
    if (!IS_URL.test(name)) return undefined;
    // `url('books', $book)` adds segments.
    const rest = extra === undefined || name.endsWith("query") ? "" : either(["", `/${HOLE}`]);
    const trimmed = (text: string): string =>
      text === "/" ? "http://localhost" : text.replace(/(?<=[^/?#:])\/+$/, "");
    return combineTexts([first ?? null, rest], ([text, more]) => trimmed(text!) + more);
  };
}

/** Reads the environment or builds a path, and runs none of the application's code. */
export function isInert(name: string | undefined): boolean {
  return name === "env" || Object.hasOwn(FOLDERS, name ?? "");
}
