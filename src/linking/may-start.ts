/** What a command may start, going by its words and by those of the scripts that it names. */
import { extensionOf, nameOf } from "../base/paths";
import { commandKey, HOLE, moduleCommandKey, runKey } from "../graph/keys";
import { defineQuery, type Project } from "../graph/project";
import { modulesRun, sourcesNamed } from "./strings";

const NODE = /(^|\/)(node|nodejs|tsx|ts-node|bun|deno)(\.exe)?$/;
const MODULE_WORD = /(?<=[\s="'])([A-Za-z_]\w*(?:\.\w+)*)(?::[A-Za-z_]\w*)?(?![\w./:=-])/g;
/** In `celery -A shop.celery.app`, the last part is no module. */
const APP_HOLDER = /\s(?:-A|--app)[\s=]*([\w.]+)\.\w+/g;
/** The first word of each command in a script. */
const PROGRAM = /(?:^|[;&|(`]|\b(?:run|exec|then|do|npx|commands ?=))[ \t@]*([a-z][\w-]*)(?![\w./=:-])/gm;
export const SHELL_SCRIPT = /\.(sh|bash|bat|cmd|ps1)$/;
/** What a program is given in these may be commands, as supervisord's settings have. */
const SETTINGS = /\.(conf|ini|cfg|ya?ml|toml|service)$|(^|\/)Procfile[\w.]*$/;
const COMPOSE_FILES = ["compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml"];
export const TASK_FILES = new Map([
  ["make", ["Makefile", "makefile", "GNUmakefile"]],
  ["just", ["justfile", "Justfile"]],
  ["task", ["Taskfile.yml", "Taskfile.yaml"]],
  ["tox", ["tox.ini"]],
  ...["compose", "docker-compose"].map((name): [string, string[]] => [name, COMPOSE_FILES]),
  ["composer", ["composer.json"]],
  ...["npm", "pnpm", "yarn", "bun"].map((name): [string, string[]] => [name, ["package.json"]]),
  ["deno", ["deno.json", "deno.jsonc"]],
]);

/**
 * Any program but git may be given a Python module by its name, and Flask has defaults.
 *
 *     gunicorn --bind :80 shop.wsgi:application
 *     celery -A tasks worker
 */
export function modulesServed(text: string): string[] {
  return text.split("\n").flatMap((command) => {
    if (/^\s*(git\s|#)/.test(command)) return [];
    const names = Array.from(command.matchAll(MODULE_WORD), ([, name]) => name!);
    const holders = Array.from(command.matchAll(APP_HOLDER), ([, name]) => name!);
    return [...names, ...holders, ...(/\bflask\s/.test(command) ? ["app", "wsgi"] : [])].map(moduleCommandKey);
  });
}

/** Node may be given a script without its extension, what a build makes of it, or code that loads it. */
export function scriptsMeant(project: Project, words: string[], program: string | undefined): string[] {
  if (program === undefined || !NODE.test(words[0]!) || sourcesNamed(project, program).length > 0) return [];
  const paths = words.some((word) => /^(-[ep]|--eval)$/.test(word))
    ? words.join(" ").match(/\.\/[\w./-]+/g)
    : [program];
  return (paths ?? []).flatMap((path) => {
    const stem = nameOf(path).replace(/\.[cm]?js$/, "");
    const names = ["js", "mjs", "cjs", "ts", "mts", "tsx"].flatMap((end) => [`${stem}.${end}`, `${stem}/index.${end}`]);
    return names.flatMap((name) => sourcesNamed(project, name));
  });
}

/** The sources, modules and programs that a shell script or a task file mentions, and the scripts that it mentions in turn. */
export function keysInScripts(project: Project, word: string): string[] {
  const name = nameOf(word);
  const isScript = (SHELL_SCRIPT.test(name) || SETTINGS.test(name)) && !name.includes(HOLE);
  return (isScript ? [name] : (TASK_FILES.get(name) ?? [])).flatMap((each) => keysInScriptsNamed(project, each));
}

const keysInScriptsNamed = defineQuery("mentioned in scripts", (project, name: string): string[] => {
  const scripts = new Set(project.named(name));
  const keys = new Set<string>();
  for (const script of scripts) {
    const text = project.text(script) ?? "";
    for (const key of [...modulesRun(text), ...modulesServed(text)]) keys.add(key);
    for (const [, program] of text.matchAll(PROGRAM)) keys.add(commandKey(program!));
    for (const [word] of text.matchAll(/(?<![\w./-])[\w./-]+/g)) {
      if (SHELL_SCRIPT.test(word)) for (const other of project.named(nameOf(word))) scripts.add(other);
      else if (extensionOf(word) !== "") for (const path of sourcesNamed(project, word)) keys.add(runKey(path));
    }
  }
  return [...keys].sort();
});
