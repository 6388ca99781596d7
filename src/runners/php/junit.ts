import { readFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { derived, groupBy } from "../../base/collections";
import { stemOf } from "../../base/paths";
import { decodeText } from "../../base/text";
import type { JUnitDialect, RunRequest } from "../../graph/plugins";
import type { JUnitCase } from "../../run/junit";

const DATA_SET = / with data set [#"].*$/s;

/** The report of `--log-junit`, from PHPUnit 9 on and from Pest. */
export const junit: JUnitDialect = {
  arguments: (file) => [`--log-junit=${file}`],
  testOf(reported, request) {
    // PHPUnit 9 reports a data provider that throws as a test of no class, in the group `CartTest::test_total`.
    const provided = reported.attributes.class ? undefined : /::(\w+)$/.exec(reported.suites[0]?.name ?? "")?.[1];
    const title = provided ?? (reported.attributes.name ?? "").replace(DATA_SET, "");
    // An inherited test's own `file` is that of the parent class, and Pest adds `::` and the title to it.
    const place = reported.suites.find(({ file }) => file)?.file ?? reported.attributes.file ?? "";
    const { root, suite } = request;
    const file = relative(root, resolve(root, suite.root, place.split("::")[0]!)).replaceAll("\\", "/");
    if (file.endsWith(".php") || suite.runner !== "pest") return { file, name: pestName(title) };
    return classTestUnderPest(reported, title, request) ?? { file, name: [title] };
  },
};

/** `` `cart` → `when empty` → it is free `` is a test in two groups. */
function pestName(title: string): string[] {
  const group = /^`(.*?)` → (.*)$/s.exec(title);
  return group ? [group[1]!, ...pestName(group[2]!)] : [title];
}

const filesByStem = derived(({ testFiles = [] }: RunRequest) => groupBy(testFiles, stemOf));

/**
 * Pest reports a PHPUnit class in prose, with no file.
 *
 *     <testcase name="Adds tax" class="Tests\CartTest" file="Cart (Tests\Cart)::Adds tax">
 */
function classTestUnderPest(
  { attributes }: JUnitCase,
  title: string,
  request: RunRequest,
): { file: string; name: string[] } | undefined {
  const [, space = "", name = ""] = /^(?:(.*)\\)?(.*)$/.exec(attributes.class ?? "")!;
  const letters = (words: string): string => words.replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();
  for (const file of filesByStem(request).get(name) ?? []) {
    const text = decodeText(readFileSync(join(request.root, file)));
    if ((/\bnamespace\s+([\w\\]+)\s*[;{]/.exec(text)?.[1] ?? "") !== space) continue;
    const methods = [...text.matchAll(/\bfunction\s+(\w+)/g)].map((match) => match[1]!);
    const method = [`test${letters(title)}`, letters(title)].flatMap((wanted) =>
      methods.filter((each) => letters(each) === wanted),
    );
    return { file, name: [method[0] ?? title] };
  }
  return undefined;
}
