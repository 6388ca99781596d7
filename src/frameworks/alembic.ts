import { nameOf } from "../base/paths";
import { suitesAround } from "../changes/configs";
import { exportsKey, suiteKey } from "../graph/keys";
import type { Framework } from "../graph/plugins";
import { suitesOf } from "../graph/suites";
import type { PythonFile } from "../languages/python/file";
import { importsAny } from "../languages/python/sites";
import { isPytestSuite } from "../runners/pytest/settings";
import { START_UP } from "./python-web/routing";

/**
 * Alembic: https://alembic.sqlalchemy.org/en/latest/tutorial.html. The database is often migrated before the tests
 * start, where no test's code shows it, so every suite around a migration reaches it, and so does every route.
 */
export const alembic: Framework<PythonFile> = {
  id: "alembic",
  link(file) {
    const { project, path, out } = file;
    const isRevision = file.symbol("revision") !== undefined && file.symbol("down_revision") !== undefined;
    if (!isRevision && !(nameOf(path) === "env.py" && importsAny(file, /^alembic$/))) return;
    const users = [
      START_UP,
      ...suitesAround(suitesOf(project).filter(isPytestSuite), path).map(({ id }) => suiteKey(id)),
    ];
    for (const from of users) out.edge(from, exportsKey(path), "is migrated by", 1, { confidence: 0.9 });
  },
};
