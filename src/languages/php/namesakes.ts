/** The classes whose names can be made from those of others. */
import { HOLE } from "../../graph/keys";
import { defineQuery } from "../../graph/project";
import { classesMatching } from "./declared";
import type { ClassRef } from "./keys";

/** Those that are left when something is cut from another's name, as `App\Song` is of `App\Tests\SongTest`. */
export const classesWithinOthers = defineQuery("php classes within others", (project): ClassRef[] => {
  const all = classesMatching(project, HOLE);
  const masks = all.map(({ name }) => maskOf(name));
  return all.filter(({ name }, own) =>
    masks.some((mask, other) => (masks[own]! & ~mask) === 0 && isLeftOf(name, all[other]!.name)),
  );
});

/** Those that hold another's whole name, as `App\SongPresenter` does. */
export const classesAroundOthers = defineQuery("php classes around others", (project): ClassRef[] => {
  const all = classesMatching(project, HOLE);
  const masks = all.map(({ name }) => maskOf(name));
  return all.filter(({ name }, own) =>
    masks.some((mask, other) => (mask & ~masks[own]!) === 0 && other !== own && name.includes(all[other]!.name)),
  );
});

/** A bit for each capital that a name has, which rules out most pairs. */
function maskOf(name: string): number {
  return (name.match(/[A-Z]/g) ?? []).reduce((mask, letter) => mask | (1 << (letter.charCodeAt(0) - 65)), 0);
}

function isLeftOf(short: string, long: string): boolean {
  if (short.length >= long.length) return false;
  let found = 0;
  for (let place = 0; place < long.length; place++) if (long[place] === short[found]) found++;
  return found === short.length;
}
