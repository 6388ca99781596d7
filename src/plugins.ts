import { alembic } from "./frameworks/alembic";
import { celery } from "./frameworks/celery";
import { click } from "./frameworks/click";
import { django } from "./frameworks/django/framework";
import { fastapi } from "./frameworks/fastapi/framework";
import { flask } from "./frameworks/flask";
import { javascriptRequests } from "./frameworks/javascript-requests/framework";
import { javascriptServers } from "./frameworks/javascript-servers/framework";
import { javascriptTests } from "./frameworks/javascript-tests/framework";
import { laravel } from "./frameworks/laravel/framework";
import { laravelFrontEnd } from "./frameworks/laravel/front-end";
import { next } from "./frameworks/next/framework";
import { pestConventions } from "./frameworks/phpunit/pest";
import { phpunitConventions } from "./frameworks/phpunit/phpunit";
import { pytestConventions } from "./frameworks/pytest/framework";
import { pythonClients } from "./frameworks/python-web/clients";
import type { Framework, Language, Plugins, Runner } from "./graph/plugins";
import { javascript } from "./languages/javascript/language";
import { php } from "./languages/php/language";
import { python } from "./languages/python/language";
import { unrealRules } from "./languages/unreal/language";
import { joinRoutes } from "./linking/routes/join";
import { bun } from "./runners/bun";
import { custom } from "./runners/custom";
import { deno } from "./runners/deno";
import { djangoRunner } from "./runners/django/runner";
import { jest } from "./runners/jest/runner";
import { mocha } from "./runners/mocha";
import { nodeTest } from "./runners/node-test";
import { pest, phpunit } from "./runners/php/runner";
import { playwright } from "./runners/playwright";
import { pytest } from "./runners/pytest/runner";
import { unreal } from "./runners/unreal";
import { vitest } from "./runners/vitest";

// biome-ignore format: one plugin a line
const languages: Language[] = [
  python,
  unrealRules,
  javascript,
  php,
];

// biome-ignore format: one plugin a line
const frameworks: Framework[] = [
  javascriptTests,
  javascriptServers,
  javascriptRequests,
  next,
  pytestConventions,
  phpunitConventions,
  pestConventions,
  laravel,
  laravelFrontEnd,
  pythonClients,
  fastapi,
  flask,
  django,
  click,
  celery,
  alembic,
];

// biome-ignore format: one plugin a line
const runners: Runner[] = [
  pytest,
  djangoRunner,
  vitest,
  jest,
  nodeTest,
  mocha,
  playwright,
  bun,
  deno,
  unreal,
  phpunit,
  pest,
  custom,
];

export const PLUGINS: Plugins = { languages, frameworks, runners, joins: [joinRoutes] };
