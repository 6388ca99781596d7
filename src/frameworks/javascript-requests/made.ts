import { derived } from "../../base/collections";
import { traitsOf } from "../../graph/facts";
import { HOLE } from "../../graph/keys";
import { suitesOwning } from "../../graph/suites";
import type { Call } from "../../languages/javascript/facts";
import type { JavaScriptFile } from "../../languages/javascript/link/file";
import { MARKERS } from "../../languages/javascript/markers";
import { isTagged } from "../../linking/expression";
import { combineTexts, textsOf, type Value } from "../../linking/value";
import { hasServers } from "../javascript-servers/mounts";
import { lastName, methodCalled, registrationOf } from "../javascript-servers/registrations";
import { isCertain, routersOf } from "../javascript-servers/routers";
import { type Made, requestOf } from "./calls";

export const isTestFile = derived(({ project, path }: JavaScriptFile) => suitesOwning(project, path).length > 0);

export function isGeneratedClient({ project, path }: JavaScriptFile): boolean {
  return traitsOf(project, path)?.tags?.includes(MARKERS.generatedClient) ?? false;
}

/** The request that a call makes, in the light of the file that it stands in. */
export function madeBy(file: JavaScriptFile, call: Call): Made | undefined {
  const made = requestOf(file, call, isTestFile(file));
  if (!made || (hasServers(file.project) && isRegistration(file, call))) return undefined;
  // A generated client's operations name their paths, so its core needs no guess.
  if (isGeneratedClient(file) && textsOf(made.url).some((text) => !/\w/.test(text))) return undefined;
  const transport = made.transport === "network" && isInProcess(file, call) ? "process" : made.transport;
  const isOverridden = textsOf(made.url).some((text) => /[?&]_method=/.test(text));
  return { ...made, ...(isOverridden && { method: null }), url: withoutPlaceholders(made.url), transport };
}

/** `api.post("/cart", item)` on a parameter may be either, and then counts as both. */
function isRegistration(file: JavaScriptFile, call: Call): boolean {
  const last = call.args.at(-1);
  const isLiteral = isTagged(last, "function");
  const routers = registrationOf(file, call)?.routers;
  return (
    routers !== undefined &&
    (isLiteral || routers.every(isCertain) || !/^(api|server|instance)/.test(lastName(methodCalled(call)?.[0])))
  );
}

function isInProcess(file: JavaScriptFile, call: Call): boolean {
  return hasServers(file.project) && routersOf(file, methodCalled(call)?.[0], call.unit).some(isCertain);
}

/** A generated client fills in `/items/{id}` later. */
export function withoutPlaceholders(url: Value): Value {
  return combineTexts([url], ([text]) => text!.replace(/\{\w+\}/g, HOLE));
}
