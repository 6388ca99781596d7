import { HOLE, loadKey, symbolKey } from "../graph/keys";
import { CONVENTION } from "../graph/model";
import type { Framework } from "../graph/plugins";
import { defineQuery } from "../graph/project";
import type { PythonSymbol } from "../languages/python/facts";
import type { PythonFile } from "../languages/python/file";
import { attributeKey } from "../languages/python/keys";
import { classInfo, memberOf } from "../languages/python/resolve/classes";
import { callIn, fieldOptions, keyword } from "../languages/python/sites";
import { PYTHON } from "../languages/python/sources";
import { anyMemberKey, classValueKey } from "../linking/members";
import { textsOf } from "../linking/value";
import { openFile } from "./python-web/routing";

const MAPPER_ARGS = "__mapper_args__";
const STORED = { timing: "stored", ...CONVENTION } as const;

/** The objects that SQLAlchemy makes of classes which a test never names: https://docs.sqlalchemy.org/en/20/orm/ */
export const sqlalchemy: Framework<PythonFile> = {
  id: "sqlalchemy",
  link(file) {
    for (const symbol of file.facts.symbols) {
      if (symbol.kind !== "class" || symbol.bases!.length === 0) continue;
      linkBackReferences(file, symbol);
      linkFromParents(file, symbol);
    }
  },
};

/** `pets = relationship("Pet", backref="owner")` gives the other class an attribute that holds this one. So in peewee. */
function linkBackReferences(file: PythonFile, symbol: PythonSymbol): void {
  for (const given of fieldOptions(symbol, ["backref"])) {
    const call = callIn(given, 0);
    const names = textsOf(file.evaluate(call ? (keyword(call, "name") ?? call.args[0]) : given, symbol));
    const loaded = loadKey(file.path);
    const value = classValueKey(file.keyOf(symbol));
    if (names.some((name) => name.includes(HOLE)))
      file.out.edge(loaded, value, "maps", symbol.line, { timing: "escapes" });
    for (const from of [anyMemberKey(PYTHON), ...names.map((name) => attributeKey(name))])
      file.out.edge(from, value, "may be", symbol.line, { ...STORED, gate: loaded });
  }
}

/** A query for `Pet` gives a `Dog` where the row says so. */
function linkFromParents(file: PythonFile, symbol: PythonSymbol): void {
  const info = classInfo(file.project, file.path, symbol.name);
  if (!memberOf(info, MAPPER_ARGS)) return;
  for (const parent of info.order.slice(1).filter((each) => isPolymorphic(file.project, each.file, each.name))) {
    const from = classValueKey(symbolKey(parent.file, parent.name));
    file.out.edge(from, classValueKey(file.keyOf(symbol)), "may be loaded as", symbol.line, STORED);
  }
}

/** Whether a class or a base of it has mapper arguments that are not known to leave inheritance alone. */
const isPolymorphic = defineQuery("sqlalchemy polymorphic", (project, path: string, name: string): boolean =>
  classInfo(project, path, name).order.some((each) => {
    const file = openFile(project, each.file);
    const value = file.symbol(each.name)?.fields?.findLast(([field]) => field === MAPPER_ARGS)?.[1];
    if (value === undefined) return file.symbol(`${each.name}.${MAPPER_ARGS}`) !== undefined;
    return !Array.isArray(value) || value[0] !== "object" || JSON.stringify(value).includes("polymorphic");
  }),
);
