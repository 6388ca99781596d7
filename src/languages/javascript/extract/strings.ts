/** What the text of a string may name: a word, a file, an address or a member. */
import type { TemplateLiteral } from "oxc-parser";
import { HOLE } from "../../../graph/keys";
import { holdsNames, isPathLike, isWord } from "../../../linking/strings";
import { JEST_ROOT } from "../facts";
import { fileInUrl } from "../specifiers";
import { noteMarkup } from "./addresses";
import { noteTemplate } from "./components";
import type { NodeOf } from "./nodes";
import type { Fate, Walker } from "./walker";

export function mayHoldPath(text: string): boolean {
  return isPathLike(fileInUrl(text)) || holdsNames(text);
}

export function readString(walker: Walker, text: string, fate: Fate, offset: number): void {
  walker.token(`"${text}`);
  if (isWord(text) || mayHoldPath(text) || text.startsWith(JEST_ROOT)) walker.note(walker.strings, text, fate, offset);
  noteMarkup(walker, text, offset);
  noteTemplate(walker, text, offset);
}

/** A library may be handed the arguments of Python: `{ command: "python", args: ["-m", "shop"] }`. */
export function noteModuleOption(walker: Walker, { elements, start }: NodeOf<"ArrayExpression">, fate: Fate): void {
  const option = elements.findIndex((item) => item?.type === "Literal" && item.value === "-m");
  const name = option < 0 ? undefined : elements[option + 1];
  if (name?.type === "Literal") walker.note(walker.strings, `python -m ${name.value}`, fate, start);
}

export function noteTemplateText(walker: Walker, node: TemplateLiteral, fate: Fate): void {
  const text = node.quasis.map(({ value }) => value.cooked).join(HOLE);
  noteMarkup(walker, text, node.start);
  noteTemplate(walker, text, node.start);
  if (mayHoldPath(node.quasis.map(({ value }) => value.raw).join("x"))) {
    walker.note(walker.strings, walker.scoped(node), fate, node.start);
  }
}
