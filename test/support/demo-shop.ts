import { cpSync } from "node:fs";
import { resolve } from "node:path";
import { Repo } from "./repo";

/** The demo's shop, committed on main. */
export function demoShop(files = {}) {
  const repo = new Repo();
  cpSync(resolve(import.meta.dirname, "../fixtures/shop"), repo.root, { recursive: true });
  repo.git("init", "-q", "-b", "main");
  return repo.write(files).commit();
}

export const editNet = (repo) => repo.edit("shop/price.py", "cents * quantity", "cents * quantity + 1");
export const editLabel = (repo) => repo.edit("shop/price.py", ":.2f", ":.3f");
export const NET_TESTS = ["tests/test_cart.py::test_total", "tests/test_price.py::test_net"];
export const LABEL_TESTS = ["tests/test_price.py::test_label"];
