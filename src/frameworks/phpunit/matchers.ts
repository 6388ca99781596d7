/** Code that an assertion or one of Pest's chains calls, by a name that the test does not spell as a call of it. */

import { symbolKey } from "../../graph/keys";
import { CONVENTION } from "../../graph/model";
import { argumentOf, type Code, textOf } from "../../languages/php/code";
import { findGlobals } from "../../languages/php/declared";
import { isTestCode, link, type Site } from "../../languages/php/file";
import { linkProbe } from "../../languages/php/link/calls";

const CALLS_ON_VALUE: [matcher: RegExp, methods: string[]][] = [
  [/^(toMatchArray|toHave(Length|\w*Keys?))$/, ["toArray"]],
  [/^toMatchSnapshot$/, ["toSnapshot", "toString", "toArray"]],
  [/(^|\\)(assertObject(Not)?Equals|objectEquals)$/, ["equals"]],
];

export function linkMatchers(code: Code, site: Site): void {
  const { kind, name, on } = code;
  if (name === undefined || (kind !== "method" && kind !== "static" && kind !== "call")) return;
  for (const method of CALLS_ON_VALUE.find(([matcher]) => matcher.test(name))?.[1] ?? []) linkProbe(site, method);
  const chosen = /assertObject(Not)?Equals$/.test(name) ? textOf(argumentOf(code, 2, "method")) : undefined;
  if (chosen) linkProbe(site, chosen);
  // `it('lists')->asAdmin()` calls a function of that name, since the test case has no such method.
  if (kind !== "method" || (on!.kind !== "call" && on!.kind !== "method")) return;
  for (const helper of findGlobals(site.file.project, site.file.path, "function", { name }))
    if (isTestCode(helper.path)) link(site, symbolKey(helper.path, helper.name), "calls", CONVENTION);
}
