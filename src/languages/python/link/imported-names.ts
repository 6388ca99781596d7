import { derived } from "../../../base/collections";
import { fingerprintOf } from "../../../graph/fingerprint";
import { defineQuery } from "../../../graph/project";
import type { PythonFile } from "../file";
import { attributeKey } from "../keys";
import { moduleName } from "../resolve/modules";
import { outlineOf } from "../resolve/outline";
import type { Place } from "./references";

const importedBy = defineQuery("python imported names", (project, path: string): [name: string, print: number][] =>
  [...outlineOf(project, path).bindings]
    .filter(([, chains]) => chains.some((chain) => !chain.startsWith("=")))
    .map(([name, chains]) => [name, fingerprintOf(...chains)]),
);

const modulesHeldBy = derived((_file: PythonFile) => new Set<string>());

/**
 * A module that is held as a value has the names that it imports too, which are no symbols of its own. Each counts for
 * the tests that use an attribute of that name.
 *
 *     def test_retry(client_module, monkeypatch):
 *         monkeypatch.setattr(client_module, "sleep", skip)
 */
export function linkImportedNames({ file, from, line }: Place, module: string): void {
  const { project, out } = file;
  const hub = `${file.path}#imports of ${module}`;
  out.edge(from, hub, "passes on", line, { timing: "stored" });
  const held = modulesHeldBy(file);
  if (held.has(module)) return;
  held.add(module);
  for (const [name, print] of importedBy(project, module)) {
    const key = `${hub} ${name}`;
    const id = `${moduleName(project, module)}:${name}`;
    out.declare(key, { kind: "variable", id, line, print, minor: true, quiet: true });
    out.edge(hub, key, "has", line, { gate: attributeKey(name), confidence: 0.5 });
  }
}
