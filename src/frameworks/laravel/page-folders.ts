/** The folders that Livewire, Volt and Inertia are told to look in. A file there is reached by its name, not with its folder. */
import { loadKey } from "../../graph/keys";
import { CONVENTION } from "../../graph/model";
import { type Code, findAll, textOf } from "../../languages/php/code";
import type { Convention } from "./app";
import { facadeOf } from "./names";
import { startUpStatements } from "./registrations";
import { viewsNamed } from "./view-names";

/** Only in these are names looked up. */
const USUAL_FOLDER = /^(views\/(livewire|pages|components|layouts)|js\/[pP]ages)\/?$/;

export const pageFolders: Convention = (file, app) => {
  const mounts = startUpStatements(file).filter(
    ({ calls: [call] }) => facadeOf(call!) === "Volt" && call!.name === "mount",
  );
  const isConfig = /(^|\/)config\/(livewire|inertia)\.php$/.test(file.path);
  for (const root of isConfig ? [file.facts.code] : mounts.map(({ code }) => code))
    for (const folder of findAll(root, isUsualFolder)) file.muted.add(folder);
  // Only a request puts a component into its layout.
  for (const entry of isConfig ? findAll(file.facts.code, isLayout) : []) {
    file.muted.add(entry);
    for (const path of viewsNamed(file.project, entry.on!.name!))
      file.edge(app.http, loadKey(path), "may render", entry.line, CONVENTION);
  }
};

function isLayout({ kind, key, on }: Code): boolean {
  return kind === "entry" && /^(component_)?layout$/.test(textOf(key) ?? "") && on!.kind === "string";
}

function isUsualFolder({ kind, name, parts }: Code): boolean {
  return kind === "call" && name === "resource_path" && USUAL_FOLDER.test(textOf(parts![0]) ?? "");
}
