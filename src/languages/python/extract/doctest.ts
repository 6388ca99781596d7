/** The code of the `>>>` examples in a text. */
export function exampleCode(text: string): string {
  let code = "";
  let inExample = false;
  for (const line of text.slice(text.lastIndexOf("\n", text.indexOf(">>>")) + 1).split("\n")) {
    const prompt = /^\s*(>>>|\.\.\.)(?: |$)/.exec(line);
    inExample = prompt !== null && (prompt[1] === ">>>" || inExample);
    if (inExample) code += `${line.slice(prompt![0].length)}\n`;
  }
  return code;
}
