// Vitest kills its workers, so each hands in what it saw at the end of a test file.
import { afterAll, expect } from "vitest";

const recorder = process[Symbol.for("whichtests")];

// No hook is late enough: what `beforeAll` returned and the file's fixtures are torn down after them all. Vitest then
// notes the file's duration. Should it not, the file has no trace, and so is never ruled out.
function handInAtEndOf({ result }) {
  Object.defineProperty(result, "duration", {
    configurable: true,
    set(duration) {
      delete result.duration;
      result.duration = duration;
      recorder?.turnTo(undefined);
    },
  });
}

recorder?.own(expect.getState().testPath);
afterAll(function () {
  // biome-ignore lint/complexity/noArguments: from 4.1 on, the file comes second, and a first parameter asks for fixtures
  handInAtEndOf(arguments[1] ?? arguments[0]);
});
