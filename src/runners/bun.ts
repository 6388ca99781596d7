import { parse } from "smol-toml";
import { joinPath } from "../base/paths";
import { defineQuery, type Project } from "../graph/project";
import { MARKERS } from "../languages/javascript/markers";
import { objectIn, stringsIn } from "../languages/javascript/resolve/json";
import { modulesNamed } from "./javascript/configs";
import { excluding, globIn, NEVER_TESTS, SOURCE, substrings } from "./javascript/groups";
import { FULL_NAMES } from "./javascript/narrowing";
import { javascriptRunner } from "./javascript/runner";
import { type Invocation, preloadsOf, type Reading } from "./javascript/tool";

/** https://bun.com/docs/test/discovery */
export const bun = javascriptRunner({
  id: "bun",
  program: ["bun", "test"],
  recognise: (words) => (words[0] === "bun" && words[1] === "test" ? [words.slice(0, 2), words.slice(2)] : undefined),
  tag: MARKERS.bun,
  flags: {
    takingPath: /^(-r|--(preload|require|env-file|jsx-import-source|tsconfig-override|coverage-dir|reporter-outfile))$/,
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
  return {
    configs: [],
    groups: [
      {
        include: [
          { globs: [globIn(joinPath(root, folder), `**/*[._]{test,spec}.${SOURCE}`)] },
          ...substrings(root, targets),
        ],
        exclude: { globs: [...NEVER_TESTS, ...excluding(root, ignored)] },
        setup: modulesNamed(project, root, [...preloads, ...preloadsOf(invocation)]),
      },
    ],
  };
}
