import { HOLE, loadKey } from "../../graph/keys";
import type { JavaScriptFile } from "../../languages/javascript/link/file";
import { specifiersOf } from "../../languages/javascript/specifiers";
import { linkRequest } from "../../linking/routes";

/** Clients that know their server's paths, so that the app's own code need not spell them. */
const DEFAULT_PATHS: [specifier: RegExp, url: string][] = [
  [/^(next-auth(\/(react|client|middleware))?|better-auth\/(client|react|vue|svelte|solid))$/, `${HOLE}/auth/${HOLE}`],
  [/^@(auth0\/nextjs-auth0|kinde-oss\/kinde-auth-nextjs)/, `${HOLE}/auth/${HOLE}`],
  [/^(@uploadthing\/\w+|uploadthing\/client)$/, "/api/uploadthing"],
  [/^(ai|@ai-sdk)\/(react|vue|svelte)$/, "/api/chat"],
  [/^(ai|@ai-sdk)\/(react|vue|svelte)$/, "/api/completion"],
  [/^@clerk\//, `${HOLE}/sign-in/${HOLE}`],
  [/^@clerk\//, `${HOLE}/sign-up/${HOLE}`],
  [/^inngest$/, `${HOLE}/inngest`],
  [/^(hono\/client|react-admin|@refinedev\/core|@elysiajs\/eden|@reduxjs\/toolkit\/query(\/react)?)$/, HOLE],
  [/^@apollo\/client(\/core)?$/, "/graphql"],
];

export function linkClientLibraries({ path, facts, out }: JavaScriptFile): void {
  const specifiers = specifiersOf({ ...facts, imports: facts.imports.filter(({ kind }) => kind !== "type") });
  const from = `${path}#client`;
  const urls = DEFAULT_PATHS.filter(([pattern]) => specifiers.some((each) => pattern.test(each)));
  if (urls.length > 0) out.edge(loadKey(path), from, "sets up", 1, { timing: "escapes" });
  for (const [, url] of urls) linkRequest({ out, from, line: 1 }, { url, transport: "link" });
}
