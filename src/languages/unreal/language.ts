import { folderOf, nameOf } from "../../base/paths";
import { decodeText } from "../../base/text";
import { fingerprintOf } from "../../graph/fingerprint";
import { fileKey, folderKey, loadKey, pathKey, symbolKey, testsKey } from "../../graph/keys";
import { type Fragment, HEARSAY } from "../../graph/model";
import type { Language } from "../../graph/plugins";
import type { Project } from "../../graph/project";
import { isRulesFile, moduleNameOf } from "./layout";
import { mentionedByModule } from "./mentions";
import type { Module } from "./module";
import { moduleAt, moduleOfTest, modulesAround, nestedRules } from "./modules";
import { addedByTarget, namedByTest, neededByPlugin, pathsIn } from "./named";
import { type RulesFile, readRules } from "./rules/classes";
import { UNREAL } from "./sources";

interface OpenRules {
  project: Project;
  path: string;
  rules: RulesFile;
  out: Fragment;
}

const ANY_MODULE = "any unreal module";

/** The build tool finds a module in any letter case. */
function moduleKey(name: string): string {
  return `unreal module ${name.toLowerCase()}`;
}

function extensionKey(name: string): string {
  return `unreal extension of ${name.toLowerCase()}`;
}

/** An include path names a module's folder, which is mostly called like the module. */
function includeKey(name: string): string {
  return `unreal include ${name.toLowerCase()}`;
}

/** Unreal's rules files. A module is the load node of its rules file, and claims the files in its folder. */
export const unrealRules: Language<RulesFile, OpenRules> = {
  id: UNREAL,
  extract(path, bytes) {
    const facts = readRules(decodeText(bytes), moduleNameOf(path));
    return { facts, ...(facts.problem && { problem: facts.problem }) };
  },
  open: (project, path, rules, out) => ({ project, path, rules, out }),
  link(file) {
    const { project, path, rules, out } = file;
    const prints = new Map<string, number>();
    for (const { name, line, print } of rules.classes) {
      // A partial class, or one in both branches of an `#if`, is declared more than once.
      prints.set(name, fingerprintOf(prints.get(name) ?? 0, print));
      out.declare(symbolKey(path, name), { kind: "class", id: name, line, print: prints.get(name)! });
    }
    const module = moduleAt(project, path);
    if (module) linkModule(file, module);
    else {
      out.declare(loadKey(path), { kind: "load", id: path, line: 1, print: 0 });
      for (const { name, line } of rules.classes) out.edge(symbolKey(path, name), loadKey(path), "is in", line);
    }
    if (moduleOfTest(project, path)) linkTestFile(project, path, out);
  },
};

function linkModule({ project, path, rules, out }: OpenRules, module: Module): void {
  const { name, line } = module;
  const key = loadKey(path);
  const folder = folderOf(path);
  const print = fingerprintOf(rules.problem ? project.entry(path)! : "", ...nestedRules(project, folder));
  out.declare(key, { kind: "load", id: name, line, print });
  for (const hub of [moduleKey(name), moduleKey(module.extends ?? name), ANY_MODULE]) out.edge(hub, key, "is", line);
  out.edge(includeKey(name), moduleKey(name), "is", line);
  if (nameOf(folder) !== "Source") out.edge(includeKey(nameOf(folder)), key, "is", line);
  out.edge(key, folderKey(folder), "holds", line);
  for (const { file, name: className } of module.classes) {
    out.edge(key, isRulesFile(file) ? symbolKey(file, className) : fileKey(file), "is built by", line);
  }
  for (const dependency of module.dependencies) {
    if (dependency.listed) out.edge(key, moduleKey(dependency.name), "depends on", dependency.line);
    else out.edge(key, includeKey(dependency.name), "includes from", dependency.line, { confidence: 0.9 });
  }
  for (const outside of module.outside) {
    for (const holder of modulesAround(project, outside.path))
      out.edge(key, loadKey(holder.path), "reads from", outside.line, { confidence: 0.9 });
  }
  const { names, gives } = mentionedByModule(project, path);
  for (const each of names) if (each !== name) out.edge(key, moduleKey(each), "names", line, { confidence: 0.9 });
  for (const each of gives)
    for (const hub of [moduleKey(each), includeKey(each)]) out.edge(hub, key, "is given by", line, { confidence: 0.5 });
  if (module.extends !== undefined) {
    out.edge(extensionKey(module.extends), key, "is extended by", line);
    out.edge(key, moduleKey(module.extends), "extends", line);
  }
  if (module.unreadAt !== undefined) out.guess(key, ANY_MODULE, "unread_dependencies", module.unreadAt);
}

/** A test file is one test, which is compiled into its module. */
export function linkTestFile(project: Project, path: string, out: Fragment): void {
  const roles = modulesAround(project, folderOf(path));
  const role = moduleOfTest(project, path) ?? roles[0];
  if (!role) return;
  const key = testsKey(path);
  const module = { name: role.name, testsOnly: role.isTestModule };
  out.declare(key, { kind: "test", id: path, line: 1, print: 0, name: [], module });
  for (const each of roles) out.edge(key, loadKey(each.path), "is compiled into", 1);
  out.edge(key, extensionKey(role.name), "is compiled with", 1);
  for (const text of pathsIn(project, path)) out.edge(key, pathKey(text), "may read", 1, HEARSAY);
  const named = namedByTest(project, path);
  if (typeof named === "string") out.guess(key, ANY_MODULE, named, 1);
  else for (const name of named) out.edge(key, includeKey(name), "names", 1, { confidence: 0.9 });
  for (const name of addedByTarget(project, folderOf(role.path)))
    out.edge(key, moduleKey(name), "is built with", 1, { confidence: 0.9 });
  for (const name of neededByPlugin(project, role.path))
    out.edge(key, moduleKey(name), "needs the plugin of", 1, { confidence: 0.9 });
}
