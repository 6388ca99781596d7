/** A mock depends on the methods that it is told of, whether or not they are called. */

import { HOLE } from "../../graph/keys";
import type { Code } from "../../languages/php/code";
import { link, type Site } from "../../languages/php/file";
import { linkProbe } from "../../languages/php/link/calls";
import { PHP } from "../../languages/php/sources";
import { stringsOf } from "../../languages/php/values";
import { computedAccessKey } from "../../linking/members";

const MOCKERY_EXPECTS = /^(should(Not)?(Receive|HaveReceived)|allows|expects)$/;

export function linkMockedMethods(code: Code, site: Site): void {
  if (code.kind !== "method" && code.kind !== "static") return;
  const names = MOCKERY_EXPECTS.test(code.name ?? "") ? namedToMockery(code) : namedToPhpunit(code);
  for (const method of names.flatMap((each) => (each ? stringsOf(each, site.scope) : HOLE))) {
    if (/^\w+$/.test(method)) linkProbe(site, method);
    else if (method.includes(HOLE)) link(site, computedAccessKey(PHP), "may mock", { confidence: 0.5 });
  }
}

/** PHPUnit refuses to mock a method that is not there, or a result that does not fit its type. */
function namedToPhpunit({ kind, name = "", parts }: Code): (Code | undefined)[] {
  const isConfigured = name.startsWith("createConfigured");
  const place = isConfigured || name === "createPartialMock" ? 1 : /^(method|onlyMethods)$/.test(name) ? 0 : -1;
  const given = kind === "static" && place === 0 ? undefined : parts![place];
  if (!given) return [];
  return isConfigured ? (given.kind === "array" ? given.parts!.map(({ key }) => key) : [undefined]) : [given];
}

/**
 * Mockery refuses a method that is not public, and can be set to refuse one that is not there.
 *
 *     $mailer->shouldNotReceive('send', 'queue');
 *     $mailer->allows(['isOpen' => true]);
 */
function namedToMockery({ kind, name, parts }: Code): Code[] {
  // `Gate::allows('edit')` names an ability.
  if (kind === "static" && name === "allows") return [];
  // A spy is given the arguments after the name, and PHPUnit's `expects` is given a count: `$this->once()`.
  const given = name!.endsWith("Received") ? parts!.slice(0, 1) : parts!;
  return given
    .filter((part) => name!.startsWith("should") || part.kind === "string" || part.kind === "array")
    .flatMap((part) => (part.kind === "array" ? part.parts!.map(({ key, on }) => key ?? on!) : part));
}
