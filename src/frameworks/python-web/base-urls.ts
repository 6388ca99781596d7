/**
 * httpx, and so Starlette's test client, puts the path of its base URL in front of every request.
 *
 *     TestClient(app, base_url="http://testserver/api/v1")
 */
import { unique } from "../../base/collections";
import { filesTagged } from "../../graph/facts";
import { HOLE } from "../../graph/keys";
import { defineQuery } from "../../graph/project";
import { BASE_URL_TAG } from "../../languages/python/extract/extract";
import type { PythonFile } from "../../languages/python/file";
import { isTestCode, keyword, type Site, sitesOf } from "../../languages/python/sites";
import { readUrl } from "../../linking/routes/patterns";
import { textsOf } from "../../linking/value";
import { openFile } from "./routing";

/** A test that makes a client with this base path reaches this. */
export function basePathKey(path: string): string {
  return `python base path ${path}`;
}

export function basePathsAt(file: PythonFile, { symbol, call, name }: Site): string[] {
  const given = name.endsWith("Client") && isTestCode(file) ? keyword(call, "base_url") : undefined;
  const paths = given === undefined ? [] : textsOf(file.evaluate(given, symbol)).map((text) => readUrl(text)?.path);
  return paths.flatMap((path = "") => (path.replaceAll("/", "") === "" ? [] : path.replace(/\/$/, "")));
}

const basePathsIn = defineQuery("python base paths in", (project, path: string): string[] => {
  const file = openFile(project, path);
  return sitesOf(file).flatMap((site) => basePathsAt(file, site));
});

/** Those of all tests. One that cannot be read is left to the matching, which tries prefixes where a URL fits no route. */
export const basePaths = defineQuery("python base paths", (project): string[] =>
  unique(filesTagged(project, BASE_URL_TAG).flatMap((path) => basePathsIn(project, path))).filter(
    (path) => path !== HOLE,
  ),
);
