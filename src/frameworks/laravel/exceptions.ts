/** What `withExceptions` registers, and what renders an exception: https://laravel.com/docs/errors */
import { CONVENTION } from "../../graph/model";
import { type Code, parametersOf } from "../../languages/php/code";
import { findClass } from "../../languages/php/declared";
import { isTestCode, link, type PhpFile } from "../../languages/php/file";
import { kindKey } from "../../languages/php/keys";
import type { App, Convention } from "./app";
import { isCall } from "./names";
import { register, startUpStatements } from "./registrations";
import { isService } from "./services";

const HANDLER = /\\(Debug\\Exception|Exceptions\\)Handler$/;

/** Reached by whatever may turn an exception into a response. */
export function errorsKey(app: Pick<App, "http">): string {
  return `${app.http} errors`;
}

export const exceptions: Convention = (file, app) => {
  for (const statement of file.path.endsWith("bootstrap/app.php") ? startUpStatements(file) : []) {
    const [call, next] = statement.calls;
    const [callback] = call!.parts!;
    if (call!.on?.kind !== "variable" || call!.on.name !== "exceptions" || callback?.kind !== "closure") continue;
    if (next && (next.name !== "stop" || statement.calls.length > 2)) continue;
    const job = call!.name?.replace(/able$/, "") ?? "";
    const own = job === "render" || job === "report" ? ownExceptionsOf(file, callback) : undefined;
    // Anything may report an exception. Callbacks share a label, since their order counts.
    const triggers = own ?? (/^(render|respond|shouldRenderJsonWhen)$/.test(job) ? [errorsKey(app)] : undefined);
    if (triggers) register(file, app, statement, `${job} callback`, triggers);
  }
  file.visitors.push((code, site) => {
    if (code.kind === "class" && HANDLER.test(code.name!) && isTestCode(file.path))
      link(site, errorsKey(app), "may render", CONVENTION);
    if (
      isCall(code) &&
      code.name === "render" &&
      code.parts!.length > 1 &&
      isService("Exceptions", code.on, site.scope)
    )
      link(site, errorsKey(app), "renders", CONVENTION);
  });
};

/** A callback is only given an exception of its parameter's type. Laravel and its packages make all but the repository's. */
function ownExceptionsOf({ project, path }: PhpFile, callback: Code): string[] | undefined {
  const names = parametersOf(callback)[0]?.key?.parts?.map(({ name }) => name!) ?? [];
  return names.length > 0 && names.every((name) => findClass(project, path, name)) ? names.map(kindKey) : undefined;
}
