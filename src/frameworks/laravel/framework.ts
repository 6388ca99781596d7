import type { Framework } from "../../graph/plugins";
import type { PhpFile } from "../../languages/php/file";
import { aliases } from "./aliases";
import { appOf, type Convention } from "./app";
import { assets } from "./assets";
import { boot, linkApps } from "./boot";
import { callbacks } from "./callbacks";
import { calledByName } from "./called-by-name";
import { artisan, linkArtisan } from "./console";
import { container } from "./container";
import { events } from "./events";
import { exceptions } from "./exceptions";
import { jobs } from "./jobs/dispatch";
import { keyedFiles, linkJsonTranslations } from "./keyed-files";
import { libraryOf } from "./library";
import { livewire } from "./livewire";
import { macros } from "./macros";
import { middleware } from "./middleware";
import { models } from "./models";
import { linkPackages, packageClasses } from "./packages";
import { pageFolders } from "./page-folders";
import { policies } from "./policies";
import { resources } from "./resources";
import { routes } from "./routes/declare";
import { routeListings } from "./routes/listing";
import { linkOwnRouteNames, requests } from "./routes/requests";
import { urlRelations } from "./url-relations";
import { views } from "./views";

// biome-ignore format: one convention a line
const CONVENTIONS: Convention[] = [
  boot,
  packageClasses,
  calledByName,
  callbacks,
  container,
  macros,
  aliases,
  events,
  models,
  urlRelations,
  resources,
  policies,
  middleware,
  exceptions,
  artisan,
  keyedFiles,
  views,
  livewire,
  pageFolders,
  routes,
  requests,
  routeListings,
  assets,
  jobs,
];

/** Laravel 8 and later, in applications and in packages: https://laravel.com/docs/lifecycle */
export const laravel: Framework<PhpFile> = {
  id: "laravel",
  link(file) {
    const app = appOf(file.project, file.path);
    if (!app) return;
    file.library = libraryOf(app);
    file.lookupNamespaces = /\\(Controllers|Livewire|View\\Components)(\\\w+)*$/;
    for (const convention of CONVENTIONS) convention(file, app);
  },
  linkProject(project, out) {
    linkApps(project, out);
    linkPackages(project, out);
    linkArtisan(out);
    linkOwnRouteNames(project, out);
    linkJsonTranslations(project, out);
  },
};
