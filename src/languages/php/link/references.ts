/** Links what a symbol's code refers to. */

import { HOLE, loadKey, symbolKey } from "../../../graph/keys";
import { computedAccessKey } from "../../../linking/members";
import { linkProcess, wordsOf } from "../../../linking/processes";
import { textsOf } from "../../../linking/value";
import { findMember, lineageOf, methodsMatching } from "../classes";
import { type Code, childrenOf, classNamedBy, isThis, textOf } from "../code";
import { findGlobals } from "../declared";
import { guess, isTestCode, link, type PhpFile, type PhpSymbol, plainSite, type Site } from "../file";
import { classKey, libraryCallKey, methodKey, propertyKey, selfKey } from "../keys";
import { type Scope, scopeIn } from "../scope";
import { PHP } from "../sources";
import { classNameIn, classOf } from "../types";
import { evaluate } from "../values";
import { linkInclude } from "./includes";
import { linkComputedText, linkText, linkUnparsed } from "./strings";
import { classesNamed, linkAllMembers, linkClassValue, linkMember } from "./targets";

const STARTS_PROCESS = /^(exec|shell_exec|system|passthru|proc_open|popen|pcntl_exec)$/i;
const REFLECTS = /^(Reflection(Class|Object|Method|Property|Enum|ClassConstant)|get_class_(methods|vars)|constant)$/i;
const CALLS_CALLABLE = /^(call_user_func(_array)?|forward_static_call(_array)?)$/i;

export function linkSymbol(file: PhpFile, symbol: PhpSymbol): void {
  const visit = (code: Code, scope: Scope, parent: Code | undefined): void => {
    if (file.muted.has(code) || (parent && file.taken.has(code))) return;
    const site: Site = { file, symbol, scope, line: code.line };
    for (const visitor of file.visitors) visitor(code, site);
    linkCode(code, parent, site);
    const inner =
      code.kind === "anonymous"
        ? { ...scope, self: code.on && classOf(code.on, scope) }
        : code.kind === "closure" && code !== scope.body
          ? scopeIn(code, scope)
          : scope;
    for (const child of childrenOf(code)) visit(child, inner, code);
  };
  for (const { code, scope } of symbol.pieces) visit(code, scope, undefined);
}

function linkCode(code: Code, parent: Code | undefined, site: Site): void {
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
      linkGlobal(site, "constant", code);
      break;
    case "call":
      linkFunctionCall(site, code);
      break;
    case "new":
      linkConstruction(site, code);
      break;
    case "method":
      linkMethodCall(site, code.on!, code.name, code.key);
      break;
    case "static":
      linkStaticCall(site, code);
      break;
    case "property":
      if (code.name) link(site, propertyKey(code.name), "reads");
      break;
    case "staticProperty":
    case "classConstant":
      linkStaticMember(site, code);
      break;
    case "array":
      linkCallableArray(site, code, parent);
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
function isFilledByLibrary({ file, symbol, scope: { self } }: Site): boolean {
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
  else if (!/^(self|static|parent)$/.test(name)) {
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
  else if (REFLECTS.test(name)) linkReflection(site, parts[0]);
  else if (/^(dirname|realpath|\w+_path)$/.test(name)) linkComputedText(site, code);
}

function linkConstruction(site: Site, { on, parts }: Code): void {
  if (on!.kind !== "class") return;
  if (REFLECTS.test(on!.name!)) linkReflection(site, parts![0]);
  else if (on!.name === "Symfony\\Component\\Process\\Process") linkCommand(site, parts![0]);
}

function linkCommand(site: Site, command: Code | undefined): void {
  for (const words of wordsOf(evaluate(command, site.scope))) linkProcess(plainSite(site), words);
}

/** `new ReflectionMethod(Cart::class, 'round')` may use any member; of an unknown object, any that a string names. */
function linkReflection(site: Site, subject: Code | undefined): void {
  if (!subject) return;
  const names = textsOf(evaluate(subject, site.scope)).map((text) => text.split("::")[0]!.replace(/^\\/, ""));
  const named = names.flatMap((name) => classesNamed(site.file, classNameIn(name, site.scope) ?? name));
  const typed = classOf(classNamedBy(subject) ? subject.on! : subject, site.scope);
  for (const ref of typed ? [typed] : named) linkAllMembers(site, ref);
  if (!typed && named.length === 0) link(site, computedAccessKey(PHP), "reflects");
}

/** A declared type settles which method is meant. Otherwise it is any of that name whose class the test reaches. */
function linkMethodCall(site: Site, receiver: Code, name: string | undefined, computed: Code | undefined): void {
  const ref = classOf(receiver, site.scope);
  const { project } = site.file;
  for (const text of name === undefined ? textsOf(evaluate(computed, site.scope)) : [name]) {
    const slot = text.toLowerCase();
    if (!slot.includes(HOLE)) {
      const isFound =
        ref && linkMember(site, ref, slot, "calls", receiver.kind === "new" && receiver.on!.name !== "static");
      if (!isFound) link(site, methodKey(slot), "calls");
    } else if (/\w\w/.test(slot)) {
      for (const each of methodsMatching(project, slot)) linkMethodCall(site, receiver, each, undefined);
    } else {
      if (ref) linkAllMembers(site, ref);
      if (ref && isThis(receiver)) linkClassValue(site, "static");
      guess(site, computedAccessKey(PHP), "computed_call");
    }
  }
}

function linkStaticCall(site: Site, { on, name, key, parts }: Code): void {
  if (on!.kind !== "class" || name === undefined) {
    if (on!.kind === "class") linkClassValue(site, on!.name!);
    linkMethodCall(site, on!, name, key);
    return;
  }
  const { project } = site.file;
  const isRelative = /^(self|static|parent)$/.test(on!.name!);
  const own = isRelative ? classOf(on!, site.scope) : undefined;
  const refs = isRelative ? (own ? [own] : []) : classesNamed(site.file, on!.name!);
  const slot = name.toLowerCase();
  const found = refs.filter((ref) => linkMember(site, ref, slot, "calls", !isRelative || on!.name === "parent"));
  const { self } = site.scope;
  if (found.length === 0 && (refs.length > 0 || isRelative)) {
    // A library's base class or `__callStatic` answers, and may make an object: `Book::create()`, `Exchange::rate()`.
    const isOnObject = isRelative && site.symbol.member?.modifiers.includes("static") === false;
    if (!isOnObject) linkClassValue(site, isRelative ? "static" : on!.name!);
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
  const isNamed = on!.kind === "class" && !/^(self|static|parent)$/.test(on!.name!);
  const typed = isNamed ? undefined : classOf(on!, site.scope);
  const refs = isNamed ? classesNamed(site.file, on!.name!) : typed ? [typed] : [];
  const slot = (kind === "classConstant" ? "::" : "$") + name;
  if (name === undefined) for (const ref of refs) linkAllMembers(site, ref);
  else for (const ref of refs) linkMember(site, ref, slot, "reads", isNamed || on!.name === "parent");
  if (name !== undefined && !isNamed && !typed) link(site, methodKey(slot), "reads");
}

/** `[$this, 'compare']` and `[Mailer::class, 'send']` are callables, and so is `[$object, $name]` where it is called. */
function linkCallableArray(site: Site, { parts }: Code, parent: Code | undefined): void {
  const [first, second] = parts!;
  if (parts!.length !== 2 || first!.key || first!.kind !== "entry" || second!.kind !== "entry") return;
  const receiver = first!.on!;
  const name = textOf(second!.on);
  const isCalled = parent?.kind === "call" && (parent.on?.parts === parts || CALLS_CALLABLE.test(parent.name ?? ""));
  if (name === undefined ? !isCalled && !isThis(receiver) : !/^\w+$/.test(name)) return;
  if (receiver.kind === "string" && !receiver.name!.includes("\\")) return;
  linkMethodCall(site, classNamedBy(receiver) ? receiver.on! : receiver, name, second!.on);
}
