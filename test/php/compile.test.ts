import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { extractPhp } from "../../src/languages/php/extract";
import { need } from "../support/tools";

const COMPILED = String.raw`
$ok = $job instanceof ($this->kind()) && $ready;
$query->where(...$values, boolean: 'or');
static::$factory::new()->count(); $a::$b::C->name; $a->b::{'c'}();
class A { protected (B&C)|null $parent = null; }
render(new #[Lazy] class {}, new: 1);
foreach ($rows as list($name, list($x, $y))) { list($a, list($b)) = $x; }
function () {}; function &() use ($a) { function () {}; };
$copy = clone $shared ??= new A;
namespace App; use App\Cart; class Cart {}
namespace A; use X\Cart; namespace B; use Y\Cart;
use X\total; use function X\total;
class A { const N = 1; public $N; function N() {} }
function rows(): iterable { return; yield; }
function one(): int { $f = function (): void { return; }; return 1; }
$fail = fn(): never => throw new E;
function f(float $a = 1, int $b = null, int|string $c = 'a', iterable $d = [], mixed $e = true, bool $f = FALSE) {}
enum A: string { case B = 'b'; case C = self::D; const D = 'd'; } enum E { case F; static function from() {} }
switch ($a) { case 1: break; } foreach ($a as $b) { try { continue; } finally {} } do { break; } while (1);`;

const REFUSED = String.raw`
use X\Cart; use X\Cart;
use X\Cart; class Cart {}
class A { function total() {} function Total() {} }
class A { public $n; static $n; }
class A { function save(): void { return true; } }
function total(): int { if ($a) { return; } return 1; }
function stop(): never { return; }
$f = fn(): void => 1;
function f($a, $a) {}
function f(int $a = 'x') {}
class A { public string $name = null; }
class A { function __construct(private int $id = null) {} }
foreach ($a as $b) { array_map(function () { continue; }, $b); }
if ($a) { break; }
enum A: string { case B; }
enum A { case B = 1; }
f(...$a, 2);
f(b: 1, 2);`;

const casesOf = (text, compiles) =>
  text
    .trim()
    .split("\n")
    .map((code) => [code, compiles]);

test.for([...casesOf(COMPILED, true), ...casesOf(REFUSED, false)])(
  "agrees with PHP on %s",
  ([code, compiles], context) => {
    need(context, "PHP 8.2", ["php", "-r", "exit(PHP_VERSION_ID >= 80200 ? 0 : 1);"]);
    const source = `<?php\n${code}\n`;
    expect(spawnSync("php", ["-l"], { input: source }).status === 0, "PHP").toBe(compiles);
    expect(extractPhp("a.php", Buffer.from(source)).problem?.line).toBe(compiles ? undefined : 2);
  },
);

test.for([
  "class A { public const ?string DISK = null; }",
  "class A { function __construct(private(set) string $url { set => trim($value); }) {} }",
])("`%s`, which needs a newer PHP, parses", (code) => {
  expect(extractPhp("a.php", Buffer.from(`<?php ${code}`)).problem).toBeUndefined();
});

test("refuses a method that an enum has already, as PHP does when it declares the enum", (context) => {
  need(context, "PHP 8.2", ["php", "-r", "exit(PHP_VERSION_ID >= 80200 ? 0 : 1);"]);
  const source = "<?php\nenum A: int { case B = 1; static function from($value) {} }\n";
  expect(spawnSync("php", { input: source }).status).not.toBe(0);
  expect(extractPhp("a.php", Buffer.from(source)).problem?.line).toBe(2);
});

test("facts hold a node's own fields, and none of the parser's methods", () => {
  const { facts } = extractPhp("a.php", Buffer.from("<?php echo 1;"));
  expect(facts.code.parts![0]!.name).toBe("echo expressions");
});
