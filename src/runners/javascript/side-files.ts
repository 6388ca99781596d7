/** Stories, benchmarks and type tests, which are there for tools other than the test runner. */

import { folderOf } from "../../base/paths";
import type { Suite } from "../../graph/plugins";
import { defineQuery, type Project } from "../../graph/project";
import { isTooling } from "../../languages/javascript/markers";
import { packagesAround } from "../../languages/javascript/resolve/packages";
import { usesTooling } from "../tooling";
import { type JavaScriptSettings, stepsOf } from "./settings";
import { TOOLING } from "./tooling";

/** What stands between the name and the extension, by kind. */
const KINDS = ["stories|story", "bench|benchmark", "test-d|spec-d"];
const nameFor = (kinds: string): string => String.raw`\.(${kinds})\.[cm]?[jt]sx?$`;

/** Packages that make tests of such files. */
const MAKES_TESTS = /storyshots|storybook.*(test-runner|jest|vitest|addon-test)|^jest-(runner-|tsd)/;
/** Programs and libraries that go through a whole project. */
const CHECKER =
  /^(npm:)?(tsd|(vue-)?tsc|tsgo|tstyche|typescript|ts-morph|(build-)?storybook|madge|dependency-cruiser|.*storyshots.*)$/;
/** Any program may build or check the project. */
const STARTS_PROGRAMS = String.raw`["']((node:)?child_process|execa|tinyexec|cross-spawn|shelljs|zx)["']|\b(Bun\.(spawn|\$)|Deno\.Command)`;
const CHORES = new RegExp(
  String.raw`(^|/)(\.storybook/|scripts/|[\w.-]*\.config\.\w+$|\.\w+rc\.\w+$)|${nameFor(KINDS.join("|"))}`,
);

/** Nothing may be compiled or checked as a whole, since an error in any file would then stop the tests. */
export function isSideFile(project: Project, { settings }: Suite<JavaScriptSettings>, path: string): boolean {
  const kind = KINDS.find((each) => new RegExp(nameFor(each)).test(path));
  const { typecheck, groups, hasUnreadPatterns, hiddenBy } = settings;
  if (hiddenBy !== undefined || (hasUnreadPatterns && path.includes("-d."))) return false;
  if (kind === undefined || typecheck.length + stepsOf(settings).length > 0 || groups.some(({ compiled }) => compiled))
    return false;
  const installed = packagesAround(project, folderOf(path)).flatMap(({ dependencies }) => dependencies);
  return !installed.some((name) => MAKES_TESTS.test(name)) && !isLookedFor(project, kind);
}

/** An import of one such file is followed. Any other mention, as in a glob, may bring them all in. */
const isLookedFor = defineQuery("javascript side files are looked for", (project, kind: string): boolean =>
  usesTooling(project, {
    ...TOOLING,
    isTool: (name) => CHECKER.test(name) || isTooling(name),
    signs: new RegExp(String.raw`[.*/"'\x60][({]?(${kind})\b(?<!\bfrom ["'][^"'*]{0,200})|${STARTS_PROGRAMS}`),
    chores: CHORES,
  }),
);
