/** Fixtures and patches that are not written in the usual way. pytest runs each edit for real. */
import { testEdits } from "../support/edits";
import { pytestCommand } from "../support/pytest";

const command = (context) => [...pytestCommand(context), "test_one.py"];
const failing = (file) => (name) => [file, `return "${name}"`, "raise OSError"];
const fixture = (decorator, name, body = name) => `@${decorator}\ndef ${name}(): return "${body}"\n`;

testEdits("Fixtures that a project's own decorator declares", {
  files: {
    "marks.py": `import functools, pytest
for_session = pytest.fixture(scope="session")
for_module = functools.partial(pytest.fixture, scope="module")
always = pytest.fixture(autouse=True)
def shared(function): return pytest.fixture(function)
`,
    "conftest.py": `import pytest
from marks import always, for_module, for_session, shared
OPTIONS = {"autouse": True}
${fixture("for_session", "server")}${fixture("for_module", "folder")}${fixture("pytest.fixture", "disk")}
${fixture("always", "clock")}${fixture("pytest.fixture(**OPTIONS)", "zone")}${fixture("for_session", "spare")}
@shared
def store(disk): return "store"
`,
    "test_one.py": "def test_one(server, folder, store): pass\n",
    "test_other.py": "def test_other(spare, disk): pass\n",
  },
  bystander: "test_one.py::test_one",
  command,
  harmless: ["spare"].map(failing("conftest.py")),
  fatal: ["server", "folder", "store", "disk", "clock", "zone"].map(failing("conftest.py")),
});

testEdits("Fixtures that override others", {
  files: {
    "first.py": `import pytest\n${fixture("pytest.fixture", "store", "first")}`,
    "second.py": `import pytest\n${fixture("pytest.fixture", "store", "second")}${fixture("pytest.fixture", "disk", "hidden")}`,
    "conftest.py": `import pytest\npytest_plugins = ["first", "second"]\n${fixture("pytest.fixture", "disk")}`,
    "bases.py":
      "import pytest\nclass Base:\n    @pytest.fixture(autouse=True)\n    def prepare(self): self.ready = 1\n",
    "test_one.py": `from bases import Base
class TestOne(Base):
    def test_one(self, store, disk, tmp_path): assert self.ready
`,
    "test_other.py": "from unittest.mock import Mock\ndef test_other(): Mock().prepare()\n",
  },
  bystander: "test_one.py::TestOne::test_one",
  command,
  harmless: [failing("second.py")("hidden")],
  fatal: [
    failing("second.py")("second"),
    ["conftest.py", fixture('pytest.fixture(scope="session")', "tmp_path_factory")],
    ["test_one.py", "    def prepare(self): pass"],
  ],
});

const renamed = (file) => (name) => [file, `def ${name}`, `def ${name}_now`];
testEdits("Patches by a name that is given elsewhere", {
  files: {
    "mail.py": "def send(): pass\ndef queue(): pass\n",
    "disk.py": "def save(): pass\n",
    "clock.py": "def tick(): pass\n",
    "cart.py": "def total(): pass\n",
    "test_one.py": `import cart, disk, mail, pytest
from unittest.mock import patch
def stub(name): return patch.object(disk, name)
@pytest.mark.parametrize("name", ["tick"])
def test_one(name, monkeypatch):
    for each in ("send",): monkeypatch.setattr(mail, each, None)
    with stub("save"), patch(f"clock.{name}"): pass
`,
  },
  bystander: "test_one.py::test_one",
  command,
  harmless: [renamed("cart.py")("total"), renamed("mail.py")("queue")],
  fatal: [renamed("mail.py")("send"), renamed("disk.py")("save"), renamed("clock.py")("tick")],
});
