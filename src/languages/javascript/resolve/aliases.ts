import { unique } from "../../../base/collections";
import { escapeRegExp } from "../../../base/text";
import { isKind } from "../../../linking/value";
import { entriesOf, itemsOf, type Setting, settingOf, textsIn } from "./config-values";

/** A rewriting of specifiers: what the pattern matches is replaced by each target, with `$1` and the like filled in. */
export interface Alias {
  pattern: string;
  flags?: string;
  targets: string[];
  /** The folder that relative targets start from. */
  folder: string;
  /** A compiler applies it, so installed packages go without. */
  isCompiled?: true;
}

const regexes = new Map<string, RegExp | undefined>();

/** A regular expression from a config, or nothing if it is not valid, in which case the runner does not start. */
export function regexOf(source: string, flags = ""): RegExp | undefined {
  const key = `${flags}/${source}`;
  if (!regexes.has(key)) {
    try {
      regexes.set(key, new RegExp(source, flags.replace(/[gy]/g, "")));
    } catch {
      regexes.set(key, undefined);
    }
  }
  return regexes.get(key);
}

export function rewritten({ pattern, flags, targets }: Alias, specifier: string): string[] {
  const regex = regexOf(pattern, flags);
  return regex?.test(specifier) ? targets.map((target) => specifier.replace(regex, target)) : [];
}

/** An alias for a name and the paths below it. */
export function prefixAlias(name: string, targets: string[], folder: string): Alias {
  if (!name.endsWith("/")) return { pattern: `^${escapeRegExp(name)}(?=/|$)`, targets, folder };
  return { pattern: `^${escapeRegExp(name)}`, targets: targets.map((target) => target.replace(/\/?$/, "/")), folder };
}

/** An extension such as `.cloud.ts` lets `./store` mean `store.cloud.ts`. */
export function suffixAliases(extensions: Setting, folder: string): Alias[] {
  const suffixes = unique(textsIn(extensions).flatMap((text) => /^\.?([\w-]{2,})\.\w+$/.exec(text)?.[1] ?? []));
  const targets = suffixes.flatMap((suffix) => [`$&.${suffix}`, `$&/index.${suffix}`]);
  return targets.length > 0 ? [{ pattern: "^\\..*", targets, folder }] : [];
}

/**
 * Vite's two forms.
 *
 *     alias: { "@": "/src" }
 *     alias: [{ find: /^@ui\/(.*)/, replacement: "/ui/src/$1" }]
 */
export function viteAliases(config: Setting, folder: string): Alias[] {
  const settings = [settingOf(config, "test", "alias"), settingOf(config, "resolve", "alias")];
  const aliases = settings.flatMap(itemsOf).flatMap((item): Alias[] => {
    const find = settingOf(item, "find");
    if (!find) return entriesOf(item).map(([name, target]) => prefixAlias(name, textsIn(target), folder));
    const targets = textsIn(settingOf(item, "replacement"));
    if (isKind(find, "regex")) return [{ pattern: find.source, flags: find.flags, targets, folder }];
    return textsIn(find).map((name) => prefixAlias(name, targets, folder));
  });
  return [...aliases, ...suffixAliases(settingOf(config, "resolve", "extensions"), folder)];
}

/** `kit: { alias: { $ui: "src/ui", "$db/*": "src/db/*" } }` */
export function svelteKitAliases(config: Setting, folder: string): Alias[] {
  const withoutStar = (text: string): string => text.replace(/\*$/, "");
  return entriesOf(settingOf(config, "kit", "alias")).map(([name, target]) =>
    prefixAlias(withoutStar(name), textsIn(target).map(withoutStar), folder),
  );
}
