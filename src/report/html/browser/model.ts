import { shortName } from "../../names";
import type { PageData } from "../page-data";

export interface Step {
  label: string;
  /** The label without its module. */
  name: string;
  kind: string;
  file: string;
  line: number;
  /** How it leads to the next step; empty at the change. */
  edge: string;
}

export interface Test {
  file: string;
  name: string;
  confidence: number;
  /** From the test to the change. */
  chain: Step[];
  /** Everything that a search can find it by, in lower case. */
  words: string;
}

export interface Model {
  tests: Test[];
  /** Chains that start at no test. */
  untested: Step[][];
}

export function readModel({ texts, steps, tests, untested }: PageData): Model {
  const known = steps.map(
    ([label, kind, file, line, edge]): Step => ({
      label: texts[label]!,
      name: texts[kind] === "entry" ? texts[label]! : shortName(texts[texts[kind] === "load" ? file : label]!),
      kind: texts[kind]!,
      file: texts[file]!,
      line,
      edge: texts[edge]!,
    }),
  );
  const chainFrom = (first: number): Step[] => {
    const chain: Step[] = [];
    for (let step = first; step >= 0; step = steps[step]![5]) chain.push(known[step]!);
    return chain;
  };
  return {
    tests: tests.map(([file, name, first, confidence]): Test => {
      const chain = chainFrom(first);
      const words = [texts[file], name, ...chain.map(({ label }) => label)].join("\n").toLowerCase();
      return { file: texts[file]!, name, confidence, chain, words };
    }),
    untested: untested.map(chainFrom),
  };
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
}
