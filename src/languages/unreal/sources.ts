import type { Sources } from "../../graph/plugins";
import { isRulesFile } from "./layout";

export const UNREAL = "unreal";

export const unrealSources: Sources = { id: UNREAL, owns: isRulesFile };
