/** Packages that are imported by a name which their path in the repository does not show. */
import { folderOf, joinPath, nameOf } from "../../../base/paths";
import { defineQuery, type Project } from "../../../graph/project";

export const MANIFESTS = ["pyproject.toml", "setup.py", "setup.cfg"];

/** A dictionary, or the lines of a table or an option. */
const TABLE =
  /(package[_-]dir|\bsources|force-include)["']?(?:\s*[=:]\s*(?:\{|dict\()([^})]*)|\]((?:\n[^[\n].*|\n)*)|[ \t]*=(.*(?:\n[ \t].*)*))/g;
const ENTRY = /([\w./-]+)["']?[ \t]*[=:][ \t]*(?:["']([^"'\n]*)["']|([\w./-]+))/g;

/**
 * The dotted names, each with its folder. Hatch's tables have them the other way round.
 *
 *     package_dir={"shop": "lib"}
 */
export const renamedPackages = defineQuery("python renamed packages", (project): [name: string, folder: string][] => [
  ...MANIFESTS.flatMap((name) => project.named(name)).flatMap((manifest) => renamedBy(project, manifest)),
  ...rootPackage(project),
]);

/** A repository that is itself a package is imported by the name of its folder, unless it holds one of that name. */
function rootPackage(project: Project): [name: string, folder: string][] {
  if (!project.exists("__init__.py")) return [];
  const { folder } = project.settings;
  return ["", "src"].some((home) => project.exists(joinPath(home, folder, "__init__.py"))) ? [] : [[folder, ""]];
}

const renamedBy = defineQuery("python renamed by", (project, manifest: string): [name: string, folder: string][] => {
  const text = project.text(manifest)?.replaceAll("tool.uv.sources", "") ?? "";
  return [...text.matchAll(TABLE)].flatMap(([, option, ...bodies]) =>
    [...bodies.join("").matchAll(ENTRY)].flatMap(([, key, ...value]): [string, string][] => {
      const isHatch = !option!.startsWith("package");
      if (isHatch && !manifest.endsWith(".toml")) return [];
      const [name, place] = isHatch ? [value.join(""), key!] : [key!, value.join("")];
      const folder = joinPath(folderOf(manifest), place);
      const dotted = name.replaceAll("/", ".");
      return dotted === "" || nameOf(folder) === dotted ? [] : [[dotted, folder]];
    }),
  );
});
