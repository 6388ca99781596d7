import { PYTHON } from "../../languages/python/sources";
import type { Tooling } from "../tooling";

/** Programs that check, format or publish code, and that other packages do not build on. */
const PROGRAMS =
  /^(ruff|pre-commit(-.+)?|prek|(based)?pyright|ty|pyrefly|codespell|typos|types-.+|pyupgrade|autoflake|bandit|vulture|interrogate|pydocstyle|docformatter|doc8|blacken-docs|yamllint|deptry|zizmor|towncrier|commitizen|twine|bump-?(2|my-)?version|tbump|check-manifest|furo|pdoc3?)$/;

/** Tools that a project can also build on, as a Sphinx extension or a code generator does. */
const LIBRARIES =
  /^(black|isort|yapf|autopep8|flake8(-.+)?|pyflakes|pycodestyle|pep8-naming|pylint(-.+)?|mypy|sphinx(contrib|ext)?(-.+)?|.+-sphinx-themes?|myst-(parser|nb)|nbsphinx|numpydoc|mkdocs(trings)?(-.+)?|mdformat(-.+)?)$/;

/** `dev`: listed for development, apart from the tests. `unknown`: listed with everything else. */
export type Listing = "main" | "dev" | "unknown";

/** Whether a package, listed in such a place, only serves linting, formatting or the docs. */
export function isTool(name: string, listing: Listing): boolean {
  const normal = name.toLowerCase().replace(/[-_.]+/g, "-");
  return listing !== "main" && (PROGRAMS.test(normal) || (listing === "dev" && LIBRARIES.test(normal)));
}

export type ToolTest = typeof isTool;

/** The settings that tools keep in files of their own. */
export const TOOL_CONFIG =
  /^(\.?(ruff|_?typos)\.toml|\.flake8|\.?mypy\.ini|\.?pylintrc|\.isort\.cfg|pyrightconfig\.json|\.codespellrc|\.yamllint(\.ya?ml)?|(\.pre-commit-config|mkdocs)\.ya?ml)$/;

const IMPORT = /(?:^|[;:>"'])[ \t]*(?:from[ \t]+(\w[\w.]*)[ \t]+)?import[ \t]+(\([^()]{0,5000}\)|[\w., \t]+)/gm;

export const PYTHON_TOOLING: Tooling = {
  language: PYTHON,
  // `types-requests` has stubs only, and `types_of` is a name like any other.
  isTool: (name) => !/^types[-_]/.test(name) && isTool(name.replace(/[./].*/, "").replace(/^dmypy$/, "mypy"), "dev"),
  importsIn: (text) =>
    [...text.matchAll(IMPORT)].flatMap(([, from, list]) => {
      const names = list!.replace(/\sas\s+\w+/g, "").match(/[\w.]+/g) ?? [];
      const modules = from === undefined ? names : [from, ...names.map((name) => `${from}.${name}`)];
      return modules.map((module) => module.replaceAll(".", "/"));
    }),
  chores: /(^|\/)(noxfile|setup|dodo|fabfile|duties)\.py$|^tasks\.py$/,
};

/** Whether a manifest installs a plugin that makes tests of a tool's findings: `pytest-mypy-plugins`. */
export function namesToolPlugin(text: string): boolean {
  return [...text.matchAll(/\bpytest[-_](\w+)/gi)].some(([, name]) => name === "examples" || isTool(name!, "dev"));
}

/** What the name of a dependency group, an extra or a requirements file says about its packages. */
export function listingOf(group: string): Listing {
  if (/(^|[^a-z])(test(s|ing)?|main|default)([^a-z]|$)/i.test(group)) return "main";
  const dev =
    /(^|[^a-z])(dev(el(op(ment)?)?)?|docs?|lint(ing|ers?)?|format|style|typing|types|mypy|qa|release)([^a-z]|$)/i;
  return dev.test(group) ? "dev" : "unknown";
}

/** `ruff>=0.4; python_version > "3.8"` names `ruff`. */
export function packageOf(requirement: string): string {
  return /^\s*([\w.-]*)/.exec(requirement)![1]!;
}
