import type { Blobs } from "./blobs";
import { gitBytes } from "./command";
import { type Edits, idOf, modeOf } from "./listing";

/**
 * Gives edited files the line ends that git would store, as under `core.autocrlf`. The base's have those, and where line
 * ends are data, as in PHP's strings, each would otherwise be a change.
 */
export function convertLineEnds(root: string, paths: string[], edits: Edits, blobs: Blobs): void {
  const files = paths.flatMap((path) => {
    const entry = edits.get(path);
    const bytes = entry ? blobs.read(idOf(entry)) : undefined;
    return entry && bytes?.includes("\r\n") && !bytes.includes(0) ? [{ path, entry, bytes }] : [];
  });
  if (files.length === 0) return;
  const quoted = files.map(({ path }) => `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"\n`);
  const stored = gitBytes(root, ["hash-object", "--stdin-paths"], quoted.join("")).toString().split("\n");
  for (const [place, { path, entry, bytes }] of files.entries()) {
    if (stored[place] === idOf(entry)) continue;
    const id = blobs.add(Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1"));
    if (id === stored[place]) edits.set(path, `${modeOf(entry)} ${id}`);
  }
}
