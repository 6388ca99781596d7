/** The code that gives a call its result, or a property its value. */
import { classFactsOf, findMember, slotOf } from "./classes";
import { type Code, findAll, type MemberFacts, walk } from "./code";
import { findGlobals, phpFacts } from "./declared";
import type { Piece } from "./file";
import type { ClassRef } from "./keys";
import type { Scope } from "./scope";
import { classOf } from "./types";

/** Only what a declared type leads to, so there may be more. */
export function originsOf(code: Code, scope: Scope): Piece[] {
  const { project, library } = scope;
  const { kind, name, on } = code;
  if (name === undefined) return [];
  const piecesOf = (codes: Code[], member: MemberFacts, path: string, self?: ClassRef): Piece[] =>
    codes.map((each) => ({ code: each, scope: { project, library, path, self, body: member.code } }));
  if (kind === "call") {
    return findGlobals(project, scope.path, "function", code).flatMap((ref) =>
      phpFacts(project, ref.path)!
        .globals.filter((each) => each.name === ref.name)
        .flatMap((each) => piecesOf(resultsOf(each.code), each, ref.path)),
    );
  }
  const isCall = kind === "method" || kind === "static";
  const receiver = isCall || kind === "property" || kind === "staticProperty" ? classOf(on!, scope) : undefined;
  const slot = isCall ? name.toLowerCase() : `$${name}`;
  const owner = receiver && findMember(project, receiver, slot)?.owner;
  if (!owner) return [];
  return classFactsOf(project, owner).members.flatMap((each) => {
    const codes = !isCall ? assignmentsIn(each.code, code) : slotOf(each) === slot ? resultsOf(each.code) : [];
    return piecesOf(codes, each, owner.path, owner);
  });
}

function resultsOf(body: Code): Code[] {
  const results: Code[] = [];
  walk(body, (each) => {
    if (each.kind === "return" && each.on) results.push(each.on);
    return each === body || (each.kind !== "closure" && each.kind !== "anonymous");
  });
  return results;
}

function assignmentsIn(body: Code, { kind, name }: Code): Code[] {
  const isTarget = (code: Code): boolean =>
    code.kind === "offset" ? isTarget(code.on!) : code.kind === kind && code.name === name;
  return findAll(body, (each) => each.kind === "assign" && isTarget(each.key!));
}
