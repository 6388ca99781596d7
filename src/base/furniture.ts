import { nameOf } from "./paths";

/** Documents that every project has, in any folder and format. */
const DOCUMENT =
  /^(readme|licen[cs]e|unlicense|copying|notice|authors|contributors|contributing|changelog|changes|history|news|code[-_]of[-_]conduct|security|maintainers|citation|todo|install)([-_.][\w-]+)?(\.(md|markdown|rst|txt|adoc|cff))?$/i;
const CODE_OR_DATA = /\.(?!(md|markdown|rst|txt|adoc|cff)$)[a-z0-9]+$/;
const PROSE = /\.(md|markdown|rst|adoc)$/i;
const PICTURE = /\.(png|jpe?g|gif|svg|webp|ico|pdf)$/i;
const DOCS_FOLDER = /(^|\/)(docs?|documentation)\//;
/** Folders whose Markdown is more likely input than prose. */
const INPUT_FOLDER =
  /(^|\/)_*(tests?|testing|specs?|fixtures?|test_?data|snapshots|templates?|content|prompts?|resources|views|pages)_*\//i;

const SAMPLE_FOLDER = /(^|\/)_*(examples?|samples?|demos?|stubs|skeletons?)_*\//i;

const FURNITURE_FOLDER =
  /^(docs?|documentation|changelog\.d|newsfragments|licenses|deploy|k8s|kubernetes|helm|charts|terraform)\/|(^|\/)\.(github|gitlab|circleci|buildkite|ci|azure-pipelines|vscode|idea|zed|devcontainer|husky|githooks|changeset|claude|cursor|whichtests|testgraph)\//i;

const FURNITURE_NAME = new RegExp(
  `^(${[
    // Git and editors
    String.raw`\.git(ignore|attributes|keep|-blame-ignore-revs|_archival\.txt)|\.mailmap|CODEOWNERS|\.editorconfig|\.vsconfig|\.cursorrules`,
    String.raw`\..+\.sw[op]|\.#.+|\.DS_Store|Thumbs\.db|\.gitpod\.yml|\.mcp\.json`,
    // CI and bots
    String.raw`\.(gitlab-ci|travis|appveyor|drone|cirrus|readthedocs|codecov|pre-commit-config|pre-commit-hooks|mergify|styleci)\.ya?ml`,
    String.raw`(azure-pipelines|bitbucket-pipelines|codecov|appveyor|lefthook|mkdocs)\.ya?ml|Jenkinsfile|\.?renovate(rc)?(\.json5?)?`,
    // Linters and formatters
    String.raw`\.(eslint|prettier|stylelint|markdownlint(-cli2)?|commitlint|lintstaged|oxlint|oxfmt|codespell|pylint|release)(rc|ignore)?(\.[\w.]+)?`,
    String.raw`(eslint|prettier|stylelint|commitlint|lint-staged|knip|cspell)\.config\.\w+|(biome|knip|cspell|typedoc|pint|pyrightconfig)\.jsonc?`,
    String.raw`\.?(ruff|_?typos)\.toml|\.flake8|\.?mypy\.ini|pylintrc|\.isort\.cfg|\.yamllint(\.ya?ml)?|\.clang-(format|tidy)`,
    String.raw`(phpstan|psalm|\.?phpcs)[\w-]*\.(neon|xml)(\.dist)?|\.php-cs-fixer(\.dist)?\.php|rector\.php|mago\.toml`,
    // Packaging and deployment
    String.raw`(Docker|Container)file(\.[\w-]+)?|[\w.-]+\.[Dd]ockerfile|\.dockerignore|\.npmignore|MANIFEST\.in|Procfile|(fly|netlify)\.toml|vercel\.json|whichtests\.toml`,
  ].join("|")})$`,
);

/** Whether a file lies among what tests or readers are given, and not among what the project is made of. */
export function isSample(path: string): boolean {
  return INPUT_FOLDER.test(path) || SAMPLE_FOLDER.test(path);
}

/** Prose, and configuration for CI, editors, linters and deployment: files that tests do not read unless they name them. */
export function isFurniture(path: string): boolean {
  const name = nameOf(path);
  if (FURNITURE_NAME.test(name) || (DOCUMENT.test(name) && !CODE_OR_DATA.test(name))) return true;
  if (FURNITURE_FOLDER.test(path)) return true;
  return (PROSE.test(name) || (PICTURE.test(name) && DOCS_FOLDER.test(path))) && !INPUT_FOLDER.test(path);
}
