import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { programsOf } from "../../src/integrations/guard/programs";
import { parseShell, UNKNOWN } from "../../src/integrations/guard/shell";
import { quoteWord } from "../../src/integrations/quote";
import { need } from "../support/tools";

const SEEDED = { seed: 2002, numRuns: 1000 };

const flatten = (nodes) => nodes.flatMap((node) => (node.words ? [node.words] : flatten(node.subshell)));
const commandsOf = (line, dialect = "posix") => flatten(parseShell(line, dialect));

describe("the commands of a line", () => {
  test.each([
    ["a b; c && d || e | f & g\nh", [["a", "b"], ["c"], ["d"], ["e"], ["f"], ["g"], ["h"]]],
    [`a 'b c' "d e" f\\ g $'h\\ni' ''`, [["a", "b c", "d e", "f g", "h\ni", ""]]],
    ["a 2>&1 >out b &>>log <in", [["a", "b"]]],
    ["a \\\n b # c; d", [["a", "b"]]],
    ['a "$(b "c)")" `d` $E ${F:-x}', [["b", "c)"], ["d"], ["a", UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN]]],
    ["a <<-'END' | b\n\tc; it's\n\tEND\nd", [["a"], ["b"], ["d"]]],
    ["if a; then b; else ! c; fi; { d; }", [["a"], ["b"], ["c"], ["d"]]],
    ["case $x in a) b;; c|d) e;; esac; f", [["b"], ["c"], ["e"], ["f"]]],
    ["list=(a b); f() { c; }; d", [["d"]]],
    ["diff <(a) b", [["a"], ["diff", UNKNOWN, "b"]]],
    ["a 'b", []],
    ["a )", []],
  ])("%j", (line, commands) => {
    expect(commandsOf(line)).toEqual(commands);
  });

  test("PowerShell keeps backslashes and sets variables its own way", () => {
    expect(commandsOf('$env:A = "b c"; & .\\bin\\d "e`"f" @\'\ng; h\n\'@', "powershell")).toEqual([
      ["A=b c"],
      [".\\bin\\d", 'e"f', "\ng; h"],
    ]);
  });
});

describe("seeded fuzzing", () => {
  const SYNTAX = [..." \t\n;&|()<>'\"\\`$#{}=-", "$(", "<<", "E", "case", "esac", "cd", "sh -c", "eval", "pytest", "@"];
  const noise = fc.array(fc.constantFrom(...SYNTAX), { maxLength: 40, size: "max" }).map((parts) => parts.join(""));
  const text = fc.oneof(noise, fc.string({ unit: "grapheme" })).filter((word) => !/[\0\r]/.test(word));
  const quoted = fc.tuple(text, fc.nat(2)).map(([word, style]) => {
    const escaped = word.replace(/[^\w\n]/gu, "\\$&").replaceAll("\n", "'\n'") || "''";
    return [quoteWord(word), `"${word.replace(/["\\$`]/g, "\\$&")}"`, escaped][style];
  });

  test("no line makes the parser throw or hang", () => {
    fc.assert(
      fc.property(noise, fc.constantFrom("posix", "powershell"), (line, dialect) => {
        for (const { words } of programsOf(line, "/nowhere", dialect)) expect(words.length).toBeGreaterThan(0);
      }),
      { ...SEEDED, numRuns: 20_000 },
    );
    for (const opener of ["(", "$(", '"$(', "eval ", "env "])
      expect(programsOf(opener.repeat(20_000), "/nowhere", "posix").length).toBeLessThan(20);
  });

  test("words are split and unquoted as bash does it", (context) => {
    need(context, "bash", ["bash", "-c", ":"]);
    const word = fc.array(quoted, { minLength: 1, maxLength: 3 }).map((parts) => parts.join(""));
    const end = fc.constantFrom(";", "\n", " && ", " 2>&1; ", " # it's (a comment\n", " <<'X'\nsay no'\nX\n");
    const lines = fc.sample(fc.tuple(fc.array(word, { maxLength: 4 }), end), SEEDED);
    const script = `${lines.map(([words, ending]) => `say ${words.join(" ")}${ending}`).join("")}say`;
    const printed = execFileSync("bash", { input: `say() { printf '%s\\0' say "$@"; }\n${script}`, encoding: "utf8" });
    expect(commandsOf(script).flat()).toEqual(printed.split("\0").slice(0, -1));
  });

  test("no commit message is taken for a command", () => {
    fc.assert(
      fc.property(quoted, text, (message, body) => {
        const line = `git commit -m ${message} -m "$(cat <<'STOP'\n${body}\nSTOP\n)"`;
        expect(commandsOf(line).map(([program]) => program)).toEqual(["cat", "git"]);
      }),
      SEEDED,
    );
  });
});
