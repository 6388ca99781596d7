import { type JsonObject, objectIn } from "../../base/objects";
import { joinPath } from "../../base/paths";
import { defineQuery } from "../../graph/project";

const RUNNER = /(^|[ /])(phpunit|pest|artisan test)( |$)/;
/** The flags that decide whether a test passes, rather than which tests run or what is printed. */
const JUDGING =
  /(?<= )(--(fail-on|disallow|strict-global)-[\w-]+|--process-isolation|--bootstrap[ =][\w./-]+|-d [\w.]+=[\w./-]+)(?= |$)/g;

const FOR_SOME = / (--testsuite|--group|--configuration|-c)[ =]/;

/** Those flags of Composer's `test` script, if it starts the runner once, for all tests. */
export function judgingFlags(scripts: unknown): string[] {
  const [line = "", other] = linesOf(objectIn(scripts), "test", ["test"])
    .flatMap((each) => each.split("&&"))
    .filter((each) => RUNNER.test(each));
  const flags = other === undefined && !FOR_SOME.test(line) ? line.slice(line.search(RUNNER)).match(JUDGING) : null;
  return (flags ?? []).flatMap((flag) => (flag.startsWith("-d") ? flag.split(" ") : flag.replace(" ", "=")));
}

/** If it starts no runner itself: with the scripts that it calls, as by `@phpunit --colors`, written out. */
function linesOf(scripts: JsonObject, name: string, open: string[]): string[] {
  const lines = [scripts[name]].flat().filter((line) => typeof line === "string");
  if (lines.some((line) => RUNNER.test(line))) return lines;
  return lines.flatMap((line) => {
    const [, called = "", args = ""] = /^@(\S+)(.*)/.exec(line) ?? [];
    if (!Object.hasOwn(scripts, called)) return line;
    return open.includes(called) ? [] : linesOf(scripts, called, [...open, called]).map((each) => each + args);
  });
}

export const flagsAt = defineQuery("composer test flags", (project, folder: string): string[] => {
  try {
    return judgingFlags(JSON.parse(project.text(joinPath(folder, "composer.json")) ?? "").scripts);
  } catch {
    return [];
  }
});
