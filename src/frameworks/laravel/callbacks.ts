import { callsThrough } from "../../languages/php/callbacks";
import type { Convention } from "./app";

/** Every convention sees a call that is made through a callable: `array_map('config', $keys)` reads config. */
export const callbacks: Convention = (file) => {
  file.visitors.push((code, site) => {
    for (const call of callsThrough(code, site.scope)) for (const visitor of file.visitors) visitor(call, site);
  });
};
