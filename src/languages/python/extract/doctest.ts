/** A `>>>` line, and the `...` lines that continue it. */
const EXAMPLE = /^[^\S\n]*>>>(?: [^\n]*|$)(?:\n[^\S\n]*\.\.\.(?: [^\n]*|$))*/gm;
const PROMPT = /^[^\S\n]*(?:>>>|\.\.\.) ?/gm;

/** The code of the `>>>` examples in a text. */
export function exampleCode(text: string): string {
  const examples = text.match(EXAMPLE);
  return examples ? `${examples.join("\n").replace(PROMPT, "")}\n` : "";
}
