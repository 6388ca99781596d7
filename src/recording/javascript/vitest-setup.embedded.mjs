// Vitest kills its workers, so each hands in what it saw after the last hook of a test file.
import { afterAll, expect } from "vitest";

const recorder = process[Symbol.for("whichtests")];

recorder?.own(expect.getState().testPath);
afterAll(() => recorder?.turnTo(undefined));
