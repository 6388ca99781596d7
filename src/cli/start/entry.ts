import { findGuardedRuns, readToolCall } from "../../integrations/guard/tool-call";

// The guard runs before every command of a coding agent, so it rules most of them out before the main bundle is read.
const argv = process.argv.slice(2);
if (argv.length === 1 && argv[0] === "guard") {
  const call = readToolCall();
  if (call && findGuardedRuns(call).length > 0)
    loadMain()
      .then((main) => main.guard(call))
      .catch(() => {});
} else {
  import("./head-start").then(async ({ headStart }) => {
    const started = headStart(argv);
    await (await loadMain()).start(argv, started);
  });
}

async function loadMain(): Promise<typeof import("../main")> {
  return (await import("./compiled")).loadMain();
}
