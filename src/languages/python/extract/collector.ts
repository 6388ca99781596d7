import type { Expr } from "../../../linking/expression";
import { holdsNames } from "../../../linking/strings";
import type { Call, Chain, ImportUse, Use, Uses } from "../facts";

/** Starts a string that stands for two in a row: `"-m", "shop"`. */
export const MODULE_OPTION = "-m ";

const LONGEST_STRING = 260;
/** A longer string is kept only if it looks like code that a child process or `exec` could be given. */
const IMPORTS = /(^|[\n;])\s*(import|from) [\w.]/;
const LONGEST_CODE = 20_000;
/** A value in a config or a template that stands in a string: `class = shop.logs.Audit`, `<%include file="row.html"/>`. */
const NAMED_VALUE = /(?:[=:][ \t]*["']?|\w ["'])([A-Za-z_][\w/-]*(?:[.:][A-Za-z_]\w*)+)(?=["',]|[ \t]*($|[[{]))/gm;

/** Gathers the uses of one stretch of code, each once. */
export class Collector {
  private seenRefs: Map<Chain, Use[]> | undefined;
  private seenMembers: Set<string> | undefined;
  private seenStrings: Set<string> | undefined;
  private lastString = "";

  constructor(readonly uses: Uses) {}

  ref(chain: Chain, use: Use, line: number): void {
    this.seenRefs ??= new Map();
    const seen = this.seenRefs.get(chain);
    if (seen?.includes(use)) return;
    if (seen) seen.push(use);
    else this.seenRefs.set(chain, [use]);
    this.uses.refs ??= [];
    this.uses.refs.push([chain, use, line]);
  }

  member(name: string, line: number): void {
    this.seenMembers ??= new Set();
    if (this.seenMembers.has(name)) return;
    this.seenMembers.add(name);
    this.uses.members ??= [];
    this.uses.members.push([name, line]);
  }

  string(text: string, line: number): void {
    const followsOption = this.lastString === "-m";
    this.lastString = text;
    if (followsOption && /^[A-Za-z_][\w.]*$/.test(text)) this.uses.strings!.push([MODULE_OPTION + text, line]);
    this.seenStrings ??= new Set();
    if (text.length > LONGEST_CODE || this.seenStrings.has(text)) return;
    this.seenStrings.add(text);
    if (mayName(text)) {
      this.uses.strings ??= [];
      this.uses.strings.push([text, line]);
    }
    if (text.includes(".") && /\s/.test(text) && !looksLikeCode(text))
      for (const [, name] of text.matchAll(NAMED_VALUE)) this.string(name!, line);
  }

  text(expr: Expr, line: number): void {
    this.uses.texts ??= [];
    this.uses.texts.push([expr, line]);
  }

  call(call: Call | undefined): void {
    if (!call) return;
    this.uses.calls ??= [];
    this.uses.calls.push(call);
  }

  imports(use: ImportUse): void {
    this.uses.imports ??= [];
    this.uses.imports.push(use);
  }
}

/** Sentences, which most strings are, name nothing. */
function mayName(text: string): boolean {
  if (!text.includes(" ") && !text.includes("\n")) return text !== "" && text.length <= LONGEST_STRING;
  if (looksLikeCode(text) || holdsNames(text)) return true;
  return text.length <= LONGEST_STRING && /\/|\.\w+$/.test(text) && !text.includes("\n");
}

export function looksLikeCode(text: string): boolean {
  return IMPORTS.test(text);
}
