import type { Ecosystem } from "../graph/plugins";
import { unrealRules } from "../languages/unreal/language";
import { unreal } from "../runners/unreal";

const ecosystem: Ecosystem = { language: unrealRules, frameworks: [], runners: [unreal] };

export default (): Ecosystem => ecosystem;
