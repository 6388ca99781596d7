/** What a module runs as it loads, and so fails every test that imports it. pytest runs each case for real. */
import { testEdits } from "../support/edits";
import { pytestCommand } from "../support/pytest";

const shop = (code) => ({
  files: { "shop.py": code, "test_shop.py": "import shop\ndef test_it(): pass\n" },
  bystander: "test_shop.py::test_it",
  command: (context) => [...pytestCommand(context), "test_shop.py"],
});
const edit = (from, to) => ["shop.py", from, to];

const checked = (name, hook, result) => `class ${name}Meta(type):
    def ${hook}(cls, other): return ${result}
class ${name}(metaclass=${name}Meta): pass
`;

testEdits("A check against a class with a hook", {
  ...shop(`import abc
${checked("Price", "__instancecheck__", 11)}
${checked("Rate", "__subclasscheck__", 12)}
${checked("Fee", "__instancecheck__", 13)}
${checked("Tax", "__instancecheck__", 14)}
${checked("Spare", "__instancecheck__", 15)}
class Sized(abc.ABC):
    @classmethod
    def __subclasshook__(cls, other): return 16 > 0
class Net(Price): pass
KINDS = (str, Fee)
def check(): return isinstance(1, KINDS)
def later(): return isinstance(1, Spare)
assert isinstance(1, Net) and issubclass(int, str | Rate) and isinstance(1, Sized)
CHECKED = check()
TAXED = isinstance(1, Tax)
`),
  harmless: [edit("15", "1 / 0")],
  fatal: ["11", "12", "13", "14", "16"].map((result) => edit(result, "1 / 0")),
});

const nested = (name, result) => `def ${name}():
    def middle():
        def inner(): return ${result}
        return inner
    return middle
`;

testEdits("A call of what two calls have returned", {
  ...shop(`${nested("price", 11)}${nested("rate", 12)}${nested("fee", 13)}
def total(): return rate()()()
PRICE = price()()()
TOTAL = total()
FEE = fee()
`),
  harmless: [edit("13", "1 / 0")],
  fatal: [edit("11", "1 / 0"), edit("12", "1 / 0")],
});

testEdits("An operator that refuses the types of its operands", {
  ...shop(`LETTER = "a"
KEY = "k"
ITEM = "i"
MASK = 11
FLAG = 12
SIZE = 13
BITS = 14
IS_KNOWN = LETTER in "abc", KEY not in {"k": 1}, ITEM in {"i"}, "t" in "text"
OTHERS = MASK & 1, FLAG | 1, 0 < SIZE <= 20, ~BITS
`),
  harmless: [edit('"a"', '"b"'), edit('= "k"', "= 1"), edit("11", "1"), edit("12", "2"), edit("13", "3")],
  fatal: [
    edit('"a"', "1"),
    edit('"t"', "1"),
    edit('= "k"', "= []"),
    edit('= "i"', "= []"),
    ...["11", "12", "13", "14"].map((value) => edit(value, "None")),
  ],
});
