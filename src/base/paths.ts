/** Repository paths: relative to the root, with `/`. The root itself is the empty string. */

export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** The last extension with its dot, or the empty string. */
export function extensionOf(path: string): string {
  const dot = path.lastIndexOf(".");
  return dot > path.lastIndexOf("/") + 1 ? path.slice(dot) : "";
}

export function stemOf(path: string): string {
  const name = nameOf(path);
  return name.slice(0, name.length - extensionOf(name).length);
}

/** An empty segment, `.` or `..`. */
const IRREGULAR = /(^|\/)\.{0,2}(\/|$)/;

/** Joins and resolves `.` and `..`. A path that leaves the repository keeps its leading `..`. */
export function joinPath(...parts: string[]): string {
  const joined = parts.join("/");
  if (!IRREGULAR.test(joined)) return joined;
  const segments: string[] = [];
  for (const segment of joined.split("/")) {
    if (segment === ".." && segments.length > 0 && segments.at(-1) !== "..") segments.pop();
    else if (segment !== "" && segment !== ".") segments.push(segment);
  }
  return segments.join("/");
}

/** Whether the path is the folder or lies below it. */
export function isWithin(path: string, folder: string): boolean {
  return folder === "" || (path.startsWith(folder) && (path.length === folder.length || path[folder.length] === "/"));
}

/** The folders that hold a path, nearest first, ending with the root. */
export function foldersAbove(path: string): string[] {
  const folders: string[] = [];
  for (let rest = path; rest !== ""; ) {
    rest = folderOf(rest);
    folders.push(rest);
  }
  return folders;
}

export function relativeTo(folder: string, path: string): string {
  if (isWithin(path, folder)) return folder === "" ? path : path.slice(folder.length + 1);
  return `../${relativeTo(folderOf(folder), path)}`;
}

/** A folder and those above it, nearest first. */
export function foldersFrom(folder: string): string[] {
  return [folder, ...foldersAbove(folder)];
}
