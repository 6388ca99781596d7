import { testEdits } from "../support/edits";
import { pytestCommand } from "../support/pytest";

const ini = { "pytest.ini": "[pytest]\npythonpath = .\n" };
const app = `from fastapi import FastAPI, HTTPException, Response
from fastapi.responses import RedirectResponse
from pydantic import BaseModel, Field
app = FastAPI()
class User:
    @property
    def full_name(self): return "ann"
def greet(user): return user.full_name
class UserOut(BaseModel):
    name: str = Field(validation_alias="full_name")
@app.get("/me", response_model=UserOut)
def me(): return User()
@app.get("/raised")
def raised(): raise HTTPException(303, headers={"Location": "/door"})
@app.get("/set", status_code=303)
def by_header(response: Response): response.headers["Location"] = "/gate"
@app.get("/returned", response_class=RedirectResponse)
def returned(): return "/hall"
${["door", "gate", "hall", "named", "stock", "v1/stock", "unused"]
  .map((path, place) => `@app.get("/${path}")\ndef route_${place}(): return "at ${path}"`)
  .join("\n")}
`;
const head = "from fastapi.testclient import TestClient\nfrom shop import app\n";
const answer = (path) => ["shop.py", `"at ${path}"`, '"elsewhere"'];
const command = (context) => pytestCommand(context, ["fastapi", "httpx"]);

testEdits("Requests and redirects that are no plain calls", {
  files: {
    ...ini,
    "shop.py": app,
    "test_shop.py": `${head}def test_all():
    client = TestClient(app)
    assert client.get("/raised").json() == "at door"
    assert client.get("/set").json() == "at gate"
    assert client.get("/returned").json() == "at hall"
    assert getattr(client, "GET".lower())("/named").json() == "at named"
    assert client.get("/me").json() == {"name": "ann"}
    assert TestClient(app, base_url="http://testserver/v1").get("/stock").json() == "at v1/stock"
`,
  },
  bystander: "test_shop.py::test_all",
  command,
  harmless: [answer("unused")],
  fatal: [...["door", "gate", "hall", "named", "v1/stock"].map(answer), ["shop.py", '"ann"', '"bo"']],
});

testEdits("A client's method that is handed on", {
  files: {
    ...ini,
    "shop.py": `${app}def apart(): return 1\n`,
    "test_shop.py": `${head}def ask(send, url): return send(url).json()
def test_door():
    client = TestClient(app)
    assert ask(client.get, "/door") == "at door"
`,
  },
  bystander: "test_shop.py::test_door",
  command,
  harmless: [["shop.py", "return 1", "return 2"]],
  fatal: [answer("door")],
});

testEdits("The tasks of a Celery app that a fixture gives", {
  files: {
    ...ini,
    "jobs.py": `from celery import Celery
app = Celery("jobs", broker="memory://")
app.conf.beat_schedule = {"nightly": {"task": "jobs.sweep", "schedule": 60}}
@app.task
def sweep(): return 1
def apart(): return 2
`,
    "conftest.py": "import pytest\nfrom jobs import app\n@pytest.fixture\ndef queue(): return app\n",
    "test_jobs.py": `def test_schedule(queue):
    for entry in queue.conf.beat_schedule.values():
        assert queue.tasks[entry["task"]]() == 1
`,
  },
  bystander: "test_jobs.py::test_schedule",
  command: (context) => pytestCommand(context, ["celery"]),
  harmless: [["jobs.py", "return 2", "return 3"]],
  fatal: [
    ["jobs.py", "def sweep", "def mop"],
    ["jobs.py", "return 1", "return 3"],
  ],
});

testEdits("A listener for a SQLAlchemy model", {
  files: {
    ...ini,
    "stock.py": `from sqlalchemy import event
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column
class Base(DeclarativeBase): pass
class Item(Base):
    __tablename__ = "items"
    id: Mapped[int] = mapped_column(primary_key=True)
    def label(self): return 1
@event.listens_for(Item, "before_insert")
def stamp(mapper, connection, item): pass
def apart(): pass
`,
    "test_stock.py": "from stock import apart\ndef test_apart(): apart()\n",
  },
  bystander: "test_stock.py::test_apart",
  command: (context) => pytestCommand(context, ["sqlalchemy"]),
  harmless: [["stock.py", "return 1", "return 2"]],
  fatal: [["stock.py", "before_insert", "before_lunch"]],
});
