import { callsThrough, handedCalls } from "../../languages/php/callbacks";
import type { Convention } from "./app";

/** The helpers that take a name. */
const HELPER = /^\\?(config|__|trans(_choice)?|view|route|to_route|app|resolve)$/;

/** Every convention sees a call that is made through a callable: `array_map('config', $keys)` reads config. */
export const callbacks: Convention = (file) => {
  file.visitors.push((code, site) => {
    for (const call of [...callsThrough(code, site.scope), ...handedCalls(code, site.scope, HELPER)])
      for (const visitor of file.visitors) visitor(call, site);
  });
};
