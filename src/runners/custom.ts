import { relativeTo } from "../base/paths";
import { UserError } from "../base/user-error";
import type { Runner } from "../graph/plugins";
import { batches, pathArgument } from "./command-line";

const FILES = "{files}";

/** Any other runner, by whole files. It is never detected: `[[suites]]` gives its files and its command. */
export const custom: Runner<null> = {
  id: "custom",
  wholeFiles: true,
  detect: () => [],
  configure(project, root) {
    if (project.settings.suites.some((suite) => suite.runner === "custom" && !suite.include)) {
      throw new UserError('a suite with runner = "custom" has no "include". List the globs of its test files there.');
    }
    return { root, configs: [], settings: null };
  },
  owns: () => false,
  launch({ suite, files, extra }) {
    const template = (files === null && suite.fullCommand) || suite.command;
    if (!template) {
      throw new UserError(`the suite "${suite.id}" has no "command". Add one, such as ["bun", "test", "${FILES}"].`);
    }
    const paths = (files ?? []).map(({ file }) => pathArgument(relativeTo(suite.root, file)));
    const slotted = template.includes(FILES) ? template : [...template, FILES];
    return batches(paths).map((batch) => ({
      argv: [...slotted.flatMap((arg) => (arg === FILES ? batch : arg)), ...extra],
    }));
  },
};
