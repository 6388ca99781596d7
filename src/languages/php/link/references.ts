/** Links what a symbol's code refers to. */

import { HOLE, loadKey, symbolKey } from "../../../graph/keys";
import { HEARSAY } from "../../../graph/model";
import { computedAccessKey } from "../../../linking/members";
import { linkProcess, wordsOf } from "../../../linking/processes";
import { linkTestCommand } from "../../../linking/test-commands";
import { textsOf } from "../../../linking/value";
import { findMember, lineageOf } from "../classes";
import { type Code, childrenOf, findAll, isRelativeClass, isThis, textOf } from "../code";
import { constantsMatching, findGlobals } from "../declared";
import { guess, isTestCode, link, type PhpFile, type PhpSymbol, plainSite, type Site } from "../file";
import {
  ANY_CASES,
  ANY_CONSTANTS,
  classKey,
  EVERY_CLASS,
  EVERY_INCLUDE,
  libraryCallKey,
  methodKey,
  overridesKey,
  propertyKey,
  selfKey,
  shadowedKey,
} from "../keys";
import { type Scope, scopeIn } from "../scope";
import { PHP } from "../sources";
import { classNameIn, classOf } from "../types";
import { evaluate } from "../values";
import { linkAnonymous } from "./anonymous";
import {
  isHidden,
  linkAttribute,
  linkCallableArray,
  linkCalledValue,
  linkFunctionsMatching,
  linkMadeName,
  linkMethodCall,
  linkProbe,
} from "./calls";
import { linkDocblockReader } from "./docblocks";
import { linkInclude, linkScriptsMatching } from "./includes";
import { linkListed } from "./listings";
import { linkMadeClass } from "./made-classes";
import { linkReflectedTypes } from "./reflected-types";
import { linkReflected, linkReflection } from "./reflection";
import { linkComputedText, linkText, linkUnparsed } from "./strings";
import { classesNamed, linkAllMembers, linkClassValue, linkMember } from "./targets";

const STARTS_PROCESS = /^(exec|shell_exec|system|passthru|proc_open|popen|pcntl_exec)$/i;
const BUILDS_PATH = /^(base|config|database|lang|public|resource|storage)Path$/;
const READS_CASES = /^(cases|from|tryFrom)$/i;

export function linkSymbol(file: PhpFile, symbol: PhpSymbol): void {
  const visit = (code: Code, scope: Scope, parent: Code | undefined): void => {
    if (file.muted.has(code) || (parent && file.taken.has(code))) return;
    const site: Site = { file, symbol, scope, line: code.line };
    for (const visitor of file.visitors) visitor(code, site);
    linkCode(code, parent, site);
    const inner =
      code.kind === "anonymous"
        ? { ...scope, self: code.on && classOf(code.on, scope), isAnonymous: true }
        : code.kind === "closure" && code !== scope.body
          ? scopeIn(code, scope)
          : scope;
    for (const child of childrenOf(code)) visit(child, inner, code);
  };
  for (const { code, scope } of symbol.pieces) visit(code, scope, undefined);
}

function linkCode(code: Code, parent: Code | undefined, site: Site): void {
  if (code.kind === "call" || code.kind === "new" || code.kind === "method" || code.kind === "static")
    linkListed(site, code);
  if ((code.kind === "method" || code.kind === "static") && BUILDS_PATH.test(code.name ?? ""))
    linkComputedText(site, code);
  linkMadeName(site, code);
  linkMadeClass(site, code, parent);
  linkReflected(site, code, parent);
  linkReflectedTypes(site, code);
  linkDocblockReader(site, code);
  switch (code.kind) {
    case "string":
      if (parent?.kind !== "template") linkText(site, code.name!);
      break;
    case "template":
      linkComputedText(site, code);
      break;
    case "class":
      linkClassName(site, code.name!, parent);
      break;
    case "parameter":
      // A container builds what a parameter asks for.
      for (const { name } of code.key?.parts ?? [])
        if (site.scope.body.kind === "closure" || isFilledByLibrary(site)) linkClassValue(site, name!, "takes");
      break;
    case "variable":
      if (isThis(code) && !isReceiver(code, parent)) linkClassValue(site, "static", "hands over");
      break;
    case "constant":
      if (code.name === "__CLASS__") linkClassValue(site, "self");
      else if (code.name === "__FUNCTION__" && /^(method|static|call|array)$/.test(parent?.kind ?? ""))
        linkComputedText(site, code);
      else linkGlobal(site, "constant", code);
      break;
    case "call":
      linkFunctionCall(site, code);
      linkCalledValue(site, code);
      break;
    case "new":
      linkConstruction(site, code);
      break;
    case "method":
      linkMethodCall(site, code.on!, code.name, code.key);
      linkCalledValue(site, code);
      break;
    case "static":
      linkStaticCall(site, code);
      linkCalledValue(site, code);
      break;
    case "attribute":
      linkAttribute(site, code);
      break;
    case "anonymous":
      linkAnonymous(site, code);
      break;
    case "property":
      if (code.name) link(site, propertyKey(code.name), "reads");
      break;
    case "staticProperty":
    case "classConstant":
      linkStaticMember(site, code);
      break;
    case "array":
      linkCallableArray(site, code, false);
      break;
    case "include":
      linkInclude(site, code.on!);
      break;
    case "unparsed":
      linkUnparsed(site, code.name!);
      break;
    case "other":
      if (code.name?.startsWith("eval"))
        for (const text of textsOf(evaluate(code.parts![0], site.scope))) linkUnparsed(site, text);
      break;
  }
}

/** A library that is handed a class may fill its properties by their types: `public PostForm $form` in a component. */
function isFilledByLibrary({ file, symbol, scope: { self, isAnonymous } }: Site): boolean {
  if (isAnonymous) return true;
  if (
    !self ||
    isTestCode(file.path) ||
    symbol.member?.modifiers.some((each) => each === "private" || each === "protected")
  )
    return false;
  const { kind, ancestors } = lineageOf(file.project, self);
  return kind === "trait" || ancestors.some(({ path }) => path === undefined);
}

function isReceiver(code: Code, parent: Code | undefined): boolean {
  return parent?.on === code && /^(method|static|property|staticProperty|classConstant)$/.test(parent.kind);
}

/** In a type or before `::` a class is only loaded. Anywhere else, as after `new`, an object of it is made. */
function linkClassName(site: Site, name: string, parent: Code | undefined): void {
  const isValue =
    parent?.kind === "classConstant" ? parent.name === "class" : !/^(type|static)/.test(parent?.kind ?? "");
  if (isValue) linkClassValue(site, name === "parent" ? (classNameIn(name, site.scope) ?? name) : name);
  else if (!isRelativeClass(name)) {
    for (const ref of classesNamed(site.file, name))
      link(site, parent!.kind === "type" ? classKey(ref) : selfKey(ref), "uses");
  }
}

function linkGlobal(site: Site, kind: "function" | "constant", code: Code): void {
  for (const { path, name } of findGlobals(site.file.project, site.file.path, kind, code)) {
    link(site, name === "" ? loadKey(path) : symbolKey(path, name), kind === "function" ? "calls" : "reads");
  }
}

function linkFunctionCall(site: Site, code: Code): void {
  const { name, on, parts = [] } = code;
  if (name === undefined) {
    // A template calls a component's methods as variables: `$amount()`.
    if (on!.kind === "variable" && on!.name && site.file.path.endsWith(".blade.php"))
      link(site, methodKey(on!.name), "calls");
    return;
  }
  linkGlobal(site, "function", code);
  if (STARTS_PROCESS.test(name)) linkCommand(site, parts[0]);
  else if (name === "constant") linkNamedConstant(site, parts[0]);
  else if (name === "unserialize") linkStoredObjects(site);
  else if (name === "defined") linkConstantProbe(site, parts[0]);
  else if (name === "get_declared_classes") linkAnyClass(site);
  else if (name === "get_defined_functions") linkFunctionsMatching(site, HOLE);
  else if (name === "get_defined_constants") linkConstantsMatching(site, HOLE);
  else if (name === "get_called_class") linkClassValue(site, "static");
  else if (name === "get_class" && parts.length === 0) linkClassValue(site, "self");
  else if (name === "method_exists" && textOf(parts[1])) linkProbe(site, textOf(parts[1])!);
  else if (/^(dirname|realpath|\w+_path)$/.test(name)) linkComputedText(site, code);
}

function linkConstruction(site: Site, { on, parts }: Code): void {
  if (on!.kind === "class" && on!.name === "Symfony\\Component\\Process\\Process") linkCommand(site, parts![0]);
}

function linkCommand(site: Site, command: Code | undefined): void {
  for (const words of wordsOf(evaluate(command, site.scope))) {
    linkProcess(plainSite(site), words);
    if (isTestCode(site.file.path)) linkTestCommand(plainSite(site), { path: site.file.path, language: PHP }, words);
    if (isTestCode(site.file.path) && words.some((word) => word.includes(HOLE))) linkScriptsMatching(site);
    // `php -S localhost:8000 -t public` serves any script.
    if (words.includes("-S")) guess(site, EVERY_INCLUDE, "computed_include");
  }
}

/** `constant("LEVEL_$name")` or `constant("static::$name")` */
function linkNamedConstant(site: Site, subject: Code | undefined): void {
  linkReflection(site, subject);
  linkConstantProbe(site, subject);
  for (const text of textsOf(evaluate(subject, site.scope))) {
    if (text === HOLE || (text.includes("::") && text.split("::").every((half) => half.includes(HOLE))))
      link(site, ANY_CONSTANTS, "may read", { confidence: 0.5 });
    linkConstantsMatching(site, text);
  }
}

function linkConstantsMatching(site: Site, text: string): void {
  for (const { path, name } of constantsMatching(site.file.project, text.replace(/^\\/, "")))
    link(site, name === "" ? loadKey(path) : symbolKey(path, name), "may read", { confidence: 0.5 });
}

/** What a test reads from a file may hold an object of any class. */
function linkStoredObjects(site: Site): void {
  const reads = ({ kind, name = "" }: Code): boolean =>
    kind === "call" && /^(file(_get_contents)?|fread|fgets)$/.test(name);
  if (isTestCode(site.file.path) && findAll(site.scope.body, reads).length > 0) linkAnyClass(site);
}

function linkAnyClass({ file, symbol, line }: Site): void {
  file.out.guess(symbol.key, EVERY_CLASS, "computed_class", line, HEARSAY);
}

/** `defined('static::CREATED_AT')` */
function linkConstantProbe(site: Site, subject: Code | undefined): void {
  for (const text of textsOf(evaluate(subject, site.scope))) {
    const [, owner, name] = /^\\?(.+)::(\w+)$/.exec(text) ?? [];
    if (owner === undefined) continue;
    const on: Code = owner.includes(HOLE)
      ? { kind: "other", line: site.line }
      : { kind: "class", line: site.line, name: owner };
    linkStaticMember(site, { kind: "classConstant", line: site.line, on, name });
  }
}

function linkStaticCall(site: Site, { on, name, key, parts }: Code): void {
  if (on!.kind !== "class" || name === undefined) {
    if (on!.kind === "class") linkClassValue(site, on!.name!);
    else if (READS_CASES.test(name ?? "")) link(site, ANY_CASES, "may list");
    linkMethodCall(site, on!, name, key);
    return;
  }
  const { project } = site.file;
  const isRelative = isRelativeClass(on!.name!);
  const own = isRelative ? classOf(on!, site.scope) : undefined;
  const refs = isRelative ? (own ? [own] : []) : classesNamed(site.file, on!.name!);
  const slot = name.toLowerCase();
  const found = refs
    .filter((ref) => linkMember(site, ref, slot, "calls", !isRelative || on!.name === "parent"))
    .filter((ref) => isRelative || !isHidden(site, ref, slot, "__callstatic"));
  linkFromTrait(site, on!, slot);
  const { self } = site.scope;
  if (found.length === 0 && (refs.length > 0 || isRelative)) {
    // A library's base class or `__callStatic` answers, and may make an object: `Book::create()`, `Exchange::rate()`.
    const isOnObject = isRelative && site.symbol.member?.modifiers.includes("static") === false;
    if (!isOnObject || READS_CASES.test(name)) linkClassValue(site, isRelative ? "static" : on!.name!);
    if (on!.name !== "parent" || !self || findMember(project, self, slot)?.owner.name !== self.name)
      link(site, methodKey(slot), "calls");
  } else if (refs.length === 0) {
    link(site, libraryCallKey(slot), "calls");
    if (/\\Process$/.test(on!.name!) && /^(run|start|command|fromshellcommandline)$/.test(slot))
      linkCommand(site, parts![0]);
  } else if (on!.name!.startsWith("Facades\\")) linkClassValue(site, on!.name!);
}

function linkStaticMember(site: Site, { kind, on, name }: Code): void {
  if (name === "class" && kind === "classConstant") {
    if (isThis(on)) linkClassValue(site, "static");
    return;
  }
  const isNamed = on!.kind === "class" && !isRelativeClass(on!.name!);
  const typed = isNamed ? undefined : classOf(on!, site.scope);
  const refs = isNamed ? classesNamed(site.file, on!.name!) : typed ? [typed] : [];
  const slot = (kind === "classConstant" ? "::" : "$") + name;
  if (name === undefined) for (const ref of refs) linkAllMembers(site, ref);
  else for (const ref of refs) linkMember(site, ref, slot, "reads", isNamed || on!.name === "parent");
  if (name === undefined && !isNamed && !typed)
    link(site, kind === "classConstant" ? ANY_CONSTANTS : computedAccessKey(PHP), "may read", { confidence: 0.5 });
  if (name === undefined && on!.name === "static") linkClassValue(site, "static");
  if (name !== undefined && !isNamed && !typed) link(site, methodKey(slot), "reads");
  if (name !== undefined) linkFromTrait(site, on!, slot);
}

/** In a trait, `parent` and `self` depend on the class that uses it. */
function linkFromTrait(site: Site, { kind, name }: Code, slot: string): void {
  const { project, self } = site.scope;
  if (kind !== "class" || (name !== "parent" && name !== "self")) return;
  if (!self || lineageOf(project, self).kind !== "trait") return;
  link(site, shadowedKey(self, slot), "uses");
  if (name === "parent" && !findMember(project, self, slot)) link(site, overridesKey(self, slot), "uses");
}
