import { unique } from "../../base/collections";

/** Whether a pattern keeps to what Python and JavaScript write alike, and compiles. */
export function isSureRegex(pattern: string): boolean {
  if (/\\[^\WdDwWsSbBAZ]|\(\?(?!P<|[:=!])|\[\^?\]/.test(pattern.replaceAll("\\\\", ""))) return false;
  try {
    new RegExp(pattern.replaceAll("(?P<", "(?<"));
  } catch {
    return false;
  }
  const names = pattern.match(/\(\?P<\w+/g) ?? [];
  return unique(names).length === names.length;
}
