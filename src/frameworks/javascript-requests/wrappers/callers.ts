/** Each call of a wrapper makes its own request. Any other way to the wrapper opens the gate of its unreadable one. */
import { unique } from "../../../base/collections";
import { folderOf, nameOf, stemOf } from "../../../base/paths";
import { exportsKey, symbolKey } from "../../../graph/keys";
import { pascalCase } from "../../../languages/javascript/extract/components";
import { type Call, type Chain, EVERY_BINDING, WHOLE } from "../../../languages/javascript/facts";
import type { JavaScriptFile } from "../../../languages/javascript/link/file";
import { globalKey } from "../../../languages/javascript/link/keys";
import { exportTargets, type SymbolTarget } from "../../../languages/javascript/link/targets";
import { linkRequest } from "../../../linking/routes";
import { isOffline } from "../offline";
import { callLinesIn } from "./syntax";
import { hasWrappers, LAYERS, openCalls, requestsThrough, wrapperAt, wrappersCalled, wrappersIn } from "./wrappers";

const OPENS = { timing: "escapes" } as const;

function gateKey(path: string, name: string): string {
  return `${symbolKey(path, name)}#any url`;
}

function gateOf({ file, definition }: SymbolTarget): string {
  return gateKey(file, definition.symbol);
}

/** Links the file's uses of wrappers, and returns the gate for each call that its own wrappers leave to their callers. */
export function linkWrappers(file: JavaScriptFile): Map<Call, string> {
  const { project, path } = file;
  if (!hasWrappers(project)) return new Map();
  const own = wrappersIn(project, path, String(LAYERS));
  const gates = new Map(
    own.flatMap((name) => openCalls(file, name).map((index) => [file.calls[index]!, gateKey(path, name)])),
  );
  for (const call of file.calls) {
    const requests = requestsThrough(file, call);
    // Its callers see one layer less deep through this call. What they would not see stays here.
    const isCovered = gates.has(call) && requests.length === requestsThrough(file, call, LAYERS - 1).length;
    const gate = isCovered ? gates.get(call) : undefined;
    for (const request of requests)
      file.atCall(call, (site) => linkRequest(site, { ...request, gate, offline: isOffline(file) }));
  }
  linkMentions(file);
  linkExports(file);
  return gates;
}

function wrappersNamed(file: JavaScriptFile, chain: Chain): SymbolTarget[] {
  const chains = chain[1] === EVERY_BINDING ? file.facts.bindings.map(([name]): Chain => [null, name]) : [chain];
  return chains
    .flatMap((each) => file.resolve(each))
    .flatMap((target) => (target.kind === "module" ? exportTargets(file.project, target.file, WHOLE) : [target]))
    .flatMap((target) => wrapperAt(file.project, target) ?? []);
}

function linkMentions(file: JavaScriptFile): void {
  const { project, path, facts } = file;
  const mentions = facts.units.flatMap(({ references = [] }, unit) =>
    references.flatMap(([, line, chain]) =>
      wrappersNamed(file, chain).map((wrapper) => ({ gate: gateOf(wrapper), unit, line, chain })),
    ),
  );
  for (const gate of unique(mentions.map((each) => each.gate))) {
    const own = mentions.filter((each) => each.gate === gate);
    const aliases = facts.bindings.filter(([name]) =>
      wrappersNamed(file, [null, name]).some((each) => gateOf(each) === gate),
    );
    const names = unique([...aliases.map(([name]) => name), ...own.map(({ chain }) => chain.at(-1)!)]);
    const written = callLinesIn(project, path, names.join(" "));
    const seen = file.calls.filter((call) => wrappersCalled(file, call).some((each) => gateOf(each) === gate));
    for (const { unit, line } of own) {
      // The facts keep only some calls, and one mention for many.
      const isWithin = (each: number): boolean =>
        unit === 0 || (each >= facts.units[unit]!.line && each <= facts.units[unit]!.endLine);
      const isSeen =
        seen.some((call) => call.unit === unit) &&
        written?.filter(isWithin).length === seen.filter((call) => isWithin(call.line)).length;
      if (isSeen) continue;
      const place: Call = { unit, line, callee: null, args: [], result: "run" };
      file.atCall(place, ({ out, from }) => out.edge(from, gate, "hands on", line, OPENS));
    }
  }
}

/** A module that is used whole, and an auto-import, may call a wrapper with anything. */
function linkExports(file: JavaScriptFile): void {
  const { path, facts, out } = file;
  const stem = pascalCase(
    stemOf(path) === "index" ? nameOf(folderOf(path)) : stemOf(path).replace(/\.(client|server|global)$/, ""),
  );
  for (const [name, chain] of facts.exports) {
    const globals =
      name === "default" || name === WHOLE ? [stem, stem.charAt(0).toLowerCase() + stem.slice(1)] : [name];
    for (const wrapper of wrappersNamed(file, chain))
      for (const from of [exportsKey(path), ...globals.map(globalKey)])
        out.edge(from, gateOf(wrapper), "hands on", 1, OPENS);
  }
}
