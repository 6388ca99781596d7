import { HOLE } from "../../graph/keys";

/** In a shape: a parameter, an optional one, and any number of segments. Every other segment is a literal. */
export const ONE = "*";
export const OPTIONAL = "?";
export const MANY = "**";

/** Stands on both sides of a route's name in a URL. */
export const NAME_MARK = "\u0003";

/** `:id(\d+)?`, `{id:\d{4}}`, `<int:id>`, `[[...rest]]`, `*rest`, `(a|b)?` */
const PARAMETER =
  /:[A-Za-z_]\w*(?:\((?:[^()]|\([^()]*\))*\)|\{(?:[^{}]|\{[^{}]*\})*\})?[?*+]?|\{(?:[^{}]|\{[^{}]*\})*\}|<[^<>]*>|\[+[^\]]*\]+|\*+\w*|\((?:[^()]|\([^()]*\))*\)[?*+]?/g;
const ONE_SEGMENT_CONVERTER = /^(int|float|str|string|slug|uuid|any\(.*)$/;

/** A pattern as segments that can be matched: `/Cart/{id}/` is `cart/*`. A literal starts with a hole if only its end is known. */
export function shapeOf(pattern: string): string {
  const marked = pattern.replace(PARAMETER, (parameter) => {
    if (spansSegments(parameter)) return HOLE;
    return /\?\}?$|^\{:/.test(parameter) ? "\u0005" : "\u0004";
  });
  const segments = segmentsOf(marked).map((segment) => {
    const ending = segment.slice(segment.lastIndexOf(HOLE) + 1);
    if (segment.includes(HOLE)) return /^[\w.-]+$/.test(ending) ? `${MANY}/${HOLE}${ending}` : MANY;
    if (segment.replaceAll(".\u0005", "").replaceAll("\u0005", "") === "") return OPTIONAL;
    return segment.includes("\u0004") || segment.includes("\u0005") || /[?+]/.test(segment) ? ONE : segment;
  });
  return segments.join("/");
}

function spansSegments(parameter: string): boolean {
  if (parameter.startsWith("<")) {
    // A converter of the project's own may accept anything.
    return parameter.includes(":") && !ONE_SEGMENT_CONVERTER.test(parameter.slice(1, parameter.lastIndexOf(":")));
  }
  return /^\{?\*|\.\.\.|:path\}$|[*+]$|\(\*\)|\.[*+]|\//.test(parameter.replaceAll("[^/]", ""));
}

/** A pattern as users see it, the same in every framework: `/cart/{id}`. */
export function displayOf(pattern: string): string {
  const shown = pattern.replace(PARAMETER, (parameter) => {
    const name = parameter.startsWith("<") ? /(\w+)>$/.exec(parameter) : /^[:{[*./]+(\w+)/.exec(parameter);
    return name ? `${parameter.startsWith("{/") ? "/" : ""}{${name[1]}}` : parameter;
  });
  return `/${shown}`.replaceAll(HOLE, "*").replace(/\/{2,}/g, "/");
}

/** A regular expression for a path as a pattern that matches at least as much. It is open at an end with no anchor. */
export function patternOfRegex(source: string, isPrefix = false): string {
  const group = /\((?:\\.|[^()\\]|\((?:\\.|[^()\\]|\([^()]*\))*\))*\)[?*+]?/;
  const repeated = /(?:\[(?:\\.|[^\]\\])*\]|\\[A-Za-z]|\.)(?:[?*+]|\{[\d,]*\})*/;
  const parts = new RegExp(`${group.source}|${repeated.source}|\\\\?[^/][?*+]|\\\\.`, "g");
  const end = /(\/\?)?(\$|\\Z)$/;
  const body = source.replace(/^\^/, "").replace(end, "");
  const pattern = body.replace(parts, (part) => {
    if (/^\\\W$|^\.$/.test(part)) return part.at(-1)!;
    if (/\/|(?<!\\)\.[*+]|\\[SWD]|\[\^/.test(part.replace(/\[\^[^\]]*\/[^\]]*\]/g, ""))) return HOLE;
    return `{${/^\(\?P?<(\w+)>/.exec(part)?.[1] ?? "_"}${/[?*]\)?$/.test(part) ? "?" : ""}}`;
  });
  if (/[|()]/.test(pattern)) return HOLE;
  const open = end.test(source) || isPrefix ? "" : HOLE;
  return (source.startsWith("^") ? "" : HOLE) + pattern.replace(/[^/]*\/\?[^/]*/g, HOLE) + open;
}

export interface Url {
  /** Without host, query string and fragment. It follows the named route's path, if there is one. */
  path: string;
  name?: string;
  /** On a host that looks like someone else's. */
  isRemote: boolean;
  isReadable: boolean;
}

const LOCAL_HOST = /^([^.]*|[\d.]+|.*\.(test|local|localhost|internal)|(.*\.)?example\.\w+)(:.*)?$/;

/** Absent for what is no request: `mailto:`, `#top`. */
export function readUrl(text: string): Url | undefined {
  const [, name, after] = text.split(NAME_MARK);
  if (name !== undefined && after !== undefined) {
    const isReadable = name.replaceAll(HOLE, "") !== "";
    return { name: isReadable ? name : "", path: after.split(/[?#]/)[0]!, isRemote: false, isReadable };
  }
  if (/^(#|(mailto|tel|data|blob|javascript|about|file):)/i.test(text)) return undefined;
  const [origin = "", host = ""] = /^(?:[^/?#]*:)?\/\/([^/?#]*)/.exec(text) ?? [];
  const rest = text.slice(origin.length).split(/[?#]/)[0]!;
  // `http://localhost:${port}/cart` has its whole path, and `http://localhost${path}` does not.
  const hidesPath = host.endsWith(HOLE) && (rest === "" || !host.endsWith(`:${HOLE}`));
  const path = hidesPath ? HOLE + rest : rest.replace(/^(\.\.\/)+/, `${HOLE}/`).replace(/^\.\//, "");
  return {
    path,
    isRemote: !LOCAL_HOST.test(host) && !host.includes(HOLE),
    isReadable: !path.includes(HOLE) || /[\p{L}\p{N}]/u.test(path),
  };
}

/** A path with one slash in front, none at its end and none doubled. */
export function plainPath(path: string): string {
  return `/${path.split("/").filter(Boolean).join("/")}`;
}

export function segmentsOf(path: string): string[] {
  return decoded(path).toLowerCase().split("/").filter(Boolean);
}

function decoded(path: string): string {
  try {
    return path.includes("%") ? decodeURI(path) : path;
  } catch {
    return path;
  }
}

/** Whether two texts with holes can be the same text. Only their ends are compared. */
export function mayEqual(one: string, other: string): boolean {
  const left = one.split(HOLE);
  const right = other.split(HOLE);
  if (left.length === 1 && right.length === 1) return one === other;
  const covers = (wide: string[], narrow: string[]): boolean[] => [
    wide.length > 1 && narrow[0]!.startsWith(wide[0]!),
    wide.length > 1 && narrow.at(-1)!.endsWith(wide.at(-1)!),
  ];
  const [forth, back] = [covers(left, right), covers(right, left)];
  return (forth[0]! || back[0]!) && (forth[1]! || back[1]!);
}
