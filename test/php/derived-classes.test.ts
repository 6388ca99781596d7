/** Classes that code gets from other classes: as their relatives, by their names, or from their docblocks. */
import { expect, test } from "vitest";
import { testEdits } from "../support/edits";
import { php } from "../support/laravel";
import { library } from "../support/php-library";
import { Repo } from "../support/repo";

const RATE = "function rate() { return 'rate!'; }";
const breaking = (file) => [`src/${file}.php`, "'rate!'", "throw new \\Error"];

const FAMILY = {
  Base: `class Base { ${RATE} function open() {} }`,
  Cart: "class Cart extends Base { function rate() { return 1; } }",
  Spare: `class Spare { ${RATE} }`,
};

for (const body of [
  "(new (get_parent_class(Cart::class)))->rate()",
  "foreach (class_parents(new Cart) as $parent) (new $parent)->rate()",
  "(new (array_map('get_parent_class', [Cart::class])[0]))->rate()",
  "(new \\ReflectionClass(Cart::class))->getParentClass()->getMethod('rate')->invoke(new Cart)",
  "(new \\ReflectionMethod(Cart::class, 'rate'))->getPrototype()->invoke(new Cart)",
  "(new ((new \\ReflectionMethod(Cart::class, 'open'))->class))->rate()",
])
  testEdits(body, { ...library(FAMILY, body), harmless: [breaking("Spare")], fatal: [breaking("Base")] });

testEdits("Ancestors that are only compared", {
  ...library(FAMILY, "in_array('Other', class_parents(Cart::class)); (new Cart)->rate()"),
  harmless: [breaking("Base")],
  fatal: [],
});

testEdits("The traits and interfaces of a class", {
  ...library(
    {
      Rates: `trait Rates { static ${RATE} }`,
      Limited: "interface Limited { const MOST = 5; }",
      Cart: "class Cart implements Limited { use Rates; const MOST = 1; static function rate() {} }",
    },
    `foreach (class_uses(Cart::class) as $trait) @$trait::rate();
    $this->assertSame(5, constant(current(class_implements(Cart::class)) . '::MOST'))`,
  ),
  harmless: [],
  fatal: [breaking("Rates"), ["src/Limited.php", "5", "6"]],
});

testEdits("The types of properties and results", {
  ...library(
    {
      Tax: `class Tax { ${RATE} }`,
      Fee: `class Fee { ${RATE} }`,
      Spare: `class Spare { ${RATE} function copy(): Spare {} }`,
      Cart: "class Cart { private Tax $tax; function fee(): Fee {} }",
    },
    `(new ((new \\ReflectionProperty(Cart::class, 'tax'))->getType()->getName()))->rate();
    (new ((string) (new \\ReflectionMethod(Cart::class, 'fee'))->getReturnType()))->rate()`,
  ),
  harmless: [breaking("Spare")],
  fatal: [breaking("Tax"), breaking("Fee")],
});

const NAMESAKES = {
  Cart: `class Cart { ${RATE} }`,
  CartViewPresenter: `class CartViewPresenter { ${RATE} }`,
  "Shown/CartView": `class CartView { ${RATE} }`,
  Spare: `class Spare { ${RATE} }`,
};
const naming = (code) =>
  library(
    {
      ...NAMESAKES,
      CartView: `use Illuminate\\Support\\Str;
      class CartView { const END = 'Presenter';
        function swap($text, $from, $to) { return str_replace($from, $to, $text); }
        function name($kind, $given) { ${code}; } }`,
    },
    "(new ((new CartView)->name('presenter', CartView::class)))->rate()",
  );

for (const [code, made] of [
  ['$own = get_class($this); return "{$own}Presenter"', "CartViewPresenter"],
  ["return sprintf('%sPresenter', static::class)", "CartViewPresenter"],
  ["$name = static::class; $name .= self::END; return $name", "CartViewPresenter"],
  ["$name = $given; if ($kind) $name .= 'Presenter'; else $name .= ' is none'; return $name", "CartViewPresenter"],
  ["return $given . 'Presenter'", "CartViewPresenter"],
  ["return get_class($this) . ucfirst($kind)", "CartViewPresenter"],
  ["return Str::of($given)->append('Presenter')->value()", "CartViewPresenter"],
  ["return strtr(static::class, ['View' => 'ViewPresenter'])", "CartViewPresenter"],
  ["return str_replace('\\Cart', '\\Shown\\Cart', $given)", "Shown/CartView"],
  ["return preg_replace('/(\\w+)$/', 'Shown\\\\\\\\$1', static::class)", "Shown/CartView"],
  ["return implode('\\\\', ['App', 'Shown', class_basename($this)])", "Shown/CartView"],
  ["return (new \\ReflectionClass($this))->getNamespaceName() . '\\Shown\\CartView'", "Shown/CartView"],
  ["$text = Str::of($given); return $text->replaceLast('View', 'ViewPresenter')->value()", "CartViewPresenter"],
  ["return $this->swap(static::class, 'View', 'ViewPresenter')", "CartViewPresenter"],
  ["return substr(static::class, 0, -4)", "Cart"],
  ["return Str::replaceLast('View', '', get_class($this))", "Cart"],
])
  testEdits(code, { ...naming(code), harmless: [breaking("Spare")], fatal: [breaking(made)] });

for (const code of [
  "return new (strtr($path, '.', chr(92)))",
  "return new ($this->convert($path))",
  "$this->made = strtr($path, '.', chr(92)); return new $this->made",
  "return call_user_func([strtr($path, '.', chr(92)), 'rate'])",
  "return (fn ($name) => new $name)(collect(explode('.', $path))->implode('\\\\'))",
])
  testEdits(`A name of which nothing is known but that it is made: ${code}`, {
    ...library(
      {
        Cart: "class Cart { static function rate() { ['rate!']; return new self; } }",
        Maker: `class Maker {
          public $made;
          function convert($path) { return strtr($path, '.', chr(92)); }
          function make($path) { ${code}; }
        }`,
      },
      "(new Maker)->make('App.Cart')->rate()",
    ),
    harmless: [],
    fatal: [breaking("Cart")],
  });

testEdits("Labels that are made from a class's name", {
  ...library(
    {
      ...NAMESAKES,
      CartView: `use Illuminate\\Support\\Str;
      class CartView { ${RATE} function labels($id) { return [
        static::class . ':' . $id, 'No ' . get_class($this) . 'Presenter', Str::snake(class_basename($this)),
        str_replace('\\\\', '/', static::class), substr(strrchr(static::class, '\\\\'), 1), $id . 'Are', $id . '\\\\',
      ]; } }`,
    },
    "$view = (fn ($given) => new $given)(CartView::class); $view->labels(1); $view->rate()",
  ),
  harmless: Object.keys(NAMESAKES).map(breaking),
  fatal: [breaking("CartView")],
});

testEdits("A class without a namespace whose name is capitalised", {
  ...library({}, "(new (\\Loader::name('cart')))->rate()", {
    "src/loader.php": php("class Loader { static function name($kind) { return ucfirst($kind); } }"),
    "src/cart.php": php(`class Cart { ${RATE} }`),
  }),
  harmless: [],
  fatal: [breaking("cart")],
});

const CART = "src/Cart.php";
const ANNOTATED = {
  "Marks/Most": `class Most { ${RATE} }`,
  Store: `class Store { ${RATE} }`,
  Limits: "class Limits { const MOST = 5; const LEAST = 1; }",
  Spare: `/** @Marks\\Most(7) */ class Spare { ${RATE} }`,
  Cart: `use App\\Marks as Rules;
  /**
   * Holds songs.
   * @Rules\\Most(Limits::MOST, store="App\\Store")
   */
  class Cart {
    /** @Version */
    public $id;
    /** @Template("cart @see page") */
    private function show() {}
  }`,
};
const ANNOTATIONS = [
  breaking("Marks/Most"),
  breaking("Store"),
  ["src/Limits.php", "MOST = 5", "MOST = 6"],
  [CART, "store=", "shelf="],
  [CART, "Marks as", "Other as"],
  [CART, "/** @Version */", ""],
  [CART, "page", "leaf"],
];
const PROSE = [CART, "Holds songs", "Has songs"];
const UNREAD = [breaking("Spare"), ["src/Spare.php", "7", "8"], ["src/Limits.php", "LEAST = 1", "LEAST = 2"]];

/** Stands in for a library, so it is written in place of what it would do, and the selector cannot read it. */
const reading = (checks) => `eval(base64_decode('${Buffer.from(checks).toString("base64")}'))`;
const CHECKS = `$class = new ReflectionClass('App\\Cart');
  preg_match('/use (.*) as Rules/', file_get_contents($class->getFileName()), $space);
  preg_match('/@Rules(.*)\\((.*), store="(.*)"/', $class->getDocComment(), $found);
  (new ($space[1] . $found[1]))->rate(); (new $found[3])->rate();
  PHPUnit\\Framework\\assertSame(5, constant("App\\\\$found[2]"));
  PHPUnit\\Framework\\assertStringContainsString('@Version', $class->getProperty('id')->getDocComment());
  PHPUnit\\Framework\\assertStringContainsString('page', $class->getMethod('show')->getDocComment());`;

testEdits("A library's reader of annotations", {
  ...library(
    ANNOTATED,
    `fn ($reader, $any) => [$reader->getClassAnnotations(Cart::class), $any->rate()]; ${reading(CHECKS)}`,
  ),
  harmless: [PROSE, ...UNREAD],
  fatal: ANNOTATIONS,
});

testEdits("Annotations that nothing reads", {
  ...library(ANNOTATED, "fn ($any) => [new Cart, $any->rate()]"),
  harmless: [PROSE, breaking("Marks/Most"), breaking("Store")],
  fatal: [],
});

testEdits("An annotation that is declared as one has a reader", {
  ...library(
    { ...ANNOTATED, "Marks/Most": `/** @Annotation */ ${ANNOTATED["Marks/Most"]}` },
    `fn ($any) => [new Cart, $any->rate()]; ${reading(CHECKS)}`,
  ),
  harmless: [PROSE, ...UNREAD],
  fatal: [breaking("Marks/Most"), breaking("Store")],
});

testEdits("Docblocks that the application reads", {
  ...library(
    {
      Tax: `class Tax { ${RATE} }`,
      Spare: `/** Is spare. */ class Spare { ${RATE} }`,
      Cart: "/** Holds songs. */ class Cart { /** @var Tax */ public $tax; }",
      Help: `/** @hint sums */ function total() {}
      class Help { static function of($reflector) { return trim($reflector->getDocComment(), '/* '); } }`,
    },
    `$this->assertSame('Holds songs.', Help::of($class = (fn ($of) => new \\ReflectionClass($of))(Cart::class)));
    $this->assertSame('@hint sums', Help::of(new \\ReflectionFunction('App\\total')));
    $type = Help::of($class->getProperty('tax'));
    (fn ($made) => $made->rate())(${reading("return new ('App\\\\' . substr($type, 5));")})`,
  ),
  harmless: [["src/Spare.php", "Is spare", "Is left"], breaking("Spare")],
  fatal: [PROSE, breaking("Tax"), ["src/Help.php", "sums", "adds"], [CART, "/** @var Tax */", ""]],
});

testEdits("The members that annotations and attributes name", {
  ...library(
    {
      Base: "class Base { /** @Before */ function open() { return 'open!'; } }",
      Cart: `#[Check('check')] class Cart extends Base {
        const MOST = 5;
        /** @Accessor(getter="rate", most=self::MOST) */
        public $rate;
        ${RATE}
        function check() { return 'check!'; }
        function spare() { return 'spare!'; }
        function line() { return new class { /** @Size(3) */ public $size; }; }
      }`,
    },
    `$cart = new Cart; $line = $cart->line(); fn ($reader) => $reader->getPropertyAnnotations($cart);
    ${reading(`$cart->open(); $cart->rate(); $cart->check(); $this->assertSame(5, $cart::MOST);
      $this->assertSame('/** @Size(3) */', (new ReflectionProperty($line, 'size'))->getDocComment());`)}`,
  ),
  harmless: [[CART, "'spare!'", "throw new \\Error"]],
  fatal: [
    ["src/Base.php", "'open!'", "throw new \\Error"],
    breaking("Cart"),
    [CART, "'check!'", "throw new \\Error"],
    [CART, "MOST = 5", "MOST = 6"],
    [CART, "Size(3)", "Size(4)"],
  ],
});

const SERVICES = library(
  FAMILY,
  "(new ((string) simplexml_load_file(__DIR__ . '/services.xml')->service['class']))->rate()",
);
testEdits("A class that XML names", {
  ...SERVICES,
  files: { ...SERVICES.files, "tests/services.xml": '<services><service class="App\\Base"/></services>' },
  harmless: [breaking("Spare")],
  fatal: [breaking("Base")],
});

test("a class is declared after a short opening tag", () => {
  const { files } = library(FAMILY, "(new Base)->rate()");
  const repo = Repo.with({ ...files, "src/Base.php": files["src/Base.php"].replace("<?php", "<?") });
  expect(repo.edit(...breaking("Base")).selected()).toContain("tests/ShopTest.php");
});

test.for(["/rates.php?year=2", "http://localhost:8000/rates.php"])("a request to %s runs that script", (address) => {
  const { files } = library(FAMILY, `fetch('${address}')`);
  const repo = Repo.with({ ...files, "public/rates.php": php("echo (new App\\Base)->rate();") });
  expect(repo.edit(...breaking("Base")).selected()).toContain("tests/ShopTest.php");
});
