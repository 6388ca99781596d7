/** A runner loads all test files into one process, where a name that two of them declare stops the run. */
import { isWithin, relativeTo } from "../../base/paths";
import { suiteKey } from "../../graph/keys";
import { CONVENTION, HEARSAY } from "../../graph/model";
import { suitesOwning } from "../../graph/suites";
import { findAll, shortName, textOf } from "../../languages/php/code";
import { declarationsOf } from "../../languages/php/declared";
import type { PhpFile } from "../../languages/php/file";

const RUN_BY_HAND = /^(bin|scripts?|tools|examples?|docs|stubs)\//;

export function linkClashes(file: PhpFile): void {
  const { project, path, facts, out } = file;
  const suites = suitesOwning(project, path);
  if (suites.length === 0) {
    linkRepeatedFunctions(file);
    return;
  }
  const guarded = findAll(facts.code, ({ kind, name = "" }) => kind === "call" && name.endsWith("_exists")).map(
    ({ parts }) => shortName(textOf(parts![0]) ?? ""),
  );
  const declared = [
    ...facts.classes.map(({ name, line }) => ({ kind: "class" as const, name, line })),
    ...facts.globals.map(({ kind, name, line }) => ({ kind: kind as "function" | "constant", name, line })),
  ];
  for (const { kind, name, line } of declared.filter((each) => !guarded.includes(shortName(each.name)))) {
    const others = declarationsOf(project, kind, name).filter((other) => other.path !== path);
    for (const { id, root } of suites) {
      // Another file's class is loaded only when it is missing, but its functions are there from the start.
      const clashes = others.some((other) =>
        kind === "class"
          ? suitesOwning(project, other.path).some((suite) => suite.id === id)
          : isWithin(other.path, root) && !RUN_BY_HAND.test(relativeTo(root, other.path)),
      );
      if (!clashes) continue;
      const key = `${path}#clash ${name}`;
      out.declare(key, { kind: "variable", id: `${path}:(a second ${name})`, line, print: 0, quiet: true });
      out.edge(suiteKey(id), key, "is loaded with", line, CONVENTION);
    }
  }
}

/** A file of helpers fails to load once another has declared one of its functions. */
function linkRepeatedFunctions({ project, path, facts, top, out }: PhpFile): void {
  for (const { kind, name, line } of facts.globals) {
    if (
      kind !== "function" ||
      declarationsOf(project, kind, name).every((other) => other.path === path || RUN_BY_HAND.test(other.path))
    )
      continue;
    const key = `${path}#clash ${name}`;
    out.declare(key, { kind: "variable", id: `${path}:(a second ${name})`, line, print: 0, minor: true, quiet: true });
    out.edge(top.key, key, "declares", line, HEARSAY);
  }
}
