import { expect, test } from "vitest";
import { Repo } from "../support/repo";

const APP = `from flask import Flask

app = Flask(__name__)

@app.get("/books/<id>")
def book(id):
    return "book"

@app.get("/books/<id>/reviews")
def reviews(id):
    return "none"
`;
const TESTS = `from shop import app

def test_book(tail="1"):
    app.test_client().get(f"/books/{tail}")

def test_pens():
    app.test_client().get("/pens")
`;
const shop = () => Repo.with({ "shop.py": APP, "test_shop.py": TESTS });
const visited = (repo) => repo.select().entry_points.map(({ name, tested }) => `${name} ${tested}`);

test("a new route meets the requests that were there", () => {
  const repo = shop().write({ "shop.py": `${APP}\n@app.get("/pens")\ndef pens():\n    return "pens"\n` });
  expect(repo.selected()).toEqual(["test_shop.py::test_pens"]);
});

test("a new request, or a new string, meets the routes that were there", () => {
  const repo = shop().edit("shop.py", '"none"', '"some"');
  expect(visited(repo)).toEqual(["GET /books/{id}/reviews false"]);
  expect(visited(repo.edit("test_shop.py", "/pens", "/books/2/reviews"))).toEqual(["GET /books/{id}/reviews true"]);
  const holding = TESTS.replace("    app", '    print("1/reviews")\n    app');
  expect(visited(repo.write({ "test_shop.py": holding }))).toEqual(["GET /books/{id}/reviews true"]);
});
