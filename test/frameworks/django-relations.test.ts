/** Relations whose field a model's body does not spell. pytest runs each case for real. */
import { testEdits } from "../support/edits";
import { pytestCommand } from "../support/pytest";

const shop = (maker, field) => ({
  files: {
    "pytest.ini": "[pytest]\nDJANGO_SETTINGS_MODULE = settings\n",
    "settings.py": `SECRET_KEY = "for-tests"
INSTALLED_APPS = ["shop", "django.contrib.auth", "django.contrib.contenttypes"]
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}
`,
    "shop/__init__.py": "",
    "shop/fields.py": `import functools\nfrom django.db import models\n${maker}\n`,
    "shop/models.py": `from django.db import models
from shop import fields
from shop.fields import link
class Shelf(models.Model): pass
class Note(models.Model):
    shelf = ${field}
    def save(self, **options): super().save(**options)
class Loan(models.Model):
    def save(self, **options): models.Model.save(self, **options)
`,
    "test_other.py": "from shop.models import Loan, Note\ndef test_other(): print(Loan(), Note())\n",
    "test_shop.py":
      "from shop.models import Shelf\ndef test_it(db): assert Shelf.objects.create().note_set.create().pk\n",
  },
  bystander: "test_shop.py::test_it",
  command: (context) => [...pytestCommand(context, ["pytest", "pytest_django"]), "test_shop.py"],
});
const NOTE = ["shop/models.py", "super().save(**options)", "pass"];
const LOAN = ["shop/models.py", "models.Model.save(self, **options)", "pass"];

for (const [name, maker, field] of [
  ["names its model", 'def link(): return models.ForeignKey("shop.Shelf", models.CASCADE)', "link()"],
  [
    "is given its model",
    "def make(to, **options): return models.ForeignKey(to, **options)\ndef link(model):\n    field = make(model, on_delete=models.CASCADE)\n    return field",
    "link(model=Shelf)",
  ],
  ["is a partial", "link = functools.partial(models.ForeignKey, on_delete=models.CASCADE)", 'link("Shelf")'],
]) {
  testEdits(`A relation from a function that ${name}`, { ...shop(maker, field), harmless: [LOAN], fatal: [NOTE] });
}

testEdits("A relation from a function that works its model out", {
  ...shop("def link(name): return models.ForeignKey(name.title(), models.CASCADE)", 'link("shelf")'),
  harmless: [],
  fatal: [NOTE],
});

const steps = Array.from({ length: 6 }, (_, depth) => `def step${depth + 1}(): return step${depth}()`);

testEdits("A relation from behind many functions, one of them recursive", {
  ...shop(
    `def step0(again=False): return step6() if again else models.ForeignKey("shop.Shelf", models.CASCADE)
${steps.join("\n")}
def link(): return step6()`,
    "link()",
  ),
  harmless: [],
  fatal: [NOTE],
});

testEdits("A relation from a function to the user", {
  ...shop(
    `from django.conf import settings
SHELF = "shop.Shelf"
def link(): return models.ForeignKey(SHELF, models.CASCADE)
def owner(): return models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True)`,
    "link()\n    owner = fields.owner()",
  ),
  harmless: [LOAN],
  fatal: [NOTE],
});

const key = (parameters, body) =>
  `class link(models.ForeignKey):\n    def __init__(self, ${parameters}**options): ${body}`;

for (const [name, maker, field, harmless = [LOAN]] of [
  ["a constant", 'link = "shop.Shelf"', "models.ForeignKey(link, models.CASCADE)"],
  [
    "a static method",
    'class link:\n    @staticmethod\n    def shelf(): return models.ForeignKey("shop.Shelf", models.CASCADE)',
    "link.shelf()",
  ],
  [
    "a method that is given its model",
    "class Links:\n    def to(self, model): return models.ForeignKey(model, models.CASCADE)\nlink = Links()",
    "link.to(Shelf)",
  ],
  [
    "a field that names its model",
    key("label=None, ", 'super().__init__("shop.Shelf", models.CASCADE)'),
    'link("Loan")',
  ],
  [
    "a field that passes its model on",
    key("*args, ", "super().__init__(*args, **options)"),
    "link(Shelf, models.CASCADE)",
  ],
  [
    "a field that sets its model as an option",
    key("", 'options["to"] = "shop.Shelf"; super().__init__(**options)'),
    "link(on_delete=models.CASCADE)",
    [],
  ],
] as const) {
  testEdits(`A relation from ${name}`, { ...shop(maker, field), harmless, fatal: [NOTE] });
}
