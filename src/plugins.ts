import javascript from "./ecosystems/javascript";
import php from "./ecosystems/php";
import python from "./ecosystems/python";
import unreal from "./ecosystems/unreal";
import type { Plugins } from "./graph/plugins";
import { javascriptSources } from "./languages/javascript/sources";
import { phpSources } from "./languages/php/sources";
import { pythonSources } from "./languages/python/sources";
import { unrealSources } from "./languages/unreal/sources";
import { joinRoutes } from "./linking/routes/join";
import { custom } from "./runners/custom";

/** The build gives each file of `ecosystems/` a bundle of its own, which is read when its function is first called. */
export const PLUGINS: Plugins = {
  languages: [
    { ...pythonSources, load: python },
    { ...javascriptSources, load: javascript },
    { ...unrealSources, load: unreal },
    { ...phpSources, load: php },
  ],
  runners: [custom],
  joins: [joinRoutes],
};
