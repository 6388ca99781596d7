import { runPhpTests, sharedVendor } from "./php";

export const php = (code) => `<?php\n${code}\n`;

/** An application that has yet to be given `routes/web.php` and `routes/console.php`. */
export const EMPTY_APP = {
  "composer.json": JSON.stringify({
    require: { "laravel/framework": "^12" },
    autoload: { "psr-4": { "App\\": "app/" } },
  }),
  "phpunit.xml":
    "<phpunit bootstrap='vendor/autoload.php'><testsuites><testsuite name='all'><directory>tests</directory></testsuite></testsuites></phpunit>",
  artisan: php(""),
  "bootstrap/app.php": php(`return Illuminate\\Foundation\\Application::configure(basePath: dirname(__DIR__))
    ->withRouting(web: __DIR__.'/../routes/web.php', commands: __DIR__.'/../routes/console.php')
    ->withMiddleware()->withExceptions()->create();`),
};

export const failsInPhp = (repo, context) => runPhpTests(repo, sharedVendor(context)).status !== 0;
