import { testEdits } from "../support/edits";
import { php } from "../support/laravel";
import { library } from "../support/php-library";

/** These libraries are not installed, so only the selection is checked. Another test names each of the `data` files. */
function unrun(classes, body, data = {}) {
  const { files, bystander } = library(classes, body);
  const reads = Object.keys(data).map((path) => `file_get_contents('${path}');`);
  const reader = php(
    `class DataTest extends \\PHPUnit\\Framework\\TestCase { function test_it() { ${reads.join("")} } }`,
  );
  return { files: { ...files, ...data, "tests/DataTest.php": reader }, bystander };
}

const PRICE = { Price: "class Price { const VAT = 19; function getNet() { return 1; } }" };
const NET = ["src/Price.php", "return 1", "return 2"];
const VAT = ["src/Price.php", "19", "7"];

const READ = ["src/Resources/views/cart.html.twig", "tests/App/config/cache.yaml", "rates/vat.csv", "import/all.csv"];

testEdits("an anonymous kernel", {
  ...unrun(
    {
      ...PRICE,
      Order: "class Order { /** @var Price[] */ public array $lines; }",
      Import: "class Import { function __construct(#[Autowire('%kernel.project_dir%/import/all.csv')] $file) {} }",
    },
    "(new class('test', true) extends \\Symfony\\Component\\HttpKernel\\Kernel {})->boot()",
    {
      ...Object.fromEntries([...READ, "tests/data/cart.csv"].map((path) => [path, "a\n"])),
      "config/services.yaml": "parameters:\n  rates: '%kernel.project_dir%/rates'\n",
    },
  ),
  harmless: [["tests/data/cart.csv", "b"]],
  fatal: [NET, ["src/Order.php", "Price[]", "Import[]"], ...READ.map((path) => [path, "b"])],
});

testEdits("a bundle", {
  ...unrun(
    {
      ...PRICE,
      ShopBundle: "class ShopBundle extends \\Symfony\\Component\\HttpKernel\\Bundle\\Bundle {}",
      "DependencyInjection/ShopExtension":
        "class ShopExtension extends \\Symfony\\Component\\DependencyInjection\\Extension\\Extension {}",
      "DependencyInjection/Configuration":
        "class Configuration implements \\Symfony\\ConfigurationInterface { function getConfigTreeBuilder() { return 1; } }",
    },
    "(new ShopBundle)->getContainerExtension()->load([])",
  ),
  harmless: [NET],
  fatal: [["src/DependencyInjection/Configuration.php", "1", "2"]],
});

testEdits("a subclass of Twig's environment", {
  ...unrun(
    { ...PRICE, Pages: "class Pages extends \\Twig\\Environment {}", Other: "class Other { const A = 1; }" },
    "new Pages",
    {
      "templates/cart.twig": "{{ constant('App\\\\Price::VAT') }}",
    },
  ),
  harmless: [["src/Other.php", "1", "2"]],
  fatal: [VAT],
});

for (const start of [
  "new \\Symfony\\Component\\Serializer\\Normalizer\\ObjectNormalizer",
  "\\Symfony\\Component\\Form\\Forms::make()",
])
  testEdits(start, { ...unrun(PRICE, `(${start})->handle(new Price)`), harmless: [], fatal: [NET] });

testEdits("Doctrine's reader of annotations", {
  ...unrun(
    { Order: "use Lib\\Rule;\n/** Sold goods.\n * @Rule(most=3) */ class Order {}" },
    "(new \\Doctrine\\Common\\Annotations\\AnnotationReader)->read(new Order)",
  ),
  harmless: [["src/Order.php", "Sold goods", "Goods"]],
  fatal: [["src/Order.php", "most=3", "most=4"]],
});
