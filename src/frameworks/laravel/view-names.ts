import { addTo, derived, unique } from "../../base/collections";
import { HOLE } from "../../graph/keys";
import { defineQuery } from "../../graph/project";
import { holePattern, phpFiles } from "../../languages/php/declared";

/**
 * The names of a view: `pages.home` for `resources/views/pages/home.blade.php`. A template outside a folder of views may
 * have any ending of its path as its name.
 */
export function viewNamesOf(path: string): string[] {
  const [, inViews] = /^(?:.*\/)?(?:resources\/views|[Vv]iews(?=\/.*\.blade\.php$))\/(.*)$/.exec(path) ?? [];
  if (inViews === undefined && !path.endsWith(".blade.php")) return [];
  const segments = (inViews ?? path)
    .replace(/(\.blade)?\.php$/, "")
    .replace(/⚡(\uFE0E|\uFE0F)?/g, "")
    .split("/");
  return (inViews === undefined ? segments : [""]).map((_, start) => segments.slice(start).join("."));
}

const allViews = defineQuery("laravel views", (project) =>
  phpFiles(project).flatMap((path) => viewNamesOf(path).map((name) => [name, path] as const)),
);

const byName = derived((views: ReturnType<typeof allViews>) => {
  const index = new Map<string, string[]>();
  for (const [name, path] of views) addTo(index, name, path);
  return index;
});

/** The files of a view. The name may have holes, slashes, and a namespace, which stands for any folder. */
export const viewsNamed = defineQuery("laravel views named", (project, written: string): string[] => {
  const name = written
    .replaceAll("/", ".")
    .replace(/^.*::/, "")
    .replace(/^\.+|\.+(?=\.)/g, "");
  const views = allViews(project);
  const patterns = [...(name.includes(HOLE) ? [name] : []), ...(written.includes("::") ? [`${HOLE}.${name}`] : [])].map(
    holePattern,
  );
  const matching = patterns.flatMap((pattern) => views.filter(([each]) => pattern.test(each)).map(([, path]) => path));
  return unique([...(byName(views).get(name) ?? []), ...matching]);
});
