/** Programs that work on the project that they start in, and need not be told which files to read. */
import { folderOf, foldersFrom, joinPath, nameOf, relativeTo } from "../base/paths";
import { defineQuery, type Project } from "../graph/project";

/** The settings that are not called after their program. */
const SETTINGS = new Map([
  ["snakemake", "Snakefile"],
  ["honcho", "Procfile"],
  ["foreman", "Procfile"],
  ["scons", "SConstruct"],
  ["doit", "dodo.py"],
  ["sls", "serverless.yml"],
]);
const MANIFESTS = ["package.json", "pyproject.toml", "setup.py", "setup.cfg"];

/**
 * Whether the repository has settings for a program that is not its own, in a folder or above it.
 *
 *     dbt_project.yml   hardhat.config.js   .pylintrc   locustfile.py
 */
export const hasSettingsFor = defineQuery("has settings for", (project, folder: string, program: string): boolean => {
  if (!/^[a-z][\w-]+$/.test(program) || program === "git") return false;
  const calledAfter = new RegExp(`^\\.?${program}(rc|file|[._-]?(config|project|conf))?(\\.\\w+)?$`, "i");
  const isSettings = (name: string): boolean => name === SETTINGS.get(program) || calledAfter.test(name);
  const folders = foldersFrom(folder);
  const found = project.under("").some((path) => isSettings(nameOf(path)) && folders.includes(folderOf(path)));
  return found && !folders.some((each) => isOwn(project, each, program));
});

/** What the project's own command reads is known from its code. */
function isOwn(project: Project, folder: string, program: string): boolean {
  const module = program.replaceAll("-", "_");
  const isModule = (path: string): boolean =>
    new RegExp(`^((src|bin)/)?(${program}|${module})(/|\\.py$|$)`).test(relativeTo(folder, path));
  const declared = new RegExp(`\\bname"?\\s*[=:]\\s*["']?${program}(?![\\w-])`, "i");
  return (
    project.under(folder).some(isModule) ||
    MANIFESTS.some((name) => declared.test(project.text(joinPath(folder, name)) ?? ""))
  );
}
