import type { FaultSite } from "../../graph/plugins";
import { tokenize } from "./syntax/tokenizer";
import { Token, type Tokens } from "./syntax/tokens";

const RAISE = 'raise RuntimeError("whichtests: seeded fault")';

/** Every `def` that does something. The `raise` goes after the docstring, which is then no part of the change. */
export function pythonFaultSites(_path: string, text: string): FaultSite[] {
  const tokens = tokenize(text);
  const { kinds, starts, ends, lines } = tokens;
  const sites: FaultSite[] = [];
  for (let def = 0; kinds[def] !== Token.End; def++) {
    if (kinds[def] !== Token.Def) continue;
    let at = colonAfter(tokens, def) + 1;
    const isBlock = kinds[at] === Token.Newline;
    if (isBlock) at += 2;
    let afterText = at;
    while (kinds[afterText] === Token.String) afterText++;
    if (afterText > at && kinds[afterText] === Token.Newline) {
      if (!isBlock) continue;
      at = afterText + 1;
    }
    if ([Token.Dedent, Token.Ellipsis, Token.Pass, Token.Raise].includes(kinds[at]!)) continue;
    const start = starts[at]!;
    const separator = isBlock ? text.slice(text.lastIndexOf("\n", start), start) : "; ";
    const name = text.slice(starts[def + 1], ends[def + 1]);
    sites.push({ name, line: lines[def]!, insertions: [[start, RAISE + separator]] });
  }
  return sites;
}

function colonAfter({ kinds }: Tokens, def: number): number {
  let at = def;
  for (let depth = 0; kinds[at] !== Token.Colon || depth > 0; at++) {
    if (kinds[at]! >= Token.LeftParen && kinds[at]! <= Token.RightBrace)
      depth += kinds[at]! < Token.RightParen ? 1 : -1;
  }
  return at;
}
