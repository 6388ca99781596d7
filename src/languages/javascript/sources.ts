import type { Sources } from "../../graph/plugins";

export const JAVASCRIPT = "javascript";
export const TESTS_TAG = "javascript:tests";
/** In the order in which they are tried for an import. */
export const SCRIPT_EXTENSIONS = [".ts", ".tsx", ".js", ".jsx", ".mjs", ".mts", ".cjs", ".cts"];
export const COMPONENT_EXTENSIONS = [".vue", ".svelte", ".astro"];

/** Dialects that compile to JavaScript and have no parser here. */
export function isUnparsed(path: string): boolean {
  return /\.(mdx|coffee|g[jt]s|marko|riot)$/.test(path);
}

export function hasSourceExtension(path: string): boolean {
  return /\.([cm]?[jt]s|[jt]sx|vue|svelte|astro)$/.test(path) || isUnparsed(path);
}

export const javascriptSources: Sources = {
  id: JAVASCRIPT,
  owns: hasSourceExtension,
  ownsScript: (_path, text) => /^#!.*\b(node|nodejs|tsx|ts-node|bun|deno|zx)\b/.test(text),
  testsTag: TESTS_TAG,
  consults: (path) => /(^|\/)(package|[jt]sconfig[^/]*)\.json$/.test(path),
  governs: (path) => /(^|\/)((package|[jt]sconfig)\.json|\.(babel|swc|browserslist)rc(\.\w+)?)$/.test(path),
};
