import { joinPath } from "../../../base/paths";
import { HOLE, ROOT } from "../../../graph/keys";
import { either, entryOf, isKind, optionsOf, type Value } from "../../../linking/value";

/** A setting of a config: `undefined` where the config does not set it, and `null` where it cannot be read. */
export type Setting = Value | undefined;

export function settingOf(config: Setting, ...keys: string[]): Setting {
  return keys.reduce((value: Setting, key) => {
    if (value === undefined) return undefined;
    const found = optionsOf(value).map((option) => (isKind(option, "object") ? entryOf(option, key) : null));
    return found.every((each) => each === undefined) ? undefined : either(found.map((each) => each ?? null));
  }, config);
}

/** Everything that a setting which holds one item or a list may hold. */
export function itemsOf(setting: Setting): Value[] {
  if (setting === undefined) return [];
  return optionsOf(setting).flatMap((option) => (isKind(option, "list") ? option.items.flatMap(itemsOf) : [option]));
}

export function entriesOf(setting: Setting): [string, Value][] {
  return itemsOf(setting).flatMap((item) => (isKind(item, "object") ? item.entries : []));
}

/** The known strings of a setting. An unknown start, as from `process.cwd()`, is taken for the config's own folder. */
export function textsIn(setting: Setting): string[] {
  return itemsOf(setting)
    .filter((item) => typeof item === "string")
    .map((text) => (text.startsWith(`${HOLE}/`) ? `.${text.slice(1)}` : text))
    .filter((text) => !text.includes(HOLE));
}

/** Whether a setting may hold more than `textsIn` gives. */
export function isPartlyUnknown(setting: Setting): boolean {
  return itemsOf(setting).some((item) => typeof item !== "boolean" && textsIn(item).length === 0);
}

/** The items that a setting holds whatever the environment is, which are the only ones that may exclude a test. */
export function certainItems(setting: Setting): Value[] {
  const [first = [], ...others] = optionsOf(setting ?? null).map((option) =>
    (isKind(option, "list") ? option.items : [option]).filter((item) => item !== null && !isKind(item, "either")),
  );
  return first.filter((item) => others.every((items) => items.includes(item)));
}

export function certainTexts(setting: Setting): string[] {
  return certainItems(setting).flatMap(textsIn);
}

/** Whether a config, or a part of it, may have settings that cannot be seen. */
export function isOpen(setting: Setting): boolean {
  return itemsOf(setting).some((item) => !isKind(item, "object") || item.open === true);
}

/** Whether a switch may be on. */
export function mayBeOn(setting: Setting): boolean {
  return itemsOf(setting).some((item) => item !== false);
}

/** The repository path that a config in this folder means. */
export function pathIn(folder: string, text: string): string {
  return text.startsWith(ROOT) ? joinPath(text.slice(1)) : joinPath(folder, text);
}

/** Merges as Vite does: objects by key, and lists one after the other. */
export function merged(base: Value, override: Value): Value {
  if (isKind(base, "either")) return either(base.options.map((option) => merged(option, override)));
  if (isKind(override, "either")) return either(override.options.map((option) => merged(base, option)));
  if (isKind(base, "list") || isKind(override, "list"))
    return { kind: "list", items: [base, override].flatMap(itemsOf) };
  if (!isKind(override, "object"))
    return override === null && isKind(base, "object") ? { ...base, open: true } : override;
  if (!isKind(base, "object")) return { ...override, open: true };
  const entries = new Map(base.entries);
  for (const [key, value] of override.entries)
    entries.set(key, entries.has(key) ? merged(entries.get(key)!, value) : value);
  return { kind: "object", entries: [...entries], ...((base.open || override.open) && { open: true }) };
}

export function valueOfJson(json: unknown): Value {
  if (Array.isArray(json)) return { kind: "list", items: json.map(valueOfJson) };
  if (typeof json !== "object" || json === null) return (json ?? false) as Value;
  return { kind: "object", entries: Object.entries(json).map(([key, value]) => [key, valueOfJson(value)]) };
}
