/** What the HTML report carries for its script. Lists refer to each other by index, to keep the page small. */
export interface PageData {
  summary: string;
  detail: string;
  runsAll: boolean;
  /** The part of all tests that will run, from 0 to 1. */
  share: number;
  notes: { title: string; isWarning: boolean; items: string[] }[];
  texts: string[];
  steps: PageStep[];
  tests: PageTest[];
  /** The first steps of chains that start at no test: untested changes and entry points. */
  untested: number[];
}

/** Indexes into `texts`, but for `line` and for `next`, which is a step or -1 at the change. Chains share their tails. */
export type PageStep = [label: number, kind: number, file: number, line: number, edge: number, next: number];

/** `step` is the first of its chain, which is the test itself. */
export type PageTest = [file: number, name: string, step: number, confidence: number];
