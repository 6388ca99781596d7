import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import type { AnalysisOptions } from "../../analysis/analyse";
import { replaceFile } from "../../base/files";
import { count } from "../../base/text";
import { messageOf, UserError } from "../../base/user-error";
import type { Repository } from "../../git/repository";
import { cleanCommit } from "../../journeys/answer";
import { mapJourneys, renderMap } from "../../journeys/export";
import { repositoryName } from "../../journeys/ledger";
import { propose } from "../../journeys/propose";
import { DRAFT_SUFFIX, OWN_FOLDER } from "../../journeys/registry";
import { printable } from "../../report/style";
import { withAnalysis } from "../asking";
import type { Arguments } from "../command";
import { jsonText, note, print, printJson, warn } from "../output";
import { pathOf, registryOf, repositoryOf, wantsJson } from "./context";

const NOTHING_TO_PROPOSE = 1;

export async function proposeRegistry(args: Arguments): Promise<number> {
  const json = wantsJson(args);
  const repository = await repositoryOf(args);
  const target = args.text("target") ?? repositoryName(repository);
  const draft = await withAnalysis(workingTree(args, repository), (analysis) => {
    if (analysis.failure === undefined) return propose(analysis, target);
    throw new UserError(`the repository could not be indexed: ${analysis.failure}. No draft was written.`);
  });
  const total = Object.keys(draft.journeys).length;
  if (total === 0) {
    note(`Found no route, page, command or task, so no draft was written. Write ${OWN_FOLDER}/journeys.json by hand.`);
    if (json) printJson({ ...draft, path: null });
    return NOTHING_TO_PROPOSE;
  }
  const file = pathOf(args, "out") ?? join(repository.root, OWN_FOLDER, target.replace(/[/\\]/g, "-") + DRAFT_SUFFIX);
  const shown = relative(args.cwd, file);
  const text = jsonText(draft);
  if (existsSync(file) && statSync(file).isDirectory()) throw new UserError(`${shown} is a folder. Pass --out FILE.`);
  if (existsSync(file) && !["", text].includes(readFileSync(file, "utf8"))) {
    throw new UserError(`${shown} exists, and may hold your edits. Delete it, or pass --out FILE.`);
  }
  save(file, text);
  const lines = [
    `Drafted ${count(total, "journey")} in ${shown}, unapproved. Blind spots:`,
    ...draft.blind_spots.map((spot) => `  ${spot}`),
    `Review it, set "approved": true, and save it as ${OWN_FOLDER}/journeys.json.`,
  ];
  if (json) printJson({ ...draft, path: file });
  else print(lines.map((line) => `${printable(line)}\n`).join(""));
  return 0;
}

export async function exportMap(args: Arguments): Promise<number> {
  args.exclusive("out", "into-target");
  const jsonFile = args.operands[1];
  const printsJson = wantsJson(args) && jsonFile === undefined;
  const repository = await repositoryOf(args);
  const registry = registryOf(args, repository);
  const commit = (await cleanCommit(repository)) ?? `${repository.head ?? "unborn"}-dirty`;
  const map = await withAnalysis(workingTree(args, repository), (analysis) => mapJourneys(analysis, registry, commit));
  map.meta.warnings.forEach(warn);
  const file = args.has("into-target") ? join(repository.root, ".testgraph", "journey-map.md") : pathOf(args, "out");
  const jsonPath = jsonFile === undefined ? undefined : resolve(args.cwd, jsonFile);
  if ([jsonPath, file].some((each) => isSameFile(each, resolve(repository.root, registry.path))))
    throw new UserError(`${registry.path} is the registry, which the map would replace. Choose another file.`);
  if (jsonPath !== undefined) save(jsonPath, jsonText(map));
  if (file !== undefined) {
    save(file, renderMap(map, registry));
    note(`Mapped ${count(map.meta.symbols, "symbol")} in ${printable(relative(args.cwd, file))}`);
  }
  if (printsJson) printJson(map);
  else if (file === undefined) print(renderMap(map, registry));
  return 0;
}

/** The graph keeps the base's edges too, so the nearest base gives the truest picture of the working tree. */
function workingTree(args: Arguments, { root }: Repository): AnalysisOptions {
  return { cwd: root, base: "HEAD", cache: !args.has("no-cache") };
}

function isSameFile(one: string | undefined, other: string): boolean {
  return one !== undefined && existsSync(one) && statSync(one).isFile() && realpathSync(one) === realpathSync(other);
}

function save(file: string, text: string): void {
  try {
    replaceFile(file, text);
  } catch (error) {
    throw new UserError(`cannot write ${file} (${messageOf(error)}). Choose another place.`);
  }
}
