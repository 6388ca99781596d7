import { Repo } from "../support/repo";

export const REGISTRY = ".whichtests/journeys.json";

export const JOURNEYS = {
  J1: { name: "browse", entries: [{ name: "browse", file: "shop/flows.py" }] },
  J2: { name: "check out", entries: [{ name: "check_out", file: "flows.py" }] },
  J10: { name: "refund", entries: [{ name: "Refunds.start", file: "flows.py" }] },
};

export const registry = (fields = {}) => JSON.stringify({ approved: true, journeys: JOURNEYS, ...fields });

/** A repository with three journeys and no tests. Two functions call `check_out`, and none the other entries. */
export function journeyShop(files = {}) {
  const repo = Repo.with({
    [REGISTRY]: registry(),
    "shop/__init__.py": "",
    "shop/prices.py": "def tax(net):\n    return net // 5\n\n\ndef label(net):\n    return str(net)\n",
    "shop/flows.py": `from shop.prices import label, tax


def browse():
    return label(10) + str(tax(10))


def check_out():
    return 10 + tax(10)


def one_click():
    return check_out()


def reorder():
    return check_out()


class Refunds:
    def start(self):
        return self.amount()

    def amount(self):
        return -10
`,
    ...files,
  });
  repo.env.TESTGRAPH_STATE_DIR = repo.env.WHICHTESTS_STATE_DIR;
  return repo;
}

export const raiseTax = (repo) => repo.edit("shop/prices.py", "// 5", "// 4");
