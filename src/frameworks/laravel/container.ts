/** Bindings, macros and other things that providers register: https://laravel.com/docs/container */

import { HOLE, wordKey } from "../../graph/keys";
import { CONVENTION } from "../../graph/model";
import { argumentOf, type Code, classNamedBy, isThis, textOf } from "../../languages/php/code";
import { findClass } from "../../languages/php/declared";
import { link, type PhpFile } from "../../languages/php/file";
import { classKey, kindKey, libraryCallKey, methodKey, propertyKey } from "../../languages/php/keys";
import { linkAllMembers } from "../../languages/php/link/targets";
import type { Scope } from "../../languages/php/scope";
import { classOf } from "../../languages/php/types";
import { soleString, stringsOf } from "../../languages/php/values";
import type { App, Convention } from "./app";
import { facadeOf } from "./names";
import { entriesOf, isProvider, type Registration, register, type Statement, startUpStatements } from "./registrations";

const BINDS = /^((bind|singleton|scoped)(If)?|extend|(after|before)?[Rr]esolving)$/;
/** The names of Laravel's own services, which it resolves without being asked. */
const CORE_SERVICE =
  /^(app|auth|blade|cache|command|composer|config|cookie|date|db|encrypter|env|events|files|filesystem|hash|log|mail|mailer|migration|migrator|path|queue|redirect|redis|request|router|session|translation|translator|url|validat\w+|view)\b/;

/** Laravel's middleware calls these macros of the request, which an application may replace. */
const OWN_MACRO = /^hasValid(Relative)?Signature/;

/** Leads to every binding that goes by a string. */
const ANY_BINDING = "laravel any binding";

export const container: Convention = (file, app) => {
  for (const statement of startUpStatements(file)) {
    const [call, next] = statement.calls;
    if (!call || next) continue;
    if (BINDS.test(call.name ?? "") && isContainer(statement))
      bind(file, app, statement, argumentOf(call, 0, "abstract"));
    // A grammar's macros are called by names that Laravel puts together.
    else if (call.name === "macro" && textOf(call.parts![0]) && facadeOf(call)?.endsWith("Grammar") === false) {
      const name = textOf(call.parts![0])!;
      const own = OWN_MACRO.test(name) ? [app.http] : [];
      // Carbon takes `getFiscalYear` for the property `fiscalYear`.
      const [, first, rest] = /^[gs]et([A-Z])(\w*)$/.exec(name) ?? [];
      if (first) own.push(propertyKey(first.toLowerCase() + rest));
      // A class of the project's own takes a macro only while it has the trait for that.
      const taker = classOf(call.on!, statement.scope);
      if (taker) file.edge(statement.holder.key, classKey(taker), "extends", call.line);
      register(file, app, statement, `macro ${name}`, [methodKey(name), libraryCallKey(name), wordKey(name), ...own]);
    }
  }
  for (const each of file.classes.filter(isProvider)) {
    for (const entry of entriesOf(each, "bindings", "singletons")) bind(file, app, entry, entry.code.key);
  }
  file.visitors.push((code, site) => {
    // `Str::mixin(new Slugs)` makes a macro of every method.
    const mixin = code.name === "mixin" && code.parts?.[0] && classOf(code.parts[0], site.scope);
    if (mixin) linkAllMembers(site, mixin);
    if (isComputedKey(code, site.scope)) link(site, ANY_BINDING, "may resolve", { confidence: 0.5 });
    // `$app->till` is `$app['till']`.
    if (code.kind === "property" && code.name && code.on!.name === "app") link(site, wordKey(code.name), "resolves");
  });
};

/** `app("gateway.$driver")`. A key of which nothing is known is spelt elsewhere. */
function isComputedKey({ kind, name = "", on, key, parts }: Code, scope: Scope): boolean {
  const isOffset = kind === "offset" && on!.name === "app";
  const asked = isOffset ? key : /^(app|resolve|make(With)?)$/.test(name) ? parts?.[0] : undefined;
  return stringsOf(asked, scope).some((text) => text.includes(HOLE) && /\w/.test(text) && !text.includes("\\"));
}

function isContainer({ calls: [call] }: Statement): boolean {
  const { on } = call!;
  return facadeOf(call!) === "App" || (on?.name === "app" && (on.kind === "variable" || isThis(on.on)));
}

/** A library may resolve a class or a key of its own at any time, so such a binding stays with start-up. */
function bind(file: PhpFile, app: App, statement: Registration, abstract: Code | undefined): void {
  const name = soleString(abstract, statement.scope) ?? HOLE;
  if (name.includes(HOLE) || CORE_SERVICE.test(name)) return;
  if (findClass(file.project, file.path, name)) register(file, app, statement, `binding ${name}`, [kindKey(name)]);
  else if (!classNamedBy(abstract) && !name.includes("\\") && textOf(abstract) !== undefined) {
    file.muted.add(abstract!);
    const { key, line } = register(file, app, statement, `binding ${name}`, [wordKey(name), ANY_BINDING]);
    file.edge(app.boot, key, "may resolve", line, { ...CONVENTION, unless: wordKey(name) });
  }
}
