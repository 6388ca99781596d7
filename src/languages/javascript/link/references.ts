import { folderOf, stemOf } from "../../../base/paths";
import { ANY_SOURCE, exportsKey, fileKey, ROOT, runKey, symbolKey } from "../../../graph/keys";
import { HEARSAY, type Timing } from "../../../graph/model";
import { linkData } from "../../../linking/data";
import { allMembersKey, memberKey } from "../../../linking/members";
import {
  type Chain,
  EVERY_BINDING,
  JSX,
  type Mention,
  OWN_EXPORTS,
  STORING,
  type Unit,
  type Use,
  WHOLE,
} from "../facts";
import { isStandardGlobal } from "../globals";
import { resolveImport } from "../resolve/resolve";
import type { JavaScriptFile } from "./file";
import { jsxFactoriesIn } from "./jsx-factories";
import { annotationsKey, globalKey, SPACE } from "./keys";
import { type OwnNode, type Sink, timingIn } from "./nodes";
import { asValues, declaredIn, describeTarget, type Target, valueKeyOf } from "./targets";

/** Which module these are depends on who loads this one first. */
const OTHER_MODULE = /^(module\.parent|require\.main|process\.mainModule)$/;
const TYPE_ASSERTION = /(^|\.)(expectTypeOf|assertType)$/;
/** Nuxt's auto-imports can also be imported by name. */
const AUTO_IMPORT = /^#(imports\.|components\.(Lazy(?=[A-Z]))?)/;
/** What babel-plugin-rewire adds to every module, and to its default export. */
const REWIRING = /^__(get|GetDependency|RewireAPI)__$/;

export function linkReference(file: JavaScriptFile, sinks: Sink[], [use, line, chain]: Mention<Chain>): void {
  for (const target of targetsOf(file, use, chain)) {
    const natural = timingOf(use, target);
    if (!natural) continue;
    for (const sink of sinks) {
      const timing = timingIn(sink, natural);
      if (!timing) continue;
      linkTarget(file, sink.node, target, use === "called" ? "calls" : "uses", line, timing);
      // A mock goes by the module and the name that an import spells, whatever they lead to.
      if (chain[0] && chain.length > 1) sink.node.print.text(stemOf(chain[0])).text(chain[1]!);
    }
  }
}

/** A write that is no registration may trigger a setter, or change something that others hold. */
export function linkWrite(file: JavaScriptFile, sinks: Sink[], { into, line }: Unit): void {
  const [chain, byMethod] = into!;
  const [target] = file.resolve(chain);
  const isLabel =
    !byMethod && target?.kind === "symbol" && target.rest.length === 0 && target.definition.shape === "result";
  if (!isLabel)
    linkReference(
      file,
      sinks.map((sink) => ({ ...sink, forces: undefined })),
      [byMethod ? "run" : "written", line, chain],
    );
}

function targetsOf(file: JavaScriptFile, use: Use, chain: Chain): Target[] {
  const [module, root, member] = chain;
  if (module === null && root === EVERY_BINDING)
    return file.facts.bindings.flatMap(([name]) => file.resolve([null, name]));
  const targets = file.resolve(chain);
  if (root === JSX) {
    const factories = jsxFactoriesIn(file.project, folderOf(file.path));
    return [...targets, ...factories.flatMap((name) => file.resolve([null, ...name.split(".")]))];
  }
  if (module && (REWIRING.test(root ?? "") || REWIRING.test(member ?? ""))) {
    const modules = resolveImport(file.project, file.path, module);
    return [...targets, ...modules.flatMap((path) => declaredIn(file.project, path))];
  }
  // Calling a module calls `module.exports`, and none of the other exports.
  if (use === "called") {
    const called = asValues(file.project, targets);
    if (targets.some(({ kind }) => kind === "module")) return called.some(isFunction) ? called : targets;
  }
  // After `module.exports = main`, `main.helper` and `module.exports.helper` are the same.
  const isWhole =
    module === null && member !== undefined && file.facts.format === "commonjs" && isExportedWhole(file, root!);
  return isWhole ? [...targets, ...file.resolve([OWN_EXPORTS, ...(chain.slice(2) as string[])])] : targets;
}

function isFunction(target: Target): boolean {
  return target.kind === "symbol" && target.definition.shape === "function";
}

function isExportedWhole({ facts }: JavaScriptFile, name: string): boolean {
  return facts.exports.some(([exported, chain]) => exported === WHOLE && chain[0] === null && chain[1] === name);
}

/** How much of the target a use can set off while a module loads. */
function timingOf(use: Use, target: Target): Timing | undefined {
  const shape = target.kind === "symbol" ? target.definition.shape : undefined;
  const { rest } = target;
  // Writing to a registry is not reading it.
  const isFilling =
    shape === "collection" && rest.length === 1 && (rest[0] === "has" || (use === "called" && STORING.test(rest[0]!)));
  if (isFilling && use !== "kept" && use !== "read") return "runs";
  switch (use) {
    case "kept":
      return "stored";
    case "read":
      return canThrow(target) ? "unwraps" : "stored";
    case "probed":
      return !canThrow(target) ? undefined : hasHooks(target) ? "unwraps" : "runs";
    case "converted":
      return hasHooks(target) ? "unwraps" : undefined;
    case "written":
      return target.kind === "module" ? undefined : rest.length === 0 ? "runs" : "unwraps";
    case "called":
      return shape === "function" && rest.length === 0 ? "runs" : "unwraps";
    case "run":
      return "unwraps";
  }
}

function hasHooks(target: Target): boolean {
  return target.kind === "symbol" && target.definition.hasHooks === true;
}

/** Whether taking the properties in `rest` can run a getter, or meet `undefined`. */
function canThrow(target: Target): boolean {
  if (target.kind !== "symbol") return /^(data|unknown|missing|type)$/.test(target.kind) && target.rest.length > 1;
  if (target.definition.hasHooks) return target.rest.length > 0;
  const isMethod = target.definition.members?.some(([name, isImplicit]) => name === target.rest[0] && !isImplicit);
  if (isMethod) return target.rest.length > 1;
  // It stands for a spread too, which only a collection is sure to allow.
  if (target.rest[0] === "length" && target.definition.shape !== "collection") return true;
  return target.rest.length > (/^(object|collection|function)$/.test(target.definition.shape) ? 1 : 0);
}

export function linkTarget(
  file: JavaScriptFile,
  node: OwnNode,
  target: Target,
  verb: string,
  line: number,
  timing: Timing,
): void {
  node.print.text(describeTarget(target));
  const key = keyOf(target);
  if (key !== undefined) node.edge(key, verb, line, timing);
  if ("name" in target && TYPE_ASSERTION.test(target.name))
    node.edge(annotationsKey(file.path), "checks", line, timing);
  if (target.kind === "symbol" && target.definition.shape === "class" && target.rest[0] === "prototype") {
    node.edge(allMembersKey(symbolKey(target.file, target.definition.symbol)), "may read", line, timing);
  }
  if (target.kind === "global" && target.rest[1] === "exports" && OTHER_MODULE.test(`${target.name}.${target.rest[0]}`))
    file.out.guess(node.key, ANY_SOURCE, "computed_import", line, { timing: "unwraps" });
  if (target.kind === "data") {
    const data = linkData(file, SPACE, `${ROOT}/${target.file}`, line);
    if (data) node.edge(data, "reads", line, timing, HEARSAY);
    return;
  }
  for (const name of target.rest)
    node.edge(memberKey(SPACE, name), "uses", line, timing === "stored" ? timing : "unwraps");
}

export function keyOf(target: Target): string | undefined {
  switch (target.kind) {
    case "symbol":
      return valueKeyOf(target);
    case "module":
      return exportsKey(target.file);
    case "data":
      return fileKey(target.file);
    case "program":
      return runKey(target.file);
    case "missing":
      return runKey(target.module);
    case "global":
      return isStandardGlobal(target.name) ? undefined : globalKey(target.name);
    case "external":
      return AUTO_IMPORT.test(target.name) ? globalKey(target.name.replace(AUTO_IMPORT, "")) : undefined;
    default:
      return undefined;
  }
}
