import { testEdits } from "../support/edits";
import { python } from "../support/tools";

const files = {
  "books.py": `from fastapi import APIRouter
router = APIRouter(prefix="/books", tags=["books"])
@router.get("/")
def books(): return []
`,
  "main.py": `from fastapi import APIRouter, Depends, FastAPI
from starlette.routing import Route
from books import router
def plain(request): pass
def staff(): pass
routes = [
    Route("/plain", plain),
]
app = FastAPI()
own = APIRouter()
@own.get("/ping")
def ping(): return "pong"
app.include_router(own)
app.include_router(router, prefix="/api")
`,
  "test_ping.py": `from fastapi.testclient import TestClient
from main import app
def test_ping(): assert TestClient(app).get("/ping").json() == "pong"
`,
};

const listed = (code) => ["main.py", "routes = [", `routes = [${code},`];

testEdits("FastAPI and Starlette", {
  files,
  bystander: "test_ping.py::test_ping",
  command: (context) => [python(context, ["fastapi", "httpx"]), "-c", "import test_ping; test_ping.test_ping()"],
  harmless: [
    ["books.py", '"/books"', '"/tomes"'],
    ["main.py", 'prefix="/api"', 'prefix="/v2", tags=["v2"], dependencies=[Depends(staff)]'],
    listed('Route("/new/{id:int}", plain, methods=["GET"])'),
  ],
  fatal: [
    ["books.py", '"/books"', '"books"'],
    ["books.py", '"/books"', '"/books/"'],
    ["books.py", "tags=", "tag="],
    ["main.py", '"/api"', '"api"'],
    ["main.py", 'prefix="/api"', '"/api"'],
    ["main.py", 'app.add_route("new", plain)'],
    listed('Route("new", plain)'),
    listed('Route("/{id:integer}", plain)'),
    listed('Route("/new")'),
  ],
});
