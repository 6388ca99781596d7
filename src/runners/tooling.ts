import { isFurniture } from "../base/furniture";
import { extensionOf, folderOf, joinPath, nameOf } from "../base/paths";
import { languageOf } from "../graph/facts";
import type { Project } from "../graph/project";
import { suitesOwning } from "../graph/suites";

/** How to recognise the linters, formatters and docs tools of one language in its source. */
export interface Tooling {
  language: string;
  /** Whether a module or a program is such a tool. */
  isTool(name: string): boolean;
  /** The modules that a text imports. */
  importsIn(text: string): string[];
  /** Source that exists to start tools, and that tests leave alone. */
  chores?: RegExp;
  /** Text that shows a use as well. */
  signs?: RegExp;
}

const COMMENT_LINE = /^[ \t]*(#(?!\w+\s*[=(])|\/\/|\/?\*+( |$)).*$/gm;
const LAUNCHER = String.raw`python[\d.]*|uvx?|poetry|pdm|pipenv|hatch|pipx|node|np[mx]|pnp[mx]|yarn|bunx?|run|exec|dlx`;
/** The first word of a string or of a command in it, past whatever only finds the program. */
const PROGRAM = new RegExp(
  String.raw`(?:["'\x60]|&&|\s\|) ?((?:(?:${LAUNCHER}|--?\w[\w-]*|\$?\{[^{}\s]{1,80}\}) ){0,8})([\w@./$\{}-]{1,200})( -)?`,
  "g",
);
const INSTALLED = /^.*\b(node_modules\/(\.bin\/)?)|^.*\b(bin|Scripts)\//;
/** `npm run lint`, `["make", "docs"]` */
const CHORE =
  /["'`](npm|pnpm|yarn|make|just|tox|nox)["', []+((run|-[es])["', ]+)?(lint|format|fmt|prettier|docs?|html)\b/;
/** Names that are ordinary words too. Alone in a string, they count only in a file that starts or loads things by name. */
const ORDINARY = /^(black|ty|typos|twine|bandit|vulture|interrogate|standard|biome|xo|husky)$/;
const BY_NAME = /subprocess|child_process|\b(run|exec|spawn|popen|system|which|import_?(module|orskip))\w*\(/i;

/**
 * Whether any code that a test might run imports or starts a tool. Tools load each other's plugins and themes by their
 * configs, so one use makes them all count. It reads every source file, so ask only when a tool's version is at stake.
 *
 *     subprocess.run([sys.executable, "-m", "black", generated])
 */
export function usesTooling(project: Project, tooling: Tooling): boolean {
  const sources = project.under("").filter((path) => languageOf(project, path)?.id === tooling.language);
  project.prefetch(sources);
  const isAside = (path: string): boolean =>
    (isFurniture(path) || tooling.chores?.test(path) === true) && suitesOwning(project, path).length === 0;
  const aside = new Set(sources.filter(isAside));
  const running = new Set(sources.filter((path) => !aside.has(path)));
  for (const path of running) {
    const text = (project.text(path) ?? "").replace(COMMENT_LINE, "");
    const [modules, programs] = [tooling.importsIn(text), programsIn(text)];
    if (CHORE.test(text) || tooling.signs?.test(text) || [...modules, ...programs].some(tooling.isTool)) return true;
    const named = [...modules, ...programs.filter((name) => /[./]/.test(name))];
    for (const other of aside) if (named.some((name) => leadsTo(path, name, other))) running.add(other);
  }
  return false;
}

function programsIn(text: string): string[] {
  const goesByName = BY_NAME.test(text);
  const names = new Set<string>();
  for (const [, launcher, word, flag] of text.matchAll(PROGRAM)) {
    if (launcher || flag || goesByName || !ORDINARY.test(word!)) names.add(word!.replace(INSTALLED, ""));
  }
  return [...names];
}

/** Whether a name in one file stands for another: `../docs/plugin`, `docs/_ext/roles.py`, or `roles` on the import path. */
function leadsTo(from: string, name: string, path: string): boolean {
  const forms = [path, path.slice(0, path.length - extensionOf(path).length)];
  if (/^(index|__init__)\./.test(nameOf(path))) forms.push(folderOf(path));
  if (name.startsWith(".")) return forms.includes(joinPath(folderOf(from), name));
  return forms.some((form) => `/${form}`.endsWith(`/${name}`));
}
