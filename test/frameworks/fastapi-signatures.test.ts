import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { cleanEnv, Repo } from "../support/repo";
import { python } from "../support/tools";

const START = `import enum
from typing import Annotated, Literal, Optional
from uuid import UUID
from fastapi import Body, Depends, FastAPI, Header, Path, Query, Request, Response, status
from pydantic import BaseModel

app = FastAPI()
class Book(BaseModel):
    title: str
class Plain:
    pass
class Colour(enum.Enum):
    RED = "red"
class Pager:
    def __init__(self, shelf: Plain): pass
def plain(): return Plain()
def needs_plain(shelf: Plain): pass
def role(name): raise KeyError(name)
Shelf = Annotated[Plain, Depends(plain)]
Limit = Annotated[int, Query(default=3)]
`;

/** What follows the path in the decorator, and the handler's signature. */
const HARMLESS = [
  ["", "(id: UUID, full: bool = False, colour: Colour | None = None, order: Literal['up', 'down'] = 'up')"],
  ["", "(id: int, book: Book, request: Request) -> list[Book]"],
  ["", "(id: int = Path(..., gt=0), tags: list[str] = Query([]), token: Optional[str] = Header(None))"],
  ["", "(id: int, limit: Annotated[int, Query(le=50)] = 5, note: str = Body(embed=True))"],
  ["", "(id: int, shelf: Shelf, other: Plain = Depends(plain), book: Book = Depends())"],
  [", status_code=status.HTTP_204_NO_CONTENT", "(id: int) -> None"],
  [", status_code=201, response_model=Book, tags=['books'], dependencies=[Depends(plain)]", "(id: int) -> Plain"],
  [", response_model=None", "(id: int) -> Plain"],
  ["", "(id: int) -> Response"],
];
const FATAL = [
  ["", "(id: int, shelf: Plain)"],
  ["", "(id: Book)"],
  ["", "(id: list[int])"],
  ["", "(id: int = Query())"],
  ["", "(id: int = Path(None))"],
  ["", "(id: int, limit: Limit)"],
  ["", "(id: int, shelf: Shelf = Depends(plain))"],
  ["", "(id: int, books: list[Book] = Query())"],
  ["", "(id: int, word: str = Query(pattern='('))"],
  ["", "(id: int, word: str = Query(max_length='ten'))"],
  ["", "(id: int, size: int = role('clerk'))"],
  ["", "(id: int, user=Depends(role('clerk')))"],
  ["", "(id: int, user=Depends(needs_plain))"],
  ["", "(id: int, user=Depends(3))"],
  ["", "(id: int, pager: Pager = Depends())"],
  ["", "(id: int, shelf: Plain[int] = Depends(plain))"],
  ["", "(id: int, shelf: enum.Missing = Depends(plain))"],
  ["", "(id: int) -> Plain"],
  ["", "(id: int) -> Response | Book"],
  [", status_code=204", "(id: int) -> Book"],
  [", status_code=status.HTTP_304_NOT_MODIFIED, response_model=Book", "(id: int)"],
  [", response_model=Plain", "(id: int)"],
  [", dependencies=[plain]", "(id: int)"],
  [", dependencies=[Depends(needs_plain)]", "(id: int)"],
  [", colour='red'", "(id: int)"],
];
const CASES = [...HARMLESS, ...FATAL];

const moduleWith = ([options, signature]: string[]) =>
  `${START}\n@app.post("/books/{id}"${options})\ndef save${signature}: pass\n\n@app.get("/ping")\ndef ping(): pass\n`;

function changedShop() {
  const files = (source: (row: string[]) => string) =>
    Object.fromEntries(CASES.map((row, place) => [`shop${place}.py`, source(row)]));
  const tests = CASES.map((_, place) => [
    `test_shop${place}.py`,
    `from fastapi.testclient import TestClient\nfrom shop${place} import app\n\ndef test_ping():\n    TestClient(app).get("/ping")\n`,
  ]);
  const repo = Repo.with({ ...files(() => moduleWith(["", "(id: int)"])), ...Object.fromEntries(tests) });
  return repo.write(files(moduleWith));
}

test("a handler's signature selects the tests of other routes just where it may stop the app from starting", () => {
  const selected = changedShop().selected("--base", "main");
  expect(CASES.filter((_, place) => selected.some((id) => id.startsWith(`test_shop${place}.py`)))).toEqual(FATAL);
});

test("FastAPI refuses just those signatures", (context) => {
  const script = `for place in range(${CASES.length}):\n  try: __import__(f"shop{place}")\n  except Exception: print(place)`;
  const program = python(context, ["fastapi"]);
  const output = execFileSync(program, ["-c", script], { cwd: changedShop().root, env: cleanEnv(), encoding: "utf8" });
  expect(output.match(/\d+/g)!.map((place) => CASES[Number(place)])).toEqual(FATAL);
});
