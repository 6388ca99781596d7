import { stemOf } from "../../base/paths";
import { HOLE } from "../../graph/keys";

/** Files that are shown around, or instead of, the pages below their folder. */
export const WRAPPING_ROLES =
  /^(layout|template|loading|(global-)?error|(global-)?not-found|default|forbidden|unauthorized)$/;
/** Files that make an image, and describe it in the head of each page below. */
export const IMAGE_ROLES = /^((apple-)?icon|(opengraph|twitter)-image)\d*$/;
const METADATA_ADDRESSES = new Map([
  ["sitemap", ["sitemap.xml", "sitemap/{id}"]],
  ["robots", ["robots.txt"]],
  ["manifest", ["manifest.webmanifest"]],
]);
const LOCALE = /^\[(locale|lang|lng|language)\]$/;

/** A file's name as Next.js reads it. `pageExtensions` usually adds `.page` or `.api`. */
export function roleOf(path: string): string {
  return stemOf(path).replace(/\.(page|api)$/, "");
}

/**
 * The path of a folder below `app`. Middleware usually supplies a locale, and an intercepting route borrows another's path.
 *
 *     [locale]/(shop)/@modal/cart/[id]   is   /{locale?}/cart/[id]
 */
export function appAddress(folder: string): string {
  const intercepted = /(?:\(\.+\))+(?!.*\(\.+\))(.*)/.exec(folder)?.[1];
  const segments = (intercepted === undefined ? folder : `${HOLE}/${intercepted}`).split("/");
  const shown = segments.filter((segment) => !/^\(.*\)$|^@|^$/.test(segment));
  return `/${shown.map((segment) => segment.replace(LOCALE, "{$1?}").replace(/^%5F/i, "_")).join("/")}`;
}

/** The path of a file below `pages`. */
export function pagesAddress(path: string): string {
  return `/${path.replace(/(\.(page|api))?\.\w+$/, "").replace(/(^|\/)index$/, "")}`;
}

/** Where a file of metadata is served, below its folder. */
export function metadataAddresses(role: string): string[] {
  return IMAGE_ROLES.test(role) ? [`${role}/{id?}`] : (METADATA_ADDRESSES.get(role) ?? []);
}

/** A matcher's path up to the first segment that is not plain text. */
export function fixedStart(matcher: string): string {
  return matcher.replace(/\/[^/]*[:(*?[{].*$/, "");
}
