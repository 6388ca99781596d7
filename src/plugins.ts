import type { Framework, Language, Plugins, Runner } from "./graph/plugins";
import { joinRoutes } from "./linking/routes/join";
import { custom } from "./runners/custom";
import { pytest } from "./runners/pytest/runner";

// biome-ignore format: one plugin a line
const languages: Language[] = [
];

// biome-ignore format: one plugin a line
const frameworks: Framework[] = [
];

// biome-ignore format: one plugin a line
const runners: Runner[] = [
  pytest,
  custom,
];

export const PLUGINS: Plugins = { languages, frameworks, runners, joins: [joinRoutes] };
