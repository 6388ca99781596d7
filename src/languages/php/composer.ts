import { joinPath } from "../../base/paths";
import { defineQuery } from "../../graph/project";

export interface Manifest {
  /** Every package that it requires, for development too. */
  packages: string[];
  /** The repository paths that the autoloader includes at once. */
  files: string[];
  /** The repository paths that Composer scans for classes, and refuses to do without. */
  scanned: string[];
  /** PSR-4's prefixes, each with a folder of the repository. */
  namespaces: [prefix: string, folder: string][];
  /** Relative to the manifest's folder. */
  binFolder: string;
}

/** The `composer.json` in a folder. One that is not valid JSON requires nothing. */
export const manifestIn = defineQuery("composer manifest", (project, folder: string): Manifest | undefined => {
  const text = project.text(joinPath(folder, "composer.json"));
  if (text === undefined) return undefined;
  try {
    const json = JSON.parse(text);
    const listed = (key: string): string[] =>
      [...(json.autoload?.[key] ?? []), ...(json["autoload-dev"]?.[key] ?? [])].map((path) => joinPath(folder, path));
    return {
      packages: Object.keys({ ...json.require, ...json["require-dev"] }),
      files: listed("files"),
      scanned: listed("classmap"),
      namespaces: [json.autoload, json["autoload-dev"]]
        .flatMap((section) => Object.entries(section?.["psr-4"] ?? {}))
        .flatMap(([prefix, paths]) =>
          [paths].flat().map((path): [string, string] => [prefix, joinPath(folder, `${path}`)]),
        ),
      binFolder: joinPath(json.config?.["bin-dir"] ?? `${json.config?.["vendor-dir"] ?? "vendor"}/bin`),
    };
  } catch {
    return { packages: [], files: [], scanned: [], namespaces: [], binFolder: "vendor/bin" };
  }
});
