/** Code that a library, a hook or a look-up asks for without a call in the source. pytest runs each for real. */
import { expect, test } from "vitest";
import { testEdits } from "../support/edits";
import { pytestCommand } from "../support/pytest";
import { Repo } from "../support/repo";

const ORDER = `class Order:
    @property
    def total(self): return 1
    def pay(self): return 5
def mention(order): return order.total, order.pay(), order.install()
`;
const shop = (code, body) => ({
  files: {
    "shop.py": `import dataclasses, inspect, logging, typing\n${ORDER}${code}\n`,
    "test_all.py": "import shop\ndef test_all(): print(shop)\n",
    "test_shop.py": `from shop import *\ndef test_it(): assert ${body}\n`,
  },
  bystander: "test_shop.py::test_it",
  command: (context) => [...pytestCommand(context), "test_shop.py"],
});
const edit = (from, to) => ["shop.py", from, to];
const TOTAL = edit("return 1", "return 2");
const PAY = edit("return 5", "return 6");

testEdits("A property that is read by a field's name", {
  ...shop(
    "@dataclasses.dataclass\nclass Row:\n    total: int\ndef row(order): return [getattr(order, each.name) + 0 for each in dataclasses.fields(Row)]",
    "row(Order()) == [1]",
  ),
  harmless: [PAY],
  fatal: [TOTAL],
});

testEdits("A callback that a function hands over as its module loads", {
  ...shop(
    'SEEN = []\ndef note(record): SEEN.append(record.msg.pay())\ndef wire(): logging.getLogger("shop").addFilter(note)\nwire()',
    '[logging.getLogger("shop").error(Order()), SEEN][1] == [5]',
  ),
  harmless: [TOTAL],
  fatal: [PAY],
});

testEdits("A look-up that is handed over as its module loads", {
  ...shop(
    "HOOKS = []\ndef wire(hooks): hooks.append(lambda order, name: getattr(order, name)() + 0)\nwire(HOOKS)",
    'HOOKS[0](Order(), "pay") == 5',
  ),
  harmless: [],
  fatal: [PAY],
});

testEdits("A method that takes its own locals", {
  ...shop('class Label:\n    def text(self): return "{self}".format(**locals())', "Label().text()"),
  harmless: [PAY],
  fatal: [],
});

const LEAF = "from pydantic import BaseModel, TypeAdapter\nclass Leaf(BaseModel):\n    size: int\n";
for (const tree of [
  'Node = typing.Union["Leaf", None]\nclass Tree(BaseModel):\n    root: Node',
  'Node: typing.TypeAlias = "Leaf | None"\nclass Tree(BaseModel):\n    root: Node',
  'Node = typing.TypeVar("Node", bound="Leaf")\nclass Tree(BaseModel, typing.Generic[Node]):\n    root: Node',
  'END = Leaf\nNode = typing.Optional["END"]\nclass Tree(BaseModel):\n    root: Node',
  "class Tree[Node: Leaf](BaseModel):\n    root: Node",
  'def Tree(root): return TypeAdapter(list["Leaf"]).validate_python([root])',
]) {
  testEdits(tree, {
    ...shop(LEAF + tree, 'Tree(root={"size": 3})'),
    harmless: [PAY],
    fatal: [edit("size: int", "size: str")],
  });
}

const PLUGIN = `    name = "mail"
    def __init__(self): self.retries = 3
    @classmethod
    def install(cls): STATE["ready"] = True
    def deliver(self): return 7
def use(plugin): return plugin.deliver()`;
const SEND = edit("return 7", "return 8");
const UNREADY = edit("= True", "= False");

for (const [hook, head, fatal] of [
  [
    "def plugin(cls): STATE[cls.name] = cls.install(); return cls",
    "@plugin\nclass Mail:",
    [UNREADY, edit("name =", "title =")],
  ],
  [
    "def plugin():\n    def add(cls): cls().install(); return cls\n    return add",
    "@plugin()\nclass Mail:",
    [UNREADY, edit("__init__(self)", "__init__(self, host)")],
  ],
  ['def plugin(cls): getattr(cls, "install", print)(); return cls', "@plugin\nclass Mail:", [UNREADY]],
  ["class Plugin:\n    def __init_subclass__(cls): cls.install()", "class Mail(Plugin):", [UNREADY]],
]) {
  testEdits(hook, { ...shop(`STATE = {}\n${hook}\n${head}\n${PLUGIN}`, 'STATE["ready"]'), harmless: [SEND], fatal });
}

testEdits("A decorator that only files a class", {
  ...shop(
    `STATE = {}\ndef plugin(cls): STATE[cls.name] = cls.install; return cls\n@plugin\nclass Mail:\n${PLUGIN}`,
    "True",
  ),
  harmless: [SEND, ["shop.py", '@plugin\nclass Sms:\n    name = "sms"\n    install = 1']],
  fatal: [edit("name =", "title =")],
});

testEdits("A decorator that checks its function", {
  ...shop(
    `def job(run):
    assert inspect.iscoroutinefunction(run)
    run.summary = run.__doc__.strip()
    return run
@job
async def sweep():
    "Tidies up."
    return 7`,
    "True",
  ),
  harmless: [SEND, edit("Tidies", "Cleans")],
  fatal: [edit("async def", "def"), edit('"Tidies up."', "pass")],
});

const DOCUMENTED = [
  [
    'def show():\n    "Old."\ndef make():\n    app = FastAPI()\n    app.add_api_route("/", show)\n    return app',
    "make()",
  ],
  [
    'class Site:\n    def __init__(self):\n        self.app = FastAPI()\n        self.app.add_api_route("/", self.show)\n    def show(self):\n        "Old."',
    "Site().app",
  ],
  [
    'class Cart(typing.TypedDict):\n    "Old."\n    size: int\napp = FastAPI()\n@app.get("/")\ndef show() -> Cart: pass',
    "app",
  ],
];
for (const [code, app] of DOCUMENTED) {
  testEdits(code, {
    ...shop(`from fastapi import FastAPI\n${code}`, `"Old." in str(${app}.openapi())`),
    harmless: [],
    fatal: [edit("Old.", "New.")],
  });
}

/** Model-labelled: each follows its library's documentation, and none is run. */
test.for([
  "class Out(marshmallow.Schema):\n    total = marshmallow.fields.Int()",
  'class Out(marshmallow.Schema):\n    price = marshmallow.fields.Int(attribute="total")',
  'class Out(marshmallow.Schema):\n    class Meta:\n        fields = ("total",)',
  'class Out(factory.DictFactory):\n    price = factory.SelfAttribute("order.total")',
  'class Out(orm.Base):\n    orders = orm.relationship("Order", order_by="desc(Order.total)")',
])("%s reads a property", (code) => {
  const { files } = shop(`import factory, marshmallow\nfrom sqlalchemy import orm\n${code}`, "[Out(), Order()]");
  const selected = (change) =>
    Repo.with(files)
      .edit(...change)
      .selected();
  expect(selected(TOTAL)).toContain("test_shop.py");
  expect(selected(PAY)).not.toContain("test_shop.py");
});
