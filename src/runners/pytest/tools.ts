/** Programs that check, format or publish code, and that code does not import. */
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
