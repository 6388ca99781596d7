import { join } from "node:path";
import { readContainer, writeContainer } from "../../graph/cache/container";
import { LARGEST_SOURCE } from "../../graph/facts";
import type { Recorder, Study } from "../recorder";
import type { Subject } from "../state";

/** The study is null for a file that is too large or does not parse. */
type Row = [path: string, entry: string, study: Study | null];

/**
 * Every source file of the working tree, as its recorder sees it. Parsing them is most of our own work in a recorded
 * run, however few tests it has, so the results are kept in `cacheFolder`.
 */
export function studiesOf({ analysis, suite, recorder }: Subject, cacheFolder: string | undefined): Map<string, Study> {
  const { after } = analysis;
  const file = cacheFolder && join(cacheFolder, `outlines-${suite.runner}.bin`);
  const cached = file ? readContainer<Row[]>(file) : undefined;
  cached?.close();
  const rows = new Map(
    cached?.header.filter(([path, entry]) => after.entry(path) === entry).map((row) => [row[0], row]),
  );
  const missing = after.paths().filter((path) => recorder.sources.test(path) && !rows.has(path));
  after.prefetch(missing);
  for (const path of missing) {
    const bytes = after.read(path);
    if (bytes) rows.set(path, [path, after.entry(path)!, studyOf(recorder, path, bytes) ?? null]);
  }
  if (file && missing.length > 0) writeContainer(file, [...rows.values()], []);
  return new Map([...rows.values()].flatMap(([path, , study]) => (study ? [[path, study]] : [])));
}

function studyOf(recorder: Recorder, path: string, bytes: Buffer): Study | undefined {
  if (bytes.length > LARGEST_SOURCE) return undefined;
  if (recorder.study) return recorder.study(path, bytes);
  const outline = recorder.outline(path, bytes);
  return outline && { outline };
}
