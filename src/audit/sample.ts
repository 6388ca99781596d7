import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Analysis } from "../analysis/analyse";
import { isWithin, nameOf, relativeTo } from "../base/paths";
import { compareText, decodeText } from "../base/text";
import { languageOf, traitsOf } from "../graph/facts";
import type { FaultSite } from "../graph/plugins";
import { suitesOwning } from "../graph/suites";
import type { SuiteRun } from "../run/plan";

export interface Fault {
  file: string;
  line: number;
  name: string;
  healthy: Buffer;
  faulty: Buffer;
}

export interface Sampling {
  count: number;
  seed: number;
  /** Repository paths of files or folders. Without them: the code under test. */
  within: string[] | undefined;
}

const NOT_UNDER_TEST =
  /(^|\/)(_*(tests?|specs?|e2e|mocks|fixtures?|docs?|examples?|bench(marks?)?|vendor|third_party|node_modules)_*\/|conftest\.py$)/;

/**
 * Draws functions by a hash of the seed and their name, so that an edit elsewhere leaves the sample alone.
 * The graph has no say in it: a function that it takes for untested is just where a miss would hide.
 */
export function sampleFaults(analysis: Analysis, runs: SuiteRun[], { count, seed, within }: Sampling): Fault[] {
  const { project, repository } = analysis;
  const drawn = candidateFiles(analysis, runs, within).flatMap((file) => {
    const bytes = readFileSync(join(repository.root, file));
    const sites =
      isUtf8(bytes) && !bytes.includes(0)
        ? languageOf(project, file)!.load().language.faultSites!(file, decodeText(bytes))
        : [];
    const uses = new Map<string, number>();
    return sites.map((site) => {
      uses.set(site.name, (uses.get(site.name) ?? 0) + 1);
      const lot = createHash("sha256").update([seed, file, site.name, uses.get(site.name)].join("\0"));
      return { file, bytes, site, lot: lot.digest("hex") };
    });
  });
  return drawn
    .sort((one, other) => compareText(one.lot, other.lot))
    .slice(0, count)
    .map(({ file, bytes, site }) => ({
      file,
      line: site.line,
      name: site.name,
      healthy: bytes,
      faulty: seeded(bytes, site),
    }));
}

function candidateFiles(
  { project, after, repository }: Analysis,
  runs: SuiteRun[],
  within: string[] | undefined,
): string[] {
  const tested = runs.map(({ suite, testFiles = [] }) => ({
    root: suite.root,
    languages: new Set(testFiles.map((file) => languageOf(project, file))),
  }));
  // A suite in a folder of its own, such as `tests`, has the code that it tests outside it.
  const isUnderTest = (file: string): boolean =>
    tested.some(({ root, languages }) => {
      const isApart = NOT_UNDER_TEST.test(`${nameOf(root)}/`);
      const place = isApart ? file : isWithin(file, root) && relativeTo(root, file);
      return place && !NOT_UNDER_TEST.test(place) && languages.has(languageOf(project, file));
    });
  return after
    .paths()
    .filter((file) => (within ? within.some((path) => isWithin(file, path)) : isUnderTest(file)))
    .filter((file) => languageOf(project, file)?.load().language.faultSites && !traitsOf(project, file)?.problem)
    .filter((file) => suitesOwning(project, file).length === 0 && after.realPath(file) === file)
    .filter((file) => lstatSync(join(repository.root, file), { throwIfNoEntry: false })?.isFile());
}

/** The offsets are into the decoded text, which has lost the byte order mark and the `\r` of each `\r\n`. */
function seeded(bytes: Buffer, { insertions }: FaultSite): Buffer {
  const saved = bytes.toString();
  let text = saved;
  for (const [offset, code] of insertions.toReversed()) {
    let at = saved.startsWith("\ufeff") ? 1 : 0;
    for (let passed = 0; passed < offset; passed++) at += saved.startsWith("\r\n", at) ? 2 : 1;
    text = text.slice(0, at) + code + text.slice(at);
  }
  return Buffer.from(text);
}
