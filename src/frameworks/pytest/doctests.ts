import { stemOf } from "../../base/paths";
import { fingerprintOf } from "../../graph/fingerprint";
import { fileKey } from "../../graph/keys";
import type { Fragment } from "../../graph/model";
import type { Project } from "../../graph/project";
import { exampleCode } from "../../languages/python/extract/doctest";
import { PythonFile } from "../../languages/python/file";
import { linkCode } from "../../languages/python/link/uses";
import type { PytestSuite } from "../../runners/pytest/settings";
import { testKey } from "./keys";
import { Surroundings } from "./surroundings";

/** Returns how many there are. */
export function declareDoctests(file: PythonFile, surroundings: Surroundings): number {
  const documented = file.facts.symbols.filter(({ doctest, local }) => doctest !== undefined && !local);
  // pytest names a module from its outermost package, whatever is on the path.
  const module = file.project.exists(file.path.replace(/[^/]+$/, "__init__.py")) ? file.module : stemOf(file.path);
  for (const symbol of documented) {
    const { name, line, doctest } = symbol;
    const title = name === "" ? module : `${module}.${name}`;
    const key = testKey(file.path, [title]);
    file.out.declare(key, {
      kind: "test",
      id: file.idOf({ name: `${name}.__doc__`.replace(/^\./, "") }),
      line,
      print: symbol.docstring!,
      name: [title],
    });
    linkCode(file, key, doctest!, line);
    surroundings.link(key, line, []);
  }
  return documented.length;
}

/** A text file of doctests is one test. */
export function linkDoctestFile(project: Project, suite: PytestSuite, path: string, out: Fragment): void {
  const text = project.text(path) ?? "";
  const key = testKey(path, []);
  out.declare(key, { kind: "test", id: path, line: 1, print: fingerprintOf(text), name: [] });
  out.edge(key, fileKey(path), "is", 1);
  linkCode(new PythonFile(project, path, { symbols: [], bindings: [], stars: [] }, out), key, exampleCode(text), 1);
  new Surroundings(project, suite, path, out, false).link(key, 1, []);
}
