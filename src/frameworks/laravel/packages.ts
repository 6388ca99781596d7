/** Well-known packages that find an application's code by themselves. */
import { joinPath, relativeTo } from "../../base/paths";
import { loadKey } from "../../graph/keys";
import { CONVENTION, type Fragment, HEARSAY } from "../../graph/model";
import type { Project } from "../../graph/project";
import { descendsFrom } from "../../languages/php/classes";
import { isTestCode } from "../../languages/php/file";
import { classKey, EVERY_CLASS, methodKey } from "../../languages/php/keys";
import { classValueKey } from "../../linking/members";
import { UNROUTED } from "../../linking/routes/hubs";
import { type App, appAt, appRoots, type Convention, requires } from "./app";
import { EVERY_VIEW } from "./views";

/** They serve routes of their own with any of the application's classes. */
const SERVING =
  /^(nuwave\/lighthouse|laravel\/nova|spatie\/laravel-route-(attributes|discovery)|api-platform\/laravel)$/;
/** Any package but those of a new application, which have no routes that render its views. */
const MAY_RENDER =
  /^(?!(laravel\/(framework|tinker|pint|pail|sail|sanctum)|livewire\/livewire)$|(phpunit|pestphp|mockery|fakerphp|nunomaduro|inertiajs)\/).*\//;
const JETSTREAM_VIEW = /^((profile|teams|api)\/|emails\/team-|navigation-menu\.)/;
const FOUND_AT_BOOT = /^Spatie\\EventSourcing\\EventHandlers\\/;
/** Lighthouse's helpers for tests, which make their requests out of sight. */
const GRAPHQL_HELPERS = ["graphQL", "postGraphQL", "multipartGraphQL", "streamGraphQL", "introspect"];

export const packageClasses: Convention = (file, app) => {
  for (const { lineage, facts } of isTestCode(file.path) ? [] : file.classes) {
    if (descendsFrom(lineage, FOUND_AT_BOOT))
      file.edge(app.boot, classValueKey(classKey(lineage)), "discovers", facts.line, CONVENTION);
  }
};

/** A request that none of the application's own routes takes may be for one of these. */
export function linkPackages(project: Project, out: Fragment): void {
  for (const app of appRoots(project).map(appAt)) {
    linkBorrowedViews(project, out, app);
    const served = `${app.http} by a package`;
    const pages = requires(project, app, /^laravel\/folio$/)
      ? project.under(joinPath(app.root, "resources/views/pages"))
      : [];
    const keys = [...pages.map(loadKey), ...(requires(project, app, SERVING) ? [EVERY_CLASS] : [])];
    if (keys.length === 0) continue;
    out.edge(app.http, served, "may be served by", 1, { gate: UNROUTED, confidence: 0.5 });
    for (const name of GRAPHQL_HELPERS) out.edge(methodKey(name), served, "requests", 1, { gate: app.boot });
    for (const key of keys) out.edge(served, key, "may use", 1, HEARSAY);
  }
}

/** A package's route may render the application's views, as that of laravel/ui does `auth.login`. */
function linkBorrowedViews(project: Project, out: Fragment, app: App): void {
  if (!requires(project, app, MAY_RENDER)) return;
  const rendered = `${app.http} rendered by a package`;
  out.edge(app.http, rendered, "may be served by", 1, { gate: UNROUTED, confidence: 0.5 });
  out.edge(rendered, EVERY_VIEW, "may render", 1, HEARSAY);
  const views = joinPath(app.root, "resources/views");
  // Their routes may count as the application's own, or lead to its controllers.
  for (const path of requires(project, app, /^laravel\/(ui|fortify)$/) ? project.under(`${views}/auth`) : [])
    out.edge(app.http, loadKey(path), "may render", 1, HEARSAY);
  if (!requires(project, app, /^laravel\/jetstream$/)) return;
  // Its components and mail need no request.
  for (const path of project.under(views).filter((each) => JETSTREAM_VIEW.test(relativeTo(views, each))))
    out.edge(app.boot, loadKey(path), "may render", 1, HEARSAY);
}
