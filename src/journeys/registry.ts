import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import * as v from "valibot";
import { unique } from "../base/collections";
import { textOf } from "../base/files";
import { isObject } from "../base/objects";
import { keyPath, schemaFault } from "../base/schema-fault";
import { syntaxFault } from "../base/syntax-fault";
import { compareText, decodeText } from "../base/text";
import { messageOf, UserError } from "../base/user-error";
import type { Repository } from "../git/repository";
import { repositoryName } from "./ledger";

/** A registry without a version is testgraph's, which is the same format. */
export const REGISTRY_VERSION = 1;
export const OWN_FOLDER = ".whichtests";
export const DRAFT_SUFFIX = ".draft.json";

const text = v.pipe(v.string("a string"), v.nonEmpty("a string that is not empty"));

function table<Item extends v.GenericSchema>(item: Item, expected: string) {
  return v.pipe(v.custom<Record<string, unknown>>(isObject, expected), v.record(v.string(), item, expected));
}

const entrySchema = v.object(
  { name: text, file: v.nullish(v.string("a string")) },
  'an object with a "name" and a "file"',
);
const journeySchema = v.object(
  { name: text, entries: v.array(entrySchema, "a list of entries") },
  'an object with a "name" and "entries"',
);
const spotCheckSchema = v.object(
  { min_caller_edges: v.optional(v.number("a number"), 0), file: v.nullish(v.string("a string")) },
  "an object",
);
const registrySchema = v.object(
  {
    version: v.optional(
      v.pipe(v.number("a number"), v.maxValue(REGISTRY_VERSION, `${REGISTRY_VERSION} (or upgrade whichtests)`)),
    ),
    target: v.nullish(text),
    approved: v.nullish(v.boolean("true or false"), false),
    journeys: table(journeySchema, "an object of journeys by id"),
    spot_checks: v.nullish(table(spotCheckSchema, "an object of checks by symbol name"), {}),
    e2e: v.nullish(
      v.object({ runner: v.optional(text), cwd: v.optional(text), config: v.optional(text) }, "an object"),
    ),
  },
  "an object",
);

export type Entry = v.InferOutput<typeof entrySchema>;
export type Journey = v.InferOutput<typeof journeySchema> & { id: string };
export type Registry = Omit<v.InferOutput<typeof registrySchema>, "journeys"> & {
  /** The file, as it is shown to the user. */
  path: string;
  /** In order of id. */
  journeys: Journey[];
  /** The ids that stand twice in the file, as after a merge. JSON keeps only the last. */
  repeated?: string[];
};

export class NoRegistry extends UserError {}

/** Reads the file that was given, an absolute path, or else the repository's own registry. */
export function loadRegistry(repository: Repository, given?: string): Registry {
  const file = given ?? findRegistry(repository);
  const inside = relative(repository.root, file);
  const path = inside.startsWith("..") ? file : inside.replaceAll("\\", "/");
  const result = v.safeParse(registrySchema, readJson(file, path));
  if (!result.success) throw new UserError(`${path}: ${describe(result.issues[0])}`);
  const journeys = Object.entries(result.output.journeys).map(([id, journey]) => ({ id, ...journey }));
  const repeated = repeatedIds(textOf(file));
  return { ...result.output, path, repeated, journeys: journeys.sort((one, other) => compareIds(one.id, other.id)) };
}

function repeatedIds(json: string): string[] {
  const keys: string[] = [];
  const ids: string[] = [];
  let depth = 0;
  for (const [token, key] of json.matchAll(/("(?:[^"\\]|\\.)*")\s*:|"(?:[^"\\]|\\.)*"|[{}]/g)) {
    if (token === "{" || token === "}") depth += token === "{" ? 1 : -1;
    else if (key !== undefined) keys[depth] = JSON.parse(key);
    if (key !== undefined && depth === 2 && keys[1] === "journeys") ids.push(keys[2]!);
  }
  return unique(ids.filter((id, place) => ids.indexOf(id) !== place));
}

/** By prefix and then by number, so that J2 comes before J10. */
export function compareIds(one: string, other: string): number {
  const [left, right] = [one, other].map((id) => /^(.*?)(\d*)$/s.exec(id)!);
  return compareText(left![1]!, right![1]!) || Number(left![2]) - Number(right![2]) || compareText(one, other);
}

function findRegistry(repository: Repository): string {
  const ownFolder = join(repository.root, OWN_FOLDER);
  const own = join(ownFolder, "journeys.json");
  if (existsSync(own)) return own;
  const name = repositoryName(repository);
  const shared = process.env.TESTGRAPH_JOURNEYS_DIR;
  const files = [...(shared ? [resolve(shared)] : []), join(repository.root, ".testgraph", "journeys")].flatMap(
    filesIn,
  );
  const matching = files.filter((file) => isFor(name, file));
  const drafts = filesIn(ownFolder).filter((file) => file.endsWith(DRAFT_SUFFIX));
  const found = matching.find((file) => !file.endsWith(DRAFT_SUFFIX)) ?? matching[0] ?? drafts[0];
  if (found) return found;
  throw new NoRegistry(
    files.length > 0
      ? `no journey registry has the target "${name}". Correct the "target" in ${files[0]}, or pass --registry FILE.`
      : `no journey registry in ${OWN_FOLDER}/journeys.json. Draft one with \`whichtests journeys propose\`, or pass --registry FILE.`,
  );
}

function filesIn(folder: string): string[] {
  const names = existsSync(folder) && statSync(folder).isDirectory() ? readdirSync(folder) : [];
  return names
    .filter((name) => name.endsWith(".json"))
    .sort(compareText)
    .map((name) => join(folder, name));
}

/** A file that cannot be parsed counts if it has the repository's name, so that its fault gets reported. */
function isFor(name: string, file: string): boolean {
  try {
    return (readJson(file, file) as { target?: unknown }).target === name;
  } catch {
    return file === join(file, "..", `${name}.json`);
  }
}

function readJson(file: string, path: string): unknown {
  let source: string;
  try {
    source = decodeText(readFileSync(file));
  } catch (error) {
    throw new UserError(`cannot read the registry ${path} (${messageOf(error)}). Give a readable JSON file.`);
  }
  try {
    return JSON.parse(source);
  } catch (error) {
    throw new UserError(`${syntaxFault(path, source, error)}. Correct the file's JSON.`);
  }
}

function describe(issue: v.BaseIssue<unknown>): string {
  const keys = (issue.path ?? []).map((step) => step.key);
  const isInJourney = keys[0] === "journeys" && keys.length > 1;
  const steps = keys.slice(isInJourney ? 2 : 0);
  const parts = [isInJourney && `journey ${keys[1]}`, steps.length > 0 && `"${keyPath(steps)}"`];
  return schemaFault(parts.filter(Boolean).join(": ") || "the registry", issue);
}
