/** The bindings that providers register: https://laravel.com/docs/container */

import { HOLE, wordKey } from "../../graph/keys";
import { CONVENTION } from "../../graph/model";
import { argumentOf, type Code, classNamedBy, isThis, textOf } from "../../languages/php/code";
import { findClass } from "../../languages/php/declared";
import { link, type PhpFile } from "../../languages/php/file";
import { kindKey } from "../../languages/php/keys";
import { linkUsedAsClass } from "../../languages/php/link/made-classes";
import type { Scope } from "../../languages/php/scope";
import { soleString, stringsOf } from "../../languages/php/values";
import type { App, Convention } from "./app";
import { facadeOf } from "./names";
import { entriesOf, isProvider, type Registration, register, type Statement, startUpStatements } from "./registrations";

const BINDS = /^((bind|singleton|scoped)(If)?|extend|(after|before)?[Rr]esolving)$/;
/** The names of Laravel's own services, which it resolves without being asked. */
const CORE_SERVICE =
  /^(app|auth|blade|cache|command|composer|config|cookie|date|db|encrypter|env|events|files|filesystem|hash|log|mail|mailer|migration|migrator|path|queue|redirect|redis|request|router|session|translation|translator|url|validat\w+|view)\b/;

/** Leads to every binding that goes by a string. */
const ANY_BINDING = "laravel any binding";

export const container: Convention = (file, app) => {
  for (const statement of startUpStatements(file)) {
    const [call, next] = statement.calls;
    if (!call || next) continue;
    if (BINDS.test(call.name ?? "") && isContainer(statement))
      bind(file, app, statement, argumentOf(call, 0, "abstract"));
  }
  for (const each of file.classes.filter(isProvider)) {
    for (const entry of entriesOf(each, "bindings", "singletons")) bind(file, app, entry, entry.code.key);
  }
  file.visitors.push((code, site) => {
    if (isComputedKey(code, site.scope)) link(site, ANY_BINDING, "may resolve", { confidence: 0.5 });
    if (code.kind === "call" && /^(app|resolve)$/.test(code.name ?? "")) linkUsedAsClass(site, code.parts![0]);
    else if (code.kind === "offset" && code.on!.name === "app") linkUsedAsClass(site, code.key);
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
