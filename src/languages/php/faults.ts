import type { FaultSite } from "../../graph/plugins";
import { identifier, lineOf, parse, type Syntax } from "./syntax/parse";

const THROW = ' throw new \\RuntimeException("whichtests: seeded fault");';

/** Every function and method with a statement in it. */
export function phpFaultSites(path: string, text: string): FaultSite[] {
  if (path.endsWith(".blade.php")) return [];
  const sites: FaultSite[] = [];
  const pending = [parse(text)];
  for (const node of pending) {
    if ((node.kind === "function" || node.kind === "method") && node.body?.children.length > 0) {
      const brace: number = node.body.loc.start.offset;
      if (text[brace] === "{")
        sites.push({ name: identifier(node.name), line: lineOf(node), insertions: [[brace + 1, THROW]] });
    }
    for (const child of Object.values(node).flat()) if (child?.kind) pending.push(child as Syntax);
  }
  return sites;
}
