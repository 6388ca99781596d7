import { chmodSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { Repo } from "./repo";

const FOLDER = resolve(import.meta.dirname, "../scenarios");
const MARKER = /^-- (?:(after|edit|delete): )?(.+?)((?: \[\w+\])*) --\n/gm;

/** Every scenario, as `area/name`. The format is described in docs/contributing.md. */
export function scenarioNames() {
  const files = readdirSync(FOLDER, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".txtar"));
  return files.map((name) => name.replaceAll("\\", "/").slice(0, -".txtar".length)).sort();
}

export function loadScenario(name) {
  const [head, ...parts] = readFileSync(join(FOLDER, `${name}.txtar`), "utf8").split(MARKER);
  const headers = [...head.matchAll(/^([\w-]+):(.*)$/gm)];
  const all = (key) => headers.filter((header) => header[1] === key).map((header) => header[2].trim());
  // `extends: area/name` starts from that scenario's repository.
  const parent = all("extends").map(loadScenario)[0];
  const files = parent?.files.filter(({ step }) => step === "base") ?? [];
  for (let index = 0; index < parts.length; index += 4) {
    const [step = "base", path, flags, text] = parts.slice(index, index + 4);
    files.push({ step, path, flags, text });
  }
  return { all, one: (key) => all(key)[0], files, parent };
}

export function layBase(scenario) {
  const repo = new Repo();
  repo.git("init", "-q", "-b", "main");
  for (const file of scenario.files) if (file.step === "base") lay(repo, file);
  return repo.commit("base");
}

export function applyChange(scenario, repo) {
  const state = scenario.one("state") ?? "worktree";
  if (state === "committed") repo.git("switch", "-q", "-c", "change");
  for (const file of scenario.files) if (file.step !== "base") lay(repo, file);
  if (state === "staged") repo.git("add", "-A");
  if (state === "committed") repo.commit();
}

function lay(repo, { step, path, flags, text }) {
  if (step === "edit") {
    const side = (sign) => text.split("\n").flatMap((line) => (line[0] === sign ? line.slice(1) : []));
    repo.edit(path, side("-").join("\n"), side("+").join("\n"));
    return;
  }
  const lines = flags.includes("[crlf]") ? text.replaceAll("\n", "\r\n") : text;
  const bytes = Buffer.from(
    (flags.includes("[bom]") ? "\ufeff" : "") + lines,
    flags.includes("[latin1]") ? "latin1" : "utf8",
  );
  repo.write({ [path]: step === "delete" ? null : bytes });
  if (flags.includes("[exec]")) chmodSync(repo.path(path), 0o755);
  if (flags.includes("[symlink]")) {
    rmSync(repo.path(path));
    symlinkSync(text.trim(), repo.path(path));
  }
}
