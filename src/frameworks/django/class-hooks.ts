/** The parts of a class that Django runs or reads as it starts, although the rest waits for a request or a row. */

import { HOLE, symbolKey } from "../../graph/keys";
import { CONVENTION } from "../../graph/model";
import type { PythonSymbol } from "../../languages/python/facts";
import type { PythonFile } from "../../languages/python/file";
import { isSureRegex } from "../../languages/python/regex";
import { type ClassInfo, definitionOf } from "../../languages/python/resolve/classes";
import { isTestCode } from "../../languages/python/sites";
import { Doubts } from "../python-doubts/doubts";
import { textOf } from "../python-web/registrations";
import { DJANGO } from "./keys";

const HOOKS: [base: RegExp, methods: RegExp][] = [
  [/^django\.contrib\.admin\.(\w+\.)?(ModelAdmin|AdminSite)$|^django\.contrib\.auth\.admin\./, /^(__init__|get_urls)$/],
  [/^django\.(db\.models|contrib\.(admin|auth))\./, /^check$/],
  [/^rest_framework\..*ViewSet/, /^(as_view|get_extra_actions)$/],
];

export function linkClassHooks(file: PythonFile, symbol: PythonSymbol, info: ClassInfo): void {
  if (isTestCode(file)) return;
  for (const [base, methods] of HOOKS) {
    if (!info.externals.some((name) => base.test(name))) continue;
    for (const member of info.members.filter(({ kind, name }) => kind === "method" && methods.test(name))) {
      const { file: home, symbol: name } = definitionOf(info, member);
      file.out.edge(DJANGO, symbolKey(home, name), "starts with", symbol.line, { timing: "loads", ...CONVENTION });
    }
  }
  if (info.externals.some((name) => /ViewSet/.test(name))) reviewLookups(file, symbol);
}

/** A router makes a regular expression of them, which every request is matched against. */
function reviewLookups(file: PythonFile, symbol: PythonSymbol): void {
  const doubts = new Doubts(file);
  for (const [name, value] of symbol.fields ?? []) {
    if (!/^lookup_(field|url_kwarg|value_regex)$/.test(name) || value === null) continue;
    const text = textOf(file, symbol, value);
    const isSure = name.endsWith("regex") ? !text.includes(HOLE) && isSureRegex(text) : /^[a-z_]\w*$/i.test(text);
    if (!isSure) doubts.doubt(name, doubts.written(value));
  }
  doubts.link({ symbol, call: symbol });
}
