import { laravel } from "../frameworks/laravel/framework";
import { phpLibraries } from "../frameworks/php-libraries/framework";
import { pestConventions } from "../frameworks/phpunit/pest";
import { phpunitConventions } from "../frameworks/phpunit/phpunit";
import type { Ecosystem } from "../graph/plugins";
import type { PhpFacts } from "../languages/php/code";
import type { PhpFile } from "../languages/php/file";
import { php } from "../languages/php/language";
import { pest, phpunit } from "../runners/php/runner";

const ecosystem: Ecosystem<PhpFacts, PhpFile> = {
  language: php,
  frameworks: [phpunitConventions, pestConventions, phpLibraries, laravel],
  runners: [phpunit, pest],
};

export default (): Ecosystem => ecosystem;
