import { Repo } from "./repo";

const SHOP = {
  "pytest.ini": "[pytest]\n",
  "README.md": "# Shop\n",
  "shop/__init__.py": "",
  "shop/price.py": "def net(gross):\n    return gross - 1\n\n\ndef legacy_rate():\n    return 7\n",
  "shop/cart.py": `from shop.price import net


def total(items):
    return sum(net(item) for item in items)


def size(items):
    return len(items)
`,
  "shop/plugins.py": `import importlib


def load(name):
    return importlib.import_module(f"extras.{name}")
`,
  "extras/gift.py": "WRAPPED = True\n",
  "shop/web.py": `from fastapi import FastAPI

from shop.cart import total

app = FastAPI()


@app.post("/checkout")
def checkout(items):
    return total(items)
`,
  "tests/test_cart.py": `from shop.cart import size, total


def test_total():
    assert total([3, 4]) == 5


def test_size():
    assert size([3]) == 1
`,
  "tests/test_price.py": "from shop.price import net\n\n\ndef test_net():\n    assert net(3) == 2\n",
  "tests/test_plugins.py": `from shop.plugins import load


def test_load():
    assert load("gift").WRAPPED


def test_nothing():
    assert True
`,
  ".whichtests/journeys.json": JSON.stringify({
    approved: true,
    journeys: { J1: { name: "check out", entries: [{ name: "checkout", file: "shop/web.py" }] } },
  }),
};

/** A small Python project with five passing tests, a route, a journey and a blind spot. */
export function shop(files = {}) {
  return Repo.with({ ...SHOP, ...files });
}

/** The shop after a harmless edit to `net`, which two tests reach, and to `legacy_rate`, which none does. */
export function changedShop(files = {}) {
  return shop(files).edit("shop/price.py", "gross - 1", "-1 + gross").edit("shop/price.py", "7", "8");
}
