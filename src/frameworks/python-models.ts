import { loadKey } from "../graph/keys";
import type { Framework } from "../graph/plugins";
import type { PythonFile } from "../languages/python/file";
import { classInfo } from "../languages/python/resolve/classes";
import { classValueKey } from "../linking/members";

/** Their models refer to one another by names in strings, and gain the reverse relations. */
const MODEL = /^(tortoise|mongoengine|peewee|pony|beanie|ormar|piccolo)\./;

export const pythonModels: Framework<PythonFile> = { id: "python models", link: linkModels };

/** Whoever has one model may get any other through a relation. */
function linkModels(file: PythonFile): void {
  const { project, path, facts, out } = file;
  for (const symbol of facts.symbols.filter(({ kind, bases, local }) => kind === "class" && bases?.length && !local)) {
    const base = classInfo(project, path, symbol.name).externals.find((name) => MODEL.test(name));
    if (base === undefined) continue;
    const [models, own] = [`python models of ${base.split(".")[0]}`, classValueKey(file.keyOf(symbol))];
    out.edge(own, models, "is related to", symbol.line, { timing: "stored", confidence: 0.5 });
    out.edge(models, own, "has", symbol.line, { gate: loadKey(path) });
  }
}
