/** The folders that Livewire, Volt and Inertia are told to look in. A file there is reached by its name, not with its folder. */
import { type Code, findAll, textOf } from "../../languages/php/code";
import type { Convention } from "./app";
import { facadeOf } from "./names";
import { startUpStatements } from "./registrations";

/** Only in these are names looked up. */
const USUAL_FOLDER = /^(views\/(livewire|pages)|js\/[pP]ages)\/?$/;

export const pageFolders: Convention = (file) => {
  const mounts = startUpStatements(file).filter(
    ({ calls: [call] }) => facadeOf(call!) === "Volt" && call!.name === "mount",
  );
  const isConfig = /(^|\/)config\/(livewire|inertia)\.php$/.test(file.path);
  for (const root of isConfig ? [file.facts.code] : mounts.map(({ code }) => code))
    for (const folder of findAll(root, isUsualFolder)) file.muted.add(folder);
};

function isUsualFolder({ kind, name, parts }: Code): boolean {
  return kind === "call" && name === "resource_path" && USUAL_FOLDER.test(textOf(parts![0]) ?? "");
}
