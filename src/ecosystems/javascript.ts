import { javascriptRequests } from "../frameworks/javascript-requests/framework";
import { javascriptServers } from "../frameworks/javascript-servers/framework";
import { javascriptTemplates } from "../frameworks/javascript-templates";
import { javascriptTests } from "../frameworks/javascript-tests/framework";
import { laravelFrontEnd } from "../frameworks/laravel/front-end";
import { next } from "../frameworks/next/framework";
import type { Ecosystem } from "../graph/plugins";
import type { Facts } from "../languages/javascript/facts";
import { javascript } from "../languages/javascript/language";
import type { JavaScriptFile } from "../languages/javascript/link/file";
import { bun } from "../runners/bun";
import { deno } from "../runners/deno";
import { jest } from "../runners/jest/runner";
import { mocha } from "../runners/mocha/runner";
import { nodeTest } from "../runners/node-test";
import { playwright } from "../runners/playwright";
import { vitest } from "../runners/vitest";

const ecosystem: Ecosystem<Facts, JavaScriptFile> = {
  language: javascript,
  frameworks: [javascriptTests, javascriptServers, javascriptRequests, javascriptTemplates, next, laravelFrontEnd],
  runners: [vitest, jest, nodeTest, mocha, playwright, bun, deno],
};

export default (): Ecosystem => ecosystem;
