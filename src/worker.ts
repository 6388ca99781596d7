import { workerData } from "node:worker_threads";
import { extractAhead } from "./graph/workers";
import { PLUGINS } from "./plugins";

extractAhead(workerData, PLUGINS.languages);
