import { extensionOf } from "../../base/paths";
import type { Sources } from "../../graph/plugins";

export const PHP = "php";

export function isPhp(path: string): boolean {
  return [".php", ".phtml", ".inc"].includes(extensionOf(path));
}

export const phpSources: Sources = {
  id: PHP,
  owns: isPhp,
  ownsScript: (_path, text) => /^(#![^\n]*\bphp[\d.]*\s|<\?php\s)/.test(text),
};
