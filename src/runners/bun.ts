import { parse } from "smol-toml";
import { objectIn } from "../base/objects";
import { joinPath } from "../base/paths";
import { defineQuery, type Project } from "../graph/project";
import { MARKERS } from "../languages/javascript/markers";
import { stringsIn } from "../languages/javascript/resolve/json";
import { excluding, filtered, globIn, NEVER_TESTS, SOURCE, targetGlobs } from "./javascript/groups";
import { modulesNamed } from "./javascript/modules";
import { FULL_NAMES } from "./javascript/narrowing";
import { javascriptRunner } from "./javascript/runner";
import { type Invocation, preloadsOf, type Reading } from "./javascript/tool";

const TEST_NAMES = `**/*[._]{test,spec}.${SOURCE}`;

/** https://bun.com/docs/test/discovery */
export const bun = javascriptRunner({
  id: "bun",
  program: ["bun", "test"],
  recognise(words) {
    const place = words.findIndex((word, index) => index > 0 && !word.startsWith("-"));
    return words[0] === "bun" && words[place] === "test"
      ? [words.slice(0, place + 1), words.slice(place + 1)]
      : undefined;
  },
  tag: MARKERS.bun,
  flags: {
    takingValue:
      /^(-[rt]|--(test-name-pattern|path-ignore-patterns|preload|require|env-file|jsx-import-source|tsconfig-override|coverage-dir|reporter-outfile))$/,
    dropped: /^(-u|--(watch|hot|update-snapshots|coverage.*|changed|shard|inspect.*))$/,
    naming: /^(-t|--test-name-pattern)$/,
  },
  read,
  naming: FULL_NAMES,
  needsFiles: true,
  // Without the dot, a path is a filter.
  fileArgument: (path) => `./${path}`,
  arguments: ({ files, extra, pattern }) => [
    ...(pattern === undefined ? [] : [`--test-name-pattern=${pattern}`]),
    ...(files ?? []),
    ...extra,
  ],
});

const bunfigIn = defineQuery("bunfig", (project, folder: string) => {
  try {
    const config = parse(project.text(joinPath(folder, "bunfig.toml")) ?? "");
    const { root, preload, pathIgnorePatterns } = objectIn(config.test);
    return {
      root: stringsIn(root)[0],
      preloads: [config.preload, preload].flatMap(stringsIn),
      ignored: stringsIn(pathIgnorePatterns),
    };
  } catch {
    // Bun does not start either, and the edit that broke the file runs the whole suite.
    return undefined;
  }
});

function read(project: Project, invocation: Invocation): Reading {
  const { root, targets } = invocation;
  const { root: folder = "", preloads = [], ignored = [] } = bunfigIn(project, root) ?? {};
  // `./checks/cart.ts` is a path, which needs no usual name and may lie outside the config's root.
  const paths = targetGlobs(
    project,
    root,
    targets.filter((target) => /^\.\.?\//.test(target)),
    [TEST_NAMES],
  );
  return {
    configs: [],
    groups: [
      {
        include: [
          { globs: [globIn(joinPath(root, folder), TEST_NAMES), ...paths], anyCase: true },
          ...filtered(root, targets),
        ],
        exclude: { globs: [...NEVER_TESTS, ...excluding(root, ignored)] },
        setup: modulesNamed(project, root, [...preloads, ...preloadsOf(invocation)]),
      },
    ],
  };
}
