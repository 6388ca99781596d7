/** Reads a `.uproject`, `.uplugin` or `.Target.cs` by pattern, since Unreal takes trailing commas. */
import { defineQuery } from "../../graph/project";

/** The names in each list. Those of any other list that follows it come along. */
export const listedIn = defineQuery("unreal descriptor", (project, path: string) => {
  const sections = (project.text(path) ?? "").split(/(?="(?:Modules|Plugins)"\s*:\s*\[)/);
  const namesIn = (list: string): string[] =>
    sections
      .filter((section) => section.startsWith(`"${list}"`))
      .flatMap((section) => Array.from(section.matchAll(/"Name"\s*:\s*"([^"]+)"/g), ([, name]) => name!));
  return { modules: namesIn("Modules"), plugins: namesIn("Plugins") };
});

/** The modules that a `.Target.cs` links in. */
export const extraModulesOf = defineQuery("unreal extra modules", (project, path: string): string[] =>
  (project.text(path)?.match(/\bExtraModuleNames\b[^;]*/g) ?? []).flatMap((statement) =>
    Array.from(statement.matchAll(/"(\w+)"/g), ([, name]) => name!),
  ),
);
