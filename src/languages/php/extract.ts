import { messageOf } from "../../base/user-error";
import { fingerprintOf } from "../../graph/fingerprint";
import type { Extraction } from "../../graph/plugins";
import { type Code, type PhpFacts, walk } from "./code";
import { readBlade, withoutBladeComments } from "./syntax/blade";
import { readProgram } from "./syntax/declarations";
import { Names } from "./syntax/names";
import { parse } from "./syntax/parse";
import { misplacedHeader, refusalIn } from "./syntax/refusals";
import { hasMark, isUtf16, sourceOf } from "./syntax/source";
import { tagsIn } from "./tags";

const INLINE_BLADE = /<\s*x[-:]\w|<livewire:|(?<![\w@])@(\w+ ?\(|end\w)|\{\{[^}]*[$(]|\{!!/;
/** What a directive gives. */
const COMPILED = /^<\?(php\s|=)[\s\S]*\?>\s*$/;

export function extractPhp(path: string, bytes: Buffer): Extraction<PhpFacts> {
  const text = sourceOf(bytes);
  if (path.endsWith(".blade.php"))
    return { facts: topLevel([markupOf(bytes, text), ...readBlade(text.replace(/\r\n?/g, "\n"))]) };
  const script = text.startsWith("#!");
  try {
    const names = new Names();
    const program = parse(text);
    const facts = readProgram(program, names);
    const problem = names.clash ?? misplacedHeader(program) ?? refusalIn(facts);
    if (hasFatalMark(bytes, text)) facts.code.parts!.push({ kind: "other", line: 1, name: "byte order mark" });
    if (isUtf16(bytes)) facts.code.parts!.push({ kind: "other", line: 1, name: "UTF-16" });
    if (INLINE_BLADE.test(text) || /["']<\?(php|=)/.test(text)) readInlineBlade(facts);
    const tags = tagsIn(text);
    return { facts, script, ...(tags.length > 0 && { tags }), ...(problem && { problem }) };
  } catch (error) {
    const line = (error as { lineNumber?: number }).lineNumber ?? 1;
    const message = messageOf(error).replace(/^Parse Error : | on line \d+$/g, "");
    return { facts: unparsed(text), script, problem: { message, line } };
  }
}

/** PHP prints a byte order mark, and nothing may come before a namespace or `strict_types`. */
function hasFatalMark(bytes: Buffer, text: string): boolean {
  return hasMark(bytes) && /^(<\?php)?[ \t]*(namespace [\w\\]+ ?[;{]|declare ?\(strict_types)/m.test(text);
}

function topLevel(parts: Code[]): PhpFacts {
  return { code: { kind: "block", line: 1, parts }, classes: [], globals: [] };
}

/** Stands for the text of a template, all of which is output. */
function markupOf(bytes: Buffer, text: string): Code {
  const print = fingerprintOf(withoutBladeComments(text, false), `${hasMark(bytes)} ${isUtf16(bytes)}`);
  return { kind: "other", line: 1, name: `markup ${print}` };
}

/** A file that does not parse still declares what its text seems to, so that its users lead to all that it names. */
function unparsed(text: string): PhpFacts {
  const facts = topLevel([{ kind: "unparsed", line: 1, name: text }]);
  const space = /^\s*(?:<\?php\s+)?namespace\s+([\w\\]+)/m.exec(text)?.[1];
  const common = { line: 1, endLine: 1, modifiers: [], tags: [], attributes: [] };
  for (const [, word, short] of text.matchAll(/^[\w \t]*?\b(class|interface|trait|enum|function)\s+(\w+)/gm)) {
    const name = space ? `${space}\\${short}` : short!;
    if (word === "function") facts.globals.push({ ...common, kind: word, name, code: { kind: "closure", line: 1 } });
    else {
      const empty = { interfaces: [], traits: [], aliases: [], excluded: [], members: [] };
      facts.classes.push({ ...common, ...empty, kind: "class", name });
    }
  }
  return facts;
}

/**
 *     $this->blade('<x-alert :level="$level" />')
 *     Blade::directive('partial', fn ($name) => "<?php echo view($name); ?>")
 */
function readInlineBlade({ code, classes, globals }: PhpFacts): void {
  const members = [...globals, ...classes.flatMap((each) => each.members)];
  for (const root of [code, ...members.map((member) => member.code)]) {
    walk(root, (each) => {
      if (each.kind === "template" && each.parts![0]?.name?.startsWith("<?")) {
        const text = each.parts!.map(({ kind, name }) => (kind === "string" ? name : "$_")).join("");
        if (COMPILED.test(text)) each.parts![0].parts = readBlade(text, each.line);
      }
      if (each.kind !== "string") return true;
      if (INLINE_BLADE.test(each.name!) || COMPILED.test(each.name!)) each.parts ??= readBlade(each.name!, each.line);
      return false;
    });
  }
}
