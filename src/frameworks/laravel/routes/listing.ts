/** Code that goes through the table of routes may do anything with them: make their controllers, reflect, or run them. */
import type { Code } from "../../../languages/php/code";
import { guess } from "../../../languages/php/file";
import type { Convention } from "../app";
import { isCall } from "../names";

/** Leads to every route of the applications that a test starts. */
export const EVERY_ROUTE = "laravel routes";

/** `foreach (Route::getRoutes() as $route)` */
export const routeListings: Convention = (file) => {
  const upkeep = new Set<Code | undefined>();
  file.visitors.push((code, site) => {
    if (!isCall(code)) return;
    if (/^refresh(Name|Action)Lookups$/.test(code.name ?? "")) upkeep.add(code.on);
    else if (code.name === "getRoutes" && !upkeep.has(code)) guess(site, EVERY_ROUTE, "listed_routes");
  });
};
