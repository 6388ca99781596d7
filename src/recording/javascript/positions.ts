import { decode } from "@jridgewell/sourcemap-codec";
import { nameOf } from "../../base/paths";
import { functionsOf, parseScript, type ScriptFunction } from "./outline";

/** A function of the text that V8 ran, and whether it was entered. */
export type Range = [start: number, end: number, entered: number];

/** Where the functions of a file are to be found in the text that V8 ran. */
export interface Positions {
  /** Offsets, in order, each with the function whose own code is there. */
  points: [offset: number, id: string][];
  /** The functions that cannot be found. They count as entered whenever their parent is. */
  lost: string[];
}

const INLINE_MAP = /\/\/[#@] sourceMappingURL=data:application\/json;(?:charset=[\w-]+;)?base64,([\w+/=]+)/g;

/** Absent if the text that ran cannot be related to the file. */
export function positionsOf(path: string, onDisk: string, ran: string): Positions | undefined {
  const text = onDisk.replace(/^\ufeff/, "");
  const program = parseScript(path, text)?.program;
  if (!program) return undefined;
  const functions = functionsOf(program);
  // Node strips types by putting spaces in their place.
  const isStripped = ran.replace(/\n\n\/\/# sourceURL=.*$/, "").length === text.length;
  const shift = ran.includes(text) ? ran.indexOf(text) : isStripped ? 0 : undefined;
  const points =
    shift === undefined
      ? mappedPoints(path, text, ran, functions)
      : functions.map(({ id, node }): [number, string] => [
          shift + (node.body.type === "BlockStatement" ? node.end - 1 : node.start),
          id,
        ]);
  if (!points) return undefined;
  const found = new Set(points.map(([, id]) => id));
  return {
    points: points.sort(([one], [other]) => one - other),
    lost: functions.map(({ id }) => id).filter((id) => !found.has(id)),
  };
}

/**
 * Compilers move a function's name and head about, but its statements stay in a function that runs when it is entered.
 * So a function is found by the source map's marks inside its body.
 */
function mappedPoints(
  path: string,
  text: string,
  ran: string,
  functions: ScriptFunction[],
): Positions["points"] | undefined {
  const encoded = [...ran.matchAll(INLINE_MAP)].at(-1)?.[1];
  const map = parsedMap(encoded ?? "");
  if (map?.sources?.length !== 1 || nameOf(map.sources[0]!.replaceAll("\\", "/")) !== nameOf(path)) return undefined;
  const owners = new Int32Array(text.length).fill(-1);
  functions.forEach(({ node }, index) => {
    const brace = node.body.type === "BlockStatement" ? 1 : 0;
    owners.fill(-1, node.start, node.end).fill(index, node.body.start + brace, node.body.end - brace);
  });
  const [textLines, ranLines] = [lineStarts(text), lineStarts(ran)];
  const unsure = new Set<number>();
  const points: [number, number][] = [];
  decode(map.mappings).forEach((segments, line) => {
    for (const [column, , sourceLine = -1, sourceColumn = 0] of segments) {
      const owner = owners[textLines[sourceLine]! + sourceColumn] ?? -1;
      if (owner < 0) continue;
      // A runner's wrapper shifts the first line by an unknown length.
      if (line === 0) unsure.add(owner);
      else points.push([ranLines[line]! + column, owner]);
    }
  });
  return points.filter(([, owner]) => !unsure.has(owner)).map(([offset, owner]) => [offset, functions[owner]!.id]);
}

function parsedMap(base64: string): { sources?: string[]; mappings: string } | undefined {
  try {
    return JSON.parse(Buffer.from(base64, "base64").toString());
  } catch {
    return undefined;
  }
}

function lineStarts(text: string): number[] {
  return [0, ...Array.from(text.matchAll(/\r\n?|[\n\u2028\u2029]/g), (match) => match.index + match[0].length)];
}

/** A function was entered if the innermost range around one of its points was. */
export function enteredFunctions({ points, lost }: Positions, ranges: Range[]): Set<string> {
  const sorted = ranges.toSorted((one, other) => one[0] - other[0] || other[1] - one[1] || one[2] - other[2]);
  const entered = new Set<string>();
  const around: Range[] = [];
  let next = 0;
  for (const [offset, id] of points) {
    while (next < sorted.length && sorted[next]![0] <= offset) around.push(sorted[next++]!);
    while (around.length > 0 && around.at(-1)![1] <= offset) around.pop();
    if (around.at(-1)?.[2]) entered.add(id);
  }
  for (const id of lost) if (!id.includes("/") || entered.has(id.slice(0, id.lastIndexOf("/")))) entered.add(id);
  return entered;
}
