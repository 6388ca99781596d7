import { type Dirent, readdirSync, realpathSync, statSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { isBuildFile, isCompiled, isInTestsFolder } from "../../languages/unreal/layout";

/** What matters of a project on disk, as sorted paths from its root. */
export interface ProjectTree {
  buildFiles: string[];
  /** The C++ files that have a Tests folder above them. */
  testSources: string[];
}

/** Beside a descriptor or a Source folder, these hold assets and what the build wrote. */
const NO_SOURCE = new Set(["Binaries", "Content", "DerivedDataCache", "Intermediate", "Saved"]);

/** Walks the project once. Plugins are often linked in from elsewhere, so links to folders are followed, each once. */
export function walkProject(root: string): ProjectTree {
  const tree: ProjectTree = { buildFiles: [], testSources: [] };
  const followed = new Set<string>();
  const isNewFolder = (path: string): boolean => {
    const real = realpathSync(`${root}/${path}`);
    const holdsLink = `${realpathSync(dirname(`${root}/${path}`))}${sep}`.startsWith(join(real, sep));
    if (holdsLink || followed.has(real)) return false;
    followed.add(real);
    return true;
  };
  const walk = (prefix: string): void => {
    const entries = readdirSync(`${root}/${prefix}`, { withFileTypes: true });
    const inTests = isInTestsFolder(prefix);
    for (const entry of entries) {
      const { name } = entry;
      const target = entry.isSymbolicLink() ? targetOf(`${root}/${prefix}${name}`) : entry;
      if (target?.isDirectory()) {
        const isSkipped = name[0] === "." || name === "node_modules" || (NO_SOURCE.has(name) && entries.some(marksTop));
        if (!isSkipped && (target === entry || isNewFolder(prefix + name))) walk(`${prefix}${name}/`);
      } else if (target?.isFile() && isBuildFile(name)) tree.buildFiles.push(prefix + name);
      else if (target && inTests && isCompiled(name)) tree.testSources.push(prefix + name);
    }
  };
  walk("");
  return { buildFiles: tree.buildFiles.sort(), testSources: tree.testSources.sort() };
}

function marksTop({ name }: Dirent): boolean {
  return name === "Source" || /\.(uproject|uplugin)$/i.test(name);
}

/** Nothing for a link that leads nowhere, or in a circle. */
function targetOf(link: string): Pick<Dirent, "isDirectory" | "isFile"> | undefined {
  try {
    return statSync(link);
  } catch {
    return undefined;
  }
}
