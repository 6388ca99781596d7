import { failsInPhp, php } from "./laravel";

const testCase = (name, body) =>
  php(`namespace App;
class ${name}Test extends \\PHPUnit\\Framework\\TestCase { function test_it() { ${body}; $this->assertTrue(true); } }`);

/**
 * For `testEdits`: classes by their paths below `App`, `scripts` that are always loaded, and a bystander with this `body`.
 * Another test mentions all that they declare, so that nothing is selected for want of a user.
 */
export function library(classes, body, scripts = {}) {
  const sources = Object.entries(classes).map(([name, code]) => {
    const space = ["App", ...name.split("/").slice(0, -1)].join("\\");
    return [`src/${name}.php`, php(`namespace ${space};\n${code}`)];
  });
  const files = { ...Object.fromEntries(sources), ...scripts };
  const mentions = Object.values(files).flatMap((text) => {
    const space = /namespace (.*);/.exec(text)?.[1];
    const prefix = space ? `\\${space}\\` : "\\";
    return [
      ...[...text.matchAll(/(?:class|trait|interface) ([A-Z]\w+)/g)].map(([, name]) => `${prefix}${name}::class`),
      ...[...text.matchAll(/function (\w+)/g)].map(([, name]) => `$any->${name}(), ${prefix}${name}()`),
      ...[...text.matchAll(/const (\w+)/g)].map(([, name]) => `$any::${name}, ${prefix}${name}`),
    ];
  });
  return {
    files: {
      ...files,
      "composer.json": JSON.stringify({ autoload: { "psr-4": { "App\\": "src/" }, files: Object.keys(scripts) } }),
      "phpunit.xml":
        "<phpunit bootstrap='vendor/autoload.php'><testsuites><testsuite name='all'><directory>tests</directory></testsuite></testsuites></phpunit>",
      "tests/OtherTest.php": testCase("Other", `fn ($any) => [${mentions}]`),
      "tests/ShopTest.php": testCase("Shop", body),
    },
    bystander: "tests/ShopTest.php::test_it",
    fails: failsInPhp,
  };
}
