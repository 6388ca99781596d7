/** https://docs.djangoproject.com/en/stable/ref/settings/#templates */
import { wordKey } from "../../graph/keys";
import type { PythonSymbol } from "../../languages/python/facts";
import type { PythonFile } from "../../languages/python/file";
import { attributeKey } from "../../languages/python/keys";
import { linkDottedName, linkText } from "../../languages/python/link/strings";
import { entryOf, isKind, optionsOf, textsOf, type Value } from "../../linking/value";
import { RENDERING } from "../python-web/templates";
import { MIDDLEWARE } from "./keys";

/** Code gets at the folders themselves through these. */
const WAYS_TO_FOLDERS = [
  wordKey("DIRS"),
  ...["dirs", "template_dirs", "get_dirs", "template_loaders"].map(attributeKey),
];

/** Every test reads `TEMPLATES`, but a template is found by its name, and a context processor runs only for a page. */
export function linkTemplateSettings(file: PythonFile, setting: PythonSymbol): void {
  const engines = itemsOf(file.evaluate(setting.value));
  const folders = engines.flatMap((engine) => itemsOf(entryOf(engine, "DIRS"))).flatMap(textsOf);
  const processors = engines.flatMap((engine) => itemsOf(entryOf(entryOf(engine, "OPTIONS"), "context_processors")));
  const move = (row: object, texts: string[], line: number): void => {
    const isProcessor = texts.every((text) => processors.includes(text));
    if (!isProcessor && !texts.every((text) => folders.includes(text))) return;
    file.detached.add(row);
    for (const text of texts) {
      if (isProcessor) for (const from of [RENDERING, MIDDLEWARE]) linkDottedName({ file, from, line }, text, "runs");
      else for (const from of WAYS_TO_FOLDERS) linkText({ file, from, line }, text);
    }
  };
  for (const { strings = [], texts = [] } of setting.steps ?? []) {
    for (const row of strings) {
      if (row[0] === "DIRS") file.detached.add(row);
      else move(row, [row[0]], row[1]);
    }
    for (const row of texts) move(row, textsOf(file.evaluate(row[0], setting)), row[1]);
  }
}

function itemsOf(value: Value | undefined): Value[] {
  return optionsOf(value ?? null).flatMap((option) => (isKind(option, "list") ? option.items : []));
}
